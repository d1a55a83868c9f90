import codecs
import json
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import partial

import pytest
import time_machine
from django.core.management import CommandError, call_command

from extraction.fields import FieldType
from memory.issuers.registry import add_alias
from memory.models import Fact
from reviewapp.administration.catalog import add_field
from reviewapp.catalog.models import DocumentType
from reviewapp.documents.models import Document
from reviewapp.exports import formats
from reviewapp.exports.filters import ExportFilters
from reviewapp.exports.records import records
from reviewapp.exports.spreadsheets import Sheet, csv_pieces, xlsx_pieces
from reviewapp.workflow import decisions
from tests.documents import Api, approve, type_in
from tests.exporting import by_field, csv_rows, exported, sheet_by_document, xlsx_rows


@pytest.fixture
def fetch(manager):
    return partial(exported, manager)


def test_numbers_sum_while_text_stays_inert_and_whole(inbox, reviewer, admin, fetch):
    annual = DocumentType.objects.get(name="annual_report")
    add_field(annual, name="filer_id", label="Filer ID", field_type=FieldType.TEXT, user=admin)
    document = inbox.ready(name="=cmd.pdf", issuer="Société Générale")
    type_in(document, "net_income", "-42", reviewer, note="=1+1")
    type_in(document, "filer_id", "0000123456", reviewer)
    approve(document, reviewer)

    content = fetch("csv")
    rows = by_field(csv_rows(content))
    assert content.startswith(codecs.BOM_UTF8)
    assert [rows["net_income"][name] for name in ("value", "note", "issuer", "file_name")] == [
        "-42",
        "'=1+1",
        "Société Générale",
        "'=cmd.pdf",
    ]
    assert rows["filer_id"]["value"] == "'0000123456"

    rows = by_field(xlsx_rows(fetch("xlsx")))
    cells = [*(rows["net_income"][name] for name in ("value", "note", "issuer")), rows["filer_id"]["value"]]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (-42, "n"),
        ("=1+1", "s"),
        ("Société Générale", "s"),
        ("0000123456", "s"),
    ]
    assert rows["period_end"]["value"].value == datetime(2024, 12, 31)

    rows = by_field(json.loads(fetch("json"))["items"])
    assert (rows["net_income"]["note"], rows["filer_id"]["value"]) == ("=1+1", "0000123456")


@pytest.mark.parametrize("printed", ["(7,215)", "-7,215", "−7,215", "7,215-"])
def test_a_negative_is_the_same_number_everywhere(inbox, reviewer, client_for, fetch, printed):
    document = inbox.ready(
        scale_note="(in thousands, except per share data)",
        figures={"operating_income": -7215},
        printed={"operating_income": printed},
    )
    approve(document, reviewer)

    assert Api(reviewer).ok("GET", f"/documents/{document.pk}")["fields"]["operating_income"]["value"] == "-7215000"
    for screen in (f"/documents/{document.pk}", "/exports/"):
        assert "−7,215,000" in client_for(reviewer).get(screen).text
    assert by_field(csv_rows(fetch("csv")))["operating_income"]["value"] == "-7215000"
    assert by_field(xlsx_rows(fetch("xlsx")))["operating_income"]["value"].value == -7_215_000
    assert by_field(json.loads(fetch("json"))["items"])["operating_income"]["value"] == "-7215000"


def test_a_value_carries_its_evidence_its_marks_and_its_fact_versions(inbox, reviewer, run_jobs, fetch):
    for year in (2021, 2022):
        taught = inbox.ready(period_end=date(year, 12, 31), labels={"capital_expenditure": "Workshop outlay"})
        type_in(taught, "capital_expenditure", "4260m", reviewer)
        approve(taught, reviewer)
        run_jobs()
    fact = Fact.objects.get(field="capital_expenditure")
    document = inbox.ready(labels={"capital_expenditure": "Workshop outlay"})
    type_in(document, "operating_income", None, reviewer)
    approve(document, reviewer, unchecked=["cash"])

    rows = by_field(row for row in csv_rows(fetch("csv")) if row["document_id"] == str(document.pk))

    shaped, blanked = rows["capital_expenditure"], rows["operating_income"]
    assert shaped["fact_versions"] == f"fact {fact.pk} v{fact.version}"
    assert [shaped[name] for name in ("page", "printed", "scale", "row_label", "sha256")] == [
        "4",
        "(4,260)",
        "1000000",
        "Workshop outlay",
        document.sha256,
    ]
    box = document.field_values.get(field="capital_expenditure").current.evidence.figure.box
    assert list(map(float, shaped["box"].split())) == pytest.approx(box, abs=1e-4)
    assert [name for name, row in rows.items() if row["unchecked"] == "true"] == ["cash"]
    assert [blanked[name] for name in ("value", "corrected", "proposed")] == ["", "true", "12900000000"]
    assert list(rows)[:3] == ["period_end", "currency", "revenue"]


