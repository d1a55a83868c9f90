"""The other values that a reviewer can give a field or a cell with one number key."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from extraction.values import Value
from reviewapp.documents.models import CellName, Document, FieldState, Review, ReviewedRow, Stage, StoredValue
from reviewapp.documents.table_differences import TableDifference
from reviewapp.documents.tables import NOT_FILLED
from reviewapp.web.labels import Labels
from reviewapp.workflow.second_review import both_reviews

MOST_CHOICES = 4


@dataclass(frozen=True, slots=True)
class ValueChoice:
    value: Value
    # Whose value it is, when it is not merely a runner-up.
    source: str = ""


@dataclass(frozen=True, slots=True)
class ReviewedValue:
    """What one of two disagreeing reviews left in a field or a cell."""

    source: str
    value: Value
    unchecked: bool
    note: str


@dataclass(frozen=True)
class DisagreeingReview:
    review: Review
    # The two reviews' tables.
    differences: dict[str, TableDifference]

    @cached_property
    def values(self) -> dict[str, Value]:
        return self.review.values

    @cached_property
    def rows(self) -> dict[str, dict[int, ReviewedRow]]:
        """The rows that both reviews have, by table and by the id that the document now has for them."""
        if self.review.stage == Stage.FIRST:
            return {name: each.counterparts for name, each in self.differences.items()}
        return {
            name: {row.id: row for row in each.second.rows if row.id in each.counterparts}
            for name, each in self.differences.items()
        }

    def left_in(self, name: str) -> ReviewedValue | None:
        review = self.review
        if cell := CellName.parse(name):
            row, column = self.rows.get(cell.table, {}).get(cell.row), cell.column
            if row is None or column not in row.cells:
                return None
            return ReviewedValue(self.source, row.cells[column], column in row.unchecked, row.notes.get(column, ""))
        if name not in self.values:
            return None
        return ReviewedValue(self.source, self.values[name], name in review.unchecked, review.notes.get(name, ""))

    @property
    def source(self) -> str:
        return f"{self.review.get_stage_display()}, by {self.review.user}"

    @property
    def doc_type_label(self) -> str:
        return Labels().types.get(self.review.doc_type, self.review.doc_type)


def disagreeing_reviews(document: Document) -> list[DisagreeingReview]:
    if document.stage != Stage.SETTLEMENT:
        return []
    first, second = both_reviews(document)
    theirs = first.tables
    tables = {name: TableDifference(name, theirs[name], each) for name, each in second.tables.items() if name in theirs}
    return [DisagreeingReview(review, tables) for review in (first, second)]


def reviewed_values(name: str, reviews: Sequence[DisagreeingReview]) -> list[ReviewedValue]:
    return [left for each in reviews if (left := each.left_in(name))]


def choices_for(row: StoredValue, reviews: Sequence[DisagreeingReview]) -> list[ValueChoice]:
    proposed = row.proposed
    sides = [ValueChoice(each.value, each.source) for each in reviewed_values(row.name, reviews)]
    if answers := row.spec.handler.answers:
        # Always all of them and in one order, so that an answer keeps its key.
        known = [*sides, *map(ValueChoice, (row.current, proposed, *proposed.runners_up))]
        return [next((each for each in known if each.value.text == text), ValueChoice(Value(text))) for text in answers]
    offered = sides if len({side.value.text for side in sides}) > 1 else []
    # Nothing was extracted for a row that a person added.
    is_corrected = row.state == FieldState.CORRECTED and proposed != NOT_FILLED
    others = [ValueChoice(proposed, "As extracted")] if is_corrected else []
    for choice in (*others, *map(ValueChoice, proposed.runners_up)):
        if choice.value.text not in (row.text, *(known.value.text for known in offered)):
            offered.append(choice)
    return offered[:MOST_CHOICES]
