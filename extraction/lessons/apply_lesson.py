"""Running one lesson on one filing."""

from dataclasses import replace

from extraction.brief import Reach
from extraction.fields import FieldSpec
from extraction.lessons import kinds
from extraction.lessons.answers.reading import apply_phrases
from extraction.lessons.filing_index import CellPosition, FilingIndex
from extraction.lessons.find.anchors import apply_anchor
from extraction.lessons.find.columns import UNSURE_COLUMN, choose_column
from extraction.lessons.find.formulas import apply_formula
from extraction.lessons.find.prior_period import PriorPeriodMatch, approved_amounts, prior_period_match
from extraction.lessons.find.reconciling_rows import row_reconciled_by
from extraction.lessons.find.row_description import describe_row
from extraction.lessons.find.rows import RowSearch
from extraction.lessons.find.scales import apply_scale
from extraction.lessons.find.signs import apply_sign
from extraction.lessons.forms.guessing import guess_by_label
from extraction.lessons.forms.labels import apply_label
from extraction.lessons.forms.regions import apply_region
from extraction.lessons.result import LessonResult
from extraction.lessons.wordings import wording_key
from extraction.statements.columns import AMBIGUOUS_COLUMN, UNDATED_COLUMN
from extraction.text.likeness import likeness
from extraction.values import Value

# The order in which lessons adjust a value that has been found.
ADJUSTING = (kinds.Kind.COLUMN, kinds.Kind.SCALE, kinds.Kind.SIGN)
_SAME_ERROR = 0.45
_SAME_ROW = 0.8


def find_value(
    filing: FilingIndex, spec: FieldSpec, lesson: kinds.Lesson, reach: Reach, baseline: Value
) -> LessonResult | None:
    """None if the lesson finds nothing here."""
    if spec.handler.is_answer:
        return apply_phrases(filing, spec, lesson) if isinstance(lesson, kinds.PhraseLesson) else None
    if isinstance(lesson, kinds.AnchorLesson):
        result = apply_anchor(filing, spec, lesson, baseline, own=reach.is_own)
        if reach.is_own and baseline.text is None and not baseline.absent:
            # Built-in knowledge missed this issuer's value before, so its blank says little.
            return result
    elif isinstance(lesson, kinds.LabelLesson):
        result = (guess_by_label if reach == Reach.OTHER_LAYOUT else apply_label)(filing, spec, lesson)
    elif isinstance(lesson, kinds.RegionLesson):
        result = apply_region(filing, spec, lesson)
    elif not spec.type.is_numeric:
        return None
    elif isinstance(lesson, kinds.RowLesson):
        return _row(filing, spec, lesson, reach, baseline)
    elif isinstance(lesson, kinds.PlaceLesson):
        result = _place(filing, spec, lesson, reach, baseline)
    elif isinstance(lesson, kinds.FormulaLesson):
        result = apply_formula(filing, spec, lesson, own=reach.is_own)
        if result and _builds_on(result.value, baseline):
            return result
    else:
        return None
    # An unsure result replaces only a baseline that is itself doubtful.
    return result if result and (result.sure or result.confirmed or not is_confident(baseline)) else None


def adjust(
    filing: FilingIndex, spec: FieldSpec, lesson: kinds.Lesson, reach: Reach, value: Value
) -> LessonResult | None:
    """None if the lesson does not bear on this value."""
    if not spec.type.is_numeric or value.text is None or not value.evidence:
        return None
    if isinstance(lesson, kinds.ColumnLesson):
        return _column(filing, spec, lesson, reach, value)
    if isinstance(lesson, kinds.ScaleLesson):
        return apply_scale(filing, lesson, value, _prior(filing, spec, value, reach), own=reach.is_own)
    if isinstance(lesson, kinds.SignLesson):
        return apply_sign(lesson, value, _prior(filing, spec, value, reach))
    return None


def rules_out(filing: FilingIndex, lesson: kinds.AbsentLesson, value: Value) -> bool:
    return not lesson.mistaken or likeness(lesson.mistaken, source_of(filing, value)) >= _SAME_ROW


def position_of(filing: FilingIndex, value: Value) -> CellPosition | None:
    return filing.position_of(value.evidence.figure) if value.evidence and not value.evidence.addends else None


def source_of(filing: FilingIndex, value: Value) -> str:
    """The row that a value was read from or, outside a table, the words before it."""
    if not value.evidence or value.text is None:
        return ""
    if position := filing.position_of(value.evidence.figure):
        return position.name or f"Total below {position.grid.neighbour(position.index - 1)}"
    if value.evidence.row:
        return value.evidence.row.text
    figure, text = value.evidence.figure, filing.anchor_text(value.evidence.figure.page)
    starts = (index for index, word in enumerate(text.words) if figure.box.contains(*word.box.centre))
    return next(map(text.label_before, starts), "")


