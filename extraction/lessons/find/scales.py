"""Scale lessons. A note that the page prints beats the scale that memory expects."""

import re
from decimal import Decimal

from extraction.geometry import Spot
from extraction.layout.page import lines_on
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.prior_period import PriorPeriodMatch
from extraction.lessons.kinds import ScaleLesson
from extraction.lessons.result import LessonResult
from extraction.statements.scale_evidence import has_guessed_scale, without_scale_doubts
from extraction.text.folding import squashed
from extraction.text.scales import hints_at, scale_name
from extraction.text.vocabulary import has_word
from extraction.values import Value

_PHRASE_LENGTH = 140


def learn_scale(filing: FilingIndex, value: Value, scale: Decimal) -> ScaleLesson:
    """`value` is the figure as it was read, and `scale` is what it should have had."""
    assert value.evidence
    phrases = [spot for spot in _phrases(filing, value.evidence.figure.page) if len(spot.text) <= _PHRASE_LENGTH]
    hinting = [spot.text for spot in phrases if hints_at(scale, spot.text)]
    hinting.sort(key=lambda text: (not has_word("scale.announcing", text), len(text)))
    return ScaleLesson(scale, noted_scale(value), hinting[0] if hinting else "")


def apply_scale(
    filing: FilingIndex, lesson: ScaleLesson, value: Value, prior: PriorPeriodMatch | None, *, own: bool
) -> LessonResult | None:
    """None if the lesson does not apply. Another issuer's lesson applies only where the page is just as it expects."""
    if not value.evidence:
        return None
    noted, note = noted_scale(value), _find(filing, lesson.phrase, value.evidence.figure.page)
    if noted == lesson.scale:
        return LessonResult(without_scale_doubts(value))
    taught = without_scale_doubts(value.with_scale(lesson.scale, note))
    if noted == lesson.misread and (note or not lesson.phrase):
        return _checked_by(prior, LessonResult(taught))
    if not own:
        return None
    expected = scale_name(lesson.scale)
    if noted is None or (noted == lesson.misread and prior and prior.scale == lesson.scale):
        doubt = f"Earlier filings were in {expected}, but the words that said so are not on this page."
        return _checked_by(prior, LessonResult(taught.doubted(doubt), sure=False))
    doubt = f"The page says {scale_name(noted)}, where earlier filings were in {expected}. The page was followed."
    return LessonResult(value.doubted(doubt), sure=False)


def scaled_by_prior(value: Value, prior: PriorPeriodMatch | None) -> Value:
    """The value at the scale at which its comparative equals what was approved. A change of scale is flagged."""
    if not prior or not prior.is_strong:
        return value
    if prior.scale == value.scale:
        return without_scale_doubts(value)
    doubt = f"Read in {scale_name(prior.scale)}, because only then does the comparative match its approved value."
    return without_scale_doubts(value.with_scale(prior.scale)).doubted(doubt)


def _checked_by(prior: PriorPeriodMatch | None, result: LessonResult) -> LessonResult:
    value = scaled_by_prior(result.value, prior)
    return LessonResult(value, sure=result.sure and value.scale == result.value.scale)


def noted_scale(value: Value) -> Decimal | None:
    """The scale that the filing shows for the value. A guess does not count."""
    if has_guessed_scale(value):
        return None
    return value.scale if value.scale != 1 or (value.evidence and value.evidence.scale_note) else None


def _find(filing: FilingIndex, phrase: str, page: int) -> Spot | None:
    """Where the page prints the phrase, whatever years and page numbers stand in it now."""
    wanted = _without_numbers(phrase)
    spots = _phrases(filing, page) if wanted else []
    return next((spot for spot in spots if wanted in _without_numbers(spot.text)), None)


def _without_numbers(text: str) -> str:
    return squashed(re.sub(r"\b(?:(?:19|20)\d\d|[1-9]\d?\d?)\b", "", text)) or "".join(text.split())


def _phrases(filing: FilingIndex, page: int) -> list[Spot]:
    lines = lines_on(filing.document.page(page))
    return [phrase.spot(page) for line in lines for phrase in line.phrases if not phrase.is_number]
