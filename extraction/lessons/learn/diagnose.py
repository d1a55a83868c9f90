"""From a corrected value to the simplest lessons that would have given it. Each is proved by running it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice, product

from extraction.brief import Advice
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Spot
from extraction.lessons import kinds
from extraction.lessons.apply_brief import advise
from extraction.lessons.apply_lesson import position_of, source_of
from extraction.lessons.filing_index import FilingIndex, Position, sign_of
from extraction.lessons.find.columns import learn_column
from extraction.lessons.find.formulas import find_formulas, formula_of
from extraction.lessons.find.reconciling_rows import bridge_between
from extraction.lessons.find.row_description import describe_row
from extraction.lessons.find.scales import learn_scale
from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import Kind, Lesson
from extraction.lessons.learn.anchors import find_anchors
from extraction.lessons.learn.candidate_cells import candidate_cells, scale_between
from extraction.lessons.learn.explanation import NOWHERE, Diagnosis, Explanation, Pointer
from extraction.statements.finders import FINDERS
from extraction.text.labels import label_key
from extraction.text.numbers import significant_digits
from extraction.values import Influence, Value

_RIVALS = 4
_TRIED = 8
_SHORT = 3
_MOST_SIGNED_TERMS = 6


def diagnose(
    view: FilingIndex,
    spec: FieldSpec,
    corrected: str | None,
    *,
    shown: Value,
    unaided: Value,
    pointer: Pointer = NOWHERE,
) -> Diagnosis:
    """The lessons start from `unaided`, so that they hold without the rest of memory. The cause is about `shown`."""
    if corrected is None:
        offered = shown if unaided.text is None else unaided
        return Diagnosis(Kind.ABSENT, (Explanation.of([kinds.AbsentLesson(source_of(view, offered))]),))
    if pointer.page and not 1 <= pointer.page <= view.document.page_count:
        pointer = NOWHERE
    for hypotheses in _families(view, spec, corrected, shown, unaided, pointer):
        if explanations := _proved(view, spec, corrected, unaided, hypotheses):
            return Diagnosis(_cause(view, spec, explanations[0], shown, corrected), explanations)
    return Diagnosis()


def _families(
    view: FilingIndex, spec: FieldSpec, corrected: str, shown: Value, unaided: Value, pointer: Pointer
) -> Iterator[Iterable[Sequence[Lesson]]]:
    """Kinds of explanation, the simplest first. A later one is tried only if the earlier explain nothing."""

    def anchored(*, pointed: bool) -> Iterator[Sequence[Lesson]]:
        anchors = find_anchors(view, spec, corrected, pointer)
        return ([kinds.AnchorLesson((each,))] for each in anchors if not pointed or each.page == pointer.page)

    if not spec.type.is_numeric:
        if spec.handler.is_code:
            yield [
                [kinds.AnchorLesson(printed=unaided.evidence.figure.text if unaided.evidence else "", means=corrected)]
            ]
        yield anchored(pointed=False)
        return
    amount = Decimal(corrected)
    if len(pointer.boxes) > 1:
        yield _clicked_sum(view, spec, amount, pointer)
    if unaided.evidence and unaided.amount not in (None, amount):
        if not pointer.boxes or pointer.hits(unaided.evidence.figure):
            yield _rescalings(view, spec, amount, unaided, [])
        yield _other_columns(view, spec, amount, unaided, pointer)
    suspects = candidate_cells(view, spec, amount, pointer, like=source_of(view, shown))
    if pointer.page and not any(_is_pointed_at(each, pointer) for each in suspects):
        yield anchored(pointed=True)
    rows = (lessons for position in suspects for lessons in _rows(view, spec, position, amount, unaided))
    sums = _sums(view, spec, amount, pointer, unaided)
    leading: Iterable[Sequence[Lesson]] = ()
    rivals: Iterable[Sequence[Lesson]] = ()
    if not pointer.boxes and not any(view.is_primary(each.grid) for each in suspects):
        # Outside the statements, a typed figure may as well be a sum of their rows, or stand in a sentence. A short one
        # meets some row or sum by chance, so for that the sentence comes first.
        sentence = _in_a_sentence(view, spec, corrected, pointer)
        is_short = len(significant_digits(amount)) <= _SHORT
        leading, rivals = sentence if is_short else (), chain(islice(sums, 1), sentence)
    in_words = (lessons for each in suspects[:1] for lessons in _in_words(view, spec, corrected, each))
    yield chain(leading, islice(rows, 1), rivals, in_words, rows if suspects else sums)
    yield sums
    yield anchored(pointed=False)


def _proved(
    view: FilingIndex, spec: FieldSpec, corrected: str, unaided: Value, hypotheses: Iterable[Sequence[Lesson]]
) -> tuple[Explanation, ...]:
    proved: dict[tuple[str, ...], Explanation] = {}
    for lessons in islice(hypotheses, _TRIED):
        advice = [Advice(spec.name, kinds.lesson_to_json(each), Influence("", suggestion=False)) for each in lessons]
        value = advise(view, spec, unaided, advice)
        if spec.type.is_numeric and view.history and not spec.handler.same(value.text, corrected):
            # The reviewer may be changing what the field means, and then earlier approvals lead astray.
            value = advise(view.without_history(), spec, unaided, advice)
        if value.influences and spec.handler.same(value.text, corrected):
            proved.setdefault(tuple(map(lesson_key, lessons)), Explanation.of(lessons, value.evidence))
        if len(proved) == _RIVALS:
            break
    return tuple(proved.values())


def _other_columns(
    view: FilingIndex, spec: FieldSpec, amount: Decimal, unaided: Value, pointer: Pointer
) -> Iterator[Sequence[Lesson]]:
    """The row was right, and the column was not. A later period is likelier than an earlier one."""
    position = position_of(view, unaided)
    if not position:
        return
    for column in sorted(position.table.columns, key=lambda each: -(each.year or 0)):
        there = replace(position, column=column)
        if column != position.column and there.number and (not pointer.page or _is_pointed_at(there, pointer)):
            moved = view.reading.value_at(there.table, there.row, column, spec.type).with_negation(unaided.negated)
            yield from _rescalings(view, spec, amount, moved, [learn_column(view, there)])


def _rescalings(
    view: FilingIndex, spec: FieldSpec, amount: Decimal, read: Value, so_far: list[Lesson]
) -> Iterator[Sequence[Lesson]]:
    scale = scale_between(view, read.amount / read.scale, amount, spec, read.scale) if read.amount else None
    if not scale:
        return
    lessons = so_far + ([learn_scale(view, read, scale)] if scale != read.scale else [])
    if sign_of(read.amount) == sign_of(amount):
        yield lessons
        return
    printed = sign_of(read.amount) * (-1 if read.negated else 1)
    fixed = kinds.SignRule.NEGATIVE if amount < 0 else kinds.SignRule.POSITIVE
    following = kinds.SignRule.AS_PRINTED if printed == sign_of(amount) else kinds.SignRule.REVERSED
    # A figure that has only one natural sign is a matter of the team's definition; any other, of the issuer's print.
    one_signed = spec.name in FINDERS and FINDERS[spec.name].always_positive
    for rule in (fixed, following) if one_signed else (following, fixed):
        yield [*lessons, kinds.SignLesson(rule, printed)]


def _rows(
    view: FilingIndex, spec: FieldSpec, position: Position, amount: Decimal, unaided: Value
) -> Iterator[Sequence[Lesson]]:
    sighting = describe_row(view, spec, position, amount)
    was = position_of(view, unaided)
    same_row = was and was.grid is not position.grid and label_key(was.name) == label_key(position.name)
    if same_row and not sighting.column and not sighting.scale and sighting.negated == unaided.negated:
        yield [kinds.PlaceLesson(sighting.place)]
    if spec.name in FINDERS or unaided.confidence:
        bridge = bridge_between(was, position) if was else ""
        sighting = replace(sighting, instead_of=source_of(view, unaided), bridge=bridge)
    yield [kinds.RowLesson((sighting,))]


def _sums(
    view: FilingIndex, spec: FieldSpec, amount: Decimal, pointer: Pointer, unaided: Value
) -> Iterator[Sequence[Lesson]]:
    """On the page that the reviewer gave; else in the table that the field was read from, or any statement."""
    was = position_of(view, unaided)
    grids = view.grids_on(pointer.page) if pointer.page else [was.grid] if was else view.primaries()
    if spec.type != FieldType.PERCENT or pointer.page:
        for grid in dict.fromkeys(grids):
            yield from ([formula] for formula in find_formulas(view, spec, grid, amount))


def _in_a_sentence(view: FilingIndex, spec: FieldSpec, corrected: str, pointer: Pointer) -> Iterator[Sequence[Lesson]]:
    anchors = (each for each in find_anchors(view, spec, corrected, pointer) if pointer.page in (None, each.page))
    worded = (each for each in anchors if label_key(each.opening) and label_key(each.closing) and not each.starts_line)
    yield from ([kinds.AnchorLesson((each,))] for each in islice(worded, 1))


def _in_words(view: FilingIndex, spec: FieldSpec, corrected: str, position: Position) -> Iterator[Sequence[Lesson]]:
    """A table without periods is often laid out anew in the next filing, so the words by the cell are kept too."""
    cell = position.row.cell(position.column)
    if cell and not position.table.kind and not any(column.year for column in position.table.columns):
        here = Pointer(cell.spot.page, (cell.spot.box,))
        yield from ([kinds.AnchorLesson((each,))] for each in find_anchors(view, spec, corrected, here)[:1])


def _clicked_sum(view: FilingIndex, spec: FieldSpec, amount: Decimal, pointer: Pointer) -> Iterator[Sequence[Lesson]]:
    found = [view.position_of(Spot(pointer.page or 1, box, "")) for box in pointer.boxes]
    positions = sorted((each for each in found if each), key=lambda each: each.index)
    if len(positions) < len(found):
        return
    numbers = [each.number or Decimal(0) for each in positions]
    free = product((1, -1), repeat=len(numbers)) if len(numbers) <= _MOST_SIGNED_TERMS else [(1,) * len(numbers)]
    for signs, scale in product(free, spec.handler.scales):
        terms = [sign * number * scale for sign, number in zip(signs, numbers, strict=True)]
        if sum(terms) == amount:
            yield [formula_of(view, spec, list(zip(positions, terms, strict=True)))]
            return


def _is_pointed_at(position: Position, pointer: Pointer) -> bool:
    cell = position.row.cell(position.column)
    return cell is not None and (pointer.hits(cell.spot) if pointer.boxes else cell.spot.page == pointer.page)


def _cause(view: FilingIndex, spec: FieldSpec, explanation: Explanation, shown: Value, corrected: str) -> Kind:
    """Memory may already have had the row right, so the error is not always of the lesson's kind."""
    kind = explanation.lessons[0].kind
    if not (spec.type.is_numeric and shown.evidence and shown.amount and explanation.evidence):
        return kind
    was, now = shown.evidence.figure, explanation.evidence.figure
    if was.page == now.page and was.box.hits(now.box) and kind != Kind.FORMULA:
        return Kind.SIGN if shown.amount == -Decimal(corrected) else Kind.SCALE
    before, after = view.position_of(was), view.position_of(now)
    if before and after and kind != Kind.FORMULA:
        if (before.grid, before.index) == (after.grid, after.index):
            return Kind.COLUMN
        if before.grid is not after.grid and label_key(before.name) == label_key(after.name):
            return Kind.PLACE
    return kind
