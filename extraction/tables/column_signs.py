"""The currency signs that stand before each column's figures."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from extraction.layout.lines import Line, Token
from extraction.tables.blocks import Band
from extraction.tables.model import Column
from extraction.text.currencies import is_currency_word

_LONGEST_SIGN = 4
_AROUND_FIGURE = "0123456789.,'()-− "


def with_currency_signs(columns: list[Column], bands: Sequence[Band], lines: Sequence[Line], page: int) -> list[Column]:
    """Only where two columns are for the same period and their signs differ, as those of a translation do."""
    periods = [(column.year, column.period_end, column.months) for column in columns if column.year]
    if len(set(periods)) == len(periods):
        return columns
    before = {token: last for line in lines for last, token in pairwise(line.tokens)}
    signs = [next(filter(None, (_sign(figure, before.get(figure)) for figure in band.figures)), None) for band in bands]
    if len({sign.text for sign in signs if sign}) < 2:
        return columns
    return [
        replace(column, sign=sign.spot(page) if sign else None) for column, sign in zip(columns, signs, strict=True)
    ]


def _sign(figure: Token, before: Token | None) -> Token | None:
    for token in filter(None, (figure, before if before and not before.is_number else None)):
        text = token.text.strip(_AROUND_FIGURE)
        if 0 < len(text) <= _LONGEST_SIGN and (
            is_currency_word(text) or (len(text.strip("/$")) < 3 and text.istitle())
        ):
            return replace(token, text=text)
    return None
