"""Finding one wording of a class lesson in one fund's pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from extraction.fields import FieldSpec
from extraction.funds.fee_table import kind_of_row
from extraction.funds.sections import Section
from extraction.funds.share_classes import is_added_column
from extraction.lessons.columns.class_printings import Printing, cells_on, passages_on
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.anchors import apply_anchor
from extraction.lessons.keys import heading_key
from extraction.lessons.kinds import AnchorLesson, ClassWording
from extraction.pages import Document, Page
from extraction.statements.reading import Reading
from extraction.text.likeness import likeness, stems, terms, topic_stems
from extraction.text.vocabulary import mentions, phrases
from extraction.values import Value

EXACT = 1.0
# The fit of a class's first line under the right column, whatever that line is called.
_FIRST_LINE = 0.7
_ALIKE = 0.5
_SAME_PASSAGE = 0.8
_PAGES_TO_LAY_OUT = 6
# Further on, a line that is only alike is about something else.
_SUMMARY_PAGES = 16


@dataclass(frozen=True, slots=True)
class Match:
    """`fit` is `EXACT` only if the page has the wording's very words."""

    printing: Printing
    fit: float


def matches_of(filing: FilingIndex, spec: FieldSpec, section: Section, wording: ClassWording) -> list[Match]:
    """In printed order."""
    if wording.anchor:
        result = apply_anchor(within(filing, section), spec, AnchorLesson((wording.anchor,)), Value(), own=True)
        return [Match(Printing(result.value, ()), EXACT if result.sure else _ALIKE)] if result else []
    matches: list[Match] = []
    for page in _likely_pages(filing, section, wording):
        first = next((each.printing.page for each in matches if each.fit == EXACT), None)
        if first and page != first + 1 and not wording.occurrence:
            continue
        matches += _on_page(filing, spec, section, wording, page)
    # A table that runs on may print no heading on its next page.
    if not wording.passage and (best := max(matches, key=lambda each: each.fit, default=None)):
        page, seen = best.printing.page, {each.printing.page for each in matches}
        while (page := page + 1) in section.pages and _lacks_classes(matches, best.fit, section):
            more = [] if page in seen else list(_on_page(filing, spec, section, wording, page))
            if not more and page not in seen:
                break
            matches += more
    return sorted(matches, key=lambda each: section.pages.index(each.printing.page))


def within(filing: FilingIndex, section: Section) -> FilingIndex:
    """The filing as if only the section's pages had text."""
    if section not in filing.parts:
        reading = Reading(_SomePages(filing.document, section.pages), filing.reading.doc_type)
        filing.parts[section] = FilingIndex(reading)
    return filing.parts[section]


@lru_cache(maxsize=4096)
def cell_fit(wording: ClassWording, lines: tuple[str, ...], column: str, on_first_line: bool) -> float:
    """The table may run the other way than where the wording was learned."""
    straight = max(_fit(wording.line, line) for line in lines) * _fit(wording.column, column)
    turned = _fit(wording.line, column) * max(_fit(wording.column, line) for line in lines)
    if wording.first_line and not on_first_line and not (wording.line and straight == EXACT):
        straight = 0.0
    elif wording.first_line:
        straight = max(straight, _FIRST_LINE * _fit(wording.column, column))
    return max(straight, turned)


def _on_page(
    filing: FilingIndex, spec: FieldSpec, section: Section, wording: ClassWording, page: int
) -> Iterator[Match]:
    for each in (passages_on if wording.passage else cells_on)(filing, spec, section, page):
        if wording.passage:
            fit = _passage_fit(wording.passage, each.passage)
        else:
            fit = cell_fit(wording, each.lines, each.column, each.on_first_line)
        # A figure that a built-in column has is no guess at an added one.
        is_taken = each.value.evidence and each.value.evidence.figure in section.figures
        may_guess = page in section.pages[:_SUMMARY_PAGES] and not (is_taken and is_added_column(spec.name))
        if fit == EXACT or (fit >= _ALIKE and may_guess):
            yield Match(each, fit)


def _lacks_classes(matches: Sequence[Match], fit: float, section: Section) -> bool:
    named = {name for each in matches if each.fit >= min(fit, _FIRST_LINE) for name in each.printing.classes}
    return bool(named) and not named.issuperset(section.classes)


def _likely_pages(filing: FilingIndex, section: Section, wording: ClassWording) -> list[int]:
    """In order, those that have most of the wording's words."""
    years = heading_key(wording.column)[0] or heading_key(wording.line)[0]
    words = stems(wording.passage) | stems(wording.line) | (frozenset() if years else stems(wording.column))
    shares = {}
    for page in section.pages:
        share = sum(word in filing.page_letters[page] for word in words) / len(words) if words else 1.0
        has_period = bool(years) and mentions(f"fund_years.{years}", filing.document.text(page))
        if has_period or (share >= _ALIKE and (words or not years)):
            shares[page] = share + has_period
    best = sorted(shares, key=lambda page: -shares[page])[:_PAGES_TO_LAY_OUT]
    return [page for page in section.pages if page in best]


@lru_cache(maxsize=4096)
def _fit(wanted: str, printed: str) -> float:
    (years, words), (own_years, own_words) = heading_key(wanted), heading_key(printed)
    if (years, words) == (own_years, own_words):
        return EXACT
    if years or own_years:
        return 0.85 * (years == own_years)
    if not (words and own_words):
        # The column of a fund without classes may have any heading.
        return 0.0 if words else 0.8
    kind, own_kind = kind_of_row(wanted), kind_of_row(printed)
    if kind != own_kind and kind and own_kind:
        return 0.0
    mine, theirs = (terms(each) - terms(" ".join(phrases("fund_cue.any_label"))) for each in (wanted, printed))
    if not (mine and theirs):
        return 0.9 * (words in own_words or own_words in words) * (mine == theirs)
    shared = 2 * len(mine & theirs) / (len(mine) + len(theirs)) if likeness(wanted, printed) else 0.0
    return min(0.95, max(shared, 0.75 * (kind == own_kind and kind not in (None, "other"))))


def _passage_fit(wanted: str, passage: str) -> float:
    words, own = topic_stems(wanted), topic_stems(passage)
    share = 2 * len(words & own) / (len(words) + len(own) or 1)
    return EXACT if share >= _SAME_PASSAGE else share


@dataclass(frozen=True)
class _SomePages:
    document: Document
    pages: tuple[int, ...]

    @property
    def page_count(self) -> int:
        return self.document.page_count

    def text(self, number: int) -> str:
        return self.document.text(number) if number in self.pages else ""

    def page(self, number: int) -> Page:
        return self.document.page(number)
