"""Running one lesson on one filing."""

from dataclasses import replace

from extraction.brief import Reach
from extraction.fields import FieldSpec
from extraction.lessons import kinds
from extraction.lessons.filing_index import FilingIndex, Position
from extraction.lessons.find.anchors import apply_anchor
from extraction.lessons.find.columns import UNSURE_COLUMN, choose_column
from extraction.lessons.find.formulas import apply_formula
from extraction.lessons.find.prior_period import PriorPeriodMatch, approved_amounts, prior_period_match
from extraction.lessons.find.reconciling_rows import across
from extraction.lessons.find.result import LessonResult
from extraction.lessons.find.row_description import describe_row
from extraction.lessons.find.rows import RowSearch
from extraction.lessons.find.scales import apply_scale
from extraction.lessons.find.signs import apply_sign
from extraction.statements.columns import AMBIGUOUS_COLUMN, UNDATED_COLUMN
from extraction.text.likeness import likeness
from extraction.values import Value

# The order in which lessons adjust a value that has been found.
ADJUSTING = (kinds.Kind.COLUMN, kinds.Kind.SCALE, kinds.Kind.SIGN)
_SAME_ERROR = 0.45
_SAME_ROW = 0.8


def locate(
    view: FilingIndex, spec: FieldSpec, lesson: kinds.Lesson, reach: Reach, unaided: Value
) -> LessonResult | None:
    """None if the lesson finds nothing here."""
    if isinstance(lesson, kinds.AnchorLesson):
        outcome = apply_anchor(view, spec, lesson, unaided, own=reach.is_own)
    elif not spec.type.is_numeric:
        return None
    elif isinstance(lesson, kinds.RowLesson):
        return _row(view, spec, lesson, reach, unaided)
    elif isinstance(lesson, kinds.PlaceLesson):
        outcome = _place(view, spec, lesson, reach, unaided)
    elif isinstance(lesson, kinds.FormulaLesson):
        outcome = apply_formula(view, spec, lesson, own=reach.is_own)
        if outcome and _builds_on(outcome.value, unaided):
            return outcome
    else:
        return None
    # A guess is worth offering only where there is nothing better.
    return outcome if outcome and (outcome.sure or outcome.tied or not _is_confident(unaided)) else None


def adjust(view: FilingIndex, spec: FieldSpec, lesson: kinds.Lesson, reach: Reach, value: Value) -> LessonResult | None:
    """None if the lesson does not bear on this value."""
    if not spec.type.is_numeric or value.text is None or not value.evidence:
        return None
    if isinstance(lesson, kinds.ColumnLesson):
        return _column(view, spec, lesson, reach, value)
    if isinstance(lesson, kinds.ScaleLesson):
        return apply_scale(view, lesson, value, _tie(view, spec, value, reach), own=reach.is_own)
    if isinstance(lesson, kinds.SignLesson):
        return apply_sign(lesson, value, _tie(view, spec, value, reach))
    return None


def rules_out(view: FilingIndex, lesson: kinds.AbsentLesson, value: Value) -> bool:
    return not lesson.mistaken or likeness(lesson.mistaken, source_of(view, value)) >= _SAME_ROW


def position_of(view: FilingIndex, value: Value) -> Position | None:
    return view.position_of(value.evidence.figure) if value.evidence and not value.evidence.addends else None


def source_of(view: FilingIndex, value: Value) -> str:
    """The row that a value was read from or, outside a table, the words before it."""
    if not value.evidence or value.text is None:
        return ""
    if position := view.position_of(value.evidence.figure):
        return position.name or f"Total below {position.grid.neighbour(position.index - 1)}"
    if value.evidence.row:
        return value.evidence.row.text
    figure, text = value.evidence.figure, view.anchor_text(value.evidence.figure.page)
    starts = (index for index, word in enumerate(text.words) if figure.box.contains(*word.box.centre))
    return next(map(text.label_before, starts), "")


