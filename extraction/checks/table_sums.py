"""Whether a table's lines still add up once people have changed some of them."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from extraction.fields import TableSpec
from extraction.table_values import row_name
from extraction.values import TableRow, as_amount, grouped


@dataclass(frozen=True, slots=True)
class RowSum:
    """One total in one column, as it was read. Each of `terms` is a row's id, its sign and its amount."""

    column: str
    row: int
    label: str
    amount: Decimal
    terms: tuple[tuple[int, int, Decimal], ...]
    # How far rounding may take the terms from the total. Zero if they gave it exactly.
    rounding: Decimal

    @property
    def rows(self) -> list[int]:
        return [self.row, *(row for row, _, _ in self.terms)]

    @property
    def holds_as_read(self) -> bool:
        return abs(sum(sign * amount for _, sign, amount in self.terms) - self.amount) <= self.rounding

    def failure(self, texts: Mapping[tuple[int, str], str | None], standing: Container[int]) -> str | None:
        """`texts` are the cells that may have changed, by row and column. A sum that nobody changed is not judged."""

        def now(row: int, read: Decimal) -> Decimal:
            if row not in standing:
                return Decimal(0)
            return (as_amount(texts[row, self.column]) or Decimal(0)) if (row, self.column) in texts else read

        total, terms = now(self.row, self.amount), [now(row, read) for row, _, read in self.terms]
        if self.row not in standing or (total, terms) == (self.amount, [read for _, _, read in self.terms]):
            return None
        added = sum((sign * term for (_, sign, _), term in zip(self.terms, terms, strict=True)), Decimal(0))
        # Rounding grows with the scale, if that is what was corrected.
        growth = max(Decimal(1), abs(total / self.amount)) if self.amount else 1
        if abs(added - total) <= self.rounding * growth:
            return None
        return f"{self.label} is {grouped(total)}, but its lines add up to {grouped(added)}."


def sums_of(table: TableSpec, rows: Mapping[int, TableRow]) -> Iterator[RowSum]:
    """`rows` are by id, and their `parts` are ids too."""
    for row_id, row in rows.items():
        for column in (each for each in table.columns if row.parts and each.type.is_numeric):
            total = as_amount(row.text(column.name))
            terms = tuple(
                (part, sign, as_amount(rows[part].text(column.name)) or Decimal(0)) for part, sign in row.parts
            )
            if total is not None:
                is_exact = sum(sign * amount for _, sign, amount in terms) == total
                rounding = Decimal(0) if is_exact else row.cells[column.name].scale * ((len(terms) + 1) // 2)
                label = f"{table.label}, {column.label.lower()}: “{row_name(row, table.key) or 'Total'}”"
                yield RowSum(column.name, row_id, label, total, terms, rounding)
