"""Working out what each of a document's episodes teaches, and why memory did not prevent it."""

import msgspec
from django.db.models import Q
from django.utils import timezone

from extraction.fields import FieldSpec
from extraction.lessons.first_guess import FROM_ANOTHER_ISSUER
from extraction.lessons.kinds import competing_kinds
from extraction.lessons.learn.diagnose import diagnose
from extraction.lessons.learn.diagnose_column import diagnose_column
from extraction.lessons.learn.explanation import Diagnosis, Explanation, Pointer
from extraction.lessons.learn.phrase_lessons import diagnose_answer
from extraction.lessons.sentences import describe_all
from extraction.text.equality import text_key
from extraction.values import Value
from memory.episodes.type_and_issuer import identity_lessons
from memory.models import Cause, Episode, EpisodeStatus, Fact, FactStatus, FactVersion, Filing, Intent, Miss
from memory.models.values import value_from_json
from memory.scopes import Scope
from memory.shelf import OpenFiling, OpenFilings

NO_RULE = "Nothing printed in the document explains this value, so it teaches no rule."
_MISSES = {
    FactStatus.ACTIVE: Miss.FACT_WRONG,
    FactStatus.EXPIRED: Miss.FACT_EXPIRED,
    FactStatus.PENDING: Miss.FACT_PENDING,
    FactStatus.CANDIDATE: Miss.FACT_PENDING,
    FactStatus.SUSPENDED: Miss.FACT_PENDING,
    FactStatus.DECAYED: Miss.FACT_EXPIRED,
}


def diagnose_filing(filing: Filing, files: OpenFilings) -> None:
    waiting = filing.episodes.filter(diagnosed_at=None).exclude(status=EpisodeStatus.WITHDRAWN)
    for episode in waiting.exclude(intent=Intent.RUN).order_by("id"):
        if episode.intent == Intent.IDENTITY:
            _diagnose_identity(episode, filing)
        else:
            _diagnose_correction(episode, filing, files)
        # The review goes on meanwhile, so write only these columns, and only if the type and issuer are unchanged.
        Episode.objects.filter(pk=episode.pk, issuer=filing.issuer_id, doc_type=filing.doc_type).update(
            diagnosed_at=timezone.now(),
            **{name: getattr(episode, name) for name in ("cause", "miss", "explanations", "sentence")},
        )


def explanations_of(episode: Episode) -> list[Explanation]:
    return msgspec.convert(episode.explanations, list[Explanation])


def explain(opened: OpenFiling, spec: FieldSpec, right: Value, *, shown: Value, pointer: Pointer) -> Diagnosis:
    """The lessons that would give a field or a column the right value. A column's cells say where they are."""
    baseline = opened.baseline(spec.name)
    if spec.table:
        return diagnose_column(opened.index, spec, right, shown=shown, baseline=baseline)
    if spec.handler.is_answer and right.text is not None:
        return diagnose_answer(opened.index, spec, right, pointer)
    return diagnose(opened.index, spec, right.text, shown=shown, baseline=baseline, pointer=pointer)


def _diagnose_correction(episode: Episode, filing: Filing, files: OpenFilings) -> None:
    produced, spec, opened = (value_from_json(episode.produced), filing.specs.get(episode.field), files.get(filing))
    episode.cause, episode.explanations, episode.sentence = Cause.UNEXPLAINED, [], NO_RULE
    if spec and opened:
        corrected = value_from_json(episode.corrected)
        # What a person enters is a value, even if every document of the layout prints it.
        opened.index.labels.discard(text_key(corrected.text or ""))
        found = explain(opened, spec, corrected, shown=produced, pointer=msgspec.convert(episode.pointer, Pointer))
        if found.cause:
            episode.cause = Cause.TABLE if spec.table else found.cause.value
            episode.explanations = msgspec.json.decode(msgspec.json.encode(found.explanations))
            episode.sentence = describe_all(found.explanations[0].lessons, spec.label)
    episode.miss = episode.miss or _why_missed(episode, Scope.of(filing), produced)


def _diagnose_identity(episode: Episode, filing: Filing) -> None:
    lessons = identity_lessons(filing)
    episode.cause, episode.miss = Cause.IDENTITY, Miss.NO_LESSON
    episode.explanations = msgspec.to_builtins([Explanation.of([lesson]) for lesson in lessons])
    episode.sentence = " ".join(describe_all([lesson], "") for lesson in lessons) or "The cover teaches no rule."


def _why_missed(episode: Episode, scope: Scope, produced: Value) -> str:
    """The `Miss`, from the status of the fact that shaped the value, or else of one that could have prevented it."""
    shaping = Q(pk=None)
    for each in produced.influences:
        shaping |= Q(fact=each.fact_id, number=each.fact_version) if each.fact_id else Q()
    statuses = set(FactVersion.objects.filter(shaping).values_list("status", flat=True))
    if statuses == {FactStatus.ACTIVE} and _used_expired_fact(produced):
        return Miss.FACT_EXPIRED
    if not statuses:
        if produced.influences and FROM_ANOTHER_ISSUER not in produced.doubts:
            return Miss.FACT_WRONG
        facts = scope.applying_facts().filter(field=episode.field, kind__in=competing_kinds(episode.cause))
        statuses = set(facts.values_list("status", flat=True))
    return next((miss for status, miss in _MISSES.items() if status in statuses), Miss.NO_LESSON)


def _used_expired_fact(produced: Value) -> bool:
    """A fact that is overdue counts, although its version still says active until the next sweep."""
    facts = Fact.objects.filter(pk__in=[each.fact_id for each in produced.influences if each.suggestion])
    return any(fact.is_overdue or fact.status == FactStatus.EXPIRED for fact in facts)
