"""What happens to a lesson when a reviewer's value says that it is wrong, and when that value is itself withdrawn."""

from dataclasses import dataclass
from typing import Any, Self

from django.db.models import Q, QuerySet

from extraction.brief import Reach
from extraction.fields import FieldSpec
from extraction.lessons.kinds import IdentityLesson, Kind, PhraseLesson, lesson_from_json
from extraction.lessons.learn.blame import wrong_result
from extraction.lessons.result import LessonResult
from extraction.values import Value
from memory.episodes.diagnosis import explanations_of
from memory.facts.assessment import assess, evidence_for, issuers_of, update_confidence
from memory.facts.transactions import field_lock, read_each, short_transaction
from memory.facts.versions import Action, save_version, set_status
from memory.issuers.registry import find_issuer
from memory.models import Contradiction, Episode, Fact, FactStatus, Filing, Finding, Policy
from memory.models.facts import BLOCKED, IN_USE, RETIRED
from memory.models.values import value_from_json
from memory.scopes import WIDE, Scope
from memory.shelf import OpenFiling, OpenFilings

_RECENT_FINDINGS = 40


@dataclass(frozen=True, slots=True)
class _Check:
    """Whether one lesson gets a document's approved value wrong."""

    field: str
    rule: dict[str, Any]
    reach: Reach
    shown: Value

    @classmethod
    def of(cls, item: Fact | Finding, filing: Filing, shown: Value) -> Self:
        return cls(item.field, item.rule, Scope.of(item).reach_to(Scope.of(filing)), shown)


@short_transaction
def record_contradictions(episode: Episode, filing: Filing, files: OpenFilings) -> None:
    """Contradict each fact that gets the corrected value wrong."""
    shown = value_from_json(episode.produced)
    offered = {each.fact_id for each in shown.influences}
    # A wide fact is not blamed for guessing wrong at a new wording, if the correction teaches it that wording.
    teaches_wording = filing.approved.get(episode.field) is not None and episode.explanations
    # Even a fact that this issuer is an exception to: the exception must last as long as any correction behind it.
    covering = Scope.of(filing).covering_facts().filter(Q(status__in=IN_USE) | ~WIDE, field=episode.field)
    with field_lock(episode.field):
        facts = list(covering.exclude(status__in=BLOCKED).exclude(collection__enabled=False).order_by("pk"))
        results = read_each(_wrong_result, [(filing, _Check.of(fact, filing, shown)) for fact in facts], files)
        for fact, result in zip(facts, results, strict=True):
            guess_counts = fact.pk in offered and not (Scope.of(fact).is_wide and teaches_wording)
            if not result or not (result.sure or guess_counts):
                continue
            if not (_names_no_other_box(fact, filing, episode) or _only_lacks_wording(fact, result, episode)):
                _contradict(fact, episode, filing, files)


def mark_findings_wrong(opened: OpenFiling, spec: FieldSpec, shown: Value) -> None:
    """Mark the issuer's earlier findings whose lessons do not give this document's approved value."""
    filing = opened.filing
    its_own = Q(issuer=filing.issuer_id, doc_type=filing.doc_type) & (Q(layout=None) | Q(layout=filing.layout_id))
    earlier = Finding.objects.filter(its_own, field=spec.name, standing=True, refuted_by=None)
    earlier = earlier.exclude(filing=filing).order_by("-seen_at")
    offered = {(pk, each.sentence) for each in shown.influences for pk in each.episode_ids}
    results: dict[str, LessonResult | None] = {}
    wrong = []
    for finding in earlier[:_RECENT_FINDINGS]:
        if finding.key not in results:
            results[finding.key] = _wrong_result(opened, _Check.of(finding, filing, shown))
        # A wrong guess counts only if it was offered.
        if (result := results[finding.key]) and (result.sure or (finding.episode_id, finding.sentence) in offered):
            # One wording of a phrase lesson says nothing of a document that does not print it.
            wrong += [finding.pk] if finding.kind != Kind.PHRASE or result.sure else []
    Finding.objects.filter(pk__in=wrong).update(refuted_by=filing)


