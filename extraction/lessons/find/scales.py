"""Scale lessons. A note that the page prints beats the scale that memory expects."""

import re
from decimal import Decimal

from extraction.geometry import Spot
from extraction.layout.page import lines_on
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.prior_period import PriorPeriodMatch
from extraction.lessons.find.result import LessonResult
from extraction.lessons.kinds import ScaleLesson
from extraction.statements.units import BORROWED_SCALE, NO_SCALE
from extraction.text.folding import squashed
from extraction.text.scales import hints_at, scale_name
from extraction.text.vocabulary import has_word
from extraction.values import Value

_PHRASE_LENGTH = 140


def learn_scale(view: FilingIndex, value: Value, scale: Decimal) -> ScaleLesson:
    """`value` is the figure as it was read, and `scale` is what it should have had."""
    assert value.evidence
    phrases = [spot for spot in _phrases(view, value.evidence.figure.page) if len(spot.text) <= _PHRASE_LENGTH]
    hinting = [spot.text for spot in phrases if hints_at(scale, spot.text)]
    hinting.sort(key=lambda text: (not has_word("scale.announcing", text), len(text)))
    return ScaleLesson(scale, _noted_scale(value), hinting[0] if hinting else "")


def apply_scale(
    view: FilingIndex, lesson: ScaleLesson, value: Value, tie: PriorPeriodMatch | None, *, own: bool
) -> LessonResult | None:
    """None where the lesson has nothing to say. Another issuer's lesson says nothing unless it fits exactly."""
    if not value.evidence:
        return None
    noted, note = _noted_scale(value), _find(view, lesson.phrase, value.evidence.figure.page)
    if noted == lesson.scale:
        return LessonResult(_settled(value))
    taught = _settled(value.with_scale(lesson.scale, note))
    if noted == lesson.misread and (note or not lesson.phrase):
        return _checked_by(tie, LessonResult(taught))
    if not own:
        return None
    expected = scale_name(lesson.scale)
    if noted is None or (noted == lesson.misread and tie and tie.scale == lesson.scale):
        doubt = f"Earlier filings were in {expected}, but the words that said so are not on this page."
        return _checked_by(tie, LessonResult(taught.doubted(doubt), sure=False))
    doubt = f"The page says {scale_name(noted)}, where earlier filings were in {expected}. The page was followed."
    return LessonResult(value.doubted(doubt), sure=False)


def scaled_by_tie(value: Value, tie: PriorPeriodMatch | None) -> Value:
    """The scale at which the comparative equals what was approved, which settles a doubt or raises one."""
    if not tie or not tie.telling:
        return value
    if tie.scale == value.scale:
        return _settled(value)
    doubt = f"Read in {scale_name(tie.scale)}, because only then does the comparative match its approved value."
    return _settled(value.with_scale(tie.scale)).doubted(doubt)


def _checked_by(tie: PriorPeriodMatch | None, outcome: LessonResult) -> LessonResult:
    value = scaled_by_tie(outcome.value, tie)
    return LessonResult(value, sure=outcome.sure and value.scale == outcome.value.scale)


def _settled(value: Value) -> Value:
    return value.without_doubts(NO_SCALE, BORROWED_SCALE)


def _noted_scale(value: Value) -> Decimal | None:
    """The scale that the value's own table names. One that was borrowed from another table does not count."""
    if BORROWED_SCALE in value.doubts:
        return None
    return value.scale if value.scale != 1 or (value.evidence and value.evidence.scale_note) else None


def _find(view: FilingIndex, phrase: str, page: int) -> Spot | None:
    """Years and page numbers in the same line may have moved on."""
    wanted = _steady(phrase)
    return next((spot for spot in _phrases(view, page) if wanted in _steady(spot.text)), None) if wanted else None


def _steady(text: str) -> str:
    return squashed(re.sub(r"\b(?:(?:19|20)\d\d|[1-9]\d?\d?)\b", "", text)) or "".join(text.split())


def _phrases(view: FilingIndex, page: int) -> list[Spot]:
    lines = lines_on(view.document.page(page))
    return [phrase.spot(page) for line in lines for phrase in line.phrases if not phrase.is_number]
