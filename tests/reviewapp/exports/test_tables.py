import json
from datetime import datetime

import pytest
from django.core.management import call_command

from extraction.fields import FieldSpec, FieldType
from extraction.values import TableRow, Value
from reviewapp.administration import tables
from reviewapp.catalog.models import TypeTable
from reviewapp.documents.models import StoredTable
from reviewapp.exports import formats
from reviewapp.workflow import corrections, decisions
from tests.documents import Api, approve, type_in
from tests.exporting import csv_rows, exported, xlsx_rows
from tests.tables import COLUMNS, REGIONS, add_table, put_rows, read_as, region, switch
from tests.team import words_of


@pytest.fixture
def document(inbox, admin, reviewer):
    add_table(admin)
    south = TableRow({"region": Value("South"), "sales": Value()}, section=("Sales", "Abroad"))
    total = region("Total", 700, 3, parts=((0, 1), (1, -1)))
    document = read_as(inbox.ready(), region("North", 700, 1), south, total, region("Stray", 1))
    put_rows(document, reviewer, 1, ("=1+1", None), 2, 3)
    type_in(document, "regions.1.sales", "700.5", reviewer, literal=True)
    corrections.mark_unchecked(document.pk, "regions.3.sales", unchecked=True, user=reviewer)
    return approve(document, reviewer)


def picked(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_each_format_has_a_line_for_each_approved_row(document, inbox, manager, tmp_path):
    read_as(inbox.ready(), region("Still in review", 1))
    rows = csv_rows(content := exported(manager, "csv", REGIONS))
    assert picked(rows, "row_id", "position", "region", "sales", "currency", "page", "section", "sum_of") == [
        ("1", "1", "North", "700.5", "USD", "", "", ""),
        ("5", "2", "'=1+1", "", "", "", "", ""),
        ("2", "3", "South", "", "", "", "Sales > Abroad", ""),
        ("3", "4", "Total", "700", "USD", "1", "", "row 1 - row 2"),
    ]
    assert picked(rows, "corrected", "not_reported", "not_found", "unchecked") == [
        ("sales", "", "", ""),
        ("region", "sales", "", ""),
        ("", "", "sales", ""),
        ("", "", "", "sales"),
    ]
    assert set(picked(rows, "document_id", "issuer", "doc_type")) == {
        (str(document.pk), "Example Corp", "annual_report")
    }

    north, added, *_ = xlsx_rows(exported(manager, "xlsx", REGIONS))
    assert (north["sales"].value, type(north["period_end"].value)) == (700.5, datetime)
    assert (added["region"].value, added["region"].data_type) == ("=1+1", "s")

    answer = json.loads(exported(manager, "json", REGIONS))
    north, added, _, total = answer["items"]
    assert (answer["count"], list(north), added["region"]) == (4, [*rows[0], "cells"], "=1+1")
    assert (north["sales"], north["corrected"], north["cells"]["sales"]["proposed"]) == ("700.5", ["sales"], "700")
    assert total["cells"]["sales"]["evidence"]["figure"]["page"] == 1

    call_command("export", tmp_path / "rows.csv", "--table", REGIONS)
    assert (tmp_path / "rows.csv").read_bytes() == content


def test_a_column_keeps_its_name_where_a_detail_has_the_same(inbox, admin):
    names = ("issuer", "currency", "cells")
    add_table(admin, "holdings", [FieldSpec(name, name, FieldType.TEXT) for name in names])
    held = TableRow(dict(zip(names, map(Value, ("Alder Corp", "EUR", "Two")), strict=True)))
    approve(read_as(inbox.ready(), held, name="holdings"), admin)

    for rows in csv_rows(exported(admin, "csv", "holdings")), json.loads(exported(admin, "json", "holdings"))["items"]:
        assert picked(rows, *names, "_issuer") == [("Alder Corp", "EUR", "Two", "Example Corp")]


def test_only_a_table_that_is_on_for_the_type_and_was_covered_is_exported(document, admin):
    add_table(admin, columns=[*COLUMNS, FieldSpec("staff", "Staff", FieldType.COUNT)], doc_type="quarterly_report")
    tables.add_column(
        TypeTable.objects.get(name=REGIONS, doc_type="annual_report"),
        FieldSpec("tax", "Tax", FieldType.MONEY),
        user=admin,
    )
    assert picked(csv_rows(exported(admin, "csv", REGIONS)), "staff", "tax", "unchecked")[0] == ("", "", "tax")

    switch(admin, REGIONS, on=False)
    assert csv_rows(exported(admin, "csv", REGIONS)) == []
    switch(admin, REGIONS)
    document.reviews.update(tables_json={})
    assert csv_rows(exported(admin, "csv", REGIONS)) == []
    StoredTable.objects.update(unchecked=True)
    assert {row["unchecked"] for row in csv_rows(exported(admin, "csv", REGIONS))} == {"region, sales, tax"}
    decisions.reopen(document.pk, user=admin, reason="A second look.")
    assert csv_rows(exported(admin, "csv", REGIONS)) == []


def test_filters_apply_and_one_that_names_nothing_is_refused(document, admin, monkeypatch):
    assert csv_rows(exported(admin, "csv", REGIONS, reviewer="admin")) == []
    assert "sales" not in csv_rows(exported(admin, "csv", REGIONS, field="region", issuer="Example Corp"))[0]
    monkeypatch.setattr(formats, "MOST_XLSX_VALUES", 3)
    for address, status, cause in [
        ("regions.csv?field=revenue", 422, "no column “revenue”"),
        ("balance_sheet.json", 404, "The tables are share_classes, regions"),
        ("regions.xlsx", 413, "too many rows"),
    ]:
        response = Api(admin).call("GET", f"/exports/tables/{address}")
        assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_the_screen_previews_and_downloads_a_table(document, browsing, admin):
    page = browsing.get("/exports/", {"table": REGIONS, "field": "sales"})
    assert "4 rows in 1 approved document" in words_of(page)
    assert f"/{document.pk}/regions.1.sales/" in page.text
    sent = browsing.get("/exports/", {"table": REGIONS, "format": "csv"})
    assert b"".join(sent.streaming_content) == exported(admin, "csv", REGIONS)
