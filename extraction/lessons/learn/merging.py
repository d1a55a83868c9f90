"""Making one lesson out of several: an issuer's wordings over the years, or many issuers' wordings of one thing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from extraction.lessons import kinds
from extraction.lessons.filing_index import row_name
from extraction.lessons.find.anchor_context import subject_of
from extraction.lessons.find.reconciling_rows import same_reconciling_row
from extraction.lessons.keys import anchor_key, lesson_key, row_key
from extraction.tables.model import StatementKind
from extraction.text.labels import label_key
from extraction.text.likeness import likeness_in_context

_OWN_WORDINGS = 5
_SHARED_WORDINGS = 24
_AGREE = 0.45
# A lower bar for two rows of one statement, in a field that has no built-in reading.
_AGREE_IN_ONE_STATEMENT = 0.25
_AGREE_IN_PROSE = 0.25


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
    row: kinds.RowDescription
    positions: list[int]
    # How many issuers agree with it, its own included.
    backing: int = 1


def merged(lessons: Sequence[kinds.Lesson]) -> kinds.Lesson:
    """The lessons teach one thing and come newest first."""
    rows = [description for each in lessons if isinstance(each, kinds.RowLesson) for description in each.sightings]
    return kinds.RowLesson(_distinct(rows)[:_OWN_WORDINGS]) if rows else lessons[0]


def wordings(lesson: kinds.Lesson) -> object:
    """Differs between two forms of a lesson exactly when one would find something that the other would not."""
    rows = lesson.sightings if isinstance(lesson, kinds.RowLesson) else ()
    anchors = lesson.anchors if isinstance(lesson, kinds.AnchorLesson) else ()
    guesses = [row_key(each) for each in rows if each.tentative]
    guesses += [anchor_key(each) for each in anchors if each.tentative]
    return lesson_key(lesson), sorted(map(repr, guesses))


def consensus(
    taught: Sequence[tuple[int, kinds.Lesson]], *, needed: int, known: kinds.Lesson | None = None
) -> Consensus | None:
    """What at least `needed` issuers agree on. `taught` pairs an issuer with a lesson of one kind, newest first."""
    if not taught:
        return None
    if isinstance(taught[0][1], kinds.RowLesson):
        return _shared_rows(taught, needed)
    if isinstance(taught[0][1], kinds.AnchorLesson):
        return _shared_anchors(taught, needed)
    groups: dict[str, list[int]] = defaultdict(list)
    models = {lesson_key(known): known} if known else {}
    for index, (_, lesson) in enumerate(taught):
        if _can_widen(lesson):
            key = next((key for key, model in models.items() if _same_sum(lesson, model)), lesson_key(lesson))
            models.setdefault(key, lesson)
            groups[key].append(index)
    issuers = {key: len({taught[index][0] for index in group}) for key, group in groups.items()}
    agreed = sorted((key for key in groups if issuers[key] >= needed), key=lambda key: -issuers[key])
    if not agreed:
        return None
    key = lesson_key(known) if known and lesson_key(known) in agreed else agreed[0]
    return Consensus(models[key], tuple(groups[key]), known is not None and lesson_key(known) == key)


def _same_sum(one: kinds.Lesson, other: kinds.Lesson) -> bool:
    """Whether two formulas have the same terms, however each issuer words them."""
    if not (isinstance(one, kinds.FormulaLesson) and isinstance(other, kinds.FormulaLesson)):
        return False
    pairs = zip(one.terms, other.terms, strict=False)
    return len(one.terms) == len(other.terms) and all(a.negated == b.negated and _agree(a, b) for a, b in pairs)


def _can_widen(lesson: kinds.Lesson) -> bool:
    """False for a lesson that can only be about one issuer, such as a column known by its position."""
    match lesson:
        case kinds.AbsentLesson(mistaken):
            return bool(mistaken)
        case kinds.ColumnLesson(header):
            return bool(label_key(header))
        case kinds.IdentityLesson():
            return not lesson.issuer
    return True


def _shared_anchors(taught: Sequence[tuple[int, kinds.Lesson]], needed: int) -> Consensus | None:
    """Each issuer's latest wordings. One that too few others resemble is kept for guessing."""
    positions: dict[tuple[int, object], list[int]] = defaultdict(list)
    anchors: dict[tuple[int, object], kinds.Anchor] = {}
    for index, (issuer, lesson) in enumerate(taught):
        for anchor in lesson.anchors if isinstance(lesson, kinds.AnchorLesson) else ():
            anchors.setdefault((issuer, anchor_key(anchor)), anchor)
            positions[issuer, anchor_key(anchor)].append(index)
    recent = dict(islice(anchors.items(), 4 * _SHARED_WORDINGS))
    backing = {
        key: len({key[0], *(issuer for (issuer, _), other in recent.items() if _anchors_agree(anchor, other))})
        for key, anchor in recent.items()
    }
    behind = tuple(index for key in recent if backing[key] >= needed for index in positions[key])
    if not behind:
        return None
    distinct: dict[object, kinds.Anchor] = {}
    for key in sorted(recent, key=lambda key: -backing[key]):
        distinct.setdefault(key[1], replace(recent[key], tentative=backing[key] < needed))
    return Consensus(kinds.AnchorLesson(tuple(distinct.values())[:_SHARED_WORDINGS]), behind, continues=True)


