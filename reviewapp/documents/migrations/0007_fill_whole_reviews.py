from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import OuterRef, Q, Subquery, Value
from django.db.models.functions import Coalesce

from extraction.text.equality import same_text


def fill_whole_reviews(apps: Apps, schema_editor: object) -> None:
    """Works out what earlier releases did not store, mostly from the audit log."""
    documents, reviews, questions = (
        apps.get_model("documents", name).objects for name in ("Document", "Review", "Question")
    )
    events = apps.get_model("audit", "Event").objects.filter(subject_type="document")
    _name_types_and_issuers(documents, reviews, events)
    rejected_later = reviews.filter(outcome="rejected").exclude(stage="first").values("document")
    for document in documents.filter(~Q(stage="first") | Q(status="rejected", pk__in=rejected_later)):
        _carry_on(document, events.filter(subject_id=str(document.pk)))
    for document in documents.filter(edits__isnull=False).distinct():
        _name_who_edited(document, events.filter(subject_id=str(document.pk)))
    # The end of a review used to drop its open questions.
    ending = reviews.filter(document=OuterRef("document"), finished_at__gte=OuterRef("asked_at")).order_by("id")
    questions.filter(answered_at=None).update(
        withdrawn_at=Subquery(ending.values("finished_at")[:1]), withdrawn_by=Subquery(ending.values("user")[:1])
    )


def _name_types_and_issuers(documents: Any, reviews: Any, events: Any) -> None:
    own = documents.filter(pk=OuterRef("document"))
    text = reviews.model._meta.get_field("issuer")
    reviews.update(
        doc_type=Coalesce(Subquery(own.values("doc_type")), Value(""), output_field=text),
        issuer=Coalesce(Subquery(own.values("issuer__name")), Value(""), output_field=text),
    )
    # Newest first, so that each review is left with what the first change after it replaced.
    for event in events.filter(action="document.identified").order_by("-id"):
        reviews.filter(document=event.subject_id, finished_at__lt=event.at).update(
            doc_type=event.details["was_doc_type"] or "", issuer=event.details["was_issuer"] or ""
        )


def _carry_on(document: Any, events: Any) -> None:
    """For a document that is past its first review, or was when it was rejected."""
    reviews = list(document.reviews.order_by("id"))
    if document.status == "rejected":
        document.stage = reviews[-1].stage
    if document.stage == "first":
        return
    approvals = {review.stage: review for review in reviews if review.outcome == "approved"}
    first = approvals["first"]
    _keep_notes(first, events)
    document.first_reviewer_id = first.user_id
    if document.stage == "settlement":
        _keep_notes(approvals["second"], events.filter(at__gt=first.finished_at))
        _dispute(document, first, approvals["second"])
    if document.assignee_id in (document.first_reviewer_id, document.second_reviewer_id):
        document.assignee_id = None
    document.save()


def _keep_notes(review: Any, events: Any) -> None:
    written = events.filter(action__startswith="value.", details__has_key="note", at__lte=review.finished_at)
    notes = {event.details["field"]: event.details["note"] for event in written.order_by("id")}
    review.notes = {name: note for name, note in notes.items() if note and name in review.values_json}
    review.save()


def _dispute(document: Any, first: Any, second: Any) -> None:
    """Marks the differences that were not compared then or that a rejection cleared, unless they are settled."""
    document.second_reviewer_id = second.user_id
    document.doc_type_disputed, document.issuer_disputed = (
        first.doc_type != second.doc_type,
        first.issuer != second.issuer,
    )
    differing = [
        name
        for name in first.values_json.keys() & second.values_json.keys()
        if not same_text(first.values_json[name].get("text"), second.values_json[name].get("text"))
        or (name in first.unchecked) != (name in second.unchecked)
    ]
    unsettled = document.field_values.filter(field__in=differing, disputed=False)
    added = unsettled.exclude(changed_at__gt=second.finished_at).update(disputed=True)
    if document.status == "in_review":
        document.open_flags += added


def _name_who_edited(document: Any, events: Any) -> None:
    """Steps of undo are one person's if nobody else has changed a value in this review."""
    if last := document.reviews.order_by("id").last():
        events = events.filter(at__gt=last.finished_at)
    actors = set(events.filter(action__startswith="value.").values_list("actor", flat=True))
    changed = document.field_values.filter(changed_by__username__in=actors)
    if len(actors) == 1:
        document.edits.update(user=changed.values_list("changed_by", flat=True).first())


class Migration(migrations.Migration):
    dependencies = [("documents", "0006_whole_reviews")]

    operations = [migrations.RunPython(fill_whole_reviews, migrations.RunPython.noop)]
