"""Find, from plain text alone, the few pages that are worth laying out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from extraction.pages import Document, printed_lines
from extraction.tables.bilingual import titles_beside_translation
from extraction.tables.model import StatementKind, Table
from extraction.tables.overleaf import stranded_lines, stranded_text
from extraction.tables.titles import titles_in, titles_run_into
from extraction.text.folding import spaced, squashed
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, mentions, squashed_pattern, word_pattern

MAIN_KINDS = (StatementKind.INCOME, StatementKind.BALANCE, StatementKind.CASH_FLOW)
# The rows that each statement nearly always has, as entries of the vocabulary's `signature`.
SIGNATURES = {
    StatementKind.INCOME: ("top_line", "tax", "bottom_line", "per_share"),
    StatementKind.BALANCE: ("assets", "liabilities", "capital"),
    StatementKind.CASH_FLOW: ("operating", "investing", "financing"),
}
# Two figures side by side. Line breaks say little: some text layers have none, and some have one after every word.
_FIGURES = re.compile(r"\d(?:[)p]| ?\(?[DC][RrBb]\.?\)?)?[\s$£€]+[(−–—-]{0,2} ?[\d—–-]|\d\)?$", re.M)
# Digits that have no characters. They are read from the picture once the page is laid out.
_LOST_DIGITS = re.compile(r"\ufffd[\ufffd\d.,]*[\ufffd\d]|(?<=[\d.,])\ufffd")
_FEWEST_FIGURES = 5
_HEAD = 260
_LIKELY_SCORE, _CONVINCING_SCORE = 5.0, 7.0
# The primary statements are within this many pages of each other.
NEARBY_PAGES = 6


@dataclass(frozen=True, slots=True)
class CandidatePage:
    """A page that may hold a statement. A likelier page scores higher."""

    number: int
    kind: StatementKind
    score: float
    # The part of the score that the page's rows could still earn, if the statement runs on to another page.
    shortfall: float
    # As the plain text has it; None for a page that only has the right rows.
    title: str | None = None

    @property
    def titled(self) -> bool:
        return self.title is not None


def titled_kinds(text: str) -> set[StatementKind]:
    """The statements whose titles stand on lines of their own in a page's text."""
    return set(_titles(text))


def find_candidate_pages(document: Document, among: Iterable[int] | None = None) -> tuple[CandidatePage, ...]:
    """Best first. Pages without a title are considered only for a statement that no page names convincingly."""
    numbers = range(1, document.page_count + 1) if among is None else among
    texts = {number: document.text(number) for number in numbers}
    pages = [page for number, text in texts.items() for page in _titled_candidates(number, text)]
    pages += [page for number in _around(pages, texts) for page in _under_stranded_title(document, number, pages)]
    for kind in MAIN_KINDS:
        own = {page.number: page.score + _neighbour_bonus(page, pages) for page in pages if page.kind == kind}
        if max(own.values(), default=0) < _CONVINCING_SCORE:
            starts = [page for n, text in texts.items() if n not in own for page in _loosely_titled(n, text, kind)]
            pages += starts
            own |= {page.number: page.score for page in starts}
            pages += filter(None, (_untitled_candidate(n, text, kind) for n, text in texts.items() if n not in own))
    ranked = [replace(page, score=page.score + _neighbour_bonus(page, pages)) for page in pages]
    return tuple(sorted(ranked, key=lambda page: (-page.score, page.number)))


def likeliest_pages(document: Document) -> Iterator[int]:
    """The cover, and then the titled page that is likeliest for each main statement."""
    yield 1
    numbers = range(1, document.page_count + 1)
    pages = [page for number in numbers for page in _titled_candidates(number, document.text(number))]
    for kind in MAIN_KINDS:
        if own := [page for page in pages if page.kind == kind]:
            yield max(own, key=lambda page: page.score + _neighbour_bonus(page, pages)).number


def signature_share(kind: StatementKind, text: str) -> float:
    """The share of the statement's `SIGNATURES` that the text has."""
    letters = squashed(text)
    found = [squashed_pattern(f"signature.{name}").search(letters) is not None for name in SIGNATURES[kind]]
    return sum(found) / len(found)


def title_score(title: str) -> float:
    """How much a title's wording speaks for, or against, its being the group's own full statement."""
    # Ignore the issuer's name before it, which may hold "Group", and a bracket after it, which may hold "data".
    own = word_pattern("entity.name_ending").split(spaced(title))[-1] or title
    group, parent = has_word("entity.group", own), has_word("entity.parent", own)
    is_summary = has_word("entity.decoy", title.partition("(")[0])
    return (1.5 if group else -2.0 if parent else 0.0) - 2.5 * is_summary


