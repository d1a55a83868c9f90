"""Taking a traced lesson out of memory, and telling beforehand which advice that would remove."""

from collections import defaultdict
from collections.abc import Callable

from django.db.models import F, Q

from extraction.brief import Advice
from memory.facts import decisions
from memory.facts.tracing import TracedLesson
from memory.facts.transactions import field_lock, short_transaction
from memory.facts.versions import Actor
from memory.models import Fact, Finding, Issuer
from memory.models.facts import RETIRED
from memory.scopes import exceptions_to


@short_transaction
def withdraw(lesson: TracedLesson, *, actor: Actor, reason: str) -> None:
    """Stops its twins and its suggestions. The fact itself has been rejected or repaired already. Safe to repeat."""
    with field_lock(lesson.fact.field):
        for twin in Fact.objects.filter(pk__in=lesson.to_reject).exclude(status__in=RETIRED):
            decisions.reject(twin, actor=actor, reason=reason)
        # A rejected fact blocks the findings that it holds, until it is rolled back. Any others are marked as ruled
        # out by their own document, which lasts until that is reopened.
        if lesson.version is None:
            lesson.fact.findings.add(*lesson.findings)
        others = Finding.objects.filter(pk__in=lesson.findings | lesson.rivals).exclude(facts__status__in=RETIRED)
        others.filter(refuted_by=None).update(refuted_by=F("filing"))
    for twin in Fact.objects.filter(pk__in=lesson.to_except).exclude(status__in=RETIRED):
        for issuer in Issuer.objects.filter(pk__in=lesson.footprint.named_issuers):
            if exceptions_to(twin).filter(issuer=issuer).exists():
                # An exception that a reviewer's correction made would lapse if that document were reopened.
                twin.contradictions.get_or_create(issuer=issuer, episode=None, is_open=True)
            else:
                decisions.set_exception(twin, issuer, excepted=True, actor=actor, reason=reason)


def remaining_advice(lesson: TracedLesson, *, document_key: str, issuer_id: int | None) -> Callable[[Advice], bool]:
    """A filter for the brief that a document would get once the lesson is withdrawn and the document reopened."""
    rejected = {*lesson.to_reject, *([lesson.fact.pk] if lesson.version is None else ())}
    stopped = rejected | set(lesson.to_except if issuer_id in lesson.footprint.named_issuers else ())
    gone = Q(pk__in=lesson.findings | lesson.rivals) | Q(facts__in=rejected) | Q(filing__key=document_key)
    findings = Finding.objects.filter(gone, field=lesson.fact.field)
    sentences = defaultdict(set)
    for episode_id, sentence in findings.values_list("episode", "sentence"):
        sentences[episode_id].add(sentence)

    def remains(advice: Advice) -> bool:
        source = advice.influence
        if advice.field != lesson.fact.field:
            return True
        if source.fact_id:
            return source.fact_id not in stopped
        # A suggestion has the sentence of its newest finding, and lasts while any of its findings does.
        has_other_episode = any(pk not in sentences for pk in source.episode_ids)
        return has_other_episode or source.sentence not in sentences[source.episode_ids[0]]

    return remains
