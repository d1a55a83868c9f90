from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Box
from extraction.table_values import TableValue
from extraction.values import Evidence, Influence, TableRow, Value
from reviewapp.administration import tables
from reviewapp.base.errors import ConflictError
from reviewapp.catalog.models import DocumentType, TypeTable
from reviewapp.documents.lookup import get_document, get_table, get_value
from reviewapp.documents.models import Stage, Status, StoredCell
from reviewapp.documents.openings import note_opened
from reviewapp.workflow import corrections, decisions
from reviewapp.workflow.decisions import OverrideNeededError
from reviewapp.workflow.rereading import take_back
from tests.documents import approve, row, type_in
from tests.tables import REGIONS, add_table, put_rows, read_as, region, switch, table_rows, texts

NORTH, SOUTH = region("North", 700, 1), region("South", 300, 2)
TOTAL = region("Total", 1000, 3, parts=((0, 1), (1, 1)))


@pytest.fixture
def document(inbox, admin):
    add_table(admin)
    return read_as(inbox.ready(), NORTH, SOUTH, TOTAL)


def now(document):
    return get_document(document.pk)


def value(document, name):
    return get_value(now(document), name)


def failures(document):
    return [check.message for check in now(document).failed_checks]


def test_a_table_that_nobody_taught_is_flagged_until_its_rows_are_confirmed(inbox, admin, reviewer):
    add_table(admin)
    document = inbox.ready()
    with pytest.raises(OverrideNeededError, match=r"Regions \(its rows\)"):
        decisions.approve(document.pk, user=reviewer)

    [added] = put_rows(document, reviewer, ("North",), complete=False)
    assert now(document).open_flags == 2
    put_rows(document, reviewer, added)
    with pytest.raises(OverrideNeededError, match=r"Regions \(1 cell\)"):
        decisions.approve(document.pk, user=reviewer)

    type_in(document, f"regions.{added}.sales", "700", reviewer)
    assert decisions.approve(document.pk, user=reviewer).status == Status.APPROVED
    assert texts(document) == [("North", "700")]


def test_each_change_of_rows_or_cells_is_one_step_to_undo(document, reviewer):
    states = [texts(document)]
    type_in(document, "regions.2.sales", "301", reviewer)
    states.append(texts(document))
    assert put_rows(document, reviewer, 2, ("East", "5"), 1) == [2, 4, 1]
    assert texts(document) == [("South", "301"), ("East", "5"), ("North", "700")]

    for state in reversed(states):
        corrections.undo(document.pk, user=reviewer)
        assert texts(document) == state
    assert (failures(document), now(document).open_flags) == ([], 0)
    assert put_rows(document, reviewer, 1, ("West", "6")) == [1, 5]


def test_a_total_that_stops_adding_up_fails_a_check(document, reviewer):
    type_in(document, "regions.2.sales", "301", reviewer)
    assert failures(document) == ["Regions, sales: “Total” is 1,000, but its lines add up to 1,001."]
    type_in(document, "regions.3.sales", "1001", reviewer)
    assert failures(document) == []
    put_rows(document, reviewer, 1, 3)
    assert "add up to 700" in failures(document)[0]
    put_rows(document, reviewer, 1)
    assert failures(document) == []


def test_a_field_and_the_cell_of_its_figure_cannot_differ_silently(document, reviewer):
    revenue = row(document, "revenue").proposed
    read_as(document, TableRow({"region": Value("All"), "sales": revenue}))
    [cell] = [each.cells["sales"].name for each in table_rows(document)]

    for name in ("revenue", cell):
        type_in(document, name, "123457", reviewer)
        assert any("the same figure is" in message for message in failures(document))
        corrections.undo(document.pk, user=reviewer)
        assert failures(document) == []
    type_in(document, cell, f"-{revenue.text}", reviewer, literal=True)
    assert failures(document) == []


def test_a_field_may_be_typed_as_its_line_and_another(document, reviewer):
    revenue = row(document, "revenue").proposed
    figure = replace(revenue.evidence.figure, box=Box(0.01, 0.01, 0.02, 0.02))
    other = TableRow({"region": Value("Other"), "sales": Value("7777", evidence=Evidence(figure))})
    read_as(document, TableRow({"region": Value("All"), "sales": revenue}), other)

    for added, is_sum in ((7777, True), (-7777, True), (7778, False)):
        type_in(document, "revenue", str(revenue.amount + added), reviewer, literal=True)
        assert any("the same figure is" in message for message in failures(document)) != is_sum


def test_saving_a_cell_neither_loads_nor_writes_the_others(document, reviewer):
    read_as(document, *(region(f"Shop {n}", n, n) for n in range(1, 200)))
    name = table_rows(document)[50].cells["sales"].name
    with CaptureQueriesContext(connection) as queries:
        type_in(document, name, "1", reviewer)
    reading = [each["sql"] for each in queries if '"rows_json"' in each["sql"]]
    assert reading
    assert all(sql.startswith("SELECT jsonb_path_query_array(") for sql in reading)
    assert StoredCell.objects.count() == 1


def test_a_new_reading_keeps_ids_and_a_persons_work_and_flags_what_moved(document, reviewer):
    type_in(document, "regions.3.sales", "1001", reviewer)
    version = now(document).version
    read_as(document, region("East", 5, 4), region("Southern", 300, 2), region("North", 701, 5))

    assert [each.id for each in table_rows(document)] == [4, 2, 3, 1]
    assert texts(document) == [("East", "5"), ("Southern", "300"), ("Total", "1001"), ("North", "701")]
    assert value(document, "regions.1.sales").second_look.was == "700"
    assert not value(document, "regions.2.sales").needs_attention
    assert value(document, REGIONS).needs_attention
    with pytest.raises(ConflictError):
        type_in(document, "regions.1.sales", "1", reviewer, version=version)
    type_in(document, "cash", "1", reviewer, version=version)


