"""Scale lessons. A note that the page prints beats the scale that memory expects."""

import re
from decimal import Decimal

from extraction.geometry import Spot
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.prior_period import PriorPeriodMatch
from extraction.lessons.find.result import LessonResult, rescaled, scale_settled
from extraction.lessons.kinds import ScaleLesson
from extraction.lessons.sentences import scale_name
from extraction.statements.units import BORROWED_SCALE
from extraction.tables.reader import lines_on
from extraction.text.likeness import alphanumerics
from extraction.values import Value

_PHRASE_LENGTH = 140
# Looser than the built-in vocabulary can afford to be: the scale is already known, and only its wording is sought.
_HINTS = {
    Decimal(10**3): r"(?i:thous|three (?:digits|zeros)|tausend|mill?iers|miles|duizend|tusen|\btsd|\btkr|\bk\b)"
    r"|(?<![\d,.])(?:1[,. ]?)?000s?\b|\b[TKk][A-Z]{3}\b|[$€£][kK]\b|\b[kKT][$€£]",
    Decimal(10**5): r"(?i:lakh|\blacs?\b)",
    Decimal(10**6): r"(?i:milli?on|miljo|\bmio|\bmln|\bmkr|\bm[mn]?\b)|\bM[A-Z]{3}\b|\b[A-Z]{3}m\b",
    Decimal(10**7): r"(?i:crore|\bcr\b)",
    Decimal(10**9): r"(?i:billion|milliard|miljard|\bmrd|\bbn\b)",
}
_NAMES_UNITS = re.compile(r"amounts|figures|sums|stated|expressed|presented|rounded|omitted|units?\b", re.I)


def learn_scale(view: FilingIndex, value: Value, scale: Decimal) -> ScaleLesson:
    """`value` is the figure as it was read, and `scale` is what it should have had."""
    assert value.evidence
    phrases = [spot for spot in _phrases(view, value.evidence.figure.page) if len(spot.text) <= _PHRASE_LENGTH]
    hinting = [spot.text for spot in phrases if scale in _HINTS and re.search(_HINTS[scale], spot.text)]
    hinting.sort(key=lambda text: (not _NAMES_UNITS.search(text), len(text)))
    return ScaleLesson(scale, _noted_scale(value), hinting[0] if hinting else "")


def apply_scale(
    view: FilingIndex, lesson: ScaleLesson, value: Value, tie: PriorPeriodMatch | None, *, own: bool
) -> LessonResult | None:
    """None where the lesson has nothing to say. Another issuer's lesson says nothing unless it fits exactly."""
    if not value.evidence:
        return None
    noted, note = _noted_scale(value), _find(view, lesson.phrase, value.evidence.figure.page)
    if noted == lesson.scale:
        return LessonResult(scale_settled(value))
    taught = rescaled(value, lesson.scale, note)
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
        return scale_settled(value)
    doubt = f"Read in {scale_name(tie.scale)}, because only then does the comparative match its approved value."
    return rescaled(value, tie.scale, None).doubted(doubt)


def _checked_by(tie: PriorPeriodMatch | None, outcome: LessonResult) -> LessonResult:
    value = scaled_by_tie(outcome.value, tie)
    return LessonResult(value, sure=outcome.sure and value.scale == outcome.value.scale)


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
    return alphanumerics(re.sub(r"\b(?:(?:19|20)\d\d|[1-9]\d?\d?)\b", "", text)) or "".join(text.split())


def _phrases(view: FilingIndex, page: int) -> list[Spot]:
    lines = lines_on(view.document.page(page))
    return [phrase.spot(page) for line in lines for phrase in line.phrases if not phrase.is_number]
