"""A blind second look at a document, and what happens when it differs from the first."""

import hashlib
from collections.abc import Collection

from django.conf import settings
from django.db.models import QuerySet

from extraction.text.equality import same_text
from reviewapp.catalog.models import SecondReview
from reviewapp.documents.checking import recheck
from reviewapp.documents.models import CorrectionState, Document, FieldValue, Question, Review, ReviewOutcome, Stage
from reviewapp.workflow.corrections import withdraw_corrections


def needs_second_review(document: Document) -> bool:
    doc_type = document.doc_type
    if doc_type is None or doc_type.second_review == SecondReview.OFF:
        return False
    if doc_type.second_review == SecondReview.ALWAYS:
        return True
    # The draw is a hash of the file and the secret key, so nobody can predict it and reopening does not change it.
    draw = hashlib.sha256(f"{settings.SECRET_KEY}:{document.sha256}".encode()).digest()
    return int.from_bytes(draw[:8]) % 100 < doc_type.second_review_percent


def start_second_review(document: Document, rows: Collection[FieldValue], first: Review) -> None:
    """Resets the values to the latest reading. The first reviewer's work is kept only in their `Review`."""
    withdraw_corrections(document.corrections.standing(), CorrectionState.SET_ASIDE)
    for row in rows:
        row.reset()
        if row.newer and not row.held:
            row.propose(row.newer)
        row.held = True
        row.save()
    document.stage, document.first_reviewer_id = Stage.SECOND, first.user_id
    recheck(document, rows)


def visible_reviews(document: Document) -> QuerySet[Review]:
    reviews = document.reviews.order_by("id")
    return reviews.none() if document.stage == Stage.SECOND else reviews


def visible_questions(document: Document) -> QuerySet[Question]:
    questions = document.questions.all()
    return questions.filter(stage=Stage.SECOND) if document.stage == Stage.SECOND else questions


def latest_review(document: Document, stage: Stage) -> Review:
    return document.reviews.filter(stage=stage, outcome=ReviewOutcome.APPROVED).select_related("user").latest("id")


def has_anything_to_compare(document: Document, rows: Collection[FieldValue]) -> bool:
    """False if the document now has a type that shares no field with the one that was first reviewed."""
    first, names = latest_review(document, Stage.FIRST).values_json.keys(), {row.field_id for row in rows}
    return bool(first & names) or first == names


def differences(review: Review, rows: Collection[FieldValue]) -> list[FieldValue]:
    theirs = review.values
    return [row for row in rows if row.field_id in theirs and not same_text(theirs[row.field_id].text, row.text)]


def score_first_review(first: Review, rows: Collection[FieldValue]) -> None:
    """Notes which of its values turned out wrong, among those that were checked both times."""
    checked = [row for row in rows if not row.unchecked and row.field_id not in first.unchecked]
    first.rechecked = len(checked)
    first.escaped = [row.field_id for row in differences(first, checked)]
    first.save(update_fields=["rechecked", "escaped"])
