"""A table's review while the catalog, the document's type or the reading changes under it."""

import random

import pytest
from django.urls import reverse

from extraction.fields import FieldSpec, FieldType
from extraction.table_values import TableValue
from extraction.values import TableRow, Value
from reviewapp.administration import tables
from reviewapp.base.errors import ConflictError
from reviewapp.catalog.models import DocumentType, TypeTable
from reviewapp.documents.lookup import get_document, get_table
from reviewapp.documents.models import Stage, Status
from reviewapp.documents.tables import open_cells
from reviewapp.workflow import corrections
from reviewapp.workflow.entered_values import chosen_value
from reviewapp.workflow.rereading import take_back
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import approve, type_in
from tests.tables import COLUMNS, REGIONS, add_table, put_rows, read_as, region, switch, table_rows, texts

NORTH, SOUTH = region("North", 700, 1), region("South", 300, 2)
STAFF = FieldSpec("staff", "Staff", FieldType.COUNT)


@pytest.fixture
def document(inbox, admin):
    add_table(admin)
    return read_as(inbox.ready(), NORTH, SOUTH)


def table_of(document):
    return get_table(get_document(document.pk), REGIONS)


def flags(document):
    """The cells that show a flag, which must be those that an approval counts."""
    shown = [cell.name for row in table_rows(document) for cell in row.cells.values() if cell.needs_attention]
    assert open_cells([table_of(document)])[REGIONS].flagged == len(shown)
    return shown


def always_read(monkeypatch, *rows):
    monkeypatch.setattr("extraction.run.read_tables", lambda *_: {REGIONS: TableValue(rows)})


def test_a_row_that_undo_brings_back_is_flagged_in_a_column_that_was_added_meanwhile(document, reviewer, admin):
    put_rows(document, reviewer, ("East", "5"))
    put_rows(document, reviewer)
    tables.add_column(TypeTable.objects.get(name=REGIONS), STAFF, user=admin)
    read_as(document)
    corrections.undo(document.pk, user=reviewer)
    assert flags(document) == ["regions.3.staff"]


def test_undo_brings_back_a_row_that_a_later_reading_dropped(document, reviewer):
    for unchecked in (True, False):
        corrections.mark_unchecked(document.pk, REGIONS, unchecked=unchecked, user=reviewer)
    read_as(document, NORTH)
    corrections.undo(document.pk, user=reviewer)
    corrections.accept(document.pk, [REGIONS], user=reviewer)
    assert texts(document) == [("North", "700"), ("South", "300")]
    assert flags(document) == ["regions.2.region", "regions.2.sales"]


def test_a_column_that_the_new_type_lacks_blocks_neither_approval_nor_undo(
    document, inbox, reviewer, admin, monkeypatch, client
):
    add_table(admin, columns=(COLUMNS[0], STAFF), doc_type="quarterly_report")
    read_as(document, NORTH, region("South", 300, 2, doubts=("Unsure.",)))
    type_in(document, "regions.1.region", "Northern", reviewer)
    type_in(document, "regions.1.sales", "1", reviewer)
    always_read(monkeypatch, *(TableRow({"region": Value(name), "staff": Value("9")}) for name in ("North", "South")))
    identify_as(document.pk, user=reviewer, doc_type="quarterly_report")
    inbox.run_jobs()
    assert flags(document) == []
    client.force_login(reviewer)
    accept_all = reverse("review:accept_flagged", args=[document.pk, REGIONS])
    assert b"no flagged cells" in client.post(accept_all, {"version": get_document(document.pk).version}).content

    for _ in range(2):
        corrections.undo(document.pk, user=reviewer)
    assert texts(document) == [("North", "9"), ("South", "9")]


def test_a_recall_takes_back_the_accepted_cells_of_a_column_that_the_new_type_lacks(document, inbox, reviewer, admin):
    add_table(admin, columns=(COLUMNS[0], STAFF), doc_type="quarterly_report")
    corrections.accept(document.pk, ["regions.2.sales"], user=reviewer)
    identify_as(document.pk, user=reviewer, doc_type="quarterly_report")
    inbox.run_jobs()
    left_over = get_table(get_document(document.pk), REGIONS).cells.filter(column="sales")
    assert left_over.exists()

    take_back(document.pk, "regions.sales", user=admin, reason="Its lesson is wrong.")

    assert not left_over.exists()


