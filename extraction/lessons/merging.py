"""Making one lesson out of several: an issuer's wordings over the years, or many issuers' wordings of one thing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from extraction.lessons import kinds
from extraction.lessons.bridges import same_bridge
from extraction.lessons.keys import anchor_key, lesson_key, sighting_key
from extraction.lessons.view import row_name
from extraction.lessons.wording import label_key, likeness_in_context
from extraction.tables.model import StatementKind

_OWN_WORDINGS = 5
_SHARED_WORDINGS = 24
_AGREE = 0.45
# Two rows of one statement that reviewers chose for a field with no built-in meaning need little else in common.
_AGREE_UNTAUGHT = 0.25


@dataclass(frozen=True, slots=True)
class Consensus:
    lesson: kinds.Lesson
    # The positions, among those given, of the lessons that it stands on.
    behind: tuple[int, ...]
    # Whether it is the known lesson, perhaps with more wordings, and not a rival to it.
    continues: bool


@dataclass(frozen=True, slots=True)
class _Wording:
    issuer: int
    row: kinds.Sighting
    positions: list[int]
    # How many issuers agree with it, its own included.
    backing: int = 1


def merged(lessons: Sequence[kinds.Lesson]) -> kinds.Lesson:
    """The lessons teach one thing and come newest first."""
    rows = [sighting for each in lessons if isinstance(each, kinds.RowLesson) for sighting in each.sightings]
    return kinds.RowLesson(_distinct(rows)[:_OWN_WORDINGS]) if rows else lessons[0]


def wordings(lesson: kinds.Lesson) -> object:
    """Differs between two forms of a lesson exactly when one would find something that the other would not."""
    rows = lesson.sightings if isinstance(lesson, kinds.RowLesson) else ()
    return lesson_key(lesson), sorted(repr(sighting_key(each)) for each in rows if each.tentative)


def consensus(
    taught: Sequence[tuple[int, kinds.Lesson]], *, needed: int, known: kinds.Lesson | None = None
) -> Consensus | None:
    """What at least `needed` issuers agree on. `taught` pairs an issuer with a lesson of one kind, newest first."""
    if not taught:
        return None
    if isinstance(taught[0][1], kinds.RowLesson):
        return _shared_rows(taught, needed)
    groups: dict[str, list[int]] = defaultdict(list)
    for index, (_, lesson) in enumerate(taught):
        if _can_widen(lesson):
            groups[lesson_key(lesson)].append(index)
    issuers = {key: len({taught[index][0] for index in group}) for key, group in groups.items()}
    agreed = sorted((key for key in groups if issuers[key] >= needed), key=lambda key: -issuers[key])
    if not agreed:
        return None
    if isinstance(taught[0][1], kinds.AnchorLesson):
        return _shared_anchors(taught, [groups[key] for key in agreed])
    key = lesson_key(known) if known and lesson_key(known) in agreed else agreed[0]
    return Consensus(taught[groups[key][0]][1], tuple(groups[key]), known is not None and lesson_key(known) == key)


def _can_widen(lesson: kinds.Lesson) -> bool:
    """Some lessons are about one issuer by their nature."""
    match lesson:
        case kinds.AbsentLesson(mistaken):
            return bool(mistaken)
        case kinds.ColumnLesson(header):
            return bool(label_key(header))
        case kinds.AnchorLesson():
            return not lesson.means
        case kinds.IdentityLesson():
            return not lesson.issuer
    return True


def _shared_anchors(taught: Sequence[tuple[int, kinds.Lesson]], groups: Sequence[Sequence[int]]) -> Consensus:
    lessons = [taught[group[0]][1] for group in groups]
    anchors = {anchor_key(a): a for each in lessons if isinstance(each, kinds.AnchorLesson) for a in each.anchors}
    behind = tuple(index for group in groups for index in group)
    return Consensus(kinds.AnchorLesson(tuple(anchors.values())[:_SHARED_WORDINGS]), behind, continues=True)


def _shared_rows(taught: Sequence[tuple[int, kinds.Lesson]], needed: int) -> Consensus | None:
    rows = [lesson.sightings[0] for _, lesson in taught if isinstance(lesson, kinds.RowLesson)]
    issuers: dict[int, dict[object, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, (issuer, _) in enumerate(taught):
        if len(issuers) < 2 * _SHARED_WORDINGS or issuer in issuers:
            issuers[issuer][sighting_key(rows[index])].append(index)
    by_issuer = {
        issuer: [_Wording(issuer, rows[same[0]], same) for same in own.values()] for issuer, own in issuers.items()
    }
    chosen = [each for own in by_issuer.values() for each in _best_backed(own, by_issuer, needed)]
    chosen.sort(key=lambda each: -each.backing)
    # A wording that no other issuer shares is worth a guess for a field that only memory can fill. For a built-in
    # field it is one issuer's quirk.
    usable = [each for each in chosen if each.backing >= needed or each.row.instead_of is None]
    behind = [each for each in usable if each.backing >= needed] or _in_one_statement(usable, needed)
    if not behind:
        return None
    effects = {each.row.effect for each in behind} - {0}
    effect = effects.pop() if len(effects) == 1 else 0
    sightings = _distinct([_for_others(each.row, effect, tentative=each.backing < needed) for each in usable])
    positions = tuple(index for each in behind for index in each.positions)
    return Consensus(kinds.RowLesson(sightings[:_SHARED_WORDINGS]), positions, continues=True)


def _best_backed(own: Sequence[_Wording], by_issuer: Mapping[int, Sequence[_Wording]], needed: int) -> list[_Wording]:
    """Of one issuer's rival rows, the one that other issuers agree with, and its other spellings."""
    backed = [
        replace(
            each,
            backing=sum(
                any(_agree(each.row, other.row) for other in theirs) or theirs is own for theirs in by_issuer.values()
            ),
        )
        for each in own
    ]
    best = max(backed, key=lambda each: (each.backing >= needed, each.row.place.is_primary))
    return [each for each in backed if each is best or (each.backing >= needed and _agree(each.row, best.row))]


def _in_one_statement(wordings: Sequence[_Wording], needed: int) -> list[_Wording]:
    """Issuers that share no word may still agree on where the figure stands."""
    for statement in StatementKind:
        there = [each for each in wordings if each.row.place == kinds.Place(statement)]
        if len({each.issuer for each in there}) >= needed:
            return there
    return []


def _agree(one: kinds.Sighting, other: kinds.Sighting) -> bool:
    both_primary = one.place.is_primary and other.place.is_primary
    if (both_primary and one.place != other.place) or one.per_share_figures != other.per_share_figures:
        return False
    if same_bridge(one.bridge, other.bridge):
        return True
    names = row_name(one.label, one.section), row_name(other.label, other.section)
    alike = likeness_in_context(*names, " ".join(one.section), " ".join(other.section), None)
    return all(names) and alike >= (_AGREE_UNTAUGHT if both_primary and one.instead_of is None else _AGREE)


def _for_others(sighting: kinds.Sighting, usual_effect: int, *, tentative: bool) -> kinds.Sighting:
    """Without what is true only of the issuer that taught it, and with what its own statement did not show."""
    scale = sighting.scale if sighting.scale and sighting.scale.phrase else None
    return replace(sighting, scale=scale, effect=sighting.effect or usual_effect, tentative=tentative)


def _distinct(sightings: Sequence[kinds.Sighting]) -> tuple[kinds.Sighting, ...]:
    first: dict[object, kinds.Sighting] = {}
    for each in sightings:
        first.setdefault(sighting_key(each), each)
    return tuple(first.values())