def _anchors_agree(one: kinds.Anchor, other: kinds.Anchor) -> bool:
    mine, theirs = subject_of(one), subject_of(other)
    return anchor_key(one) == anchor_key(other) or len(mine & theirs) > _AGREE_IN_PROSE * len(mine | theirs)


def _shared_rows(taught: Sequence[tuple[int, kinds.Lesson]], needed: int) -> Consensus | None:
    rows = [lesson.sightings[0] for _, lesson in taught if isinstance(lesson, kinds.RowLesson)]
    by_issuer: dict[int, dict[object, _Wording]] = defaultdict(dict)
    for index, ((issuer, _), row) in enumerate(zip(taught, rows, strict=True)):
        if len(by_issuer) < 2 * _SHARED_WORDINGS or issuer in by_issuer:
            by_issuer[issuer].setdefault(row_key(row), _Wording(issuer, row, [])).positions.append(index)
    every = [each for own in by_issuer.values() for each in own.values()]
    chosen = [each for own in by_issuer.values() for each in _best_backed(own.values(), every, needed)]
    # The commonest wording leads, since the fact's sentence is about the first.
    users = Counter(row_key(each.row) for each in chosen)
    chosen.sort(key=lambda each: (each.backing < needed, -users[row_key(each.row)], -each.backing))
    # A wording that no other issuer shares is worth a guess for a field that only memory can fill. For a built-in
    # field it is one issuer's quirk.
    usable = [each for each in chosen if each.backing >= needed or each.row.instead_of is None]
    behind = [each for each in usable if each.backing >= needed] or _in_one_statement(usable, needed)
    if not behind:
        return None
    effects = {each.row.effect for each in behind} - {0}
    effect = effects.pop() if len(effects) == 1 else 0
    descriptions = _distinct([_for_others(each.row, effect, tentative=each.backing < needed) for each in usable])
    positions = tuple(index for each in behind for index in each.positions)
    return Consensus(kinds.RowLesson(descriptions[:_SHARED_WORDINGS]), positions, continues=True)


def _best_backed(own: Iterable[_Wording], every: Sequence[_Wording], needed: int) -> list[_Wording]:
    """Of one issuer's rival rows, the one that other issuers agree with, and its other spellings."""
    backed = []
    for each in own:
        agreeing = {other.issuer for other in every if other is each or _agree(each.row, other.row)}
        backed.append(replace(each, backing=len(agreeing)))
    best = max(backed, key=lambda each: (each.backing >= needed, each.row.place.is_primary))
    return [each for each in backed if each is best or (each.backing >= needed and _agree(each.row, best.row))]


def _in_one_statement(wordings: Sequence[_Wording], needed: int) -> list[_Wording]:
    """The wordings in a statement that enough issuers chose, though they may share no word."""
    for statement in StatementKind:
        there = [each for each in wordings if each.row.place == kinds.Place(statement)]
        if len({each.issuer for each in there}) >= needed:
            return there
    return []


def _agree(one: kinds.RowDescription, other: kinds.RowDescription) -> bool:
    both_primary = one.place.is_primary and other.place.is_primary
    if (both_primary and one.place != other.place) or one.per_share_figures != other.per_share_figures:
        return False
    if same_reconciling_row(one.bridge, other.bridge):
        return True
    names = row_name(one.label, one.section), row_name(other.label, other.section)
    alike = likeness_in_context(*names, " ".join(one.section), " ".join(other.section), None)
    return all(names) and alike >= (_AGREE_IN_ONE_STATEMENT if both_primary and one.instead_of is None else _AGREE)


def _for_others(description: kinds.RowDescription, usual_effect: int, *, tentative: bool) -> kinds.RowDescription:
    """The description for other issuers: no scale that rests on no printed words, and the usual effect on profit."""
    scale = description.scale if description.scale and description.scale.phrase else None
    return replace(description, scale=scale, effect=description.effect or usual_effect, tentative=tentative)


def _distinct(descriptions: Sequence[kinds.RowDescription]) -> tuple[kinds.RowDescription, ...]:
    first: dict[object, kinds.RowDescription] = {}
    for each in descriptions:
        first.setdefault(row_key(each), each)
    return tuple(first.values())
