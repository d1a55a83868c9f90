import io
from datetime import date, datetime

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from openpyxl import Workbook

from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.documents import claims
from reviewapp.documents.locking import lock, save_next_version
from reviewapp.documents.models import Document, Status
from reviewapp.history_import import importing
from reviewapp.history_import.plan import plan_import
from reviewapp.workflow import corrections, decisions
from reviewapp.workflow.rereading import take_back
from tests.documents import Api, approve, row, type_in, values

CLEAN = """file,period_end,revenue,eps_diluted,operating_income
café 2023.pdf,2023-12-31,86400000,2.15,not reported
café 2024.pdf,2024-12-31,91250000,-0.4,
"""
MEANT = [
    {"period_end": "2023-12-31", "revenue": "86400000", "eps_diluted": "2.15", "operating_income": None},
    {"period_end": "2024-12-31", "revenue": "91250000", "eps_diluted": "-0.4"},
]
GERMAN = """Freigegebene Werte;;;

FILE; Period End ;Revenue;Diluted EPS;Operating income
;;;;
C:\\Berichte\\Café 2023.PDF;31.12.2023;86.400.000;2,15;N/A
café 2024;31. Dezember 2024;91.250.000,00 €;-0,40;
"""
AMERICAN = """file,period_end,revenue,eps_diluted,operating_income,
café 2023.pdf,12/31/2023,"$86,400,000",2.15,Not Reported,
café 2024.pdf,"Dec. 31, 2024","91,250,000",(0.40),,
"""
ONE_VALUE_A_ROW = """Issuer,Period end,Field,Value
Quiet Mills,2023-12-31,period_end,2023-12-31
Quiet Mills,2023-12-31,Revenue,86.4m
Quiet Mills,2023-12-31,eps_diluted,2.15
Quiet Mills,2023-12-31,operating_income,
QUIET MILLS INC,31 Dec 2024,period_end,2024-12-31
QUIET MILLS INC,31 Dec 2024,revenue,91250000
QUIET MILLS INC,31 Dec 2024,eps_diluted,-0.4
"""


def workbook():
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Values")
    sheet.append(["Approved values"])
    sheet.append([])
    sheet.append([None, "File", "Period end", "Revenue", "Diluted EPS", "Operating income"])
    sheet.append([None, "café 2023.pdf", datetime(2023, 12, 31), 86400000, 2.05 + 0.1, "not reported"])
    sheet.append([None, "café 2024.pdf", date(2024, 12, 31), 9.125e7, -0.4])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


SAVED_AS = {
    "clean": CLEAN.encode(),
    "with a byte-order mark and Windows line ends": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "with a typographic minus and an exponent": CLEAN.replace("-0.4", "−0.4").replace("2.15", "2.15E+00").encode(),
    "with a no-break space": CLEAN.replace("not reported", "not\xa0reported").encode(),
    "as Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "by a German spreadsheet": GERMAN.encode("cp1252"),
    "by an American spreadsheet": AMERICAN.encode("cp1252"),
    "with a row for each value": ONE_VALUE_A_ROW.encode(),
    "as a workbook": workbook(),
}


def filing(inbox, year, revenue, **figures):
    prior = {"revenue": 86400, "eps_diluted": "2.15"} if year == 2024 else None
    options = {"issuer": "Quiet Mills Inc.", "scale_note": "", "figures": {"revenue": revenue, **figures}}
    return inbox.ready(f"café {year}.pdf", period_end=date(year, 12, 31), prior=prior, **options)


@pytest.fixture
def filings(inbox):
    return [filing(inbox, 2023, 86400), filing(inbox, 2024, 91250, eps_diluted="-0.40", net_income=-1600)]


def statuses():
    return set(Document.objects.values_list("status", flat=True))


