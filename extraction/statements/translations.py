"""Tell a convenience translation from the column in the filing's own currency."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from statistics import median

from extraction.geometry import Spot
from extraction.tables.model import Column, Table
from extraction.tables.scale_notes import scale_note_in
from extraction.text.currencies import currency_named_in, currency_names
from extraction.text.folding import spaced
from extraction.text.vocabulary import alternatives, has_word
from extraction.values import Evidence, Value

_FEWEST_ROWS = 4
_SAME_RATE = Decimal("0.02")
# A figure seldom doubles or halves in a year, so a column that is further off the last period's is in other money.
_UNLIKE = 2
_FOOTNOTE = re.compile(r"[*†‡]|\((?:[a-z]|\d)\)")


def currency_of(column: Column) -> str | None:
    """The code that its heading or its figures' sign names, or else that sign."""
    sign = column.sign.text if column.sign else ""
    return currency_named_in(column.heading) or currency_named_in(sign) or sign or None


def in_own_currency(columns: list[Column], table: Table) -> list[Column]:
    """Of one period's columns, those that are no translation."""
    if len(columns) < 2:
        return columns
    columns = [column for column in columns if not has_word("entity.translated", column.heading)] or columns
    # A translation usually covers one period only, and is usually into dollars.
    currencies = [currency_of(column) for column in table.columns]
    most = max(currencies.count(currency_of(column)) for column in columns)
    columns = [column for column in columns if currencies.count(currency_of(column)) == most]
    for dollars in ("USD", "$"):
        columns = [column for column in columns if currency_of(column) != dollars] or columns
    if len(columns) == 2 and _rate(table, *columns):
        return _like_other_periods(columns, table) or _without_footnote(columns)
    return columns


def translations_of(table: Table, own: Column) -> list[Column]:
    """The columns that give this one's figures in another currency."""
    others = (column for column in table.columns if column.year == own.year and column.index != own.index)
    others = (column for column in others if _period(column) == _period(own))
    others = (column for column in others if not has_word("entity.difference", column.heading))
    return [column for column in others if own.year and not column.variance and _rate(table, own, column)]


def with_own_scale(table: Table, own: Column) -> Table:
    """Shares out a note such as "in thousands of dollars and millions of won"."""
    if not table.scale_note or not (translated := translations_of(table, own)):
        return table
    spot, foreign = table.scale_note.spot, _foreign_currency(translated[0])
    parts = re.split(rf";|\s{alternatives('scale.ranging')}\s", spot.text, flags=re.IGNORECASE)
    notes = [note for part in parts if (note := scale_note_in(replace(spot, text=part))) and note.money_stated]
    ours = [note for note in notes if not _names(note.spot.text, foreign)]
    theirs = [note for note in notes if note not in ours]
    if not ours or not theirs or ours[0].money == theirs[0].money:
        return table
    columns = (
        replace(column, scale_note=replace((theirs if column in translated else ours)[0], spot=spot))
        if not column.scale_note or column.scale_note.spot == spot
        else column
        for column in table.columns
    )
    return replace(table, columns=tuple(columns), scale_note=replace(ours[0], spot=spot))


def untranslated_currency(value: Value, statements: Sequence[tuple[Table, Column | None]]) -> Value:
    """The filing's currency, if `value` is only that of its translation."""
    for table, own in statements:
        if own and (translated := translations_of(table, own)) and value.text == _foreign_currency(translated[0]):
            spots = (own.header, own.sign, table.scale_note and table.scale_note.spot, *reversed(table.caption))
            for spot in (spot for spot in spots if isinstance(spot, Spot)):
                if codes := [code for code in _codes_in(spot.text) if code != value.text]:
                    return Value(codes[0], evidence=Evidence(spot), confidence=0.97)
            if currency_of(own) != value.text:
                return value.doubted("The statements are in two currencies, and this may be the translation's.")
    return value


def _period(column: Column) -> tuple[object, ...]:
    """With its place in a correction, since a corrected figure is no translation."""
    stage = (has_word(f"entity.{name}", column.heading) for name in ("restated", "superseded", "reported"))
    return column.year, column.period_end, column.months, column.quarter, *stage


def _foreign_currency(translated: Column) -> str:
    return currency_named_in(f"{translated.heading} {translated.sign.text if translated.sign else ''}") or "USD"


def _codes_in(text: str) -> list[str]:
    return [match.lastgroup for match in currency_names().finditer(spaced(text)) if match.lastgroup]


def _names(text: str, code: str) -> bool:
    codes = _codes_in(text)
    return code in codes or (code == "USD" and not codes and has_word("unit.dollars", text))


def _ratios(table: Table, first: Column, second: Column) -> list[Decimal]:
    """Of the rows whose figures are long enough for rounding not to matter."""
    pairs = ((row.cell(first), row.cell(second)) for row in table.rows)
    return [a.number / b.number for a, b in pairs if a and b and min(abs(a.number), abs(b.number)) >= 50]


def _rate(table: Table, first: Column, second: Column) -> Decimal | None:
    """The rate of exchange, if one column is the other times a constant. Counts of shares are the same in both."""
    every = _ratios(table, first, second)
    ratios = [ratio for ratio in every if ratio != 1]
    if len(ratios) < max(_FEWEST_ROWS, len(every) / 2) or abs((rate := median(ratios)) - 1) < 2 * _SAME_RATE:
        return None
    return rate if all(abs(ratio - rate) <= _SAME_RATE * rate for ratio in ratios) else None


def _like_other_periods(columns: list[Column], table: Table) -> list[Column]:
    earlier = [column for column in table.columns if column.year and column not in columns and not column.variance]
    ratios = ((column, _ratios(table, column, other)) for column in columns for other in earlier)
    alike = {column for column, found in ratios if found and 1 / _UNLIKE < median(map(abs, found)) < _UNLIKE}
    return list(alike) if len(alike) == 1 else []


def _without_footnote(columns: list[Column]) -> list[Column]:
    marked = (
        column for column in columns if _FOOTNOTE.search(column.heading) or has_word("header.note", column.heading)
    )
    return sorted(set(columns) - set(marked), key=columns.index) or columns