@short_transaction
def record_identity_contradictions(episode: Episode, filing: Filing, field: str) -> None:
    about = Q(kind=Kind.IDENTITY, field=field, subject__in=[filing.name_subject, filing.title_subject])

    def is_wrong(item: Fact | Finding) -> bool:
        lesson = item.lesson
        assert isinstance(lesson, IdentityLesson)
        if lesson.issuer:
            return item.subject == filing.name_subject and find_issuer(lesson.issuer) != filing.issuer
        in_scope = Scope.of(item).covers(Scope.of(filing))
        return in_scope and item.subject == filing.title_subject and lesson.doc_type != filing.doc_type

    with field_lock(field):
        for fact in filter(is_wrong, Fact.objects.filter(about).exclude(status__in=BLOCKED)):
            _contradict(fact, episode, filing)
    standing = Finding.objects.filter(about, standing=True, refuted_by=None).order_by("-seen_at")
    wrong = [each.pk for each in standing[:_RECENT_FINDINGS] if is_wrong(each)]
    Finding.objects.filter(pk__in=wrong).update(refuted_by=filing)


def lapsed_contradictions(filing: Filing) -> QuerySet[Contradiction]:
    """Those that came from this document's corrections, where the correction no longer stands."""
    return Contradiction.objects.filter(episode__filing=filing).exclude(episode__status="admitted")


def withdraw_contradictions(filing: Filing, field: str, files: OpenFilings) -> None:
    """Delete the lapsed ones. A fact that they suspended gets its earlier status back."""
    for contradiction in lapsed_contradictions(filing).filter(fact__field=field).select_related("fact"):
        fact = contradiction.fact
        fact.refresh_from_db()
        contradiction.delete()
        if fact.status in RETIRED:
            continue
        assess(fact, files)
        if fact.status == FactStatus.SUSPENDED and not _must_be_suspended(fact):
            before = fact.versions.exclude(status=FactStatus.SUSPENDED).last()
            resumes = before and not (before.status == FactStatus.ACTIVE and Policy.current().frozen)
            fact.status = before.status if before and resumes else FactStatus.PENDING
            fact.expires_at = before.expires_at if before and resumes else None
        # A closed one held nothing back, but its document counted against the fact in the backtest.
        action = Action.REINSTATED if contradiction.is_open else Action.REASSESSED
        save_version(fact, action, reason=f"The correction in {filing} that contradicted it was withdrawn.")


def _names_no_other_box(fact: Fact, filing: Filing, episode: Episode) -> bool:
    """Whether a layout's fact was corrected to a value that is printed nowhere.

    The record flags this sender's next form, unless a person wrote the fact for that sender.
    """
    if not fact.layout_id or (fact.authored and fact.issuer_id):
        return False
    return bool(filing.approved.get(episode.field)) and not episode.explanations


def _only_lacks_wording(fact: Fact, result: LessonResult, episode: Episode) -> bool:
    """Whether a learned phrase lesson missed words that the correction now teaches it.

    The record of the wording that gave the wrong answer has it, so that answer is flagged from now on.
    """
    lessons = (lesson for each in explanations_of(episode) for lesson in each.lessons)
    teaches = any(isinstance(each, PhraseLesson) and each.wordings for each in lessons)
    return fact.kind == Kind.PHRASE and teaches and not fact.authored and bool(result.value.searched or not result.sure)


def _wrong_result(opened: OpenFiling, check: _Check) -> LessonResult | None:
    spec, approved = opened.filing.specs[check.field], opened.filing.approved.get(check.field)
    lesson, baseline = lesson_from_json(check.rule), opened.baseline(spec.name)
    return wrong_result(opened.index, spec, lesson, check.reach, approved, shown=check.shown, baseline=baseline)


def _contradict(fact: Fact, episode: Episode, filing: Filing, files: OpenFilings | None = None) -> None:
    _, is_new = Contradiction.objects.get_or_create(fact=fact, episode=episode, defaults={"issuer": filing.issuer})
    if not is_new:
        return
    reason = f"A reviewer corrected it in {filing}."
    if _must_be_suspended(fact):
        assess(fact, files)
        set_status(fact, FactStatus.SUSPENDED)
        reason += " Exceptions rival its support." if Scope.of(fact).is_wide else ""
        save_version(fact, Action.SUSPENDED, reason=reason)
    else:
        update_confidence(fact)
        save_version(fact, Action.EXCEPTED, reason=reason)


def _must_be_suspended(fact: Fact) -> bool:
    """One contradiction suspends an issuer's fact. A wide fact takes as many issuers as support it, and two or more.

    A layout's fact that only one issuer supports is as that issuer's own.
    """
    against = issuers_of(fact.contradictions.filter(is_open=True, episode__isnull=False), "episode__filing__key")
    if not Scope.of(fact).is_wide:
        return bool(against)
    behind = issuers_of(evidence_for(fact)) | issuers_of(fact.uses.filter(kept=True), issuer="filing__issuer")
    still_behind = behind - against
    if fact.layout_id and not still_behind:
        return bool(against)
    return len(against) >= max(len(still_behind), 2)
