import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.fields import FieldSpec, FieldType
from reviewapp.documents.lookup import get_document, get_value
from reviewapp.workflow import corrections
from tests import regions
from tests.documents import Api
from tests.filings import Sheet
from tests.reviewapp.screens.filings import address, box_of, post, save, value_of
from tests.tables import COLUMNS, add_table, put_rows, read_as, region, switch, table_rows, texts

PAGE = [0, 0, 1, 1]


def amounts(document, table):
    return {line: amount for line, amount, _ in texts(document, table)}


def test_a_save_loads_and_sends_one_row_at_most_and_any_page_of_rows_can_be_read(filed, admin, as_reviewer):
    add_table(admin)
    document = read_as(filed(), *(region(f"<b>R{n}", n, line=n) for n in range(1, 5001)))

    with CaptureQueriesContext(connection) as queries:
        of_cell = save(as_reviewer, document, "regions.4000.sales", kind="typed", text="7")
        of_field = save(as_reviewer, document, "cash", kind="typed", text="7")

    assert not any('"documents_storedtable"."rows_json" FROM' in each["sql"] for each in queries)
    assert (of_cell.text.count("data-row="), of_field.text.count("data-row=")) == (1, 0)
    assert "&lt;b&gt;R4000" in of_cell.json()["grid"]["row"]
    assert "corrected by reviewer" in of_cell.json()["grid"]["details"]["regions.4000.sales"]
    for query, shown in [
        ({"cell": "regions.4000.sales", "page": 1}, "3,901 to 4,200"),
        ({"cell": "regions.9999.sales", "page": 99}, "4,801 to 5,000"),
        ({"cell": "\0", "page": "-²"}, "1 to 300"),
    ]:
        assert f"Rows {shown} of 5,000" in as_reviewer.get(address(document, "rows", "regions"), query).text


def test_bad_or_outdated_changes_are_refused_in_words_and_change_nothing(filed, admin, reviewer, as_reviewer):
    add_table(admin)
    document = read_as(filed(), region("North", 1), region("South", 2))
    seen = document.version
    put_rows(document, reviewer, 1)

    gone = {"version": seen, "edit": json.dumps({"kind": "blank"})}
    assert as_reviewer.post(address(document, "save", "regions.2.sales"), gone).json()["stale"]
    for name in ("regions.2.sales", "regions.1.profit", "cash", "other.1.sales"):
        assert as_reviewer.get(address(document, "cell", name)).status_code == 404
    taken = {"page": 2, "box": PAGE, "direction": "down", "columns": {"region": 0}}
    for route, name, fields, words in [
        ("save", "regions", {"edit": gone["edit"]}, "is a table"),
        ("change_rows", "regions", {"change": "up", "cell": "regions.1.sales"}, "already the first row"),
        ("change_rows", "regions", {"change": "remove", "cell": "regions.2.sales"}, "no longer in the table"),
        ("change_rows", "regions", {"change": "sort"}, "must be one of"),
        ("accept_flagged", "regions", {"column": "sales"}, "no flagged cells"),
        ("settle", "regions", {"keep": "first"}, "not in dispute"),
        ("match", "regions.1.sales", {}, "not linked"),
        ("dragged", "regions", {"place": json.dumps({"page": 2, "box": [0, 0.9, 0.1, 1]})}, "no table in that box"),
        ("teach", "regions", {"taken": json.dumps(taken | {"page": 9})}, "no page 9"),
        ("teach", "regions", {"taken": json.dumps(taken | {"columns": {"sales": 1}})}, "Say which printed column"),
        ("teach", "regions", {"taken": json.dumps(taken | {"columns": {"region": 0, "sales": 0}})}, "Sales: that"),
        ("teach", "regions", {"taken": "[]"}, "cannot be understood"),
    ]:
        assert words in post(as_reviewer, document, route, name, **fields).json()["refusal"]
    assert texts(document) == [("North", "1")]


def test_a_column_takes_a_cells_scale_and_then_its_sign_but_keeps_its_figures_per_share(filed, admin, as_reviewer):
    switch(admin, "income_statement")
    document, name = filed(), "income_statement.1.amount"
    before = amounts(document, "income_statement")

    offer = save(as_reviewer, document, name, kind="scaled", scale="1000").json()["grid"]["details"][name]
    assert "Use thousands for the rest of this column" in offer
    post(as_reviewer, document, "same_fix", name)
    after = amounts(document, "income_statement")
    assert after["Net income"] == value_of(document, "net_income") == "8600000"
    assert [after[line] == before[line] for line in list(before)[-2:]] == [True, True]
    assert "rest of this column" not in as_reviewer.get(address(document, "cell", name)).text

    save(as_reviewer, document, name, kind="signed", negative=True)
    post(as_reviewer, document, "same_fix", name)
    assert amounts(document, "income_statement")["Net income"] == "-8600000"
    assert value_of(document, "net_income") == "8600000"
    post(as_reviewer, document, "undo")
    assert amounts(document, "income_statement") == after | {"Total revenue": "-86400000"}


