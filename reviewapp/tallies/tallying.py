"""Working out one document's figures from the record of its review. Doing so again changes nothing."""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from django.db import transaction

from extraction.values import Blank
from reviewapp.documents.locking import lock
from reviewapp.documents.models import Document, Review, ReviewOutcome, Stage, Status
from reviewapp.documents.tables import with_definitions
from reviewapp.tallies.columns import ColumnTallies
from reviewapp.tallies.mistakes import mark_repeats, mistakes_in
from reviewapp.tallies.models import Baseline, ColumnTally, Mistake, Standing, Tally

Texts = Mapping[str, str | None]


@transaction.atomic
def tally_document(document_id: str) -> bool:
    """False while the cause of one of its corrections is still being diagnosed."""
    document = lock(document_id)
    reviews = list(document.reviews.order_by("id"))
    standing = _standing(document, reviews)
    earlier = Tally.objects.filter(document=document)
    issuers = {document.issuer_id, *earlier.values_list("issuer", flat=True)}
    earlier.delete()
    mistakes = []
    if standing:
        tally = _tally(document, reviews, standing)
        columns = ColumnTallies(tally)
        if standing != Standing.IMPORTED:
            _count_reviews(tally, columns, reviews)
        tally.save(force_insert=True)
        ColumnTally.objects.bulk_create(columns.by_name.values())
        mistakes = Mistake.objects.bulk_create(mistakes_in(document, tally, columns.by_name))
    for issuer_id in sorted(filter(None, issuers)):
        mark_repeats(issuer_id)
    return all(mistake.cause for mistake in mistakes)


def _standing(document: Document, reviews: Sequence[Review]) -> Standing | None:
    if document.status == Status.APPROVED and reviews[-1].imported:
        return Standing.IMPORTED
    if document.status in (Status.APPROVED, Status.REJECTED):
        return Standing(document.status)
    return Standing.REOPENED if any(review.reopened_at and not review.imported for review in reviews) else None


def _tally(document: Document, recorded: Sequence[Review], standing: Standing) -> Tally:
    return Tally(
        document=document,
        at=document.decided_at or recorded[-1].finished_at,
        doc_type=document.doc_type_id or "",
        issuer_id=document.issuer_id,
        reviewer_id=recorded[-1].user_id,
        standing=standing,
    )


def _count_reviews(tally: Tally, columns: ColumnTallies, recorded: Sequence[Review]) -> None:
    reviews = [review for review in recorded if not review.imported]
    approvals = [review for review in reviews if review.outcome == ReviewOutcome.APPROVED]
    overturned = [review for review in reviews if review.reopened_at]
    tally.reviewer_id, tally.reopened = (approvals or reviews)[0].user_id, bool(overturned)
    tally.desk_seconds = sum(review.seconds for review in reviews) or None
    _count_escapes(tally, columns, approvals)
    if tally.standing == Standing.APPROVED:
        rows = tally.document.field_values.filter(unchecked=False, formula="").order_by("field")
        # A blank that nobody confirmed is neither right nor wrong.
        unknown = [row.pk for row in rows.filter(text=None) if row.current.blank != Blank.NOT_REPORTED]
        approved = dict(rows.exclude(pk__in=unknown).values_list("field", "text"))
        tables = list(with_definitions(tally.document.tables.filter(unchecked=False)))
        # Whoever reviews a document after an import is offered the sheet's values, and not Errata's.
        if len(reviews) == len(recorded):
            baseline = Baseline.objects.filter(document=tally.document_id).first()
            _count_accuracy(tally, baseline, approved, dict(rows.values_list("field", "proposed_text")))
            for table in tables:
                columns.count_accuracy(table, baseline.offered_tables.get(table.name) if baseline else None)
        if overturned:
            first_approval = [review for review in overturned if review.reopened_at == overturned[0].reopened_at][-1]
            earlier = {name: value.text for name, value in first_approval.values.items()}
            tally.amended = _differing(approved, approved | earlier)
            as_first_approved = first_approval.tables
            for table in (table for table in tables if table.name in as_first_approved):
                columns.count_amendments(table, as_first_approved[table.name])


def _count_accuracy(tally: Tally, baseline: Baseline | None, approved: Texts, proposed: Texts) -> None:
    offered = {**proposed, **(baseline.offered if baseline else {})}
    tally.checked, tally.wrong = list(approved), _differing(approved, offered)
    if baseline and baseline.unaided is not None:
        wrong_unaided = _differing(approved, offered | baseline.unaided)
        tally.compared = True
        gained = [name for name in wrong_unaided if name not in tally.wrong]
        tally.avoided = [name for name in gained if name not in baseline.for_model]
        tally.spared_model = [name for name in gained if name in baseline.for_model]
        tally.harmed = [name for name in tally.wrong if name not in wrong_unaided]


def _count_escapes(tally: Tally, columns: ColumnTallies, approvals: Sequence[Review]) -> None:
    """Counts the errors that escaped the first review. Reviews after a reopening do not count: they had a hint."""
    if not approvals or approvals[0].rechecked is None:
        return
    first, *later = approvals
    *_, last = first, *takewhile(lambda review: review.stage != Stage.FIRST, later)
    tally.rechecked = sorted((first.own_values.keys() & last.own_values.keys()) - {*first.unchecked, *last.unchecked})
    tally.escaped = sorted(name for name in first.escaped if name in first.values_json)
    columns.count_escapes(first, last)


def _differing(approved: Texts, other: Texts) -> list[str]:
    return [name for name, text in approved.items() if other[name] != text]
