"""A careful reading of one scanned page, into the same words that a text layer gives."""

from collections.abc import Callable
from statistics import median

from extraction.geometry import Box
from extraction.pages import Page, TextSource, Word
from extraction.pdf.child.characters import cleaned
from extraction.pdf.child.ocr.engine import engine
from extraction.pdf.child.ocr.ink import Pixels, Rect, around, ink_of, joined_across, marks_in, rows_of
from extraction.pdf.child.ocr.line_words import ScannedWord, read_line
from extraction.pdf.child.ocr.repair import repaired
from extraction.pdf.child.ocr.skimming import Outline, upright_outline
from extraction.pdf.child.words import ASCENT, DESCENT
from extraction.pdf.messages import OcrPage

_DETECTION_SCALE = 1.75
# Measured sizes this close to the page's usual one are that size.
_SAME_SIZE = (0.8, 1.22)
# The space that type leaves beside a character's ink, in ems.
_BEARING, _BEARING_OF_1 = 0.03, 0.13
_BOLD = 1.22
_SPECKS = ".·`"

Phrase = list[ScannedWord]


def recognise(
    picture: Pixels,
    scale: float,
    number: int,
    size: tuple[float, float],
    wanted: Callable[[Box], bool] = lambda line: True,
) -> OcrPage:
    """`picture` is the displayed page, straightened and grey; `scale` is its pixels to a point of ordinary paper.

    Only the lines whose boxes are `wanted` are read.
    """
    outline = upright_outline(picture, scale)
    lines = _merged_lines(engine().find_lines(outline.page, _DETECTION_SCALE / scale))
    height, width = outline.page.shape

    def read(line: Rect) -> list[Phrase]:
        box = Box(line.left / width, line.top / height, line.right / width, line.bottom / height)
        return read_line(outline.page, line) if wanted(box.turned(-outline.turn)) else []

    phrases = [phrase for line in lines for phrase in read(line)]
    if not phrases:
        return OcrPage(Page(number, *size, (), TextSource.OCR), "")
    em = median(word.em for phrase in phrases for word in phrase)
    phrases += _overlooked(outline, phrases, em, read)
    phrases += _dashes(outline, phrases, em, scale)
    phrases = [kept for phrase in phrases if (kept := [word for word in phrase if word.text.strip(_SPECKS)])]
    strokes = sorted(word.stroke for phrase in phrases for word in phrase)
    stroke = strokes[len(strokes) // 4] if strokes else 0
    by_place = {_extent(phrase, em): phrase for phrase in phrases}
    rows = [[word for place in row for word in by_place[place]] for row in rows_of(list(by_place))]
    pixels_a_point = picture.shape[1] / size[0]
    words = repaired([[_word(scanned, outline, em, stroke, pixels_a_point) for scanned in row] for row in rows])
    text = "\n".join(" ".join(word.text for word in row) for row in words)
    return OcrPage(Page(number, *size, tuple(word for row in words for word in row), TextSource.OCR), text)


def _merged_lines(lines: list[Rect]) -> list[Rect]:
    """Boxes that overlap along a line are made one, or the characters that they share would be read twice."""
    merged: list[Rect] = []
    for line in sorted(lines):
        for index, other in enumerate(merged):
            level = abs(line.middle - other.middle) < 0.3 * min(line.height, other.height)
            same_size = line.height < 1.6 * other.height < 2.6 * line.height
            if level and same_size and line.left < other.right + 0.2 * line.height:
                merged[index] = around([other, line])
                break
        else:
            merged.append(line)
    return merged


def _extent(phrase: Phrase, em: float) -> Rect:
    size, baseline = _size(phrase[0], em), phrase[0].baseline
    return Rect(phrase[0].left, round(baseline - ASCENT * size), phrase[-1].right, round(baseline + DESCENT * size))


def _size(word: ScannedWord, em: float) -> float:
    # Brackets and a lone figure's neighbours make short words measure large.
    widest = _SAME_SIZE[1] * (1.2 if word.text[0] in "($" else 1)
    return em if _SAME_SIZE[0] * em <= word.em <= widest * em else word.em


def _unread(mask: Pixels, phrases: list[Phrase], em: float) -> Pixels:
    rest = mask.copy()
    for phrase in phrases:
        _extent(phrase, em).grown(0.15 * em, 0.1 * em).of(rest)[:] = 0
    return rest


def _overlooked(
    outline: Outline, phrases: list[Phrase], em: float, read: Callable[[Rect], list[Phrase]]
) -> list[Phrase]:
    """Reads the marks that the detector missed, which are often digits that stand alone."""
    marks = marks_in(joined_across(_unread(outline.letters.mask, phrases, em), 0.6 * em))
    baselines = [phrase[0].baseline for phrase in phrases]
    on_a_line = [
        mark
        for mark in marks
        if 0.45 * em < mark.height < 1.25 * em
        and any(abs(mark.bottom - baseline) < 0.35 * em for baseline in baselines)
    ]
    found = (phrase for mark in on_a_line for phrase in read(mark.grown(0.3 * em, 0.3 * em)))
    return [phrase for phrase in found if min(word.confidence for word in phrase) > 0.8]


def _dashes(outline: Outline, phrases: list[Phrase], em: float, scale: float) -> list[Phrase]:
    """Finds dashes for nil by their shape and their height on the line. They are too slight for the detector."""
    dashes = []
    for mark in marks_in(_unread(ink_of(outline.page, scale), phrases, em)):
        if 0.24 * em < mark.width < 1.3 * em and mark.height < min(0.3 * em, 0.75 * mark.width):
            beside = (
                p[0] for p in phrases if p[0].left < mark.left and 0.12 * em < p[0].baseline - mark.middle < 0.45 * em
            )
            if label := next(beside, None):
                text = "—" if mark.width > 0.7 * em else "-"
                dashes.append([ScannedWord(text, mark.left, mark.right, label.baseline, em, label.stroke, 0.9)])
    return dashes


def _word(scanned: ScannedWord, outline: Outline, em: float, stroke: float, scale: float) -> Word:
    height, width = outline.page.shape
    size = _size(scanned, em)
    top, bottom = scanned.baseline - ASCENT * size, scanned.baseline + DESCENT * size
    # Widen the ink to the type's box, so that the gaps between words measure as they do in a text layer.
    before, after = (size * (_BEARING_OF_1 if end == "1" else _BEARING) for end in (scanned.text[0], scanned.text[-1]))
    left, right = max(0, scanned.left - before), min(width, scanned.right + after)
    box = Box(left / width, max(0, top / height), right / width, min(1, bottom / height)).turned(-outline.turn)
    return Word(
        cleaned(scanned.text),
        Box(*(round(float(side), 5) for side in box)),
        round(size / scale, 2),
        bold=scanned.stroke > _BOLD * stroke,
        turn=outline.turn,
        confidence=round(scanned.confidence, 3),
    )
