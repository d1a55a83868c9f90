"""Signs whose font names them wrongly, known by the size and place of their ink."""

import re
from collections.abc import Callable

from extraction.pdf.child.characters import LOST_DIGIT, UNKNOWN
from extraction.pdf.child.glyphs import Ink, Run

_IN_OR_BESIDE_FIGURE = re.compile(rf"[\d{UNKNOWN}]|(?:[^.,]|(?<!\d).)(?=[$£€]?\d)|(?<=[\d%])[^.,]")
_DASHES = "-–—−‒―~"
# These are as tall and as narrow as a bracket.
_TALL = "()[]{}|/\\$§†‡¢ƒfjJ"

# What a glyph is called, and the width, height and drop of its ink in thousandths of an em.
Shape = tuple[str, int, int, int]


def as_drawn(glyphs: list[Run], ink_of: Callable[[Run], Ink]) -> tuple[list[Run], dict[Shape, tuple[Run, Ink]]]:
    """The glyphs with their minus signs and brackets put right, and one sample of each shape that is called a digit."""
    drawn = list(glyphs)
    samples: dict[Shape, tuple[Run, Ink]] = {}
    for match in _IN_OR_BESIDE_FIGURE.finditer("".join([glyph.text[0] for glyph in glyphs])):
        place = match.start()
        glyph = glyphs[place]
        if not glyph.style.painted or not glyph.style.size:
            continue
        ink, size = ink_of(glyph), glyph.style.size
        width, height = (ink.right - ink.left) / size, (ink.bottom - ink.top) / size
        drop = (ink.bottom - glyph.baseline) / size
        shape = glyph.text, round(1000 * width), round(1000 * height), round(1000 * drop)
        if shape in samples:
            continue
        if is_bar(width, height, drop):
            text = glyph.text if glyph.text in _DASHES else "-"
        elif is_bracket(width, height, drop) and glyph.text not in _TALL:
            text = _bracket(glyphs, place)
        elif glyph.text == UNKNOWN and is_digit(width, height, drop):
            text = LOST_DIGIT
        else:
            if "0" <= glyph.text <= "9" and height:
                samples[shape] = (glyph, ink)
            continue
        drawn[place] = glyph._replace(text=text)
    return _with_lost_digits_in_figures_only(drawn), samples


def is_bar(width: float, height: float, drop: float) -> bool:
    """All in ems. `drop` is how far the ink reaches below the baseline."""
    return 0 < height < 0.17 and max(0.17, 1.7 * height) < width < 1.1 and -0.48 < drop < -0.12


def is_bracket(width: float, height: float, drop: float) -> bool:
    return 0.72 < height < 1.2 and 0.08 < drop < 0.35 and 0.1 < width < 0.38 * height


def is_digit(width: float, height: float, drop: float) -> bool:
    return 0.55 < height < 0.82 and abs(drop) < 0.07 and 0.2 * height < width < 0.9 * height


def _bracket(glyphs: list[Run], place: int) -> str:
    """A bracket closes the figure that it follows, and opens the one that it precedes."""
    glyph = glyphs[place]
    if (
        place
        and _touch(glyphs[place - 1], glyph)
        and (glyphs[place - 1].text.isdigit() or glyphs[place - 1].text == "%")
    ):
        return ")"
    opens = any(_touch(glyph, after) and after.text[0] in "0123456789$£€" for after in glyphs[place + 1 : place + 2])
    return "(" if opens else glyph.text


def _touch(left: Run, right: Run) -> bool:
    size = left.style.size
    return abs(right.start - left.end) < 0.35 * size and abs(right.baseline - left.baseline) < 0.3 * size


def _with_lost_digits_in_figures_only(glyphs: list[Run]) -> list[Run]:
    """Alone, or among letters, an unknown glyph of a digit's size is more likely a symbol or a ligature."""
    for place in [place for place, glyph in enumerate(glyphs) if glyph.text == LOST_DIGIT]:
        glyph = glyphs[place]
        beside = [other.text for other in glyphs[max(0, place - 1) : place] if _touch(other, glyph)]
        beside += [other.text for other in glyphs[place + 1 : place + 2] if _touch(glyph, other)]
        if not any(text.isdigit() or text in f".,{LOST_DIGIT}" for text in beside) or any(map(str.isalpha, beside)):
            glyphs[place] = glyph._replace(text=UNKNOWN)
    return glyphs
