"""A PDF or a scanned picture, opened for reading."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeVar

from extraction.geometry import WHOLE_PAGE, Box, Spot
from extraction.pages import Page, TextSource
from extraction.pdf.cache import Cache
from extraction.pdf.connection import Connection
from extraction.pdf.limits import DEFAULT_LIMITS, Limits
from extraction.pdf.messages import (
    CountPages,
    Kind,
    Layer,
    PageText,
    ReadText,
    ReadWords,
    Render,
    Unlock,
)
from extraction.pdf.search import folded, matches_on

T = TypeVar("T")
Progress = Callable[[str, int, int], None]

_PAGES_A_REQUEST = 8
_SECONDS_BETWEEN_REPORTS = 0.5
_MAX_MATCHES = 200
_UNLOCKED = "unlocked.pdf"


class PdfDocument:
    """Implements `extraction.pages.Document`. Pages count from 1; any other number is an IndexError."""

    def __init__(self, texts: list[PageText], connection: Connection, cache: Cache, progress: Progress) -> None:
        self._texts = texts
        self._connection = connection
        self._cache = cache
        self._progress = progress
        self._pages: dict[int, Page] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pages.clear()

    @property
    def page_count(self) -> int:
        return len(self._texts)

    def sizes(self) -> tuple[tuple[float, float], ...]:
        return tuple((page.width, page.height) for page in self._texts)

    def text(self, number: int) -> str:
        return self._entry(number).text

    def page(self, number: int) -> Page:
        entry = self._entry(number)
        if entry.layer.needs_ocr and not entry.text:
            return Page(number, entry.width, entry.height, (), TextSource.UNREADABLE)
        if (page := self._pages.get(number) or self._cache.load(f"words-{number}", Page)) is None:
            page = self._connection.ask(ReadWords(number), Page)
            self._cache.store(f"words-{number}", page)
        self._pages[number] = page
        return replace(page, source=TextSource.UNREADABLE) if entry.layer.needs_ocr else page

    def image(self, number: int, *, scale: float = 2.0) -> bytes:
        """The page as WebP, at `scale` pixels a point unless that would be too many."""
        name = f"image-{number}-{scale:g}.webp"
        if (image := self._cache.read(name)) is None:
            image = self.crop(number, WHOLE_PAGE, scale=scale)
            self._cache.write(name, image)
        return image

    def crop(self, number: int, box: Box, *, scale: float = 2.0) -> bytes:
        """Part of the page as WebP. The box may reach past the page's edges."""
        # Lossless is both sharper and smaller for type, but several times larger for a scan's grain.
        lossless = self._entry(number).layer is not Layer.MISSING
        return self._connection.ask(Render(number, scale, Box(*box), lossless), bytes)

    def search(self, query: str) -> list[Spot]:
        """The first 200 matches, in page order."""
        spots: list[Spot] = []
        if wanted := folded(query):
            for number in range(1, self.page_count + 1):
                if len(spots) < _MAX_MATCHES and wanted in folded(self.text(number)):
                    spots += matches_on(self.page(number), wanted)
        return spots[:_MAX_MATCHES]

    def unreadable_pages(self) -> tuple[int, ...]:
        return tuple(number for number, page in enumerate(self._texts, 1) if page.layer.needs_ocr)

    @property
    def needs_ocr(self) -> bool:
        return 2 * len(self.unreadable_pages()) >= sum(page.layer is not Layer.BLANK for page in self._texts) > 0

    def _entry(self, number: int) -> PageText:
        if not 1 <= number <= self.page_count:
            raise IndexError(f"There is no page {number}: the file has {self.page_count}.")
        return self._texts[number - 1]


def _connect(path: Path, cache: Cache, limits: Limits, password: str | None) -> Connection:
    """Page images are wanted long after the upload. An unlocked copy spares anybody keeping the password."""
    unlocked = cache.path(_UNLOCKED)
    if password and not unlocked.exists():
        locked = Connection(path, limits, password)
        if locked.source.kind is Kind.PDF:
            cache.write(_UNLOCKED, locked.ask(Unlock(), bytes))
    return Connection(unlocked if unlocked.exists() else path, limits)


def _read_text(connection: Connection, limits: Limits, progress: Progress) -> list[PageText]:
    count = connection.ask(CountPages(), int)
    limits.check_pages(count)
    step = max(_PAGES_A_REQUEST, count // 40)
    tasks = [ReadText(first, min(count, first + step - 1)) for first in range(1, count + 1, step)]
    texts: list[PageText] = []
    reported = time.monotonic()
    for part in connection.ask_each(tasks, list[PageText]):
        texts += part
        if len(texts) == count or time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            progress("Reading text", len(texts), count)
            reported = time.monotonic()
    return texts


def open_document(
    path: Path,
    *,
    cache_dir: Path,
    password: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Progress | None = None,
) -> PdfDocument:
    """Reads every page's text, unless `cache_dir`, which belongs to this one file, already holds it.

    Raises the errors in `extraction.errors`. `progress` is called with a stage in words, pages done and pages in all.
    """
    cache = Cache(cache_dir)
    progress = progress or (lambda stage, done, total: None)
    connection = _connect(path, cache, limits, password)
    if (texts := cache.load("text", list[PageText])) is None:
        texts = _read_text(connection, limits, progress)
        cache.store("text", texts)
    return PdfDocument(texts, connection, cache, progress)
