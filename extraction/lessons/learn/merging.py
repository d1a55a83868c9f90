"""Making one lesson out of several: an issuer's wordings over the years, or many issuers' wordings of one thing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from extraction.lessons import kinds
from extraction.lessons.filing_index import row_name
from extraction.lessons.find.anchor_context import subject_of
from extraction.lessons.find.reconciling_rows import same_reconciling_row
from extraction.lessons.forms.merging import habits_of_form, merged_form_lesson
from extraction.lessons.keys import anchor_key, lesson_key, phrase_subject, row_key
from extraction.lessons.learn.backing import Use, WordingT, with_backing
from extraction.lessons.learn.class_wordings import habits_of, merged_wordings, shared_wordings
from extraction.lessons.learn.phrase_lessons import merged_phrases, shared_phrases
from extraction.lessons.printed.words import title_subject, topic
from extraction.tables.model import StatementKind
from extraction.text.labels import label_key
from extraction.text.likeness import likeness_in_context, terms

_OWN_WORDINGS = 5
# A shared lesson keeps every wording that enough issuers agree on, and this many of the newest others as guesses.
MOST_GUESSES = 48
_AGREE = 0.45
# A lower bar for two rows of one statement, in a field that has no built-in reading.
_AGREE_IN_ONE_STATEMENT = 0.25
_AGREE_IN_PROSE = 0.25
_Row = Use[kinds.RowDescription]


@dataclass(frozen=True, slots=True)
class Consensus:
    lesson: kinds.Lesson
    # The positions, among those given, of the lessons that it stands on.
    behind: tuple[int, ...]
    # Whether it is the known lesson, perhaps with more wordings, and not a rival to it.
    continues: bool


def merged(lessons: Sequence[kinds.Lesson]) -> kinds.Lesson:
    """The lessons teach one thing and come newest first."""
    if isinstance(lessons[0], kinds.TableLesson):
        return _with_earlier_rows(lessons[0], [each for each in lessons[1:] if isinstance(each, kinds.TableLesson)])
    if isinstance(lessons[0], kinds.LabelLesson | kinds.RegionLesson):
        return merged_form_lesson(lessons[0], lessons[1:])
    if isinstance(lessons[0], kinds.PhraseLesson):
        return merged_phrases([each for each in lessons if isinstance(each, kinds.PhraseLesson)])
    if isinstance(lessons[0], kinds.ClassLesson):
        taught = [each for lesson in lessons if isinstance(lesson, kinds.ClassLesson) for each in lesson.wordings]
        return kinds.ClassLesson(merged_wordings(taught)[:_OWN_WORDINGS])
    rows = [description for each in lessons if isinstance(each, kinds.RowLesson) for description in each.sightings]
    return kinds.RowLesson(_distinct(rows)[:_OWN_WORDINGS]) if rows else lessons[0]


def wordings(lesson: kinds.Lesson) -> object:
    """Differs between two forms of a lesson exactly when one would find something that the other would not."""
    rows = lesson.sightings if isinstance(lesson, kinds.RowLesson) else ()
    anchors = lesson.anchors if isinstance(lesson, kinds.AnchorLesson) else ()
    guesses = [row_key(each) for each in rows if each.tentative]
    guesses += [anchor_key(each) for each in anchors if each.tentative]
    if isinstance(lesson, kinds.TableLesson):
        # A row that merely comes or goes is no reason for another version.
        guesses = [(row,) for row in lesson.rows if row.is_exception] + [
            (title_subject(lesson.place.title), lesson.foots)
        ]
    if isinstance(lesson, kinds.ClassLesson):
        guesses = [habits_of(each) for each in lesson.wordings]
    if isinstance(lesson, kinds.LabelLesson | kinds.RegionLesson):
        guesses = [habits_of_form(lesson)]
    if isinstance(lesson, kinds.PhraseLesson):
        guesses = [phrase_subject(each) for each in lesson.wordings if each.tentative]
    return lesson_key(lesson), sorted(map(repr, guesses))


def consensus(
    taught: Sequence[tuple[int, kinds.Lesson]], *, needed: int, known: kinds.Lesson | None = None
) -> Consensus | None:
    """What at least `needed` issuers agree on. `taught` pairs an issuer with a lesson of one kind, newest first.

    `taught` must hold every wording that still has evidence: one of the `known` lesson stays while that backs it.
    """
    if not taught:
        return None
    if isinstance(taught[0][1], kinds.RowLesson):
        return _shared_rows(taught, needed, _agreed_in(known))
    if isinstance(taught[0][1], kinds.AnchorLesson):
        return _shared_anchors(taught, needed, _agreed_in(known))
    if isinstance(taught[0][1], kinds.ClassLesson):
        shared, behind = shared_wordings(taught, needed, known)
        return Consensus(kinds.ClassLesson(_with_few_guesses(shared)), behind, continues=True) if behind else None
    if phrases := [(issuer, each) for issuer, each in taught if isinstance(each, kinds.PhraseLesson)]:
        return (pooled := shared_phrases(phrases, needed)) and Consensus(*pooled, continues=True)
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


def for_other_issuers(lesson: kinds.Lesson) -> kinds.Lesson:
    """One issuer's lesson, without what can only be true of that issuer."""
    if isinstance(lesson, kinds.RowLesson):
        return kinds.RowLesson(tuple(_for_others(each, 0, tentative=False) for each in lesson.sightings))
    return lesson


