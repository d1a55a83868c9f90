"""What happens to a lesson when a reviewer's value says that it is wrong, and when that value is itself withdrawn."""

from typing import Any

from django.db.models import BigIntegerField, F, Q, QuerySet
from django.db.models.functions import Coalesce

from extraction.fields import FieldSpec
from extraction.lessons.kinds import IdentityLesson, Kind, lesson_from_json
from extraction.lessons.learn.blame import Blame, blame_for
from extraction.values import Value
from memory.advice import scope_of
from memory.facts.assessment import assess, evidence_for, update_confidence
from memory.facts.versions import Action, save_version, set_status
from memory.issuers.registry import find_issuer
from memory.models import Contradiction, Episode, Fact, FactStatus, Filing, Finding, Policy
from memory.models.facts import BLOCKED, IN_USE, RETIRED
from memory.models.values import value_from_json
from memory.scopes import Scope
from memory.shelf import OpenFiling, OpenFilings

_RECENT_FINDINGS = 40


def record_contradictions(episode: Episode, opened: OpenFiling, spec: FieldSpec, files: OpenFilings) -> None:
    """Run the facts about a corrected field on the document. Call it under the field's lock."""
    filing, shown = opened.filing, value_from_json(episode.produced)
    offered = {each.fact_id for each in shown.influences}
    # A wide fact's guess at a wording that it did not know is no claim of its own: it learns the wording instead.
    teaches_wording = filing.approved.get(spec.name) is not None and episode.explanations
    covering = Fact.objects.filter(Scope(filing.issuer_id, filing.doc_type).covering(), field=spec.name)
    for fact in covering.exclude(status__in=BLOCKED).exclude(collection__enabled=False):
        if fact.status in IN_USE or fact.issuer_id:
            verdict = _verdict(fact, opened, spec, shown)
            blamed_guess = fact.pk in offered and (fact.issuer_id or not teaches_wording)
            if verdict == Blame.WRONG or (verdict == Blame.WRONG_GUESS and blamed_guess):
                _contradict(fact, episode, filing, files)


def mark_findings_wrong(opened: OpenFiling, spec: FieldSpec, shown: Value) -> None:
    """Strike out the issuer's earlier explanations that do not give this document's approved value."""
    filing = opened.filing
    earlier = Finding.objects.filter(issuer=filing.issuer_id, doc_type=filing.doc_type, field=spec.name)
    earlier = earlier.filter(standing=True, refuted_by=None).exclude(filing=filing).order_by("-seen_at")
    offered = {(pk, each.sentence) for each in shown.influences for pk in each.episode_ids}
    verdicts: dict[str, Blame] = {}
    wrong = []
    for finding in earlier[:_RECENT_FINDINGS]:
        verdict = verdicts[finding.key] = verdicts.get(finding.key) or _verdict(finding, opened, spec, shown)
        was_offered = (finding.episode_id, finding.sentence) in offered
        if verdict == Blame.WRONG or (verdict == Blame.WRONG_GUESS and was_offered):
            wrong.append(finding.pk)
    Finding.objects.filter(pk__in=wrong).update(refuted_by=filing)


def record_identity_contradictions(episode: Episode, filing: Filing, field: str) -> None:
    about = Q(kind=Kind.IDENTITY, field=field, subject__in=[filing.name_subject, filing.title_subject])

    def is_wrong(item: Fact | Finding) -> bool:
        lesson = lesson_from_json(item.rule)
        assert isinstance(lesson, IdentityLesson)
        if lesson.issuer:
            return item.subject == filing.name_subject and find_issuer(lesson.issuer) != filing.issuer
        in_scope = item.issuer_id in (None, filing.issuer_id)
        return in_scope and item.subject == filing.title_subject and lesson.doc_type != filing.doc_type

    for fact in filter(is_wrong, Fact.objects.filter(about).exclude(status__in=BLOCKED)):
        _contradict(fact, episode, filing)
    standing = Finding.objects.filter(about, standing=True, refuted_by=None).order_by("-seen_at")
    wrong = [each.pk for each in standing[:_RECENT_FINDINGS] if is_wrong(each)]
    Finding.objects.filter(pk__in=wrong).update(refuted_by=filing)


def withdraw_contradictions(filing: Filing, field: str, files: OpenFilings) -> None:
    """Undo the contradictions that came from this document's corrections, where those no longer stand."""
    lapsed = Contradiction.objects.filter(episode__filing=filing, fact__field=field).exclude(episode__status="admitted")
    for contradiction in lapsed.select_related("fact"):
        fact = contradiction.fact
        fact.refresh_from_db()
        contradiction.delete()
        if not contradiction.is_open or fact.status in RETIRED:
            continue
        assess(fact, files)
        if fact.status == FactStatus.SUSPENDED and not _is_discredited(fact):
            before = fact.versions.exclude(status=FactStatus.SUSPENDED).last()
            resumes = before and not (before.status == FactStatus.ACTIVE and Policy.current().frozen)
            fact.status = before.status if before and resumes else FactStatus.PENDING
            fact.expires_at = before.expires_at if before and resumes else None
        save_version(fact, Action.REINSTATED, reason=f"The correction in {filing} that contradicted it was withdrawn.")


def _verdict(item: Fact | Finding, opened: OpenFiling, spec: FieldSpec, shown: Value) -> Blame:
    reach, approved = scope_of(item).reach_to(opened.filing.doc_type), opened.filing.approved.get(spec.name)
    return blame_for(
        opened.index,
        spec,
        lesson_from_json(item.rule),
        reach,
        approved,
        shown=shown,
        unaided=opened.baseline(spec.name),
    )


def _contradict(fact: Fact, episode: Episode, filing: Filing, files: OpenFilings | None = None) -> None:
    _, is_new = Contradiction.objects.get_or_create(fact=fact, episode=episode, defaults={"issuer": filing.issuer})
    if not is_new:
        return
    reason = f"A reviewer corrected it in {filing}."
    if _is_discredited(fact):
        assess(fact, files)
        set_status(fact, FactStatus.SUSPENDED)
        save_version(
            fact, Action.SUSPENDED, reason=reason if fact.issuer_id else f"{reason} Exceptions rival its support."
        )
    else:
        update_confidence(fact)
        save_version(fact, Action.EXCEPTED, reason=reason)


def _is_discredited(fact: Fact) -> bool:
    """An issuer's fact by one contradiction; a wider one when as many issuers contradict it as stand behind it."""
    against = _issuers(fact.contradictions.filter(is_open=True, episode__isnull=False), "issuer", "episode__filing")
    if fact.issuer_id:
        return bool(against)
    behind = _issuers(evidence_for(fact), "issuer", "filing")
    behind |= _issuers(fact.uses.filter(kept=True), "filing__issuer", "filing")
    return len(against) >= max(len(behind - against), 2)


def _issuers(rows: QuerySet[Any], issuer: str, filing: str) -> set[int]:
    """A document whose issuer is unknown counts as an issuer of its own."""
    who = Coalesce(issuer, -F(filing), output_field=BigIntegerField())
    return set(rows.annotate(who=who).values_list("who", flat=True).distinct())
