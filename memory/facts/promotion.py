"""From repeated findings to a candidate, through its backtest, to the status that its confidence earns."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from copy import copy

from django.db.models import Q, QuerySet

from extraction.fields import FieldSpec
from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import LOCATING, Kind, Lesson, PhraseLesson
from extraction.lessons.learn.merging import merged, wordings
from extraction.lessons.wordings import without_wordings, wordings_of
from memory.facts.assessment import assess, count_support, evidence_for, update_confidence
from memory.facts.backtest import Backtest, BacktestValue, backtest_fact
from memory.facts.confidence import earned_status
from memory.facts.judging.verdicts import held_for_judge
from memory.facts.transactions import field_lock, short_transaction
from memory.facts.versions import Action, changing, save, save_version, set_lesson, set_status
from memory.models import Fact, FactStatus, Filing, Finding, Policy
from memory.models.facts import BLOCKED, RETIRED
from memory.scopes import WIDE, Scope, is_resting
from memory.shelf import OpenFilings
from memory.trust.support import supporting

# A kind and a subject. In each field and scope, one fact at a time holds it.
Slot = tuple[str, str]
# The reason that tells a version with another wording from one with a new rule. Stored versions have it too.
REWORDED = "It has learned another wording."
_RECENT_FINDINGS = 200
_WAITING = (FactStatus.CANDIDATE, FactStatus.PENDING)


@short_transaction
def promote(scope: Scope, field: FieldSpec, files: OpenFilings) -> None:
    """Bring one issuer's facts about a field in line with its findings."""
    with field_lock(field.name):
        for findings in by_slot(usable_findings(scope, field.name)[:_RECENT_FINDINGS], rivals=LOCATING).values():
            _promote_group(scope, field, findings, files)


def usable_findings(scope: Scope, field: str) -> QuerySet[Finding]:
    """Newest first, without notes or evidence that a person turned down. A layout's count only for that layout."""
    findings = Finding.objects.filter(scope.inside(), field=field, standing=True, refuted_by=None)
    findings = findings.filter(layout=scope.layout_id)
    findings = findings.exclude(kind=Kind.GUIDANCE).exclude(facts__status__in=RETIRED)
    return findings.defer("evidence").order_by("-seen_at", "rank")


def by_slot(findings: Iterable[Finding], *, rivals: Container[str] = ()) -> dict[Slot, list[Finding]]:
    """Kinds that are `rivals` share a slot."""
    slots: dict[Slot, list[Finding]] = defaultdict(list)
    for finding in findings:
        slots["rivals" if finding.kind in rivals else finding.kind, finding.subject].append(finding)
    return slots


def propose(fact: Fact, lesson: Lesson, key: str, findings: list[Finding], spec: FieldSpec, files: OpenFilings) -> None:
    """A new fact, or a new rule for one that had gone wrong. Either must earn its status afresh."""
    action = Action.REVISED if fact.pk else Action.PROPOSED
    fact.field, fact.field_label, fact.authored, fact.vouched_for = spec.name, spec.label, False, False
    set_lesson(fact, lesson, key=key)
    set_status(fact, FactStatus.CANDIDATE)
    save(fact)
    if not Scope.of(fact).is_wide:
        fact.contradictions.update(is_open=False)
    fact.findings.add(*findings)
    assess(fact, files)
    _update_status(fact)
    save_version(fact, action, reason=f"{fact.support} approved documents bear it out.")


def reassess(
    fact: Fact, files: OpenFilings | None, reason: str, *, reworded: Lesson | None = None, key: str | None = None
) -> None:
    """Assess the fact again, and make a version if anything has changed. A new wording must break nothing new."""
    if is_resting(fact):
        return
    before = (fact.status, fact.rule, fact.support, fact.confidence)
    if reworded and _reword(fact, reworded, key or fact.key, files):
        reason = REWORDED
    elif fact.status == FactStatus.ACTIVE and fact.support <= count_support(fact):
        # More evidence for a rule that is already trusted cannot change its status, so no backtest is run.
        update_confidence(fact)
    else:
        assess(fact, files)
    _update_status(fact, lost_support=fact.support < before[2])
    if before != (fact.status, fact.rule, fact.support, fact.confidence):
        save_version(fact, Action.REASSESSED if fact.rule == before[1] else Action.REVISED, reason=reason)


