"""A PDF or a scanned picture, opened for reading."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeVar

from extraction.geometry import WHOLE_PAGE, Box, Spot
from extraction.pages import Page, TextSource
from extraction.pdf.cache import Cache
from extraction.pdf.connection import Connection
from extraction.pdf.limits import DEFAULT_LIMITS, Limits
from extraction.pdf.messages import FileFormat, OcrPage, PageText, Skim, Task, TextLayer
from extraction.pdf.ocr_cache import OcrCache
from extraction.pdf.readers import OCR_READERS, READERS
from extraction.pdf.search import folded, matches_on

T = TypeVar("T")
Progress = Callable[[str, int, int], None]

_PAGES_A_REQUEST = 8
_SECONDS_BETWEEN_REPORTS = 0.5
_MAX_MATCHES = 200
_UNLOCKED = "unlocked.pdf"


class PdfDocument:
    """Implements `extraction.pages.Document`. Pages count from 1; any other number is an IndexError."""

    def __init__(
        self, texts: list[PageText], connection: Connection, cache: Cache, progress: Progress, *, read_ahead: bool
    ) -> None:
        self._texts = texts
        self._connection = connection
        self._cache = cache
        self._progress = progress
        self._pages: dict[int, Page] = {}
        self._read_ahead_threads = ThreadPoolExecutor(READERS.readers_per_file) if read_ahead else None
        self._ahead: dict[int, Future[Page]] = {}
        self._without_text = [number for number, page in enumerate(texts, 1) if page.layer.needs_ocr]
        self._ocr = OcrCache(cache, len(texts))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._read_ahead_threads:
            self._read_ahead_threads.shutdown(wait=False, cancel_futures=True)
        self._read_ahead_threads = None
        self._ahead.clear()
        self._pages.clear()

    @property
    def page_count(self) -> int:
        return len(self._texts)

    def sizes(self) -> tuple[tuple[float, float], ...]:
        return tuple((page.width, page.height) for page in self._texts)

    def text(self, number: int) -> str:
        if reading := self._ocr.readings.get(number):
            return reading.text
        skim = self._ocr.skims.get(number)
        return skim.headings if skim and skim.headings else self._page_text(number).text

    def page(self, number: int) -> Page:
        page = self._unchecked_page(number)
        if not page.suspect or page.source is TextSource.UNREADABLE:
            return page
        task = Task("proofread", number)
        page = self.derived(number, "proofread", Page, lambda: self._connection.ask(task, Page, pool=OCR_READERS))
        self._pages[number] = page
        return page

    def read_ahead(self, numbers: Iterable[int]) -> None:
        """Starts on the words of pages that will be asked for. A file that has been opened before has them cached."""
        if not self._read_ahead_threads:
            return
        for number in numbers:
            page_text = self._page_text(number)
            if not (number in self._pages or number in self._ahead or page_text.words or page_text.layer.needs_ocr):
                task = Task("read_words", number)
                self._ahead[number] = self._read_ahead_threads.submit(self._connection.ask, task, Page)

    def image(self, number: int, *, scale: float = 2.0) -> bytes:
        """The page as WebP, at `scale` pixels a point unless that would be too many."""
        name = f"image-{number}-{scale:g}.webp"
        if (image := self._cache.read(name)) is None:
            image = self.crop(number, WHOLE_PAGE, scale=scale)
            self._cache.write(name, image)
        return image

    def crop(self, number: int, box: Box, *, scale: float = 2.0) -> bytes:
        """Part of the page as WebP. The box may reach past the page's edges."""
        task = Task("render", number, box=Box(*box), scale=scale, scanned=self._is_picture(number))
        return self._connection.ask(task, bytes)

    def derived(self, number: int, name: str, record: type[T], work_out: Callable[[], T]) -> T:
        """What `work_out` makes of a page, cached with the page unless OCR has yet to read it."""
        if number in self.unreadable_pages():
            return work_out()
        if (result := self._cache.load(f"{name}-{number}", record)) is None:
            result = work_out()
            self._cache.store(f"{name}-{number}", result)
        return result

    def search(self, query: str) -> list[Spot]:
        """The first 200 matches, in page order."""
        spots: list[Spot] = []
        if wanted := folded(query):
            for number in range(1, self.page_count + 1):
                if len(spots) < _MAX_MATCHES and wanted in folded(self.text(number)):
                    spots += matches_on(self._unchecked_page(number), wanted)
        return spots[:_MAX_MATCHES]

    def unreadable_pages(self) -> tuple[int, ...]:
        """The pages with no text, or garbled text, that OCR has not read yet."""
        return tuple(number for number in self._without_text if number not in self._ocr.readings)

    def recognised_pages(self) -> tuple[int, ...]:
        return tuple(sorted(self._ocr.readings))

    @property
    def needs_ocr(self) -> bool:
        """True of a scan, however much of it has been read, and not of a report with a few picture pages."""
        return 2 * len(self._without_text) >= sum(page.layer is not TextLayer.BLANK for page in self._texts) > 0

    @property
    def is_searchable_scan(self) -> bool:
        return 2 * sum(page.layer is TextLayer.UNPAINTED for page in self._texts) > self.page_count

    def skim(self, numbers: Iterable[int]) -> None:
        """A cheap look at those of the pages that are unreadable. It feeds `text` the headings over their tables."""
        pages = sorted(set(numbers).intersection(self.unreadable_pages()) - self._ocr.skims.keys())
        skims = self._connection.ask_each([Task("skim_scan", number) for number in pages], Skim, pool=OCR_READERS)
        for number, skim in zip(pages, skims, strict=True):
            self._ocr.keep_skim(number, skim)
            self._progress("Looking through the scan", number, self.page_count)

    def rows_of_figures(self, number: int) -> int:
        """How many lines of a table `skim` saw on the page."""
        skim = self._ocr.skims.get(number)
        return skim.rows_of_figures if skim else 0

    def ocr(self, numbers: Iterable[int]) -> None:
        """A careful reading of those of the pages that are unreadable. It feeds `text` and `page`."""
        self.ocr_despite_text(set(numbers).intersection(self.unreadable_pages()))

    def ocr_despite_text(self, numbers: Iterable[int]) -> None:
        """The same for any pages. What is read takes the place of their own text."""
        pages = sorted(set(numbers) - self._ocr.readings.keys())
        tasks = [Task("read_scan", number, scanned=self._is_picture(number)) for number in pages]
        readings = self._connection.ask_each(tasks, OcrPage, pool=OCR_READERS)
        for done, number in enumerate(pages):
            self._progress("Recognising text", done, len(pages))
            self._ocr.keep_reading(number, next(readings))

    def ocr_results(self) -> bytes | None:
        """Everything that OCR has read, as JSON, to keep somewhere safer than a cache."""
        return self._ocr.export()

    def adopt_ocr(self, results: bytes) -> None:
        """Takes in another machine's `ocr_results` for the same file."""
        self._ocr.adopt(results)

    def _unchecked_page(self, number: int) -> Page:
        if reading := self._ocr.readings.get(number):
            return reading.page
        page_text = self._page_text(number)
        if page_text.layer.needs_ocr and not page_text.text:
            return self._unreadable(Page(number, page_text.width, page_text.height, ()))
        if (page := self._pages.get(number) or page_text.words or self._cache.load(f"words-{number}", Page)) is None:
            page = self._read_words(number)
            self._cache.store(f"words-{number}", page)
        self._pages[number] = page
        return self._unreadable(page) if page_text.layer.needs_ocr else page

    def _unreadable(self, page: Page) -> Page:
        skim = self._ocr.skims.get(page.number)
        return replace(page, source=TextSource.UNREADABLE, may_hold_table=not skim or skim.has_table)

    def _read_words(self, number: int) -> Page:
        if started := self._ahead.pop(number, None):
            return started.result()
        return self._connection.ask(Task("read_words", number), Page)

    def _is_picture(self, number: int) -> bool:
        return self._page_text(number).layer is TextLayer.MISSING

    def _page_text(self, number: int) -> PageText:
        if not 1 <= number <= self.page_count:
            raise IndexError(f"There is no page {number}: the file has {self.page_count}.")
        return self._texts[number - 1]


def _connect(path: Path, cache: Cache, limits: Limits, password: str | None) -> Connection:
    """Caches an unlocked copy of a protected file, so that pages can be drawn later without the password."""
    unlocked = cache.path(_UNLOCKED)
    if password and not unlocked.exists():
        locked = Connection(path, limits, password)
        if locked.source.kind is FileFormat.PDF:
            cache.write(_UNLOCKED, locked.ask(Task("unlock"), bytes))
    return Connection(unlocked if unlocked.exists() else path, limits)


def _read_text(connection: Connection, limits: Limits, progress: Progress) -> list[PageText]:
    count = connection.ask(Task("count_pages"), int)
    limits.check_pages(count)
    step = max(_PAGES_A_REQUEST, count // 40)
    tasks = [Task("read_text", first, last_page=min(count, first + step - 1)) for first in range(1, count + 1, step)]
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
    if texts := cache.load("text", list[PageText]):
        return PdfDocument(texts, connection, cache, progress, read_ahead=False)
    texts = _read_text(connection, limits, progress)
    cache.store("text", texts)
    # Read ahead only in a new file, whose statements are about to be read.
    return PdfDocument(texts, connection, cache, progress, read_ahead=READERS.readers_per_file > 1)
