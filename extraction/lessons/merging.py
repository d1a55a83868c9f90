"""Making one lesson out of several: an issuer's wordings over the years, or many issuers' wordings of one thing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from extraction.lessons import kinds
from extraction.lessons.keys import anchor_key, lesson_key, sighting_key
from extraction.lessons.view import row_name
from extraction.lessons.wording import label_key, likeness_in_context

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
    """Of each issuer's rival rows, the one that most other issuers agree with."""
    seen: dict[int, dict[object, list[int]]] = defaultdict(lambda: defaultdict(list))
    rows = [lesson.sightings[0] for _, lesson in taught if isinstance(lesson, kinds.RowLesson)]
    for index, (issuer, _) in enumerate(taught):
        if len(seen) < 2 * _SHARED_WORDINGS or issuer in seen:
            seen[issuer][sighting_key(rows[index])].append(index)
    chosen = []
    for issuer, rivals in seen.items():
        others = [[rows[group[0]] for group in theirs.values()] for other, theirs in seen.items() if other != issuer]
        backing = {
            group[0]: sum(any(_agree(rows[group[0]], row) for row in theirs) for theirs in others)
            for group in rivals.values()
        }
        best = max(backing, key=lambda index: (backing[index] + 1 >= needed, rows[index].place.is_primary))
        kept = [best, *(i for i in backing if i != best and backing[i] + 1 >= needed and _agree(rows[i], rows[best]))]
        chosen += [(backing[index] + 1, rivals[sighting_key(rows[index])]) for index in kept]
    chosen.sort(key=lambda pair: -pair[0])
    if chosen[0][0] < needed:
        return None
    # A wording that no other issuer shares is worth a guess for a field that only memory can fill; for a built-in
    # field it is one issuer's quirk.
    usable = [
        (count >= needed, group) for count, group in chosen if count >= needed or rows[group[0]].instead_of is None
    ]
    sightings = _distinct([_for_others(rows[group[0]], tentative=not shared) for shared, group in usable])
    behind = tuple(index for shared, group in usable if shared for index in group)
    return Consensus(kinds.RowLesson(sightings[:_SHARED_WORDINGS]), behind, continues=True)


def _agree(one: kinds.Sighting, other: kinds.Sighting) -> bool:
    if one.place.is_primary and other.place.is_primary and one.place.statement != other.place.statement:
        return False
    names = row_name(one.label, one.section), row_name(other.label, other.section)
    alike = likeness_in_context(*names, " ".join(one.section), " ".join(other.section), None)
    untaught = one.instead_of is None and one.place.is_primary and other.place.is_primary
    return (
        all(names)
        and alike >= (_AGREE_UNTAUGHT if untaught else _AGREE)
        and one.per_share_figures == other.per_share_figures
    )


def _for_others(sighting: kinds.Sighting, *, tentative: bool) -> kinds.Sighting:
    """Without what is true only of the issuer that taught it."""
    scale = sighting.scale if sighting.scale and sighting.scale.phrase else None
    return replace(sighting, scale=scale, tentative=tentative)


def _distinct(sightings: Sequence[kinds.Sighting]) -> tuple[kinds.Sighting, ...]:
    first: dict[object, kinds.Sighting] = {}
    for each in sightings:
        first.setdefault(sighting_key(each), each)
    return tuple(first.values())