def reassess_waiting() -> None:
    """Assess pending facts and candidates again, after the thresholds have changed or a freeze has ended."""
    _reassess_all(Fact.objects.filter(status__in=_WAITING), "The settings of memory have changed.")


def reassess_under_wider_fact(field: str, layout_id: int | None = None) -> None:
    """A wide fact has become active, which may leave nothing to decide about the issuers' own."""
    pending = Fact.objects.filter(~WIDE, Scope(layout_id=layout_id).inside(), field=field, status=FactStatus.PENDING)
    _reassess_all(pending, "A wider fact has become active.")


def follow_review(filing: Filing) -> None:
    """Update the facts whose backtest or confidence counts a document, though it taught them nothing."""
    facts = Scope.of(filing).covering_facts().exclude(status__in=RETIRED)
    # A withdrawn approval has lost its uses, so any wide fact's record may have changed.
    used = WIDE & Q(pk__in=filing.uses.values("fact")) if filing.approved_at else WIDE
    for fact in facts.filter(used | Q(backtest__trials__contains=[{"document": filing.key}])):
        before, stored = (fact.backtest, fact.confidence), Backtest.from_json(fact.backtest)
        trials = tuple(each for each in stored.trials if each.document != filing.key or _stands(each, fact, filing))
        if trials != stored.trials:
            fact.backtest = Backtest.counting(trials, trials=trials, ran_at=stored.ran_at).to_json()
        update_confidence(fact)
        if before != (fact.backtest, fact.confidence):
            # What the fact does is unchanged, so this is no new version, and outdates nobody's open form.
            unchanged = Fact.objects.filter(pk=fact.pk, version=fact.version)
            unchanged.update(backtest=fact.backtest, confidence=fact.confidence)
            if fact.status in _WAITING and not fact.authored:
                _reassess_if_waiting(fact, f"Its record has changed with {filing}.")


def _stands(trial: BacktestValue, fact: Fact, filing: Filing) -> bool:
    """Whether the value that the backtest compared with is still the approved one."""
    if fact.kind == Kind.IDENTITY:
        return filing.approved_at is not None
    return fact.field in filing.approved and filing.approved[fact.field] == trial.approved


def _reassess_all(facts: QuerySet[Fact], reason: str) -> None:
    for fact in facts.filter(authored=False).defer("embedding").order_by("pk"):
        _reassess_if_waiting(fact, reason)


@short_transaction
def _reassess_if_waiting(fact: Fact, reason: str) -> None:
    with changing(fact):
        if fact.status in _WAITING:
            reassess(fact, None, reason)


def _promote_group(scope: Scope, field: FieldSpec, findings: list[Finding], files: OpenFilings) -> None:
    """The findings are rivals for one slot. Only a lesson that the issuer's latest document teaches can win it."""
    by_key: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_key[finding.key].append(finding)
    latest = [each for each in findings if each.filing_id == findings[0].filing_id]
    if latest[0].kind == Kind.PHRASE:
        _promote_phrases(scope, field, [each for each in findings if each.kind == Kind.PHRASE], files)
        return
    facts = {kind: scope.live_fact(field.name, kind, latest[0].subject) for kind in {each.kind for each in latest}}
    for finding in latest:
        fact = facts[finding.kind]
        if fact and fact.key == finding.key and fact.status not in BLOCKED:
            fact.findings.add(*findings)
            lesson = merged_for(fact, by_key[fact.key])
            reassess(fact, files, "Another document bears it out.", reworded=lesson)
            return
    best = max(latest, key=lambda each: (len(supporting(by_key[each.key])), -each.rank))
    fact, evidence = facts[best.kind], by_key[best.key]
    if fact and fact.key == best.key:
        already_used = set(fact.findings.values_list("pk", flat=True))
        evidence = [each for each in evidence if each.pk not in already_used]
    is_authored = fact and fact.authored and fact.status not in BLOCKED
    if len(supporting(evidence)) >= Policy.current().documents_to_propose and not is_authored:
        fact = fact or Fact(**scope.columns)
        if lesson := merged_for(fact, evidence):
            propose(fact, lesson, best.key, findings, field, files)


