"""Which lines of a statement add up to which, and where they fail to."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from extraction.fields import FieldType
from extraction.statements.lines.line_types import line_types
from extraction.statements.profit_signs import is_result
from extraction.statements.sums import Sum, differences, sums_above_parts, sums_across
from extraction.tables.model import Column, Row, StatementKind
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word


class Footing:
    """Rows are named by their index, and `columns` by theirs in that list. `known` has the types of fields' rows."""

    def __init__(
        self, kind: StatementKind, rows: Sequence[Row], columns: Sequence[Column], known: Mapping[Row, FieldType]
    ) -> None:
        self.rows = rows
        self.amounts = [tuple(_number(row, column) for column in columns) for row in rows]
        self._found: dict[tuple[int, ...], list[Sum]] = {}
        self.types = line_types(kind, rows, self.amounts, known, self._sums_among)
        self.sums = [found for each in dict.fromkeys(self.types) for found in self._best_sums(self.of_type(each))]
        self._add_lone_terms()
        self.sums += [each for each in self._breakdowns(self.of_type(FieldType.MONEY)) if self._is_new(each)]
        self.parts = {found.total: found.terms for found in reversed(self.sums)}
        self.differences = [differences(self.amounts, found.total, found.terms) for found in self.sums]

    def of_type(self, wanted: FieldType) -> list[int]:
        return [index for index, each in enumerate(self.types) if each == wanted]

    def is_summed(self, index: int) -> bool:
        return any(found.involves(index) for found in self.sums)

    def outcomes(self, index: int, column: int) -> list[Decimal | None]:
        """For each sum that the row is in, its difference in the column: None if it does not hold there."""
        return [each[column] for found, each in zip(self.sums, self.differences, strict=True) if found.involves(index)]

    def adds_up(self, index: int, column: int) -> bool:
        return any(each is not None for each in self.outcomes(index, column))

    def failures(self, column: int) -> Iterator[tuple[int, list[int]]]:
        """Each total that ought to hold in the column and does not, with the rows that may be at fault."""
        for found, each in zip(self.sums, self.differences, strict=True):
            if each[column] is None:
                rows = (*found.terms, found.total)
                yield found.total, [row for row in rows if not self.adds_up(row, column)] or list(rows)
        for index in self.of_type(FieldType.MONEY)[1:]:
            if index not in self.parts and any(self.amounts[index]) and self._needs_parts(index):
                yield index, [*self._loose_rows_above(index), index]

    def _needs_parts(self, index: int) -> bool:
        """A total may be only carried down from above. That of a balance sheet's second side never is."""
        row = self.rows[index]
        if is_a("total_assets.opposite", row.text) and has_word("row.total", row.text):
            return True
        if not _is_named_total(row) or self.amounts[index] in self.amounts[:index]:
            return False
        return bool(self._loose_rows_above(index)) or is_a("total_liabilities.exact", row.text)

    def _best_sums(self, indexes: Sequence[int]) -> list[Sum]:
        """Lines that break a total down under it are in no later sum. That reading is taken if it explains more."""
        readings = [self._sums_among(indexes)]
        if under := [each for each in self._breakdowns(indexes) if not _is_named_total(self.rows[max(each.terms)])]:
            rest = [index for index in indexes if not any(index in each.terms for each in under)]
            readings.append([*self._sums_among(rest), *under])
        return max(readings, key=self._rows_proven)

    def _rows_proven(self, sums: Sequence[Sum]) -> int:
        holding = (each for each in sums if None not in differences(self.amounts, each.total, each.terms))
        return len({row for each in holding for row in (each.total, *each.terms)})

    def _sums_among(self, indexes: Sequence[int]) -> list[Sum]:
        key = tuple(indexes)
        if key not in self._found:
            named = {place for place, index in enumerate(indexes) if _is_named_total(self.rows[index])}
            self._found[key] = [
                Sum(indexes[each.total], {indexes[row]: sign for row, sign in each.terms.items()}, indexes[each.start])
                for each in sums_across([self.amounts[index] for index in indexes], named)
            ]
        return self._found[key]

    def _add_lone_terms(self) -> None:
        """Arithmetic cannot show that a row of dashes opens a sum, or that a total has one row. Their places do."""
        totals = {found.total for found in self.sums}
        for index in range(1, len(self.rows)):
            is_repeat = self.amounts[index] == self.amounts[index - 1] and any(self.amounts[index])
            if is_repeat and index not in totals and _is_named_total(self.rows[index]):
                self.sums.append(Sum(index, {index - 1: 1}, index - 1))
        claimed: set[int] = set()
        for place, found in enumerate(self.sums):
            first = start = min(found.terms)
            while start and start - 1 not in claimed and self._is_nil_beside(start - 1, start):
                start -= 1
            terms = {row: sign for row, sign in found.terms.items() if row not in claimed}
            self.sums[place] = Sum(found.total, dict.fromkeys(range(start, first), 1) | terms, min(start, found.start))
            claimed.update(range(start, first))

    def _is_nil_beside(self, index: int, other: int) -> bool:
        is_alike = self.rows[index].section == self.rows[other].section and self.types[index] == self.types[other]
        return is_alike and not any(self.amounts[index])

    def _breakdowns(self, indexes: Sequence[int]) -> Iterator[Sum]:
        """Rows under a total that add up to it, such as the owners' share and the minority's."""
        for found in sums_above_parts(tuple(self.amounts[index][0] for index in indexes)):
            total, terms = indexes[found.total], {indexes[row]: 1 for row in sorted(found.terms)}
            # Rows that are followed by the same figure again add up to that one.
            last = indexes[found.start]
            is_closed = self.amounts[total] in self.amounts[last : last + 2]
            if not is_closed and None not in differences(self.amounts, total, terms):
                yield Sum(total, terms, last)

    def _is_new(self, found: Sum) -> bool:
        return not all(map(self.is_summed, (found.total, *found.terms)))

    def _loose_rows_above(self, index: int) -> list[int]:
        loose: list[int] = []
        for row in range(index - 1, -1, -1):
            if self.types[row] != FieldType.MONEY or self.is_summed(row) or _is_named_total(self.rows[row]):
                break
            loose.append(row)
        return loose


def _number(row: Row, column: Column) -> Decimal:
    return cell.number if (cell := row.cell(column)) else Decimal(0)


def _is_named_total(row: Row) -> bool:
    return row.label is None or has_word("row.total", row.text) or is_a("row.net_flow", row.text) or is_result(row)