def test_rows_that_a_person_settled_stand_until_that_is_undone(document, reviewer):
    put_rows(document, reviewer, 1, 2)
    read_as(document, region("North", 701, 5), region("East", 5, 4))
    assert texts(document) == [("North", "701"), ("South", "300")]
    assert "no longer finds" in value(document, "regions.2.sales").current.doubts[0]

    corrections.undo(document.pk, user=reviewer)
    assert texts(document) == [("North", "701"), ("East", "5")]
    assert value(document, REGIONS).needs_attention


def test_an_override_does_not_cover_a_cell_that_moved_after_the_last_look(document, reviewer):
    note_opened([document], reviewer)
    read_as(document, NORTH, region("South", 301, 2), TOTAL)
    with pytest.raises(ConflictError, match="Changed since you opened the document: Regions"):
        approve(document, reviewer)


def test_the_same_reading_again_changes_nothing(document):
    doubted = region("East", 5, 4, doubts=("Unsure.",))
    version = read_as(document, NORTH, doubted, doubts=("Rows may be missing.",)).version
    assert read_as(document, NORTH, doubted, doubts=("Rows may be missing.",)).version == version
    assert now(document).open_flags == 2


def test_an_approved_table_stays_as_it_is_unless_a_column_is_taken_back(document, reviewer, admin):
    read_as(document, region("North", 700, 1, influences=(Influence("A lesson.", False, 7, 1),)))
    assert get_table(now(document), REGIONS).fact_ids == [7]
    put_rows(document, reviewer, 1)
    approve(document, reviewer)
    decisions.reopen(document.pk, user=admin, reason="A second look.")
    read_as(document, SOUTH)
    assert texts(document) == [("North", "700")]

    take_back(document.pk, "regions.sales", user=admin, reason="The lesson was wrong.")
    read_as(document, region("North", 70, 1))
    cell = value(document, "regions.1.sales")
    assert (cell.text, cell.second_look.reason) == ("70", "The lesson was wrong.")
    assert get_table(now(document), REGIONS).fact_ids == []


def test_a_new_column_is_flagged_in_review_and_unchecked_where_approved(document, inbox, reviewer, admin):
    approved = read_as(inbox.ready(), NORTH)
    approve(approved, reviewer)
    put_rows(document, reviewer, 1, 2, 3)
    tables.add_column(TypeTable.objects.get(name=REGIONS), FieldSpec("staff", "Staff", FieldType.COUNT), user=admin)

    with pytest.raises(OverrideNeededError, match="Regions"):
        decisions.approve(document.pk, user=reviewer)
    assert [cell.unchecked for cell in table_rows(approved)[0].cells.values()] == [False, False, True]


def test_an_approval_does_not_cover_a_table_that_is_switched_off(document, reviewer, admin):
    type_in(document, "regions.1.sales", "1", reviewer)
    switch(admin, REGIONS, on=False)
    assert decisions.approve(document.pk, user=reviewer).status == Status.APPROVED

    switch(admin, REGIONS)
    assert texts(document)[0] == ("North", "1")
    assert all(cell.unchecked for each in table_rows(document) for cell in each.cells.values())


class TestSecondReview:
    @pytest.fixture(autouse=True)
    def _always(self, document, make_user, monkeypatch):
        DocumentType.objects.filter(name="annual_report").update(second_review="always")
        monkeypatch.setattr("extraction.run.read_tables", lambda *_: {REGIONS: TableValue((NORTH, SOUTH, TOTAL))})
        self.colleague = make_user("colleague", "reviewer")

    def test_it_is_blind_and_rows_agree_by_their_key(self, document, reviewer):
        put_rows(document, reviewer, 1, 2, ("East", "5"))
        corrections.set_note(document.pk, "regions.1.sales", "Net of returns.", user=reviewer)
        approve(document, reviewer)
        assert texts(document) == [("North", "700"), ("South", "300"), ("Total", "1000")]
        assert value(document, "regions.1.sales").note == ""

        put_rows(document, self.colleague, 1, 2, ("east", "5"))
        assert approve(document, self.colleague).status == Status.APPROVED
        assert value(document, "regions.1.sales").note == "Net of returns."

    def test_other_cells_and_other_rows_must_be_settled(self, document, reviewer, admin):
        put_rows(document, reviewer, 1, 2)
        type_in(document, "regions.2.sales", "301", reviewer)
        approve(document, reviewer)
        assert approve(document, self.colleague).stage == Stage.SETTLEMENT
        assert [name for name in (REGIONS, "regions.1.sales", "regions.2.sales") if value(document, name).disputed] == [
            REGIONS,
            "regions.2.sales",
        ]

        put_rows(document, admin, 1, 2)
        with pytest.raises(ConflictError, match="disagree on first: Regions"):
            approve(document, admin)
        corrections.accept(document.pk, ["regions.2.sales"], user=admin)
        assert approve(document, admin).status == Status.APPROVED
        assert document.reviews.get(stage=Stage.FIRST).escaped == ["regions.sales"]

    def test_after_a_reopening_it_starts_from_what_was_approved(self, document, reviewer, admin):
        for user in (reviewer, self.colleague):
            put_rows(document, user, 1, ("East", "5"))
            approve(document, user)
        decisions.reopen(document.pk, user=admin, reason="A second look.")
        type_in(document, "regions.1.sales", "1", reviewer)
        approve(document, reviewer)
        assert texts(document) == [("North", "700"), ("East", "5")]