def _promote_phrases(scope: Scope, field: FieldSpec, findings: list[Finding], files: OpenFilings) -> None:
    """They are no rivals: a yes on one document and a no on the next add up to one lesson."""
    fact = scope.live_fact(field.name, Kind.PHRASE, "") or Fact(**scope.columns)
    lesson = merged_for(fact, findings)
    if fact.pk and fact.status not in BLOCKED:
        # A person's rule learns no wordings, so new ones stay unlinked, and go on being suggested beside it.
        fact.findings.add(*(each for each in findings if not fact.authored or each.key in wordings_of(fact.lesson)))
        reassess(fact, files, "Another document bears it out.", reworded=lesson, key=lesson_key(lesson or fact.lesson))
    elif isinstance(lesson, PhraseLesson) and lesson.wordings:
        already_used = set(fact.findings.values_list("pk", flat=True)) if fact.pk else set()
        evidence = (each for each in findings if each.pk not in already_used and each.key in wordings_of(lesson))
        if len(supporting(evidence)) >= Policy.current().documents_to_propose:
            propose(fact, lesson, lesson_key(lesson), findings, field, files)


def merged_for(fact: Fact, findings: Sequence[Finding]) -> Lesson | None:
    """What the findings teach, without the wordings that are struck out of the fact."""
    lessons = [lesson for each in findings if (lesson := without_wordings(each.lesson, fact.struck))]
    return merged(lessons) if lessons else None


def _reword(fact: Fact, lesson: Lesson, key: str, files: OpenFilings | None) -> bool:
    """Give the fact this lesson, unless that breaks more values. Returns whether it did."""
    is_frozen = fact.status == FactStatus.ACTIVE and Policy.current().frozen
    if fact.authored or is_frozen or wordings(lesson) == wordings(fact.lesson):
        return False
    present = copy(fact)
    set_lesson(fact, lesson, key=key)
    assess(fact, files)
    # The stored backtest will not do for comparison, as it was run on other documents.
    if not fact.backtest["broken"] or fact.backtest["broken"] <= backtest_fact(present, files).broken:
        return True
    for name in ("rule", "sentence", "key", "backtest", "support", "confidence"):
        setattr(fact, name, getattr(present, name))
    return False


def _update_status(fact: Fact, *, lost_support: bool = False) -> None:
    """More evidence can raise a fact's status. An active fact is lowered only when evidence is withdrawn."""
    policy, is_approved = Policy.current(), fact.status == FactStatus.ACTIVE and fact.vouched_for
    if fact.authored or fact.status in RETIRED:
        return
    if not evidence_for(fact).exists() and fact.status != FactStatus.SUSPENDED:
        # Nobody turned the lesson down, so its documents may teach it again if they are approved again.
        fact.findings.clear()
        set_status(fact, FactStatus.DECAYED)
    elif fact.status in (FactStatus.SUSPENDED, FactStatus.EXPIRED) or is_approved:
        return  # Only a person changes these.
    elif not lost_support and _was_sent_back(fact):
        return  # It stays in the inbox until a person has seen why.
    elif fact.support < policy.documents_to_propose:
        set_status(fact, FactStatus.CANDIDATE)
    elif fact.status in _WAITING or lost_support:
        earned = earned_status(fact.confidence, broken=fact.backtest["broken"], policy=policy)
        # An issuer's fact that only repeats an active wide fact stays out of the inbox.
        is_repeat = not Scope.of(fact).is_wide and Backtest.from_json(fact.backtest).adds_nothing
        stays_out = earned == FactStatus.PENDING and is_repeat
        set_status(fact, FactStatus.CANDIDATE if stays_out else held_for_judge(fact, earned))


def _was_sent_back(fact: Fact) -> bool:
    """Whether it has been pending ever since an upgrade found that it no longer earns its place."""
    last = fact.versions.filter(Q(action=Action.SENT_BACK) | ~Q(status=FactStatus.PENDING)).only("action").last()
    return fact.status == FactStatus.PENDING and last is not None and last.action == Action.SENT_BACK
