"""Whose statements each page holds, in a file that has those of several companies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from extraction.layout.page import lines_on
from extraction.pages import Document, pages_from, printed_lines
from extraction.statements.candidate_pages import MAIN_KINDS, CandidatePage, title_score
from extraction.text.folding import has_digit, spaced
from extraction.text.labels import is_a
from extraction.text.vocabulary import alternatives, has_word, phrases, word_pattern

_COVER_PAGES = 2
_COVER_LINES = 20
_HEAD_LINES = 3
# Names that start with the same letters, so many of them, may be one company's.
_STEM = 3
_TITLE_TAIL = re.compile(rf"\s(?:[-–—]|{alternatives('entity.belonging')})\s", re.IGNORECASE)
# A page that scores this far below another is a summary or an extract, and no rival to it.
_CLOSE_PAGE = 1.5


@dataclass(frozen=True, slots=True)
class Owner:
    """`rank` is its place among the companies that the cover names, and None if the cover does not name it."""

    name: str
    rank: int | None


def owners_of(document: Document, pages: Sequence[CandidatePage]) -> dict[int, Owner]:
    """By page, the company named over its title. Empty unless the pages name several."""
    heads = {page.number: _lines_near_title(document, page) for page in pages if page.kind in MAIN_KINDS}
    found = {number: next(filter(None, map(_name_in, lines)), None) for number, lines in heads.items()}
    names = {number: name for number, name in found.items() if name}
    names |= _names_without_legal_form(document, heads, names)
    spellings = {_key(name): name for name in names.values()}
    if len(spellings) < 2:
        return {}
    covers = (number for number in pages_from(document, 1, _COVER_PAGES) if number not in names)
    texts = (_key(" ".join(line.whole.text for line in lines_on(document.page(number)))) for number in covers)
    cover = next((text for text in texts if any(key in text for key in spellings)), "")
    named = sorted((key for key in spellings if key in cover), key=lambda key: (cover.index(key), -len(key)))
    owners = {key: Owner(name, named.index(key) if key in named else None) for key, name in spellings.items()}
    return {number: owners[_key(name)] for number, name in names.items()}


def is_another_s(page: CandidatePage, pages: Sequence[CandidatePage], owners: dict[int, Owner]) -> bool:
    """Whether the page is another company's, while the one named first on the cover has as good a statement."""
    if page.number not in owners or owners[page.number].rank == 0:
        return False
    own = (each for each in pages if each.kind == page.kind and each.number in owners and owners[each.number].rank == 0)
    return any(is_as_good(each, page) for each in own)


def is_as_good(page: CandidatePage, other: CandidatePage) -> bool:
    is_titled_alike = title_score(page.title or "") >= title_score(other.title or "")
    return is_titled_alike and page.score + page.shortfall > other.score + other.shortfall - _CLOSE_PAGE


def _lines_near_title(document: Document, page: CandidatePage) -> list[str]:
    """The nearest first, since a running head may be the parent's on every page. The title may end with the name."""
    if not page.title:
        return []
    lines = printed_lines(document.text(page.number))
    at = next((index for index, line in enumerate(lines) if page.title[:20] in line), 0)
    above, tail = lines[max(at - _HEAD_LINES, 0) : at], _TITLE_TAIL.split(lines[at])[1:][-1:]
    return [*tail, lines[at], *reversed(above), *lines[at + 1 : at + 3], *lines[:_HEAD_LINES], lines[-1]]


def _names_without_legal_form(document: Document, heads: dict[int, list[str]], names: dict[int, str]) -> dict[int, str]:
    """For the other pages, a line that the cover has too, unless it only shortens one of the `names`."""
    if not names:
        return {}
    known = set(map(_key, names.values()))
    on_cover = {_key(line) for line in printed_lines(document.text(1))[:_COVER_LINES] if not has_digit(line)}
    on_cover = {key for key in on_cover if key and not any(key[:_STEM] == each[:_STEM] for each in known)}
    return {
        number: line
        for number, lines in heads.items()
        for line in reversed(lines if number not in names and number > 1 else [])
        if _key(line) in on_cover
        and not has_word("issuer.not_a_name", line)
        and not has_word("entity.not_an_owner", line)
    }


def _name_in(line: str) -> str | None:
    """The company's name that starts the line."""
    words = line.split()
    for count in range(min(len(words), 10), 1, -1) if has_word("issuer.legal_form", line) else ():
        name = " ".join(words[:count])
        if _name_pattern().fullmatch(spaced(name)) and not has_word("issuer.not_a_name", name):
            is_wording = is_a("entity.alone", name) or has_word("entity.not_an_owner", name)
            if not is_wording and not name[0].islower():
                return name.rstrip(",")
    return None


@cache
def _name_pattern() -> re.Pattern[str]:
    return re.compile(rf".{{2,}} {alternatives('issuer.legal_form')}")


def _key(text: str) -> str:
    """The same for "The Acme Corporation" and "ACME CORP.", but not for "Acme L.P."."""
    short = dict(pair.split() for pair in phrases("issuer.shortened"))
    return "".join(short.get(word, word) for word in word_pattern("issuer.article").sub("", spaced(text)).split())
