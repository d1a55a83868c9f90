"""Choosing the few pages of a scan that are worth a careful reading, which takes seconds a page."""

from collections.abc import Iterable, Sequence
from string import digits
from weakref import WeakKeyDictionary

from extraction.funds.forms import Form, fee_pages, form_of, key_pages
from extraction.pages import pages_from
from extraction.pdf.document import PdfDocument
from extraction.pdf.messages import ROWS_OF_A_TABLE
from extraction.statements.candidate_pages import (
    MAIN_KINDS,
    NEARBY_PAGES,
    find_candidate_pages,
    signature_share,
    title_score,
    titled_kinds,
)
from extraction.tables.model import StatementKind
from extraction.text.vocabulary import mentions

_SHORT_FILE = 4
_BARE_COVER = 400
_SKIM_BATCH = 24
_MOST_SKIMMED = 600
_PAGES_A_KIND = 2
_ROUNDS = 2
# In characters: what a statement has without its figures, and how near the top its title is.
_LONGEST_LABELS, _DIGITS_OF_HEADINGS, _HEAD = 3500, 60, 400
# A picture this near a statement may be the one that is missing.
_BESIDE = 3
_MOST_UNTITLED = 6
_MOST_FUND_PAGES = 10

_LACKING: WeakKeyDictionary[PdfDocument, bool] = WeakKeyDictionary()
_WITHOUT_FIGURES: WeakKeyDictionary[PdfDocument, list[int]] = WeakKeyDictionary()

Titles = dict[int, set[StatementKind]]


def wants_ocr(document: PdfDocument) -> bool:
    """Whether reading the document will take OCR, and so much longer than usual."""
    return document.is_searchable_scan or _has_pictures_to_read(document) or bool(_without_figures(document))


def _without_figures(document: PdfDocument) -> list[int]:
    """Statements whose labels are text but whose figures are not: outlines, pictures, or glyphs called letters."""
    if document not in _WITHOUT_FIGURES:
        pages = range(1, document.page_count + 1)
        bare = {number: kinds for number in pages if (kinds := _kinds_without_figures(document.text(number)))}
        found = {each.kind for each in find_candidate_pages(document) if each.titled} if bare else set()
        _WITHOUT_FIGURES[document] = [number for number, kinds in bare.items() if kinds - found][:_MOST_UNTITLED]
    return _WITHOUT_FIGURES[document]


def _kinds_without_figures(text: str) -> set[StatementKind]:
    if len(text) > _LONGEST_LABELS or sum(map(text.count, digits)) > _DIGITS_OF_HEADINGS:
        return set()
    return {kind for kind in titled_kinds(text[:_HEAD]) if kind in MAIN_KINDS and signature_share(kind, text) > 0.5}


def _has_pictures_to_read(document: PdfDocument) -> bool:
    """True of a scan, and of a report whose statements are missing from its text while some pages are pictures."""
    last = document.page_count
    covers = {1} if last > 1 and titled_kinds(document.text(last - 1)) else {1, last}
    if document.needs_ocr or set(document.unreadable_pages()) <= covers:
        return document.needs_ocr
    if document not in _LACKING:
        _LACKING[document] = _lacks_statements(document)
    return _LACKING[document]


def _lacks_statements(document: PdfDocument) -> bool:
    titled = [each for each in find_candidate_pages(document) if each.titled]
    found = {each.kind for each in titled}
    if found.issuperset(MAIN_KINDS):
        return False
    if any(abs(page - each.number) <= _BESIDE for page in document.unreadable_pages() if page > 1 for each in titled):
        return True
    if found >= {StatementKind.INCOME, StatementKind.BALANCE}:
        return False
    # Where the statements are pictures, the contents or the auditor's report still names them.
    return any(mentions("title.balance", document.text(number)) for number in range(1, document.page_count + 1))


def read_scan(document: PdfDocument) -> None:
    """Reads the cover, and then the statements or a fund's costs. Does nothing for a file that needs no OCR."""
    document.ocr_despite_text(_without_figures(document))
    if document.unreadable_pages() and _has_pictures_to_read(document):
        if document.needs_ocr:
            _read_cover(document)
        match form_of(document):
            case Form.KEY_INFORMATION:
                document.ocr(key_pages(document))
            case Form.PROSPECTUS | Form.UMBRELLA:
                _read_summary(document)
            case None:
                _read_statements(document)


def _read_cover(document: PdfDocument) -> None:
    if document.page_count <= _SHORT_FILE:
        document.ocr(pages_from(document, 1, _SHORT_FILE))
        return
    document.ocr([1])
    if len(document.text(1)) < _BARE_COVER:
        document.ocr([2])