def test_a_heading_counts_only_the_totals_that_are_known_to_add_up(filed, admin, as_reviewer):
    add_table(admin)
    sums = (region("Both", 3, parts=((0, 1), (1, 1))), region("Off", 90, parts=((2, 1),)))
    document = read_as(filed(), region("North", 1), region("South", 2), *sums)

    assert "1 of 2 totals does not add up" in as_reviewer.get(address(document)).text
    assert "2 totals add up" in save(as_reviewer, document, "regions.4.sales", kind="typed", text="3").text
    assert "1 total adds up" in post(as_reviewer, document, "unchecked", "regions.1.sales", unchecked="true").text
    assert " up<" not in post(as_reviewer, document, "unchecked", "regions", unchecked="true").json()["panel"]


def test_a_column_that_is_printed_across_moves_to_another_printed_row(team, as_reviewer):
    add_table(team.admin)
    across = Sheet("Regions", ["North", "South"], [("Sales", "110", "220"), ("Orders", "130", "240")])
    document = team.next_filing(extra_pages=[across])
    taken = {"page": 5, "box": PAGE, "direction": "across", "columns": {"region": 0, "sales": 1}}
    post(as_reviewer, document, "teach", "regions", taken=json.dumps(taken))
    read_as(document, *(row.values for row in table_rows(document)))
    post(as_reviewer, document, "undo")
    first = table_rows(document)[0].cells["sales"]

    save(as_reviewer, document, first.name, kind="picked", picks=[{"page": 5, "box": box_of(document, 5, "130")}])
    post(as_reviewer, document, "same_fix", first.name)

    assert [int(sales) / first.current.scale for _, sales in texts(document)] == [130, 240]


@pytest.mark.parametrize("is_from_field", [True, False])
def test_a_field_and_its_cell_are_made_to_agree_each_with_its_own_sign(filed, admin, as_reviewer, is_from_field):
    switch(admin, "cash_flow_statement")
    document, field, cell = filed(), "capital_expenditure", "cash_flow_statement.4.amount"
    source, typed = (field, "4,261m") if is_from_field else (cell, "-4,261m")

    assert "Give this value to" in save(as_reviewer, document, source, kind="typed", text=typed).text
    assert "Give this value to" not in post(as_reviewer, document, "match", source).text

    assert (value_of(document, field), get_value(get_document(document.pk), cell).text) == ("4261000000", "-4261000000")


def test_the_api_takes_a_printed_table_and_then_fills_in_a_column_and_adds_a_total(team):
    add_table(team.admin, columns=(*COLUMNS, FieldSpec("before", "Before", FieldType.MONEY)))
    document, api = regions.receive(team, 2020), Api(team.reviewer)
    path, place = f"/documents/{document.pk}/tables/regions", {"page": 6, "box": PAGE}
    layout = api.ok("POST", f"{path}/layouts", place)[0]
    assert (layout["direction"], layout["totals"], layout["guess"]["sales"]) == ("down", [3], 1)

    body = place | {"direction": "down", "columns": {"region": 0, "sales": 1}, "version": document.version}
    taken = api.ok("POST", f"{path}/take", body)
    cells = taken["tables"]["regions"]["rows"][0]["cells"]
    assert (cells["sales"]["page"], cells["before"]["needs_attention"]) == (6, True)
    assert api.call("POST", f"{path}/take", body).status_code == 409

    more = {"columns": {"region": 0, "before": 2}, "left_out": [], "extend": True, "version": taken["version"]}
    api.ok("POST", f"{path}/take", body | more)
    *rows, total = texts(document)
    assert rows == [(*now, before) for now, (_, before) in zip(regions.wanted(2020), regions.wanted(2019), strict=True)]
    assert total[:2] == ("Total", None)
    corrections.undo(document.pk, user=team.reviewer)
    assert texts(document) == [(*row, None) for row in regions.wanted(2020)]


def test_a_box_with_only_part_of_the_key_fills_in_the_rows_that_it_names(team):
    columns = [FieldSpec(name, name, FieldType.TEXT) for name in ("fund", "kind")]
    table = {"name": "fees", "label": "Fees", "key": ["fund", "kind"]}
    table["columns"] = [{"name": each.name, "label": each.label, "type": each.type} for each in (*columns, COLUMNS[1])]
    api = Api(team.admin)
    api.ok("POST", "/document-types/annual_report/tables", table)
    sheet = Sheet("Fees", ["Sales"], [("Class A", "11"), ("Class C", "22")], ["(in thousands)"])
    document = team.next_filing(extra_pages=[sheet])
    put_rows(document, team.admin, ("Growth", "C"), ("Growth", "A"), name="fees")

    body = {"page": 5, "box": PAGE, "direction": "down", "columns": {"kind": 0, "sales": 1}, "extend": True}
    api.ok("POST", f"/documents/{document.pk}/tables/fees/take", body | {"version": get_document(document.pk).version})

    assert texts(document, "fees") == [("Growth", "C", "22000"), ("Growth", "A", "11000")]