def caption_score(table: Table) -> float:
    """`title_score` of the title, or of a short line beside it that says whose it is, such as "Parent company"."""
    own = title_score(table.title.text) if table.title else 0.0
    beside = [title_score(spot.text) for spot in table.caption if is_a("entity.alone", spot.text)]
    return own if own < 0 or len(beside) != 1 else beside[0] if not own or beside[0] < 0 else own


def table_words(table: Table) -> str:
    return " ".join(dict.fromkeys(text for row in table.rows for text in (*row.section, row.text)))


def table_signatures(kind: StatementKind, table: Table) -> float:
    return signature_share(kind, table_words(table))


def _titles(text: str) -> dict[StatementKind, str]:
    titles = dict(sorted(titles_in(text), key=lambda title: title_score(title[1])))
    return titles or dict(titles_run_into(" ".join(text[:_HEAD].split())))


@lru_cache(maxsize=2048)
def _titled_candidates(number: int, text: str, *, loosely: bool = False) -> tuple[CandidatePage, ...]:
    figures = _count_figures(text)
    if figures < _FEWEST_FIGURES:
        return ()
    titles = _titles(text) or (dict(titles_beside_translation(text[:_HEAD])) if loosely else {})
    if not titles:
        return ()
    comprehensive = titles.get(StatementKind.COMPREHENSIVE_INCOME)
    if comprehensive and StatementKind.INCOME not in titles and mentions("signature.top_line", text):
        titles[StatementKind.INCOME] = comprehensive
    prose = max(len(text.split()) - 12 * figures, 0) / 200
    context = (
        mentions("page.statement_footer", text[:300] + text[-400:])
        - 2.0 * any(is_a("page.commentary", line) and not line.endswith(".") for line in printed_lines(text)[:5])
        - min(prose, 1.5)
        - 3.0 * (len(titles) > 3)
    )
    pages = []
    for kind, title in titles.items():
        share = signature_share(kind, text) if kind in SIGNATURES else 0.5
        second_best = 0.5 * (kind == StatementKind.INCOME and title is comprehensive)
        if share >= (0.2 if loosely else 0.3):
            score = 2 + 4 * share + title_score(title) + context - second_best
            pages.append(CandidatePage(number, kind, score, 4 * (1 - share), title))
    return tuple(pages)


def _around(pages: list[CandidatePage], numbers: Iterable[int]) -> list[int]:
    """The pages near a likely statement, since the others are there too. If there is none, all of them."""
    likely = [page.number for page in pages if page.score >= _LIKELY_SCORE]
    return [number for number in numbers if not likely or any(abs(number - each) <= NEARBY_PAGES for each in likely)]


def _under_stranded_title(document: Document, number: int, found: list[CandidatePage]) -> list[CandidatePage]:
    """For a page whose statement has its title at the foot of the page before."""
    if number == 1 or not (title := stranded_text(document.text(number - 1))):
        return []
    own = {page.kind for page in found if page.number == number}
    pages = [page for page in _titled_candidates(number, f"{title}\n{document.text(number)}") if page.kind not in own]
    return pages if pages and stranded_lines(document, number) else []


def _loosely_titled(number: int, text: str, kind: StatementKind) -> list[CandidatePage]:
    """A title may share its line with its translation, and the first of many pages may have one telling row."""
    is_titled = mentions("title.stem", text[:_HEAD])
    return [page for page in _titled_candidates(number, text, loosely=True) if page.kind == kind] if is_titled else []


def _untitled_candidate(number: int, text: str, kind: StatementKind) -> CandidatePage | None:
    density = _count_figures(text) / (text.count(" ") + text.count("\n") + 1)
    share = signature_share(kind, text) if density > 0.06 else 0
    return CandidatePage(number, kind, 3 * share + min(4 * density, 1), 3 * (1 - share)) if share >= 0.75 else None


def _neighbour_bonus(page: CandidatePage, pages: list[CandidatePage]) -> float:
    """Points for each other kind of statement nearby, since a summary or an extract stands alone."""
    near = {
        other.kind
        for other in pages
        if other.kind != page.kind
        and abs(other.number - page.number) <= NEARBY_PAGES
        and other.score >= page.score - 2.5
    }
    return sum(1.0 if kind in MAIN_KINDS else 0.4 for kind in near)


def _count_figures(text: str) -> int:
    return len(_FIGURES.findall(_LOST_DIGITS.sub("00", text) if "\ufffd" in text else text))
