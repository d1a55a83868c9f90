"""The findings of one approved document: what its corrections teach, and which suggestions the reviewer let stand."""

from collections.abc import Callable, Iterator, Sequence

import msgspec
from django.db import transaction
from django.db.models import Q

from extraction.fields import FieldSpec
from extraction.lessons.forms.regions import is_same_region
from extraction.lessons.keys import lesson_key, lesson_subject
from extraction.lessons.kinds import FOR_FORMS, GuidanceLesson, Kind, Lesson, RegionLesson, lesson_to_json
from extraction.lessons.learn.explanation import Explanation, Pointer
from extraction.lessons.sentences import describe
from extraction.text.equality import same_text
from extraction.values import Evidence, Value
from memory.episodes.diagnosis import explain, explanations_of
from memory.episodes.finding_strength import set_strength
from memory.episodes.type_and_issuer import identity_field, identity_lessons
from memory.models import Episode, EpisodeStatus, Fact, Filing, Finding, Intent
from memory.models.facts import BLOCKED
from memory.models.values import value_from_json
from memory.scopes import Scope
from memory.shelf import OpenFiling, OpenFilings

_RECENT_REGIONS = 20
_REWRITTEN = [
    "issuer",
    "doc_type",
    "layout",
    "rule",
    "sentence",
    "rank",
    "evidence",
    "tests_lesson",
    "typed",
    "standing",
    "seen_at",
]


def record_findings(filing: Filing, files: OpenFilings, only: Callable[[Finding], bool] = lambda _: True) -> bool:
    """False if the document was reopened meanwhile, in which case nothing is written."""
    admitted = list(filing.episodes.filter(status=EpisodeStatus.ADMITTED).defer("embedding"))
    findings = [finding for episode in admitted for finding in _findings_of(episode, filing, files)]
    if findings and (opened := files.get(filing)):
        for finding in findings:
            set_strength(finding, opened)
    findings += _identity_findings(admitted, filing)
    distinct = {(each.episode_id, each.field, each.key): each for each in reversed(findings) if only(each)}
    with transaction.atomic():
        still = Filing.objects.filter(pk=filing.pk, approved_at=filing.approved_at, issuer=filing.issuer_id)
        if not still.select_for_update(no_key=True).exists():
            return False
        # If the document has another issuer or type now, its findings leave the facts of the old one.
        moved = filing.findings.exclude(issuer=filing.issuer_id, doc_type__in=["", filing.doc_type])
        Fact.findings.through.objects.filter(finding__in=moved).delete()
        Finding.objects.bulk_create(
            distinct.values(),
            update_conflicts=True,
            unique_fields=["episode", "field", "key"],
            update_fields=_REWRITTEN,
        )
    return True


def _findings_of(episode: Episode, filing: Filing, files: OpenFilings) -> Iterator[Finding]:
    if episode.intent == Intent.CORRECTION and (spec := filing.specs.get(episode.field)):
        explanations = explanations_of(episode)
        if not explanations and episode.note:
            explanations = [Explanation.of([GuidanceLesson(episode.note)])]
        yield from _of_explanations(episode, filing, spec, explanations)
    elif episode.intent == Intent.RUN and episode.produced and (opened := files.get(filing)):
        for name, stored in episode.produced.items():
            if spec := filing.specs.get(name):
                yield from _of_accepted_suggestion(episode, opened, spec, value_from_json(stored))


