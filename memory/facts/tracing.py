"""Following a fact's lesson through its versions, its twins, and the findings that suggested it before it was a fact.

A twin is another fact that teaches the same: it shares a wording with the lesson, or was learned from its findings.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from extraction.lessons.kinds import competing_kinds
from memory.facts import abandoned
from memory.facts.footprint import Footprint
from memory.facts.tracing_queries import FindingRow, VersionRow, findings_near, keys_matching, versions_near
from memory.models import Fact, FactVersion
from memory.models.facts import RETIRED
from memory.scopes import WIDE, Scope


@dataclass(frozen=True, slots=True)
class TracedLesson:
    fact: Fact
    # The version that it is limited to, or None for all that the fact has ever said.
    version: int | None
    footprint: Footprint
    keys: frozenset[str]
    findings: frozenset[int] = frozenset()
    # The findings that explain the same values in another way, and so would give those values again.
    rivals: frozenset[int] = frozenset()
    # The twins that still teach it. One that also serves other issuers is only excepted.
    to_reject: frozenset[int] = frozenset()
    to_except: frozenset[int] = frozenset()


def trace(fact: Fact, version: int | None, used_for: Mapping[int, Collection[int | None]]) -> TracedLesson:
    """`used_for` gives the issuers whose values each version shaped.

    The lesson is followed into their documents and those of the fact's own issuer. For the whole of a wide fact,
    that is every issuer's. With `version`, it is followed only as far as the fact has stopped saying it.
    A layout's lesson is followed to another layout only if that has it from this one's guesses.
    """
    is_whole = version is None
    own = list(fact.versions.defer("backtest")) if version is None else abandoned.same_mistake(fact, version)
    footprint = Footprint(
        fact.pk,
        versions=frozenset(each.number for each in own),
        issuers=None if is_whole and not fact.issuer_id else _issuers_of(own, fact, used_for),
        still_said=frozenset(() if is_whole else abandoned.still_said(fact, own)),
        scope=Scope.of(fact),
    )
    present = frozenset(() if is_whole or fact.status in RETIRED else (fact.key, *keys_matching(fact.lesson)))
    keys = {key for each in own for key in (each.key, *keys_matching(each.lesson))}
    if is_whole and any(each.issuer_pk is None and not each.authored for each in own):
        # Widening rewords a lesson for other issuers, so its findings may have keys that it lacks.
        keys.update(fact.findings.filter(kind=fact.kind).values_list("key", flat=True))
    found, others = findings_near(fact, footprint.issuers), versions_near(fact, footprint.issuers)
    lesson = TracedLesson(fact, version, footprint, frozenset(keys) - present)
    borrowed = _borrowed(lesson, found, present)
    layouts = {each.layout_id for each in own}
    if None in layouts or not layouts:
        return _followed(lesson, found, others, present, borrowed)
    while True:
        near = [each for each in found if each.scope.layout_id in (None, *layouts)]
        twins = [each for each in others if each.layout_id in (None, *layouts)]
        lesson = _followed(lesson, near, twins, present, borrowed)
        if not (more := _borrowing_layouts(lesson, found) - layouts):
            return lesson
        layouts |= more


def _followed(
    lesson: TracedLesson,
    found: Collection[FindingRow],
    others: Collection[VersionRow],
    present: frozenset[str],
    borrowed: Collection[int],
) -> TracedLesson:
    while True:
        lesson = _with_twins(_with_findings(lesson, found, present, borrowed), found, others)
        if not (more := _other_names(lesson, found, others) - lesson.keys - present):
            return lesson
        lesson = replace(lesson, keys=lesson.keys | more)


def _borrowing_layouts(lesson: TracedLesson, found: Collection[FindingRow]) -> set[int | None]:
    """Those on which its guess was accepted. One whose own correction teaches the same has it in its own right."""
    taught = {(each.scope.layout_id, key) for each in found if not each.suggested_by for key in each.keys}
    guessed = (each for each in found if _was_taught_by(each, lesson))
    return {each.scope.layout_id for each in guessed if taught.isdisjoint((each.scope.layout_id, k) for k in each.keys)}


def twins_elsewhere(lesson: TracedLesson) -> QuerySet[Fact]:
    """Facts that say the same of issuers or layouts that the lesson is not followed to. It may be right for them."""
    same = Fact.objects.filter(field=lesson.fact.field, key__in=lesson.keys).exclude(status__in=RETIRED)
    return same.exclude(WIDE, layout=None).exclude(pk__in=[lesson.fact.pk, *lesson.to_reject, *lesson.to_except])


def _issuers_of(
    versions: Collection[FactVersion], fact: Fact, used_for: Mapping[int, Collection[int | None]]
) -> frozenset[int | None]:
    named = {pk for each in versions for pk in (fact.issuer_id, each.issuer_pk) if pk}
    return frozenset({*named, *(pk for each in versions for pk in used_for.get(each.number, ()))})


def _borrowed(lesson: TracedLesson, found: Collection[FindingRow], present: frozenset[str]) -> set[int]:
    """Findings of what the fact still says, left outside its scope, which exist only because it was suggested there.

    An issuer whose own correction teaches the same has the lesson in its own right.
    """
    scope = lesson.footprint.scope
    reached = [scope] if lesson.fact.authored else [replace(scope, doc_type=each) for each in scope.related_types]
    same = [each for each in found if each.keys & present]
    outside = [each for each in same if not any(inside.covers(each.scope) for inside in reached)]
    borrowers = {each.scope.issuer_id for each in outside if _was_taught_by(each, lesson)}
    borrowers -= {each.scope.issuer_id for each in same if not each.suggested_by}
    return {each.pk for each in outside if each.scope.issuer_id in borrowers}


def _with_findings(
    lesson: TracedLesson, found: Collection[FindingRow], present: frozenset[str], borrowed: Collection[int]
) -> TracedLesson:
    """An episode's findings of one rank make one explanation, such as a scale and a sign. The rest are rivals."""
    teaching = {each.pk: each for each in found if each.keys & lesson.keys or each.pk in borrowed}
    episodes = frozenset(each.episode_id for each in teaching.values())
    explanations = {(each.episode_id, each.rank) for each in teaching.values()}
    beside = [each for each in found if each.episode_id in episodes and each.pk not in teaching]
    rivals = {
        each.pk: each for each in beside if (each.episode_id, each.rank) not in explanations and not each.keys & present
    }
    other_sentences = {each.sentence for each in beside} - {each.sentence for each in (teaching | rivals).values()}
    footprint = replace(lesson.footprint, episodes=episodes, other_sentences=frozenset(other_sentences))
    return replace(lesson, footprint=footprint, findings=frozenset(teaching), rivals=frozenset(rivals))