def test_a_sheet_gives_the_same_values_however_it_was_saved(filings):
    plans = {how: plan_import(content) for how, content in SAVED_AS.items()}
    read = {how: plan.problems or [planned.values for planned in plan.documents] for how, plan in plans.items()}
    assert read == dict.fromkeys(SAVED_AS, MEANT)


def test_each_problem_names_its_row_and_cause(filings, reviewer):
    type_in(filings[1], "cash", "1", reviewer)
    sheet = """Approved values

file,revenue,period_end,cash,ticker
café 2023.pdf,8.64E+07,03/04/2023,18.000,ABC
café 2024.pdf,1,,2
café 2024.pdf,3
café 2024.pdf,91,250,000,,2
elsewhere.pdf,5
,5
"""
    expected = [
        "Row 4, Revenue: a spreadsheet has rounded",
        "Row 4, Period end: “03/04/2023” could be",
        "Row 4, Cash: “18.000” could mean two things",
        "Row 4, Ticker: café 2023.pdf is of the type “Annual report”",
        "Row 5, Cash: a reviewer has already set",
        "Row 6, Revenue: an earlier row gives",
        "Row 7: it has more cells than the header",
        "Row 8: no uploaded document fits “elsewhere.pdf”",
        "Row 9: it names no document",
    ]
    problems = plan_import(sheet.encode()).problems
    assert [problem[: len(start)] for problem, start in zip(problems, expected, strict=True)] == expected


def test_a_column_that_is_not_read_is_named_in_either_layout(filings):
    for sheet in ("file,revenue,Unit\ncafé 2023,1,k\n", "file,field,value,Unit\ncafé 2023,revenue,1,k\n"):
        assert plan_import(sheet.encode()).ignored_columns == ["Unit"]


def test_a_formula_with_no_result_is_a_problem_and_not_a_blank(filings):
    book = Workbook()
    book.active.append(["file", "field", "value"])
    book.active.append(["café 2023.pdf", "revenue", "=86400*1000"])
    book.active.append(["café 2023.pdf", "currency", "#N/A"])
    book.save(content := io.BytesIO())
    uncalculated, failed = plan_import(content.getvalue()).problems
    assert "row 2, Revenue: the formula has no result" in uncalculated
    assert "row 3, Currency: the cell holds the spreadsheet error #N/A" in failed