def _row(
    view: FilingIndex, spec: FieldSpec, lesson: kinds.RowLesson, reach: Reach, unaided: Value
) -> LessonResult | None:
    """Built-in knowledge is overruled by another issuer's lesson, or by a guess, only where it errs in the same way."""
    conditional = any(each.instead_of is not None for each in lesson.sightings)
    source = source_of(view, unaided) if conditional else ""
    same_error = [each for each in lesson.sightings if _errs_alike(each.instead_of, source)]
    sightings = lesson.sightings if reach == Reach.ISSUER else same_error
    outcome = RowSearch(view, spec, own=reach.is_own).find(sightings) if sightings else None
    if reach != Reach.ISSUER and (bridged := _bridged(view, spec, lesson, unaided)):
        return outcome if outcome and outcome.value.text == bridged.value.text else bridged
    if not outcome or outcome.sure or not conditional:
        return outcome
    if reach.is_own:
        return outcome if outcome.tied or same_error or not _is_confident(unaided) else None
    # Without the row that parts the team's figure from the built-in one, the two are the same here.
    has_no_bridge = source and all(each.bridge for each in sightings) and _is_confident(unaided)
    return outcome if (source or unaided.doubts) and not has_no_bridge else None


def _bridged(view: FilingIndex, spec: FieldSpec, lesson: kinds.RowLesson, unaided: Value) -> LessonResult | None:
    bridges = dict.fromkeys(each.bridge for each in lesson.sightings if each.bridge)
    built_in = position_of(view, unaided) if bridges else None
    for bridge in bridges:
        if built_in and (there := across(bridge, built_in)):
            value = view.reading.value_at(there.table, there.row, there.column, spec.type).with_negation(
                unaided.negated
            )
            doubt = f"“{there.name}” was taken because it differs from “{built_in.name}” by a row like “{bridge}”."
            return LessonResult(value.doubted(doubt), sure=False)
    return None


def _errs_alike(instead_of: str | None, source: str) -> bool:
    return instead_of is None or (likeness(instead_of, source) >= _SAME_ERROR if source else not instead_of)


def _builds_on(total: Value, unaided: Value) -> bool:
    """Where the built-in figure is only one term of the team's sum, even a guess at the rest is nearer the mark."""
    terms = (total.evidence.figure, *total.evidence.addends) if total.evidence else ()
    return unaided.evidence is not None and unaided.evidence.figure in terms


def _is_confident(value: Value) -> bool:
    return not value.doubts and value.confidence > 0


def _place(
    view: FilingIndex, spec: FieldSpec, lesson: kinds.PlaceLesson, reach: Reach, unaided: Value
) -> LessonResult | None:
    position = position_of(view, unaided)
    if position and unaided.amount is not None:
        there = replace(describe_row(view, spec, position, unaided.amount), place=lesson.place, column=None, scale=None)
    else:
        there = kinds.RowDescription(spec.label, lesson.place)
    ranked = (search := RowSearch(view, spec, own=False)).ranked([there])
    return search.outcome(ranked[0]) if ranked and (reach.is_own or ranked[0].is_exact) else None


def _column(
    view: FilingIndex, spec: FieldSpec, lesson: kinds.ColumnLesson, reach: Reach, value: Value
) -> LessonResult | None:
    position = position_of(view, value)
    chosen = choose_column(view, position.table, lesson) if position else None
    if not position or not chosen or not (chosen[1] or reach == Reach.ISSUER):
        return None
    column, sure = chosen
    moved = view.reading.value_at(position.table, position.row, column, spec.type)
    if moved.text is None:
        return None
    doubts = dict.fromkeys((*value.without_doubts(AMBIGUOUS_COLUMN, UNDATED_COLUMN).doubts, *moved.doubts))
    moved = replace(moved.with_negation(value.negated), doubts=tuple(doubts), influences=value.influences)
    return LessonResult(moved if sure else moved.doubted(UNSURE_COLUMN), sure)


def _tie(view: FilingIndex, spec: FieldSpec, value: Value, reach: Reach) -> PriorPeriodMatch | None:
    """Only for the issuer's own lessons: a team's new rule must not be undone by values approved before it."""
    approved = approved_amounts(view, spec) if reach.is_own else []
    position = position_of(view, value) if approved else None
    return prior_period_match(position, spec, approved) if position else None