def _with_earlier_rows(newest: kinds.TableLesson, earlier: Sequence[kinds.TableLesson]) -> kinds.TableLesson:
    """A row that was left out or renamed may be missing for a year, and then come back."""
    rows = list(newest.rows)
    for row in (row for lesson in earlier for row in lesson.rows if row.is_exception):
        if all(label_key(row.label) != label_key(other.label) for other in rows):
            rows.append(row)
    return replace(newest, rows=tuple(rows))


def _same_sum(one: kinds.Lesson, other: kinds.Lesson) -> bool:
    """Whether two formulas have the same terms, however each issuer words them."""
    if not (isinstance(one, kinds.FormulaLesson) and isinstance(other, kinds.FormulaLesson)):
        return False
    # Issuers print their tables in different orders.
    left = list(other.terms)
    for term in one.terms:
        if not (same := next((each for each in left if each.negated == term.negated and _agree(term, each)), None)):
            return False
        left.remove(same)
    return not left


def _can_widen(lesson: kinds.Lesson) -> bool:
    """False for a lesson that can only be about one issuer, such as a column known by its position."""
    match lesson:
        case kinds.AbsentLesson(mistaken):
            return bool(mistaken)
        case kinds.ColumnLesson(header):
            return bool(label_key(header))
        case kinds.IdentityLesson():
            return not lesson.issuer
        case kinds.StatementLesson(column=column):
            return column is None or _can_widen(column)
        case kinds.TableLesson(column=column, section=section):
            # Issuers who each take some table's latest column agree on nothing.
            return any(map(topic, (column.heading, column.line, *section)))
    return True


def _agreed_in(lesson: kinds.Lesson | None) -> set[object]:
    """The keys of its wordings that are no guesses."""
    rows = lesson.sightings if isinstance(lesson, kinds.RowLesson) else ()
    anchors = lesson.anchors if isinstance(lesson, kinds.AnchorLesson) else ()
    keys: set[object] = {row_key(each) for each in rows if not each.tentative}
    return keys | {anchor_key(each) for each in anchors if not each.tentative}