def _read_summary(document: PdfDocument) -> None:
    """Reads from the front as far as the turnover rate, which Form N-1A puts after the fees."""
    for first in range(1, _MOST_FUND_PAGES, 2):
        pages = pages_from(document, first, 2)
        document.ocr(pages)
        if fee_pages(document) and any(
            mentions("fund_cue.of_average_value", document.text(number)) for number in pages
        ):
            return


def _read_statements(document: PdfDocument) -> None:
    """Stops skimming once a whole set of consolidated statements has been read."""
    pages = pages_from(document, 1, _MOST_SKIMMED)
    titles: Titles = {}
    for start in range(0, len(pages), _SKIM_BATCH):
        batch = pages[start : start + _SKIM_BATCH]
        document.skim(batch)
        titles |= {page: kinds for page in batch if _has_table(document, page) and (kinds := _kinds(document, page))}
        passed = {page: kinds for page, kinds in titles.items() if page < batch[-1] - 1}
        of_group = {page: kinds for page, kinds in passed.items() if _title_score(document, page) > 0}
        has_set = any(_kinds_near(of_group, page).issuperset(MAIN_KINDS) for page in of_group)
        if has_set and _read_titled(document, titles):
            return
    if not any(_read_titled(document, titles) for _ in range(_ROUNDS)):
        _read_untitled(document, titles)


def _read_titled(document: PdfDocument, titles: Titles) -> bool:
    """Whether all the statements are now found. Pages that only named one are struck from `titles`."""
    chosen = {page for kind in MAIN_KINDS for page in _best_pages(document, titles, kind)}
    runs_on = {page + 1 for page in chosen if page + 1 not in titles and _has_table(document, page + 1)}
    document.ocr(chosen | runs_on)
    candidates = [each for each in find_candidate_pages(document) if each.titled]
    for page in chosen - {each.number for each in candidates}:
        del titles[page]
    return {each.kind for each in candidates}.issuperset(MAIN_KINDS)


def _read_untitled(document: PdfDocument, titles: Titles) -> None:
    """Reads the tables near the statements found so far, in case skimming missed a title."""
    tables = [page for page in range(1, document.page_count + 1) if page not in titles and _has_table(document, page)]
    candidates = [each for each in find_candidate_pages(document) if each.number in titles]
    count = _MOST_UNTITLED // max(1, len({each.kind for each in candidates}))
    document.ocr(_likeliest(document, tables, [each.number for each in candidates])[:count])


def _kinds(document: PdfDocument, page: int) -> set[StatementKind]:
    """The statements that the page has titles of; none if it has all three, as a table of contents does."""
    kinds = titled_kinds(document.text(page))
    return set() if kinds.issuperset(MAIN_KINDS) else kinds


def _best_pages(document: PdfDocument, titles: Titles, kind: StatementKind) -> list[int]:
    """Prefers pages near the other statements' titles, since a summary or an extract stands alone."""
    pages = [page for page, kinds in titles.items() if kind in kinds]
    if kind is StatementKind.INCOME:
        combined = (page for page, kinds in titles.items() if StatementKind.COMPREHENSIVE_INCOME in kinds)
        pages += [page for page in combined if kind not in _kinds_near(titles, page)]
    scores = {page: len(_kinds_near(titles, page)) + _title_score(document, page) for page in pages}
    ranked = sorted(scores, key=lambda page: (-scores[page], page))
    # A statement that runs on repeats its title.
    runs_on = [page for page in ranked if page - 1 in ranked[:_PAGES_A_KIND]]
    return [page for page in (*ranked[:_PAGES_A_KIND], *runs_on) if scores[page] >= scores[ranked[0]] - 1.5]


def _title_score(document: PdfDocument, page: int) -> float:
    return max((title_score(line) for line in document.text(page).splitlines() if titled_kinds(line)), default=0.0)


def _kinds_near(titles: Titles, page: int) -> set[StatementKind]:
    return {kind for other, kinds in titles.items() if abs(other - page) <= NEARBY_PAGES for kind in kinds}


def _has_table(document: PdfDocument, page: int) -> bool:
    return document.rows_of_figures(page) >= ROWS_OF_A_TABLE


def _likeliest(document: PdfDocument, pages: Iterable[int], anchors: Sequence[int]) -> list[int]:
    if anchors:
        distances = {page: min(abs(page - anchor) for anchor in anchors) for page in pages}
        return sorted((page for page in distances if distances[page] <= 3), key=distances.__getitem__)
    return sorted(pages, key=lambda page: (-min(document.rows_of_figures(page), 15), page))
