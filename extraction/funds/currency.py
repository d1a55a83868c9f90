"""The currency of a fund document's amounts. Its type has no field for that."""

import re
from collections import Counter
from collections.abc import Iterator

from extraction.funds.forms import Form, fee_pages, form_of, key_pages
from extraction.geometry import Spot
from extraction.layout.page import lines_on
from extraction.pages import Document
from extraction.text.currencies import CURRENCY_SIGN, currency_named_in
from extraction.text.folding import spaced
from extraction.text.vocabulary import data_file

# Case and spaces count, or "Class C $288" would be in Canadian dollars.
_UNIT = rf"(?<![A-Za-z])(?:{CURRENCY_SIGN}|[A-Z]{{3}}|[Ee]uros?|kr)(?![A-Za-z])"
_BESIDE_A_NUMBER = re.compile(rf"{_UNIT}(?= ?\d)|(?<=\d){_UNIT}|(?<=\d ){_UNIT}")
_DECLARATION = re.compile(
    r"(?:(?:base|class|fund|reference|dealing) currency(?: of the \w+)?(?: is)?"
    r"|all (?:dollar )?amounts(?: \w+){0,5} in)(?: the)?(?P<name>(?: \S+){1,2})"
)


def fund_currency(document: Document, figure: Spot | None) -> str | None:
    """The unit beside the numbers on the figure's line, or else on the pages that give the fund's costs."""
    is_key = form_of(document) is Form.KEY_INFORMATION
    costs = list(key_pages(document)) if is_key else fee_pages(document)[:1]
    lines = lines_on(document.page(figure.page)) if figure else ()
    own = [line.whole.text for line in lines if figure and line.whole.box.contains(*figure.box.centre)]
    for texts in (own, map(document.text, costs)):
        if units := Counter(unit for text in texts for unit in _units(text)):
            unit = units.most_common(1)[0][0]
            return currency_named_in(unit) or _whose(unit, document, max(costs, default=1))
    return None


def _units(text: str) -> Iterator[str]:
    return (unit for unit in _BESIDE_A_NUMBER.findall(text) if currency_named_in(unit) or _sharing(unit))


def _sharing(sign: str) -> list[str]:
    """The currencies that are written with a sign such as "$" or "kr"."""
    shared = data_file("currencies")["shared"].items()
    return [code for pattern, codes in shared if re.fullmatch(pattern, spaced(sign)) for code in codes]


def _whose(sign: str, document: Document, last_page: int) -> str | None:
    """Only a declaration counts, since a fund often names the currencies that it invests in."""
    text = spaced(" ".join(map(document.text, range(1, last_page + 1))))
    named = (currency_named_in(match["name"]) for match in _DECLARATION.finditer(text))
    return next((code for code in named if code in _sharing(sign)), "USD" if sign == "$" else None)
