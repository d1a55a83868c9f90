"""What the finders of rows share: a chosen row, and the arithmetic that tells a total from an item."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from extraction.tables.model import Column, Row, Table
from extraction.vocabulary.lookup import is_a


@dataclass(frozen=True, slots=True)
class Pick:
    """A row that may hold a field. Finders list theirs best first."""

    row: Row
    doubt: str | None = None


class Figures:
    """A statement's rows that have an amount in one column."""

    def __init__(self, table: Table, column: Column) -> None:
        cells = [(row, row.cell(column)) for row in table.rows]
        self.rows = [row for row, cell in cells if cell and cell.unit != "%"]
        self.amounts = [cell.number for _, cell in cells if cell and cell.unit != "%"]

    def labelled(self, key: str, among: Iterable[int] | None = None) -> list[int]:
        indexes = range(len(self.rows)) if among is None else among
        return [index for index in indexes if self.rows[index].label and is_a(key, self.rows[index].text)]

    def is_bare_total(self, index: int) -> bool:
        row = self.rows[index]
        return row.label is None or is_a("row.bare_total", row.text)

    def picks(self, indexes: Iterable[int], doubt: str | None = None) -> list[Pick]:
        """`doubt` may quote the row's label as {}."""
        rows = [self.rows[index] for index in indexes]
        return [Pick(row, doubt and doubt.format(row.text or "the unlabelled total")) for row in rows]

    def index_of(self, row: Row) -> int:
        return next(index for index, own in enumerate(self.rows) if own is row)

    def sums_rows_above(self, index: int) -> bool:
        return summed_from(self.amounts, index) is not None


def agree(first: Decimal, second: Decimal, terms: int = 2) -> bool:
    """Equal, but for the rounding of each printed term."""
    exponent = min(int(first.as_tuple().exponent), int(second.as_tuple().exponent), 0)
    slack = Decimal(1).scaleb(exponent) * ((terms + 1) // 2)
    return abs(first - second) <= min(slack, abs(first) / 50)


def summed_from(amounts: Sequence[Decimal], index: int) -> int | None:
    """Where the rows that add up to this one start, if some do. A subtotal among them stands for its own rows."""
    open_rows: list[tuple[int, Decimal]] = []
    for position, amount in enumerate(amounts[: index + 1]):
        start = _first_term(open_rows, amount)
        first = position if start is None else open_rows[start][0]
        if position == index:
            return None if start is None else first
        if start is not None:
            del open_rows[start:]
        open_rows.append((first, amount))
    return None


def _first_term(open_rows: Sequence[tuple[int, Decimal]], total: Decimal) -> int | None:
    running = Decimal(0)
    for start in range(len(open_rows) - 1, -1, -1):
        amount = open_rows[start][1]
        terms = len(open_rows) - start
        # Costs are often printed without a sign, to be taken from the line above them.
        if total and terms > 1 and (agree(total, amount + running, terms) or agree(total, amount - running, terms)):
            return start
        running += amount
    return None
