import json

import pytest
from django.core.management import CommandError, call_command

from extraction.fields import FieldSpec, FieldType
from extraction.table_values import TableValue
from extraction.values import TableRow, Value
from reviewapp.administration import tables
from reviewapp.audit import verification
from reviewapp.catalog.models import DocumentType, TypeTable
from reviewapp.documents import table_details
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import CellName, StoredCell, StoredTable
from reviewapp.documents.table_labels import TableLabels
from reviewapp.notices.models import Delivery, Endpoint, Topic
from reviewapp.screens.review.timeline import timeline_of
from reviewapp.workflow import corrections, decisions
from tests.documents import Api, approve, type_in
from tests.tables import REGIONS, add_table, put_rows, read_as, region, switch
from tests.team import words_of

ROWS = (region("North", 700, 1), region("South", 300, 2))


@pytest.fixture
def document(inbox, admin, monkeypatch):
    add_table(admin)
    # Messages are only stored, and never sent.
    monkeypatch.setattr("reviewapp.notices.outbox.schedule", lambda *_: None)
    Endpoint.objects.create(url="http://127.0.0.1:1/", topics=Topic.values)
    monkeypatch.setattr("extraction.run.read_tables", lambda _, specs: {each.name: TableValue(ROWS) for each in specs})
    return inbox.ready()


def messages():
    return [json.loads(each.body)["data"] for each in Delivery.objects.order_by("event")]


def history(document):
    return [entry.text for entry in timeline_of(get_document(document.pk))]


def test_messages_carry_the_rows_unless_there_are_too_many(document, reviewer, admin, monkeypatch):
    put_rows(document, reviewer, 2, ("East", None))
    corrections.mark_unchecked(document.pk, "regions.2.sales", unchecked=True, user=reviewer)
    approve(document, reviewer)
    decisions.reopen(document.pk, user=admin, reason="A second look.")
    monkeypatch.setattr(table_details, "MOST_CELLS", 3)
    approve(document, reviewer, unchecked=[REGIONS, "cash"])

    ready, approved, amended = (each["tables"][REGIONS] for each in messages())
    assert [row["values"]["region"] for row in ready["rows"]] == ["North", "South"]
    assert [
        (row["id"], row["values"], row["blanks"], row["currencies"], row["unchecked"]) for row in approved["rows"]
    ] == [
        (2, {"region": "South", "sales": "300"}, {}, {"sales": "USD"}, ["sales"]),
        (3, {"region": "East", "sales": None}, {"sales": "not_reported"}, {}, []),
    ]
    assert amended == approved | {"rows": None, "unchecked": True}
    assert messages()[-1]["unchecked"] == ["cash"]
    assert list(verification.table_faults()) == []


def test_verify_notices_a_cell_or_a_row_that_was_changed_behind_the_log(document, reviewer, admin):
    type_in(document, "regions.1.sales", "701", reviewer, literal=True)
    approve(document, reviewer)
    tables.add_column(TypeTable.objects.get(name=REGIONS), FieldSpec("staff", "Staff", FieldType.COUNT), user=admin)
    switch(admin, REGIONS, on=False)
    assert list(verification.table_faults()) == []

    read = StoredTable.objects.values_list("rows_json", flat=True).get()
    for model, change in [
        (StoredCell, {"text": "1"}),
        (StoredCell, {"corrected_json": {"text": "1"}}),
        (StoredTable, {"row_ids": [1]}),
        (StoredTable, {"row_ids": [2, 1]}),
        (StoredTable, {"rows_json": json.loads(json.dumps(read).replace("300", "30"))}),
        (StoredTable, {"name": "other"}),
    ]:
        before = model.objects.values(*change).get()
        model.objects.update(**change)
        assert f"The table regions of filing.pdf ({document.pk})" in list(verification.table_faults())[-1]
        model.objects.update(**before)
    StoredTable.objects.all().delete()
    with pytest.raises(CommandError):
        call_command("verify")


