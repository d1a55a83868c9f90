from unittest.mock import patch

from extraction.table_values import TableValue
from extraction.values import TableRow, Value
from reviewapp.catalog.models import DocumentType
from reviewapp.workflow import corrections, decisions
from reviewapp.workflow.rereading import take_back
from tests.documents import approve, type_in
from tests.exporting import csv_rows, exported
from tests.tables import REGIONS, add_table, put_rows, read_as, region, switch
from tests.team import words_of

ROWS = (region("North", 700), region("South", 300), TableRow({"region": Value("West"), "sales": Value()}))


def review_tables(inbox, ann, bob, admin):
    """Three filings of one issuer, each of which is read as `ROWS`."""
    add_table(admin)
    with patch("extraction.run.read_tables", lambda _, specs: {each.name: TableValue(ROWS) for each in specs}):
        edited, twice, reopened = (inbox.ready(issuer="Tabular Corp") for _ in range(3))
        put_rows(edited, ann, 1, 2, ("East", "5"))
        type_in(edited, "regions.1.sales", "701", ann, literal=True)
        corrections.mark_unchecked(edited.pk, "regions.2.sales", unchecked=True, user=ann)
        approve(edited, ann)

        DocumentType.objects.update(second_review="always")
        approve(twice, ann)
        approve(type_in(twice, "regions.2.sales", "301", bob, literal=True), bob)
        approve(corrections.accept(twice.pk, ["regions.2.sales"], user=admin), admin)
        DocumentType.objects.update(second_review="off")

        decisions.reopen(approve(reopened, bob).pk, user=admin, reason="A second look.")
        take_back(reopened.pk, "regions.sales", user=admin, reason="Read it again.")
        read_as(reopened, region("North", 70), *ROWS[1:])
        approve(
            corrections.accept(
                reopened.pk, [REGIONS, "regions.1.sales", "regions.2.sales", "regions.3.sales"], user=bob
            ),
            bob,
        )
        inbox.run_jobs()
    return edited


def test_cells_are_counted_beside_fields_and_agree_with_the_export(inbox, reviewer, admin, make_user, browsing):
    edited = review_tables(inbox, reviewer, make_user("bob"), admin)

    def figures(board):
        report = browsing.get(f"/dashboards/{board}").context["report"]
        panels = {each.title: [[cell.raw for cell in row] for row in each.rows] for each in report.panels}
        return panels | {stat.label: stat.note for stat in report.stats}

    accuracy, repeats, team = map(figures, ("accuracy", "repeats", "team"))
    assert accuracy["First-pass accuracy"] == "36 of 36 values right"
    assert accuracy["Accuracy by table"] == [["Regions", 16, 68.75, 5, 1, 1]]
    assert [(label, checked, wrong) for label, checked, _, wrong in accuracy["Accuracy by column"]] == [
        ("Regions: Sales", 7, 4),
        ("Regions: Region", 9, 1),
    ]
    rows = csv_rows(exported(admin, "csv", REGIONS))
    assert sum(2 - bool(row["unchecked"] or row["not_found"]) for row in rows) == 16

    assert (repeats["Repeated-error rate"], repeats["By field"]) == ("0 of 36 values checked", [])
    assert repeats["By column"] == [["Regions: Sales", 2, 1], ["Regions: Region", 1, 0]]
    assert team["Escaped first review"].startswith("0 of 12")
    assert team["Escapes by column"][0] == ["Regions: Sales", 3, 1, 33.3333, 1]

    listed = browsing.get("/dashboards/documents/cells-wrong", {"column": "regions.sales"})
    assert "4 cells in 3 documents" in words_of(listed)
    assert f'/documents/{edited.pk}?field=regions.4.sales">Regions, row 3 (East), Sales<' in listed.text.replace(
        "/?", "?"
    )
    switch(admin, REGIONS, on=False)
    assert not {"Accuracy by table", "By column"} & {*figures("accuracy"), *figures("repeats")}
