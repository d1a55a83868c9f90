"""Find, from plain text alone, the few pages that are worth laying out."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from extraction.pages import Document
from extraction.tables.model import StatementKind
from extraction.tables.titles import title_in
from extraction.vocabulary.lookup import has_word, is_a, mentions, squashed_pattern
from extraction.vocabulary.text import squashed

MAIN_KINDS = (StatementKind.INCOME, StatementKind.BALANCE, StatementKind.CASH_FLOW)
SIGNATURES = {
    StatementKind.INCOME: ("top_line", "tax", "bottom_line", "per_share"),
    StatementKind.BALANCE: ("assets", "liabilities", "capital"),
    StatementKind.CASH_FLOW: ("operating", "investing", "financing"),
}
_LINE_OF_FIGURES = re.compile(r"[\d)—–-] ?\r?$", re.M)
_FEWEST_LINES_OF_FIGURES = 4
_NEIGHBOURHOOD = 6


@dataclass(frozen=True, slots=True)
class Lead:
    """A page that may hold a statement. A likelier page scores higher."""

    page: int
    kind: StatementKind
    score: float
    titled: bool = True


def titled_kinds(text: str) -> set[StatementKind]:
    """The statements whose titles stand on lines of their own in a page's text."""
    return set(_titles(_lines(text)))


def find_leads(document: Document) -> tuple[Lead, ...]:
    """Best first. Pages without a title are considered only for a statement that no page names."""
    texts = {number: document.text(number) for number in range(1, document.page_count + 1)}
    tabular = {n: text for n, text in texts.items() if len(_LINE_OF_FIGURES.findall(text)) >= _FEWEST_LINES_OF_FIGURES}
    leads = [lead for number, text in tabular.items() for lead in _titled_leads(number, text)]
    if missing := [kind for kind in MAIN_KINDS if not any(lead.kind == kind and lead.score >= 4 for lead in leads)]:
        leads += [lead for number, text in tabular.items() for lead in _untitled_leads(number, text, missing)]
    ranked = [replace(lead, score=lead.score + _company_kept(lead, leads)) for lead in leads]
    return tuple(sorted(ranked, key=lambda lead: (-lead.score, lead.page)))


def signature_share(kind: StatementKind, text: str) -> float:
    """The share of the statement's telling rows that the text has."""
    letters = squashed(text)
    found = [squashed_pattern(f"signature.{name}").search(letters) is not None for name in SIGNATURES[kind]]
    return sum(found) / len(found)


def standing(title: str) -> float:
    """How much a title's wording speaks for, or against, its being the group's own full statement."""
    group, parent = has_word("entity.group", title), has_word("entity.parent", title)
    return (1.5 if group else -2.0 if parent else 0.0) - 2.5 * has_word("entity.decoy", title)


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.splitlines()) if line]


def _titles(lines: list[str]) -> dict[StatementKind, str]:
    short = [line if len(line) < 150 else "" for line in lines]
    wrapped = [f"{upper} {lower}" for upper, lower in pairwise(short) if 0 < len(upper) < 50 and 0 < len(lower) < 50]
    titles: dict[StatementKind, str] = {}
    for line in (*short, *wrapped):
        if (kind := title_in(line)) and (kind not in titles or standing(line) > standing(titles[kind])):
            titles[kind] = line
    return titles


def _titled_leads(number: int, text: str) -> list[Lead]:
    lines = _lines(text)
    titles = _titles(lines)
    if not titles:
        return []
    comprehensive = titles.get(StatementKind.COMPREHENSIVE_INCOME)
    if comprehensive and StatementKind.INCOME not in titles and mentions("signature.top_line", text):
        titles[StatementKind.INCOME] = comprehensive
    prose = sum(len(line) > 110 and not line[-1].isdigit() for line in lines)
    setting = (
        mentions("page.statement_footer", " ".join(lines[:8] + lines[-8:]))
        - 2.0 * any(is_a("page.commentary", line) and not line.endswith(".") for line in lines[:5])
        - min(prose / 8, 1.5)
        - 3.0 * (len(titles) > 3)
    )
    leads = []
    for kind, title in titles.items():
        share = signature_share(kind, text) if kind in SIGNATURES else 0.5
        second_best = 0.5 * (kind == StatementKind.INCOME and title is comprehensive)
        if share >= 0.3:
            leads.append(Lead(number, kind, 2 + 4 * share + standing(title) + setting - second_best))
    return leads


def _untitled_leads(number: int, text: str, kinds: list[StatementKind]) -> list[Lead]:
    lines = _lines(text)
    density = len(_LINE_OF_FIGURES.findall(text)) / len(lines)
    if density < 0.35:
        return []
    shares = {kind: signature_share(kind, text) for kind in kinds}
    return [Lead(number, kind, 3 * share + density, titled=False) for kind, share in shares.items() if share >= 0.75]


def _company_kept(lead: Lead, leads: list[Lead]) -> float:
    """The primary statements follow each other; a summary or an extract stands alone."""
    near = {
        other.kind
        for other in leads
        if other.kind != lead.kind and abs(other.page - lead.page) <= _NEIGHBOURHOOD and other.score >= lead.score - 2.5
    }
    return sum(1.0 if kind in MAIN_KINDS else 0.4 for kind in near)
