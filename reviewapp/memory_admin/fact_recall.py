"""Starting a check or a recall of a bad fact, and looking up those that were made. `recall_job` does the work."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import QuerySet

from memory.facts.abandoned import same_mistake
from memory.facts.transactions import short_transaction
from memory.facts.versions import changing
from memory.models import Fact
from memory.models.facts import RETIRED
from memory.models.values import value_to_json
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError, NotFoundError
from reviewapp.base.text import required_text
from reviewapp.documents.models import Stage, Status
from reviewapp.jobs.queue import enqueue
from reviewapp.learning.memory_errors import memory_refusals
from reviewapp.memory_admin.fact_decisions import decide
from reviewapp.memory_admin.lesson_values import lesson_of, shaped_by, teaching_documents
from reviewapp.memory_admin.models import Choice, Effect, Recall, Rereading
from reviewapp.memory_admin.recall_job import add_values
from reviewapp.memory_admin.shaped_values import values_of


def start_check(fact: Fact, *, only_version: int | None = None) -> Recall:
    """Starts reading the lesson's values again without it. Changes no value and no fact."""
    with changing(fact):
        _require_possible(fact, only_version)
        return _start(fact, only_version)


@memory_refusals()
@short_transaction
def order_recall(
    fact: Fact,
    *,
    user: User,
    reason: str | None,
    version: int | None = None,
    only_version: int | None = None,
    keep: Collection[UUID] = (),
    reopen: Collection[UUID] = (),
) -> Recall:
    """Rejects the fact, unless the recall is of `only_version`. The job then takes back every value that would change.

    The approved documents in `keep` are spared. Those in `reopen` are reopened even if their value stays the same, or
    is a reviewer's own. `version` is the version of the fact that the admin saw.
    """
    reason = required_text(reason, what="reason for the recall", limit=2000)
    if set(keep) & set(reopen):
        raise InvalidInputError("A document cannot be both kept and reopened.")
    with changing(fact, seen_version=version):
        _require_possible(fact, only_version)
        if only_version is None and fact.status not in RETIRED:
            fact = decide(fact.pk, "reject", user=user, reason=f"Recalled: {reason}")
        recall = _start(fact, only_version, user, reason)
        _record_choice(recall, keep, Choice.KEEP)
        _record_choice(recall, reopen, Choice.REOPEN)
        chosen = {"kept": sorted(map(str, keep)), "reopened": sorted(map(str, reopen))}
        record(user, "fact.recalled", fact, reason=reason, only_version=only_version, **chosen)
    return recall


def recalls_of(fact: Fact) -> QuerySet[Recall]:
    """Newest first, without checks."""
    return fact.recalls.exclude(ordered_by=None).select_related("ordered_by").defer("footprint_json").order_by("-pk")


def latest_of(fact: Fact) -> Recall | None:
    """The latest check or recall."""
    return fact.recalls.select_related("ordered_by").order_by("pk").last()


def get_recall(fact: Fact, recall_id: int) -> Recall:
    """A check or a recall."""
    if recall := fact.recalls.filter(pk=recall_id).select_related("ordered_by").first():
        return recall
    raise NotFoundError("There is no such recall.")


def visible_rereadings(recall: Recall) -> QuerySet[Rereading]:
    """Not those of documents in blind second review: they would show what the first reviewer did."""
    return recall.rereadings.exclude(document__stage=Stage.SECOND)


def rereadings_by_document(recall: Recall | None, documents: Collection[UUID]) -> dict[UUID, Rereading]:
    """Those of these documents that have been read."""
    read = visible_rereadings(recall).filter(document__in=documents).exclude(effect=Effect.WAITING) if recall else ()
    return {each.document_id: each for each in read}


def is_current_check(recall: Recall, only_version: int | None) -> bool:
    """Whether it is a check of that version, made when the fact said what it says now."""
    fact = recall.fact
    scope = {"issuer_pk": fact.issuer_id, "doc_type": fact.doc_type, "layout": fact.layout_id}
    as_now = fact.versions.filter(rule=fact.rule, status=fact.status, **scope)
    is_check = not recall.ordered_by and recall.only_version == only_version
    return is_check and as_now.filter(number=recall.fact_version or 0).exists()


def _require_possible(fact: Fact, only_version: int | None) -> None:
    if recalls_of(fact).filter(finished_at=None).exists():
        raise ConflictError("A recall of this fact is already under way.")
    if only_version is not None and not 1 <= only_version <= fact.version:
        raise InvalidInputError(f"The fact has no version {only_version}.")
    if only_version is not None and not same_mistake(fact, only_version):
        raise ConflictError(
            f"The fact still says what version {only_version} did. Edit it or roll it back first, or recall all of it."
        )


def _start(fact: Fact, only_version: int | None, user: User | None = None, reason: str = "") -> Recall:
    """The values are listed at once, before any change to memory has the waiting ones read again."""
    checks = fact.recalls.filter(ordered_by=None)
    # The lock waits for a job that is adding values to a check.
    Recall.objects.filter(pk__in=[each.pk for each in checks.select_for_update().only("pk")]).delete()
    recall = fact.recalls.create(fact_version=fact.version, only_version=only_version, ordered_by=user, reason=reason)
    lesson = lesson_of(fact, only_version)
    values = shaped_by(fact.field, lesson.footprint)
    # A column may have taught the lesson by one cell, and rest on it with the others.
    teachers = teaching_documents(lesson).exclude(pk__in=[each.document_id for each in values if each.rests])
    Rereading.objects.bulk_create(
        Rereading(
            recall=recall,
            document_id=each.document.pk,
            shaped=each.current.text,
            shaped_json=value_to_json(each.current),
            effect=Effect.CORRECTED,
            taught=True,
        )
        for each in values_of(fact.field, list(teachers.values_list("pk", flat=True)))
    )
    add_values(recall, values)
    enqueue("advance-recall", recall_id=recall.pk)
    return recall


def _record_choice(recall: Recall, documents: Collection[UUID], choice: Choice) -> None:
    chosen = recall.rereadings.filter(document__in=documents, document__status=Status.APPROVED)
    if unknown := set(documents) - set(chosen.values_list("document", flat=True)):
        raise InvalidInputError(f"Document {min(unknown)} is not an approved document that this recall concerns.")
    chosen.update(choice=choice)