def test_the_log_and_the_history_name_cells_and_give_a_long_save_one_line(document, reviewer, admin, browsing):
    type_in(document, "regions.2.sales", "301", reviewer, literal=True)
    put_rows(document, reviewer, 2, *((f"Area {number}", None) for number in range(150)))
    tables.add_column(TypeTable.objects.get(name=REGIONS), FieldSpec("staff", "People", FieldType.COUNT), user=admin)
    switch(admin, REGIONS, on=False)

    log = words_of(browsing.get("/audit/"))
    for words in (
        "Regions · columns Region, Sales · rows are named by Region",
        "Regions, row 1 (South), Sales · value 300 → 301",
        "Regions · added 150 rows · removed a row (North)",
        "Regions · 150 cells corrected, 150 cells accepted",
        "and 280 more",
        "Rows confirmed filing.pdf Regions · 151 rows",
        "Regions · column People · type of value count",
        "Regions · switched on yes → no",
    ):
        assert words in log
    assert history(document)[:2] == [
        "Regions: added 150 rows; removed a row (North); 150 cells corrected",
        "Regions, row 1 (South), Sales: 300 → 301",
    ]


def test_a_row_with_a_key_of_several_columns_is_named_by_what_tells_it_apart(inbox, admin):
    columns = [FieldSpec(name, name.title(), FieldType.TEXT) for name in ("fund", "class", "ticker")]
    annual = DocumentType.objects.get(name="annual_report")
    tables.add_table(annual, name="units", label="Units", columns=columns, key=["fund", "class"], user=admin)
    document, labels = inbox.ready(), []
    for funds in ("Alder", "Alder"), ("Alder", "Birch"):
        rows = (TableRow({"fund": Value(fund), "class": Value(name)}) for fund, name in zip(funds, "AC", strict=True))
        read_as(document, *rows, name="units")
        labels.append(TableLabels().cell(CellName("units", 1, "ticker"), annual.name, document.pk).label)
    assert labels == ["Units, row 1 (Class A), Ticker", "Units, row 1 (Alder · Class A), Ticker"]


def test_a_second_review_hides_cells_and_rows_until_a_cells_lineage_shows_both(
    document, reviewer, admin, make_user, browsing
):
    DocumentType.objects.update(second_review="always")
    api, path, colleague = Api(admin), f"/documents/{document.pk}/fields", make_user("colleague")
    put_rows(document, reviewer, 1, 2, ("East", "4444"))
    type_in(document, "regions.1.sales", "5555", reviewer, literal=True)
    approve(document, reviewer)

    seen = [
        words_of(browsing.get("/audit/")),
        api.ok("GET", "/audit/events"),
        timeline_of(get_document(document.pk)),
        messages(),
    ]
    assert not any(word in str(seen) for word in ("East", "5,555", "'5555'"))
    assert api.call("GET", f"{path}/regions.1.sales/lineage").status_code == 409

    *_, added = put_rows(document, colleague, 1, 2, ("East", "6666"))
    approve(document, colleague)
    corrections.accept(document.pk, ["regions.1.sales", f"regions.{added}.sales"], user=admin)
    approve(document, admin)

    lineage = api.ok("GET", f"{path}/regions.{added}.sales/lineage")
    assert (lineage["label"], lineage["currency"]) == ("Regions, row 3 (East), Sales", "USD")
    assert [review["value"] for review in lineage["reviews"]] == ["4444", "6666", "6666"]
    assert "North" not in str(lineage)
    page = words_of(browsing.get(f"/audit/lineage/{document.pk}/regions.1.sales/"))
    assert "Regions, row 1 (North), Sales: 700 USD" in page
    assert "value 700, against the first review's 5,555" in page
    assert "regions" not in str(api.ok("GET", f"{path}/revenue/lineage")["events"]).replace("'regions.", "")
    assert api.ok("GET", f"{path}/regions/lineage")["value"]["text"] == "3 rows"
    assert api.call("GET", f"{path}/regions.9.sales/lineage").status_code == 404
    assert "Regions, a removed row (East), Sales · value Not found → 4,444" in words_of(browsing.get("/audit/"))
