"""A fee table's figures: percentages, amounts, and the words that stand for none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto

from extraction.layout.lines import Token, joined
from extraction.text.currencies import CURRENCY_SIGN, unit_pattern
from extraction.text.labels import is_a
from extraction.text.numbers import Unit, is_nil, number_or_none, read_number

_SIGN = re.compile(rf"{CURRENCY_SIGN}|(?i:{unit_pattern()})|[%()*†‡:]+")
# What a fee table puts after a figure: footnote marks, raised or not, and punctuation.
_TRAILING = re.compile(r"(?:[*†‡#^]|(?<=.)\(\w\)|(?<=[%)])[\da-eA-E](?:,[\da-e])*|[,;./])+$")
_FOOTNOTE = re.compile(r"(?:\([\da-e]\),?)+")
# "R6" is a share class, and not six rand.
_CLASS_NAME = re.compile(r"[A-Z]{1,2}-?\d\d?")
_HAS_DECIMALS = re.compile(r"[.,]\d\d?$|^0?[.,]\d+$")


class CellKind(Enum):
    PERCENT = auto()
    AMOUNT = auto()
    NONE = auto()
    INAPPLICABLE = auto()


@dataclass(frozen=True, slots=True)
class FeeCell:
    """`amount` is without its sign, since waivers are printed either way. `bare` is false if words follow."""

    token: Token
    kind: CellKind
    amount: Decimal = Decimal(0)
    bare: bool = True
    negative: bool = False

    @property
    def is_rate(self) -> bool:
        return self.kind is not CellKind.AMOUNT


def is_sign(token: Token) -> bool:
    """A currency, a per cent sign or a bracket that stands apart from its figure."""
    return _SIGN.fullmatch(token.text) is not None


def figure_of(token: Token) -> FeeCell | None:
    """A number with decimals is a rate even with no sign beside it, which some tables keep in a column of its own."""
    text = _TRAILING.sub("", token.text)
    number = number_or_none(text)
    if not number or _CLASS_NAME.fullmatch(text) or number.scale or number.has(Unit.SHARES):
        return None
    is_rate = not number.has(Unit.CURRENCY) and (number.has(Unit.PERCENT) or bool(_HAS_DECIMALS.search(number.digits)))
    # No fee runs to thousands of per cent, and no cost is given in thousandths.
    amount = read_number(text, "," if ("," in number.digits) == is_rate else ".").amount
    return FeeCell(token, CellKind.PERCENT if is_rate else CellKind.AMOUNT, abs(amount), negative=amount < 0)


def cells_of(tokens: Sequence[Token]) -> list[FeeCell]:
    """The cells that a phrase opens with, if it opens with any: "up to 5.00% of the amount", "None", "$ 571"."""
    rest = [token for token in tokens if not is_sign(token)]
    rest[1:] = [token for token in rest[1:] if not _FOOTNOTE.fullmatch(token.text)]
    while len(rest) > 1 and is_a("fund_cell.qualifier", rest[0].text):
        rest = rest[1:]
    cells = []
    for token in rest:
        if not (cell := figure_of(token) or _word_cell([token])):
            break
        cells.append(cell)
    if len(cells) == len(rest):
        return cells
    if whole := _word_cell(rest):
        return [whole]
    if cells and "%" in cells[0].token.text:
        return [replace(cells[0], bare=False)]
    return []


def _word_cell(tokens: Sequence[Token]) -> FeeCell | None:
    token = joined(tokens)
    if len(token.text) > 30:
        return None
    if is_nil(token.text) or is_a("fund_cell.none", token.text):
        return FeeCell(token, CellKind.NONE)
    return FeeCell(token, CellKind.INAPPLICABLE) if is_a("fund_cell.inapplicable", token.text) else None