def _shared_anchors(taught: Sequence[tuple[int, kinds.Lesson]], needed: int, known: set[object]) -> Consensus | None:
    """A wording that too few issuers resemble is kept for guessing."""
    uses = (
        Use(issuer, anchor, anchor_key(anchor), subject_of(anchor), [index])
        for index, (issuer, lesson) in enumerate(taught)
        if isinstance(lesson, kinds.AnchorLesson)
        for anchor in lesson.anchors
    )
    backed = sorted(with_backing(uses, _anchors_agree, needed=needed, known=known), key=lambda each: -each.backing)
    behind = tuple(index for each in backed if each.backing >= needed for index in each.positions)
    distinct: dict[object, kinds.Anchor] = {}
    for each in backed:
        distinct.setdefault(each.key, replace(each.wording, tentative=each.backing < needed))
    return Consensus(kinds.AnchorLesson(_with_few_guesses(distinct.values())), behind, True) if behind else None


def _anchors_agree(one: Use[kinds.Anchor], other: Use[kinds.Anchor]) -> bool:
    return len(one.words & other.words) > _AGREE_IN_PROSE * len(one.words | other.words)


def _shared_rows(taught: Sequence[tuple[int, kinds.Lesson]], needed: int, known: set[object]) -> Consensus | None:
    uses = (
        _use_of_row(issuer, lesson.sightings[0], index)
        for index, (issuer, lesson) in enumerate(taught)
        if isinstance(lesson, kinds.RowLesson)
    )
    by_issuer: dict[int, list[_Row]] = defaultdict(list)
    for each in with_backing(uses, lambda one, other: _agree(one.wording, other.wording), needed=needed, known=known):
        by_issuer[each.issuer].append(each)
    chosen = [each for own in by_issuer.values() for each in _best_backed(own, needed, known)]
    # The commonest wording leads, since the fact's sentence is about the first.
    users = Counter(each.key for each in chosen)
    chosen.sort(key=lambda each: (each.backing < needed, -users[each.key], -each.backing))
    # A wording that no other issuer shares is worth a guess for a field that only memory can fill. For a built-in
    # field it is one issuer's quirk.
    usable = [each for each in chosen if each.backing >= needed or each.wording.instead_of is None]
    behind = [each for each in usable if each.backing >= needed] or _in_one_statement(usable, needed)
    if not behind:
        return None
    effects = {each.wording.effect for each in behind} - {0}
    effect = effects.pop() if len(effects) == 1 else 0
    descriptions = _distinct([_for_others(each.wording, effect, tentative=each.backing < needed) for each in usable])
    positions = tuple(index for each in behind for index in each.positions)
    return Consensus(kinds.RowLesson(_with_few_guesses(descriptions)), positions, continues=True)


def _use_of_row(issuer: int, row: kinds.RowDescription, index: int) -> _Row:
    """A row that has no name is the same as no other issuer's."""
    name = row_name(row.label, row.section)
    words = terms(name) | terms(row.bridge) | {label_key(name)}
    return Use(issuer, row, row_key(row) if name else (issuer, row_key(row)), words, [index])


def _best_backed(own: Sequence[_Row], needed: int, known: set[object]) -> list[_Row]:
    """Of one issuer's rows, the one that others agree with. Its rivals are left out, but not its other wordings.

    Those are its other spellings, the issuer's latest lesson, and any that the shared lesson already has.
    """
    best = max(own, key=lambda each: (each.backing >= needed, each.wording.place.is_primary))
    others = (each for each in own if each.backing >= needed)
    kept = [each for each in others if each is own[0] or each.key in known or _agree(each.wording, best.wording)]
    return kept if best in kept else [best, *kept]


def _with_few_guesses(wordings: Iterable[WordingT]) -> tuple[WordingT, ...]:
    guesses = count()
    return tuple(each for each in wordings if not each.tentative or next(guesses) < MOST_GUESSES)


def _in_one_statement(wordings: Sequence[_Row], needed: int) -> list[_Row]:
    """The wordings in a statement that enough issuers chose, though they may share no word."""
    for statement in StatementKind:
        there = [each for each in wordings if each.wording.place == kinds.Place(statement)]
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