def test_filters_select_among_approved_documents_only(inbox, reviewer, admin, fetch, settings):
    settings.TIME_ZONE = "America/New_York"
    early, late = inbox.ready(issuer="Acme Corp"), inbox.ready(issuer="Birch Inc.", form="10-Q")
    reopened, rejected, _waiting = inbox.ready(), inbox.ready(), inbox.ready()
    with time_machine.travel(datetime(2025, 3, 2, 3, tzinfo=UTC).timestamp()):
        approve(early, reviewer)
    for document in (late, reopened):
        approve(document, admin)
    decisions.reopen(reopened.pk, user=admin, reason="Wrong year")
    decisions.reject(rejected.pk, user=reviewer, reason="A draft")
    add_alias(late.issuer, "Old Birch")

    def issuers(**filters):
        return [row["issuer"] for row in csv_rows(fetch("csv", field="revenue", **filters))]

    assert issuers() == ["Acme Corp", "Birch Inc."]
    assert issuers(since="2025-03-01", until="2025-03-01") == issuers(reviewer="reviewer") == ["Acme Corp"]
    assert issuers(since="2025-03-02") == issuers(doc_type="quarterly_report") == ["Birch Inc."]
    assert issuers(issuer="old birch") == issuers(issuer="birc") == ["Birch Inc."]
    assert issuers(issuer="c") == ["Acme Corp", "Birch Inc."]
    assert json.loads(fetch("json", field="ticker")) == {"items": [], "count": 0}


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"issuer": "Nobody\0 Ltd"}, "No issuer is called “Nobody Ltd”"),
        ({"field": "profit"}, "There is no field “profit”"),
        ({"doc_type": "a\0b"}, "There is no document type"),
        ({"since": "2025-02-01", "until": "2025-01-01"}, "The last day is before the first"),
        ({"until": "9999-12-31"}, "2199-12-31"),
    ],
)
def test_a_bad_filter_is_named_rather_than_ignored(manager, client_for, filters, cause):
    response = Api(manager).get("/api/v1/exports/values.csv", filters)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert client_for(manager).get("/exports/", {**filters, "format": "csv"}).status_code == 422


def test_batches_neither_skip_nor_repeat_documents_approved_at_one_moment(inbox, reviewer):
    documents = [approve(inbox.ready(), reviewer) for _ in range(3)]
    Document.objects.update(decided_at=documents[0].decided_at)

    in_order = [record.document_id for record in records(ExportFilters(), batch_size=2) if record.field == "cash"]

    assert in_order == sorted(document.pk for document in documents)


def test_a_workbook_past_its_limit_is_refused_at_once(inbox, reviewer, client_for, monkeypatch, tmp_path):
    approve(inbox.ready(), reviewer)
    monkeypatch.setattr(formats, "MOST_XLSX_VALUES", 12)
    assert client_for(reviewer).get("/exports/?format=xlsx").streaming
    monkeypatch.setattr(formats, "MOST_XLSX_VALUES", 11)
    refusal = client_for(reviewer).get("/exports/?format=xlsx")
    assert refusal.status_code == 413
    assert "limited to 11" in client_for(reviewer).get("/exports/").text
    assert "limited to 11" in Api(reviewer).get("/api/v1/exports/values.xlsx").json()["detail"]
    call_command("export", tmp_path / "values.xlsx")
    assert len(xlsx_rows((tmp_path / "values.xlsx").read_bytes())) == 12


def test_a_workbooks_second_sheet_has_a_row_for_each_document(inbox, reviewer, fetch):
    approve(inbox.ready(name="a.pdf", issuer="Acme Corp"), reviewer, unchecked=["revenue", "cash"])
    approve(inbox.ready(name="b.pdf", issuer="Birch Inc.", figures={"revenue": 91250}), reviewer)

    def sheet(**filters):
        return sheet_by_document(fetch("xlsx", **filters))

    titles = ("Unchecked or unreadable", "File", "Not reported", "Not found")
    assert sheet(field="revenue") == [
        ("Issuer", "Period end", "Type", "Currency", "Revenue", *titles),
        ("Acme Corp", datetime(2024, 12, 31), "annual_report", "USD", 86_400_000_000, "Revenue", "a.pdf", None, None),
        ("Birch Inc.", datetime(2024, 12, 31), "annual_report", "USD", 91_250_000_000, None, "b.pdf", None, None),
    ]
    header, acme, _ = sheet()
    assert (len(header), acme[-4]) == (18, "Revenue, Cash")


def test_the_command_writes_a_file_or_standard_output(inbox, reviewer, tmp_path, capsysbinary, monkeypatch):
    monkeypatch.chdir(tmp_path)
    approve(inbox.ready(), reviewer)

    call_command("export", "--field", "revenue")
    assert [row["value"] for row in csv_rows(capsysbinary.readouterr().out)] == ["86400000000"]
    call_command("export", tmp_path / "Values.XLSX", "--type", "annual_report")
    assert len(xlsx_rows((tmp_path / "Values.XLSX").read_bytes())) == 12
    for arguments, cause in [
        ([tmp_path / "values.txt"], "must end in"),
        ([tmp_path / "missing" / "values.csv"], "No such file or directory"),
        ([".", "--format", "csv"], "Cannot write"),
        (["--since", "3/4/2025"], "Write the date as"),
    ]:
        with pytest.raises(CommandError, match=cause):
            call_command("export", *arguments)


@pytest.mark.parametrize("text", ["=A1", "+1", "-x", "@SUM(1)", "\tx", "\rx", "\nx", "＝1", " =1", "007", "12345E10"])
def test_csv_defuses_text_that_a_spreadsheet_would_act_on(text):
    assert csv_rows(b"".join(csv_pieces([text], [[text]]))) == [{f"'{text}": f"'{text}"}]


def test_a_workbook_keeps_what_a_spreadsheet_cannot_hold_as_text():
    row = [Decimal("12345678901234567.89"), Decimal("9e15"), "#N/A", "a\x07b\ufffe", date(1850, 1, 2)]

    (cells,) = xlsx_rows(b"".join(xlsx_pieces([Sheet("Values", list("abcde"), [row])])))

    assert [(cell.value, cell.data_type) for cell in cells.values()] == [
        ("12345678901234567.89", "s"),
        (9e15, "n"),
        ("#N/A", "s"),
        ("ab", "s"),
        ("1850-01-02", "s"),
    ]