def test_other_cells_settle_a_number_or_date_that_could_be_read_two_ways(filings):
    sheet = "file;cash;period_end\ncafé 2023.pdf;18.000;03/04/2023\ncafé 2024.pdf;2.345,60;31/12/2024\n"
    assert plan_import(sheet.encode()).documents[0].values == {"cash": "18000", "period_end": "2023-04-03"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"name,amount\na,1\n", "No header row"),
        (b"file,revenue\n", "no rows"),
        (b"file,revenue,Revenue\na,1,2\n", "Row 1: there are two columns"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (workbook()[:900], "damaged"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_is_no_sheet_of_values_is_refused_with_its_cause(db, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        plan_import(content)


def test_a_preview_changes_nothing_and_the_import_warms_memory(inbox, filings, admin):
    api = Api(admin)
    preview = api.send_file(
        "/history-imports", b"file,revenue,colour\ncaf\xe9 2023,86.4m,red\ncaf\xe9 2024,91.25m\n"
    ).json()
    assert (preview["ignored_columns"], statuses()) == (["colour"], {Status.IN_REVIEW})
    assert preview["documents"][0]["corrections"] == {"revenue": "86400000"}

    api.ok("POST", f"/history-imports/{preview['id']}/confirm")
    assert api.call("POST", f"/history-imports/{preview['id']}/confirm").status_code == 409
    inbox.run_jobs()

    assert api.ok("GET", "/history-imports")["items"] == [api.ok("GET", f"/history-imports/{preview['id']}")]
    assert (api.ok("GET", f"/history-imports/{preview['id']}")["state"], statuses()) == ("done", {Status.APPROVED})
    assert (row(filings[0], "revenue").unchecked, row(filings[0], "cash").unchecked) == (False, True)
    assert values(filing(inbox, 2025, 97300))["revenue"] == "97300000"


def test_an_import_that_fails_midway_leaves_nothing_behind(inbox, filings, admin, client_for, monkeypatch):
    def approve_only_the_first(document_id, **options):
        if document_id == filings[1].pk:
            raise ConflictError("Somebody got there first.")
        return real_approve(document_id, **options)

    real_approve, browser, file = decisions.approve, client_for(admin), io.BytesIO(CLEAN.encode())
    monkeypatch.setattr(decisions, "approve", approve_only_the_first)
    path = browser.post("/imports/", {"file": file}).url
    browser.post(path)
    inbox.run_jobs()

    assert b"Somebody got there first. Nothing was changed." in browser.get(path).content
    assert (statuses(), values(filings[0])["revenue"]) == ({Status.IN_REVIEW}, "86400")


def test_the_command_imports_only_with_apply_and_not_over_a_reviewer(filings, admin, reviewer, tmp_path):
    (path := tmp_path / "values.csv").write_text(CLEAN)
    call_command("import-history", path, stdout=(output := io.StringIO()))
    assert ("revenue: 86400 -> 86400000" in output.getvalue(), statuses()) == (True, {Status.IN_REVIEW})

    claims.claim(filings[0].pk, user=reviewer)
    with pytest.raises(CommandError, match="Row 2: somebody is reviewing"):
        call_command("import-history", path, "--apply")
    claims.release(filings[0].pk, user=reviewer)
    call_command("import-history", path, "--apply", stdout=output)
    assert statuses() == {Status.APPROVED}


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_export_can_be_imported(inbox, admin, suffix):
    document = inbox.ready(figures={"eps_diluted": "2.125", "operating_cash_flow": -7215})
    type_in(document, "cash", None, admin)
    approve(document, admin, unchecked=["revenue"])
    exported = b"".join(Api(admin).call("GET", f"/exports/values.{suffix}"))
    plan = plan_import(exported)
    assert (plan.problems, plan.ignored_columns, plan.already_approved) == ([], [], 1)

    decisions.reopen(document.pk, user=admin, reason="To import it again.")
    claims.release(document.pk, user=admin)
    (planned,) = plan_import(exported).documents
    assert (planned.changes, "revenue" in planned.values, len(planned.values)) == ([], False, 11)


@pytest.mark.parametrize(("is_refresh", "status"), [(True, Status.APPROVED), (False, Status.IN_REVIEW)])
def test_only_a_persons_change_stops_an_import_that_is_under_way(
    inbox, filings, admin, monkeypatch, is_refresh, status
):
    def changed_meanwhile(planned):
        with transaction.atomic():
            save_next_version(lock(planned.document.pk), is_refresh=is_refresh)
        return entered_values(planned)

    entered_values = importing._entered_values
    monkeypatch.setattr(importing, "_entered_values", changed_meanwhile)
    corrections.accept(filings[0].pk, ["cash"], user=admin)
    importing.confirm(importing.preview(io.BytesIO(CLEAN.encode()), name="values.csv", user=admin)[0], user=admin)
    inbox.run_jobs()
    assert statuses() == {status}


def test_a_value_that_is_taken_back_during_an_import_is_approved_as_unchecked(inbox, filings, admin, monkeypatch):
    def taken_back_meanwhile(planned):
        take_back(planned.document.pk, "cash", user=admin, reason="Wrong row.")
        return entered_values(planned)

    entered_values = importing._entered_values
    monkeypatch.setattr(importing, "_entered_values", taken_back_meanwhile)
    corrections.accept(filings[0].pk, ["cash"], user=admin)
    importing.confirm(importing.preview(io.BytesIO(CLEAN.encode()), name="values.csv", user=admin)[0], user=admin)
    inbox.run_jobs()
    assert (statuses(), row(filings[0], "cash").unchecked) == ({Status.APPROVED}, True)
