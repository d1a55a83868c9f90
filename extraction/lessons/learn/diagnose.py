"""From a corrected value to the simplest lessons that would have given it. Each is proved by running it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice

from extraction.fields import FieldSpec, FieldType
from extraction.funds.fields import FEE_FIELDS
from extraction.lessons import kinds
from extraction.lessons.apply_brief import with_lessons
from extraction.lessons.apply_lesson import position_of, source_of
from extraction.lessons.filing_index import CellPosition, FilingIndex, sign_of
from extraction.lessons.find.columns import learn_column
from extraction.lessons.find.periods import is_for_earlier_period
from extraction.lessons.find.reconciling_rows import reconciling_row
from extraction.lessons.find.row_description import describe_row
from extraction.lessons.find.scales import learn_scale
from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import Kind, Lesson
from extraction.lessons.learn.anchors import find_anchors, find_fee_anchors
from extraction.lessons.learn.candidate_cells import candidate_cells, scale_between
from extraction.lessons.learn.explanation import NOWHERE, Diagnosis, Explanation, Pointer
from extraction.lessons.learn.form_lessons import form_lessons
from extraction.lessons.learn.sums import clicked_formulas, find_formulas
from extraction.lessons.validation import is_valid
from extraction.statements.field_signs import ALWAYS_POSITIVE
from extraction.statements.finders import FINDERS
from extraction.text.labels import label_key
from extraction.text.numbers import significant_digits
from extraction.values import Value

# Lessons that together may give the corrected value.
Hypothesis = Sequence[Lesson]
_MOST_RIVALS = 4
_MOST_TRIED = 8
_FEW_DIGITS = 3


def diagnose(
    filing: FilingIndex,
    spec: FieldSpec,
    corrected: str | None,
    *,
    shown: Value,
    baseline: Value,
    pointer: Pointer = NOWHERE,
) -> Diagnosis:
    """The lessons start from `baseline`, so that they hold without the rest of memory. The cause is about `shown`."""
    if corrected is None:
        offered = shown if baseline.text is None else baseline
        absent = kinds.AbsentLesson(source_of(filing, offered))
        return Diagnosis(Kind.ABSENT, (Explanation.of([absent]),)) if is_valid(absent, spec.type) else Diagnosis()
    if any(page and page not in filing.pages for page in (pointer.page, *(each.page for each in pointer.elsewhere))):
        pointer = NOWHERE
    for hypotheses in _kinds_of_explanation(filing, spec, corrected, shown, baseline, pointer):
        if explanations := _proved(filing, spec, corrected, baseline, hypotheses):
            return Diagnosis(_cause(filing, spec, explanations[0], shown, corrected), explanations)
    return Diagnosis()


def _kinds_of_explanation(
    filing: FilingIndex, spec: FieldSpec, corrected: str, shown: Value, baseline: Value, pointer: Pointer
) -> Iterator[Iterable[Hypothesis]]:
    """Kinds of explanation, the simplest first. A later one is tried only if the earlier explain nothing."""

    def anchored(*, pointed: bool) -> Iterator[Hypothesis]:
        anchors = find_anchors(filing, spec, corrected, pointer)
        return ([kinds.AnchorLesson((each,))] for each in anchors if not pointed or each.page == pointer.page)

    if not spec.type.is_numeric:
        yield _on_a_form(filing, spec, corrected, pointer)
        if spec.handler.is_code:
            printed = baseline.evidence.figure.text if baseline.evidence else ""
            yield [[kinds.AnchorLesson(printed=printed, means=corrected)]]
        yield anchored(pointed=False)
        return
    amount = Decimal(corrected)
    if len(pointer.spots) > 1:
        yield [[formula] for formula in clicked_formulas(filing, spec, pointer.spots, amount)]
    yield _on_a_form(filing, spec, corrected, pointer)
    if baseline.evidence and baseline.amount not in (None, amount):
        if not pointer.boxes or pointer.hits(baseline.evidence.figure):
            yield _rescalings(filing, spec, amount, baseline, [])
        yield _other_columns(filing, spec, amount, baseline, pointer)
    if spec.name in FEE_FIELDS and spec.type == FieldType.PERCENT:
        yield ([kinds.AnchorLesson((each,))] for each in find_fee_anchors(filing, spec, amount, pointer))
    candidates = candidate_cells(filing, spec, amount, pointer, like=source_of(filing, shown))
    if spec.name in FINDERS and not filing.primaries():
        # Only the reviewer knows which table is the statement, so a summary that repeats its figure is no rival.
        candidates = [each for each in candidates if _is_pointed_at(each, pointer)] or candidates
    if pointer.page and not any(_is_pointed_at(each, pointer) for each in candidates):
        yield anchored(pointed=True)
    rows = (lessons for position in candidates for lessons in _rows(filing, spec, position, amount, baseline))
    sums = _sums(filing, spec, amount, pointer, baseline)
    leading: Iterable[Hypothesis] = ()
    rivals: Iterable[Hypothesis] = ()
    if not pointer.boxes and not any(filing.is_primary(each.grid) for each in candidates):
        # Outside the statements, a typed figure may as well be a sum of their rows, or stand in a sentence. A short one
        # meets some row or sum by chance, so for that the sentence comes first.
        sentence = _in_a_sentence(filing, spec, corrected, pointer)
        is_short = len(significant_digits(amount)) <= _FEW_DIGITS
        leading, rivals = sentence if is_short else (), chain(islice(sums, 1), sentence)
    in_words = (lessons for each in candidates[:1] for lessons in _by_words_beside(filing, spec, corrected, each))
    yield chain(leading, islice(rows, 1), rivals, in_words, rows if candidates else sums)
    yield sums
    yield anchored(pointed=False)


def _proved(
    filing: FilingIndex, spec: FieldSpec, corrected: str, baseline: Value, hypotheses: Iterable[Hypothesis]
) -> tuple[Explanation, ...]:
    proved: dict[tuple[str, ...], Explanation] = {}
    valid = (lessons for lessons in hypotheses if all(is_valid(each, spec.type) for each in lessons))
    for lessons in islice(valid, _MOST_TRIED):
        value = with_lessons(filing, spec, baseline, lessons)
        if spec.type.is_numeric and filing.history and not spec.handler.same(value.text, corrected):
            # Try again without earlier approvals, in case the reviewer is changing what the field means.
            value = with_lessons(filing.without_history(), spec, baseline, lessons)
        if value.influences and spec.handler.same(value.text, corrected):
            proved.setdefault(tuple(map(lesson_key, lessons)), Explanation.of(lessons, value.evidence))
        if len(proved) == _MOST_RIVALS:
            break
    return tuple(proved.values())


def _on_a_form(filing: FilingIndex, spec: FieldSpec, corrected: str, pointer: Pointer) -> Iterator[Hypothesis]:
    yield from ([each] for each in form_lessons(filing, spec, corrected, pointer)) if filing.is_form else ()


def _other_columns(
    filing: FilingIndex, spec: FieldSpec, amount: Decimal, baseline: Value, pointer: Pointer
) -> Iterator[Hypothesis]:
    """Lessons that take the same row from another column, the latest period first."""
    position = position_of(filing, baseline)
    if not position:
        return
    for column in sorted(position.table.columns, key=lambda each: -(each.year or 0)):
        there = replace(position, column=column)
        if column != position.column and there.number and (not pointer.page or _is_pointed_at(there, pointer)):
            moved = filing.value_at(there, spec.type).with_negation(baseline.negated)
            yield from _rescalings(filing, spec, amount, moved, [learn_column(filing, there)])


def _rescalings(
    filing: FilingIndex, spec: FieldSpec, amount: Decimal, read: Value, so_far: list[Lesson]
) -> Iterator[Hypothesis]:
    scale = scale_between(filing, read.amount / read.scale, amount, spec, read.scale) if read.amount else None
    if not scale:
        return
    lessons = so_far + ([learn_scale(filing, read, scale)] if scale != read.scale else [])
    if sign_of(read.amount) == sign_of(amount):
        yield lessons
        return
    printed = sign_of(read.amount) * (-1 if read.negated else 1)
    fixed = kinds.SignRule.NEGATIVE if amount < 0 else kinds.SignRule.POSITIVE
    following = kinds.SignRule.AS_PRINTED if printed == sign_of(amount) else kinds.SignRule.REVERSED
    # Try a fixed sign first for a field that is always positive, since the team then defines it otherwise.
    # For any other field, it is likelier that this issuer prints the sign the other way round.
    one_signed = spec.name in ALWAYS_POSITIVE
    for rule in (fixed, following) if one_signed else (following, fixed):
        yield [*lessons, kinds.SignLesson(rule, printed)]


def _rows(
    filing: FilingIndex, spec: FieldSpec, position: CellPosition, amount: Decimal, baseline: Value
) -> Iterator[Hypothesis]:
    description = describe_row(filing, spec, position, amount)
    was = position_of(filing, baseline)
    same_row = was and was.grid is not position.grid and label_key(was.name) == label_key(position.name)
    if same_row and not description.column and not description.scale and description.negated == baseline.negated:
        yield [kinds.PlaceLesson(description.place)]
    if spec.name in FINDERS or baseline.confidence:
        bridge = reconciling_row(was, position) if was else ""
        description = replace(description, instead_of=source_of(filing, baseline), bridge=bridge)
    yield [kinds.RowLesson((description,))]


def _sums(
    filing: FilingIndex, spec: FieldSpec, amount: Decimal, pointer: Pointer, baseline: Value
) -> Iterator[Hypothesis]:
    """On the page that the reviewer gave; else in the table that the field was read from, or any statement."""
    was = position_of(filing, baseline)
    grids = filing.grids_on(pointer.page) if pointer.page else [was.grid] if was else filing.primaries()
    if spec.type != FieldType.PERCENT or pointer.page:
        for grid in dict.fromkeys(grids):
            yield from ([formula] for formula in find_formulas(filing, spec, grid, amount))


def _in_a_sentence(filing: FilingIndex, spec: FieldSpec, corrected: str, pointer: Pointer) -> Iterator[Hypothesis]:
    anchors = (each for each in find_anchors(filing, spec, corrected, pointer) if pointer.page in (None, each.page))
    worded = (each for each in anchors if label_key(each.opening) and label_key(each.closing) and not each.starts_line)
    fitting = (each for each in worded if spec.type != FieldType.PERCENT or each.shape != "number")
    yield from ([kinds.AnchorLesson((each,))] for each in islice(fitting, 1))


def _by_words_beside(
    filing: FilingIndex, spec: FieldSpec, corrected: str, position: CellPosition
) -> Iterator[Hypothesis]:
    """An anchor as a rival to the row, for a table without periods: those are often laid out anew each filing."""
    cell, table = position.cell, position.table
    is_statement = table.kind or spec.name in FINDERS
    is_dated = any(column.year for column in table.columns) or is_for_earlier_period(filing, position.grid) is not None
    if cell and not (is_statement or is_dated):
        here = Pointer(cell.spot.page, (cell.spot.box,))
        yield from ([kinds.AnchorLesson((each,))] for each in find_anchors(filing, spec, corrected, here)[:1])


def _is_pointed_at(position: CellPosition, pointer: Pointer) -> bool:
    cell = position.cell
    return cell is not None and (pointer.hits(cell.spot) if pointer.boxes else cell.spot.page == pointer.page)


def _cause(filing: FilingIndex, spec: FieldSpec, explanation: Explanation, shown: Value, corrected: str) -> Kind:
    """What was wrong with the shown value. It may differ from the lesson's kind, if memory had the row right."""
    kind = explanation.lessons[0].kind
    kind = Kind.ANCHOR if kind in kinds.FOR_FORMS else kind
    if not (spec.type.is_numeric and shown.evidence and shown.amount and explanation.evidence):
        return kind
    if shown.evidence.addends:
        # A sum's figure is only its first term, so taking that term alone is no change of scale.
        return kind
    was, now = shown.evidence.figure, explanation.evidence.figure
    if was.page == now.page and was.box.hits(now.box) and kind != Kind.FORMULA:
        return Kind.SIGN if shown.amount == -Decimal(corrected) else Kind.SCALE
    before, after = filing.position_of(was), filing.position_of(now)
    if before and after and kind != Kind.FORMULA:
        if (before.grid, before.index) == (after.grid, after.index):
            return Kind.COLUMN
        if before.grid is not after.grid and label_key(before.name) == label_key(after.name):
            return Kind.PLACE
    return kind
