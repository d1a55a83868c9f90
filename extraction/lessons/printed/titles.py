"""What the lines above a printed table call it."""

from collections.abc import Sequence
from itertools import pairwise

from extraction.geometry import Spot
from extraction.layout.lines import Token
from extraction.lessons.printed.bodies import CutLine, is_sentence
from extraction.lessons.printed.words import topic
from extraction.pages import Document, pages_from, printed_lines
from extraction.text.labels import letters
from extraction.text.likeness import is_running_head
from extraction.text.punctuation import last_sentence

_LONGEST_HEADING, _LONGEST_TITLE = 70, 240
_MARGIN_LINES = 5


def titles_of(
    document: Document, page: int, caption: Sequence[CutLine], corner: Sequence[Spot], *, opens_page: bool
) -> tuple[str, ...]:
    """The sentence that introduces the table and the headings above it, the nearest first."""
    ends = [last_sentence(text) for text in reversed(_paragraphs([each.line.whole for each in caption]))]
    ends = [text for text in ends if not is_running_head(text) and not _heads_other_pages(document, page, text)]
    nearest = next(filter(topic, ends), None)
    titles = [text for text in ends if text is nearest or not (is_sentence(text) or text[0].islower())]
    titles += [" ".join(spot.text for spot in corner)]
    if opens_page and not nearest and page > 1:
        titles.insert(0, _introduction_overleaf(document, page - 1))
    return tuple(sorted((text[:_LONGEST_TITLE] for text in titles if text), key=lambda text: not topic(text)))


def _paragraphs(lines: Sequence[Token]) -> list[str]:
    paragraphs = [line.text for line in lines[:1]]
    edge = max((line.right for line in lines), default=0.0)
    for upper, lower in pairwise(lines):
        is_full = len(upper.text) > _LONGEST_HEADING and upper.right > edge - 10 * upper.height
        goes_on = lower.text[0].islower() or (is_full and lower.left < upper.left + upper.height)
        if goes_on and lower.top - upper.bottom < 0.7 * lower.height:
            paragraphs[-1] += f" {lower.text}"
        else:
            paragraphs.append(lower.text)
    return paragraphs


def _heads_other_pages(document: Document, page: int, text: str) -> bool:
    """A running head names no table. A list that runs over a few pages may repeat its own title, though."""
    others = [number for number in pages_from(document, page - 3, 7) if number != page]
    tops = (printed_lines(document.text(number)[:600])[:_MARGIN_LINES] for number in others)
    return sum(letters(text) in map(letters, lines) for lines in tops) > 3


def _introduction_overleaf(document: Document, page: int) -> str:
    """The sentence that ends the page, if it ends in a colon."""
    lines = printed_lines(document.text(page)[-700:])
    last = max((index for index, line in enumerate(lines) if line.endswith(":")), default=-1)
    if last < 0 or len(lines) - last > 3:
        return ""
    is_wrapped = last and len(lines[last - 1]) > _LONGEST_HEADING
    return last_sentence(" ".join(lines[last - bool(is_wrapped) : last + 1]))