class TestATableThatOnlyTheFirstReviewCovered:
    @pytest.fixture(autouse=True)
    def _reviewed_twice(self, make_user, monkeypatch):
        DocumentType.objects.filter(name="annual_report").update(second_review="always")
        always_read(monkeypatch, NORTH, SOUTH)
        self.colleague = make_user("colleague", "reviewer")

    def correct_and_approve(self, document, reviewer):
        put_rows(document, reviewer, 1, ("East", "5"))
        type_in(document, "regions.1.sales", "701", reviewer)
        approve(document, reviewer)

    def assert_is_settled_from_the_first(self, document, admin, client):
        assert texts(document) == [("North", "701"), ("East", "5")]
        client.force_login(admin)
        assert client.get(reverse("review:document", args=[document.pk])).status_code == 200
        with pytest.raises(ConflictError, match=r"disagree on first.*Regions"):
            approve(document, admin)

    def test_it_is_disputed_if_it_is_switched_on_again(self, document, reviewer, admin, client):
        self.correct_and_approve(document, reviewer)
        switch(admin, REGIONS, on=False)
        type_in(document, "cash", "1", self.colleague)
        assert approve(document, self.colleague).stage == Stage.SETTLEMENT
        switch(admin, REGIONS)
        corrections.accept(document.pk, ["cash"], user=admin)
        self.assert_is_settled_from_the_first(document, admin, client)

    def test_it_is_kept_unchecked_if_it_stays_off(self, document, reviewer, admin):
        self.correct_and_approve(document, reviewer)
        switch(admin, REGIONS, on=False)
        assert approve(document, self.colleague).status == Status.APPROVED
        switch(admin, REGIONS)
        assert texts(document) == [("North", "701"), ("East", "5")]
        assert (table_of(document).unchecked, table_of(document).needs_attention) == (True, False)

    def test_it_is_disputed_if_the_admin_takes_the_first_reviews_type(self, inbox, reviewer, admin, client):
        add_table(admin, doc_type="quarterly_report")
        document = inbox.ready()
        identify_as(document.pk, user=reviewer, doc_type="quarterly_report")
        inbox.run_jobs()
        self.correct_and_approve(document, reviewer)
        inbox.run_jobs()
        assert approve(document, self.colleague).stage == Stage.SETTLEMENT
        identify_as(document.pk, user=admin, doc_type="quarterly_report")
        inbox.run_jobs()
        self.assert_is_settled_from_the_first(document, admin, client)

    def test_a_second_reviewer_who_takes_that_type_sees_none_of_it(self, inbox, reviewer, admin):
        add_table(admin, doc_type="quarterly_report")
        document = inbox.ready()
        for user in (reviewer, self.colleague):
            identify_as(document.pk, user=user, doc_type="quarterly_report")
            inbox.run_jobs()
            assert (texts(document), flags(document)) == ([("North", "700"), ("South", "300")], [])
            if user == reviewer:
                self.correct_and_approve(document, reviewer)
                inbox.run_jobs()


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_undos_and_readings_lose_no_work_and_change_nothing_unflagged(document, reviewer, seed):
    chance, steps = random.Random(seed), []
    # The sales that the reviewer typed, by row, and the rows if they have set them.
    typed, settled = {}, None
    read = {"North": "700", "South": "300"}
    corrections.accept(document.pk, ["cash"], user=reviewer)
    for turn in range(1, 40):
        before = {row.id: row.cells["sales"].text for row in table_rows(document)}
        action = chance.choice(["type", "rows", "read", "read", "undo", "undo"])
        if action == "type" and before:
            steps.append((typed, settled))
            row_id = chance.choice(list(before))
            typed = typed | {row_id: str(-turn)}
            entered = chosen_value(f"regions.{row_id}.sales", Value(str(-turn)))
            corrections.correct(document.pk, [entered], user=reviewer)
        elif action == "rows":
            steps.append((typed, settled))
            kept = chance.sample(list(before), chance.randint(0, len(before)))
            settled = put_rows(document, reviewer, *kept, (f"Shop {turn}", None))
            typed = typed | {settled[-1]: None}
        elif action == "undo" and steps:
            typed, settled = steps.pop()
            corrections.undo(document.pk, user=reviewer)
        elif action == "read":
            names = chance.sample(["North", "South", "East", "West"], chance.randint(0, 4))
            read = {name: chance.choice("12") for name in names}
            read_as(document, *(region(name, sales) for name, sales in read.items()))

        rows, flagged = table_rows(document), flags(document)
        now = {row.id: row.cells["sales"].text for row in rows}
        if settled:
            assert list(now) == settled
        else:
            assert typed.keys() <= now.keys()
            assert read.keys() <= {row.cells["region"].text for row in rows}
        for row in rows:
            name, sales = row.cells["region"].text, row.cells["sales"]
            if row.id in typed:
                assert sales.text == typed[row.id]
            elif sales.name not in flagged:
                assert sales.text == read[name]
                assert action != "read" or before.get(row.id, sales.text) == sales.text
        if action == "read" and list(now) != list(before):
            assert table_of(document).needs_attention
