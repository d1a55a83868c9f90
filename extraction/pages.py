"""A page's words, and the document that supplies them."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Protocol

from extraction.geometry import Box, Spot

HARD_TO_READ = "The scan is hard to read here."


class TextSource(StrEnum):
    EMBEDDED = "embedded"
    OCR = "ocr"
    UNREADABLE = "unreadable"


@dataclass(frozen=True, slots=True)
class Word:
    """A run of characters with no space in it. Its box spans the font's line height, so a line's words align."""

    text: str
    box: Box
    size: float = 0.0
    bold: bool = False
    # Clockwise degrees (0, 90, 180 or 270) by which the displayed page must turn for this word to read upright.
    turn: int = 0
    # A footnote mark: small, and above its neighbour's baseline.
    raised: bool = False
    # Below 1 only for OCR: how sure it is of the word's least certain character.
    confidence: float = 1.0
    # A figure that was added beside its cell is read in the cell, so many points to the right and down when upright.
    shift: tuple[float, float] | None = None

    @property
    def is_uncertain(self) -> bool:
        return self.confidence < 0.8


@dataclass(frozen=True, slots=True)
class Page:
    """Width and height are in points, as displayed."""

    number: int
    width: float
    height: float
    words: tuple[Word, ...]
    source: TextSource = TextSource.EMBEDDED
    # Its figures may not be those that it shows. A document has OCR check them before it hands the page out.
    suspect: bool = False
    # False for an unreadable page on which a quick look by OCR saw no rows of figures.
    may_hold_table: bool = True

    def __hash__(self) -> int:
        """From a few words only, since a page is the key of several caches and hashing all its words is slow."""
        return hash((self.number, len(self.words), self.words[:3]))


class Document(Protocol):
    """A file that has been opened for reading. Pages count from 1, and whatever is read once is cached."""

    @property
    def page_count(self) -> int: ...

    def text(self, number: int) -> str:
        """The page's plain text, cheap enough to ask of every page. For a scan, what OCR has read so far."""

    def page(self, number: int) -> Page:
        """The page's words with their boxes. A page that needs OCR is unreadable until it has been read.

        An unreadable page still has the few sound words that it may carry, such as a heading over a picture.
        """


def pages_from(document: Document, first: int, count: int) -> range:
    """The numbers of `count` pages, without those that the document does not have."""
    return range(max(1, first), min(document.page_count + 1, first + count))


def is_uncertain_at(document: Document, spot: Spot) -> bool:
    return any(spot.box.contains(*word.box.centre) for word in _uncertain_words(document.page(spot.page)))


@lru_cache(maxsize=32)
def _uncertain_words(page: Page) -> tuple[Word, ...]:
    """Cached, since every cell of a table asks."""
    return tuple(word for word in page.words if word.is_uncertain)


def printed_lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.splitlines()) if line]
