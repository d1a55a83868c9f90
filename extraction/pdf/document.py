"""A PDF or a scanned picture, opened for reading."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeVar

from extraction.errors import LimitExceededError
from extraction.geometry import Box, Spot
from extraction.pages import Page, TextSource
from extraction.pdf.cache import Cache
from extraction.pdf.kinds import identify
from extraction.pdf.limits import DEFAULT_LIMITS, Limits
from extraction.pdf.messages import (
    CountPages,
    Kind,
    Layer,
    PageText,
    ReadText,
    ReadWords,
    Render,
    Request,
    Source,
    Task,
    Unlock,
)
from extraction.pdf.readers import READERS
from extraction.pdf.search import folded, matches_on

T = TypeVar("T")
Progress = Callable[[str, int, int], None]

_WHOLE_PAGE = Box(0, 0, 1, 1)
_PAGES_A_REQUEST = 100
_MAX_MATCHES = 200
_UNLOCKED = "unlocked.pdf"


class PdfDocument:
    """Implements `extraction.pages.Document`. Pages count from 1; any other number is an IndexError."""

    def __init__(
        self, path: Path, cache: Cache, password: str | None, limits: Limits, progress: Progress | None
    ) -> None:
        self._path = path
        self._cache = cache
        self._limits = limits
        self._progress: Progress = progress or (lambda stage, done, total: None)
        self._seconds_spent = 0.0
        self._source: Source | None = None
        self._pages: dict[int, Page] = {}
        self._texts = cache.load("text", list[PageText]) or self._read_text(password)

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
        if entry.layer.needs_ocr:
            return Page(number, entry.width, entry.height, (), TextSource.UNREADABLE)
        if (page := self._pages.get(number) or self._cache.load(f"words-{number}", Page)) is None:
            page = self._ask(ReadWords(number), Page)
            self._cache.store(f"words-{number}", page)
        self._pages[number] = page
        return page

    def image(self, number: int, *, scale: float = 2.0) -> bytes:
        """The page as WebP, at `scale` pixels a point unless that would be too many."""
        name = f"image-{number}-{scale:g}.webp"
        if (image := self._cache.read(name)) is None:
            image = self.crop(number, _WHOLE_PAGE, scale=scale)
            self._cache.write(name, image)
        return image

    def crop(self, number: int, box: Box, *, scale: float = 2.0) -> bytes:
        """Part of the page as WebP. The box may reach past the page's edges."""
        self._entry(number)
        return self._ask(Render(number, scale, Box(*(min(1.0, max(0.0, side)) for side in box))), bytes)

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

    def _read_text(self, password: str | None) -> list[PageText]:
        if password and (locked := replace_password(self._locate(), password)).kind is Kind.PDF:
            # Page images are wanted long after the upload. With this copy, nobody has to keep the password.
            self._source = locked
            self._cache.write(_UNLOCKED, self._ask(Unlock(), bytes))
            self._source = None
        count = self._ask(CountPages(), int)
        self._limits.check_pages(count)
        texts: list[PageText] = []
        for first in range(1, count + 1, _PAGES_A_REQUEST):
            texts += self._ask(ReadText(first, min(count, first + _PAGES_A_REQUEST - 1)), list[PageText])
            self._progress("Reading text", len(texts), count)
        self._cache.store("text", texts)
        return texts

    def _locate(self) -> Source:
        unlocked = self._cache.path(_UNLOCKED)
        path = (unlocked if unlocked.exists() else self._path).absolute()
        status = path.stat()
        return Source(str(path), identify(path, self._limits), f"{status.st_size}:{status.st_mtime_ns}")

    def _ask(self, task: Task, answer: type[T]) -> T:
        self._source = self._source or self._locate()
        limits = replace(self._limits, seconds=self._limits.seconds - self._seconds_spent)
        started = time.monotonic()
        try:
            return READERS.ask(Request(self._source, limits, task), answer)
        except TimeoutError:
            raise LimitExceededError(
                f"Reading the file took longer than the limit of {self._limits.seconds:g} seconds."
            ) from None
        finally:
            self._seconds_spent += time.monotonic() - started


def replace_password(source: Source, password: str) -> Source:
    return Source(source.path, source.kind, source.stamp, password)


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
    return PdfDocument(path, Cache(cache_dir), password, limits, progress)