def _of_accepted_suggestion(episode: Episode, opened: OpenFiling, spec: FieldSpec, value: Value) -> list[Finding]:
    baseline = opened.baseline(spec.name)
    facts = Fact.objects.filter(field=spec.name)
    fact_ids = [influence.fact_id for influence in value.influences if influence.fact_id]
    episode_ids = [pk for influence in value.influences for pk in influence.episode_ids]
    # Accepting a suggestion must not bring back a lesson that has since been turned down.
    if facts.filter(Q(pk__in=fact_ids) | Q(findings__episode__in=episode_ids), status__in=BLOCKED).exists():
        return []
    if value.text is None and baseline.text is None:
        # A blank cannot be diagnosed, so it counts for the lesson that left it blank.
        taught = Finding.objects.filter(episode__in=episode_ids, field=spec.name, kind=Kind.ABSENT)
        source = facts.filter(pk__in=fact_ids, kind=Kind.ABSENT).first() or taught.first()
        return [_finding(episode, opened.filing, spec, source.lesson)] if source else []
    if same_text(baseline.text, value.text):
        return []
    found = explain(opened, spec, value, shown=baseline, pointer=Pointer.at(value.evidence))
    findings = list(_of_explanations(episode, opened.filing, spec, found.explanations))
    if findings and findings[0].kind == Kind.ROW:
        findings[0].key = _renamed_from(value, findings[0]) or findings[0].key
    return findings


def _renamed_from(value: Value, finding: Finding) -> str | None:
    """The key of the issuer's row lesson that led here, so that a new wording adds to it and is not a rival."""
    same_scope = {"field": finding.field, "kind": Kind.ROW, **Scope.of(finding).columns}
    for influence in value.influences:
        facts = Fact.objects.filter(pk=influence.fact_id or 0, authored=False, **same_scope)
        taught = Finding.objects.filter(episode__in=influence.episode_ids, sentence=influence.sentence, **same_scope)
        if finding.issuer_id and (source := facts.first() or taught.first()):
            return source.key
    return None


def _identity_findings(admitted: Sequence[Episode], filing: Filing) -> list[Finding]:
    """What the cover teaches. If nobody corrected the identity, lessons that an active fact applied do not count."""
    by_intent = {episode.intent: episode for episode in admitted}
    episode = by_intent.get(Intent.IDENTITY) or by_intent.get(Intent.RUN)
    if not episode:
        return []
    findings = [_finding(episode, filing, identity_field(each), each) for each in identity_lessons(filing)]
    if Intent.IDENTITY in by_intent:
        return findings
    facts = Fact.objects.filter(kind=Kind.IDENTITY, subject__in=[each.subject for each in findings], status="active")
    filled = {fact.key for fact in facts if Scope.of(fact).covers(Scope.of(filing)) and not fact.is_overdue}
    return [each for each in findings if each.key not in filled]


def _of_explanations(
    episode: Episode, filing: Filing, spec: FieldSpec, found: Sequence[Explanation]
) -> Iterator[Finding]:
    for rank, explanation in enumerate(found):
        for lesson in explanation.lessons:
            known = _known_region(filing, spec, lesson) if isinstance(lesson, RegionLesson) else None
            yield _finding(episode, filing, spec, known or lesson, rank, explanation.evidence)


def _known_region(filing: Filing, spec: FieldSpec, region: RegionLesson) -> Lesson | None:
    """The layout's lesson about the same place. No two pages give a place quite the same coordinates."""
    findings = Finding.objects.filter(layout=filing.layout_id or 0, field=spec.name, kind=Kind.REGION, standing=True)
    newest = findings.order_by("-seen_at").only("rule")[:_RECENT_REGIONS]
    return next((each.lesson for each in newest if is_same_region(region, each.lesson)), None)


def _finding(
    episode: Episode, filing: Filing, spec: FieldSpec, lesson: Lesson, rank: int = 0, evidence: Evidence | None = None
) -> Finding:
    return Finding(
        episode=episode,
        filing=filing,
        issuer_id=filing.issuer_id,
        doc_type="" if lesson.kind == Kind.IDENTITY else filing.doc_type,
        layout_id=filing.layout_id if lesson.kind in FOR_FORMS else None,
        field=spec.name,
        kind=lesson.kind.value,
        subject=lesson_subject(lesson),
        key=lesson_key(lesson),
        rule=lesson_to_json(lesson),
        sentence=describe(lesson, spec.label),
        rank=rank,
        evidence=msgspec.to_builtins(evidence),
        seen_at=filing.approved_at or episode.created_at,
    )