def _row(
    filing: FilingIndex, spec: FieldSpec, lesson: kinds.RowLesson, reach: Reach, baseline: Value
) -> LessonResult | None:
    """Another issuer's lesson, or an unsure one, replaces the baseline only if that took the same wrong row."""
    conditional = any(each.instead_of is not None for each in lesson.sightings)
    source = source_of(filing, baseline) if conditional else ""
    same_error = [each for each in lesson.sightings if _is_same_error(each.instead_of, source)]
    descriptions = lesson.sightings if reach == Reach.ISSUER else same_error
    result = RowSearch(filing, spec, own=reach.is_own).find(descriptions) if descriptions else None
    if reach != Reach.ISSUER and (reconciled := _reconciled(filing, spec, lesson, baseline)):
        return result if result and result.value.text == reconciled.value.text else reconciled
    if not result or result.sure or not conditional:
        return result
    if reach.is_own:
        return result if result.confirmed or same_error or not is_confident(baseline) else None
    # If this filing has no reconciling row, the team's figure is the baseline.
    has_no_reconciling_row = source and all(each.bridge for each in descriptions) and is_confident(baseline)
    return result if (source or baseline.doubts) and not has_no_reconciling_row else None


def _reconciled(filing: FilingIndex, spec: FieldSpec, lesson: kinds.RowLesson, baseline: Value) -> LessonResult | None:
    bridges = {each.bridge: each for each in lesson.sightings if each.bridge}
    was = position_of(filing, baseline) if bridges else None
    for bridge, wording in bridges.items():
        if was and (there := row_reconciled_by(bridge, was)):
            value = filing.value_at(there, spec.type).with_negation(baseline.negated)
            doubt = f"“{there.name}” was taken because it differs from “{was.name}” by a row like “{bridge}”."
            return LessonResult(value.doubted(doubt), sure=False, wording=wording_key(wording))
    return None


def _is_same_error(instead_of: str | None, source: str) -> bool:
    return instead_of is None or (likeness(instead_of, source) >= _SAME_ERROR if source else not instead_of)


def _builds_on(total: Value, baseline: Value) -> bool:
    """Whether the baseline is one term of the sum. Even an unsure sum is then better than that term alone."""
    terms = (total.evidence.figure, *total.evidence.addends) if total.evidence else ()
    return baseline.evidence is not None and baseline.evidence.figure in terms


def is_confident(value: Value) -> bool:
    return not value.doubts and value.confidence > 0


def _place(
    filing: FilingIndex, spec: FieldSpec, lesson: kinds.PlaceLesson, reach: Reach, baseline: Value
) -> LessonResult | None:
    position = position_of(filing, baseline)
    if position and baseline.amount is not None:
        there = replace(
            describe_row(filing, spec, position, baseline.amount), place=lesson.place, column=None, scale=None
        )
    else:
        there = kinds.RowDescription(spec.label, lesson.place)
    ranked = (search := RowSearch(filing, spec, own=False)).ranked([there])
    return search.result(ranked[0]) if ranked and (reach.is_own or ranked[0].is_exact) else None


def _column(
    filing: FilingIndex, spec: FieldSpec, lesson: kinds.ColumnLesson, reach: Reach, value: Value
) -> LessonResult | None:
    position = position_of(filing, value)
    chosen = choose_column(filing, position.table, lesson) if position else None
    if not position or not chosen or not (chosen[1] or reach == Reach.ISSUER):
        return None
    column, sure = chosen
    moved = filing.reading.value_at(position.table, position.row, column, spec.type)
    if moved.text is None:
        return None
    doubts = dict.fromkeys((*value.without_doubts(AMBIGUOUS_COLUMN, UNDATED_COLUMN).doubts, *moved.doubts))
    moved = replace(moved.with_negation(value.negated), doubts=tuple(doubts), influences=value.influences)
    return LessonResult(moved if sure else moved.doubted(UNSURE_COLUMN), sure)


def _prior(filing: FilingIndex, spec: FieldSpec, value: Value, reach: Reach) -> PriorPeriodMatch | None:
    """None for a wider lesson, so that values approved before a team's new rule cannot undo it."""
    approved = approved_amounts(filing, spec) if reach.is_own else []
    position = position_of(filing, value) if approved else None
    return prior_period_match(position, spec, approved) if position else None