def _with_twins(lesson: TracedLesson, found: Collection[FindingRow], others: Collection[VersionRow]) -> TracedLesson:
    evidence = [each for each in found if each.pk in lesson.findings or each.pk in lesson.rivals]
    held = {(fact_id, key) for each in evidence for fact_id in each.held_by for key in (*each.keys, None)}

    def is_twin(version: VersionRow) -> bool:
        # A wide fact holds only its evidence. An issuer's also holds the rivals that it displaced.
        learned_from = any((version.fact_id, key) in held for key in ([None] if version.is_wide else version.keys))
        return bool(version.keys & lesson.keys) or (version.is_learned and learned_from)

    twins = list(filter(is_twin, others))
    live = [each for each in twins if each.is_in_force]
    to_except = frozenset(each.fact_id for each in live if _serves_others(each, lesson))
    footprint = replace(lesson.footprint, twin_versions=frozenset((each.fact_id, each.number) for each in twins))
    to_reject = frozenset(each.fact_id for each in live) - to_except
    return replace(lesson, footprint=footprint, to_reject=to_reject, to_except=to_except)


def _other_names(lesson: TracedLesson, found: Collection[FindingRow], others: Collection[VersionRow]) -> set[str]:
    """The keys under which memory has the same lesson: its twins' other wordings, and what its suggestions taught."""
    twins = [each.keys for each in others if each.keys & lesson.keys and not _serves_others(each, lesson)]
    taught = [each.keys for each in found if _was_taught_by(each, lesson)]
    return {key for keys in (*twins, *taught) for key in keys}


def _serves_others(version: VersionRow, lesson: TracedLesson) -> bool:
    return version.is_wide and lesson.footprint.issuers is not None


def _was_taught_by(finding: FindingRow, lesson: TracedLesson) -> bool:
    """An accepted suggestion is diagnosed afresh, so its finding may word the lesson in another way."""
    made = [lesson.footprint.made(each, finding.scope) for each in finding.suggested_by]
    return finding.rank == 0 and any(made) and (all(made) or finding.kind in competing_kinds(lesson.fact.kind))
