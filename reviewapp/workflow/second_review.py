"""A blind second look at a document: which get one, what it may see, and how it differs from the first."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from django.conf import settings
from django.db.models import QuerySet

from extraction.text.equality import same_text
from memory.issuers.registry import find_issuer
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents.models import Document, FieldValue, Question, Review, ReviewOutcome, Run, Stage
from reviewapp.documents.table_differences import TableDifference
from reviewapp.workflow.identifying import own_type


@dataclass(frozen=True, slots=True)
class Disagreement:
    """Where two reviews differ. False if they agree."""

    first: Review
    second: Review
    on_type: bool
    on_issuer: bool
    # The fields, cells and tables with another value, other rows or another unchecked mark, and those that only the
    # second review's type has. A cell is named by the second review's row.
    fields: list[str]

    @classmethod
    def between(cls, first: Review, second: Review) -> Self:
        on_type, theirs = first.doc_type != second.doc_type, first.own_values
        marks = {*first.unchecked} ^ {*second.unchecked}
        fields = [
            name
            for name, value in sorted(second.own_values.items())
            if (name in marks or not same_text(theirs[name].text, value.text) if name in theirs else on_type)
        ]
        tables = first.tables
        for name, table in second.tables.items():
            fields += TableDifference(name, tables[name], table).names if name in tables else [name] * on_type
        return cls(first, second, on_type, not _same_issuer(first.issuer, second.issuer), fields)

    def __bool__(self) -> bool:
        return self.on_type or self.on_issuer or bool(self.fields)


def _same_issuer(name: str, other: str) -> bool:
    """Either may be an alias or a former name, or empty for no issuer."""
    return name == other or ((issuer := find_issuer(name)) is not None and issuer == find_issuer(other))


def needs_second_review(document: Document) -> bool:
    """Nobody can avoid one by choosing the type: the upload's and Errata's own count too, or the last approval's."""
    types = [document.doc_type]
    if document.doc_type_chosen:
        approval = _reopened_approval(document)
        earlier = [approval.doc_type] if approval else [own_type(document), document.given_type]
        types += DocumentType.objects.filter(name__in=earlier)
    return any(_is_selected(document, doc_type) for doc_type in types)


def _is_selected(document: Document, doc_type: DocumentType | None) -> bool:
    if doc_type is None or doc_type.second_review == SecondReview.OFF:
        return False
    if doc_type.second_review == SecondReview.ALWAYS:
        return True
    # The draw is a hash of the file and the secret key, so nobody can predict it and reopening does not change it.
    draw = hashlib.sha256(f"{settings.SECRET_KEY}:{document.sha256}".encode()).digest()
    return int.from_bytes(draw[:8]) % 100 < doc_type.second_review_percent


def visible_reviews(document: Document) -> QuerySet[Review]:
    """In a second review, only a rejection by the second reviewer."""
    reviews = document.reviews.order_by("id")
    return reviews.filter(id__gt=_first_review(document).values("id")) if document.stage == Stage.SECOND else reviews


def visible_questions(document: Document) -> QuerySet[Question]:
    if document.stage == Stage.SECOND:
        return document.questions.filter(asked_at__gt=_first_review(document).values("finished_at"))
    return document.questions.all()


def visible_runs(document: Document) -> QuerySet[Run]:
    """Latest first. A second review sees only its own: others may be of the first reviewer's type or issuer."""
    runs = document.runs.order_by("-id")
    if document.stage != Stage.SECOND:
        return runs
    return runs.none() if document.is_busy else runs.filter(pk=runs.values("pk")[:1])


def latest_review(document: Document, stage: Stage) -> Review:
    return document.reviews.filter(stage=stage, outcome=ReviewOutcome.APPROVED).select_related("user").latest("id")


def both_reviews(document: Document) -> tuple[Review, Review]:
    return latest_review(document, Stage.FIRST), latest_review(document, Stage.SECOND)


def twice_reviewed_approval(document: Document) -> Review | None:
    """The approval that the document was last reopened from, if it came of two reviews."""
    approval = _reopened_approval(document)
    return approval if approval and approval.stage != Stage.FIRST else None


def score_first_review(first: Review, last: Review, rows: Collection[FieldValue]) -> None:
    """Notes which of its values turned out wrong, among those that were checked both times."""
    theirs, rows = first.own_values, [row for row in rows if not row.formula]
    checked = [row for row in rows if not row.unchecked and row.field_id in theirs.keys() - first.unchecked]
    first.rechecked = len(checked)
    first.escaped = [row.field_id for row in checked if not same_text(theirs[row.field_id].text, row.text)]
    tables = first.tables
    for name, table in last.tables.items():
        if name in tables:
            rechecked, wrong = TableDifference(name, tables[name], table).score()
            first.rechecked, first.escaped = first.rechecked + rechecked, first.escaped + wrong
    first.save(update_fields=["rechecked", "escaped"])


def _reopened_approval(document: Document) -> Review | None:
    return document.reviews.exclude(reopened_at=None).order_by("id").last()


def _first_review(document: Document) -> QuerySet[Review]:
    """The latest, as a subquery."""
    return document.reviews.filter(stage=Stage.FIRST).order_by("-id")[:1]
