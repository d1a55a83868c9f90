"""What confirms a statement's figure, and the doubt about one that nothing does."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

from extraction.fields import FieldType
from extraction.pages import TextSource
from extraction.statements.candidate_pages import MAIN_KINDS
from extraction.statements.lines.footing import Footing
from extraction.statements.lines.line_types import decimals_of
from extraction.statements.reading import Reading
from extraction.tables.model import Column, StatementKind
from extraction.text.vocabulary import has_word
from extraction.values import Value

_SCANNED = "This was read from a scan, and no total confirms it."
_SCANNED_BLANK = "No figure was read here, but this is a scan and no total confirms that there is none."
_UNFOOTED = "No total confirms this line, and few lines of its column add up."
_MAY_NOT_BE_MONEY = "Check the scale: this line may not be an amount of money."
_MAY_BE_MONEY = "Check the scale: this line may be an amount of money."
_OF_SHARES = ("scale.shares", "eps_diluted.basic", "eps_diluted.diluted")
_FOOTED_SHARE = 0.5
# A shorter figure may have a twin by chance.
_TELLING = 100


class Proofs:
    """For one column: `place` is its index among the footing's, and `values` has its figures."""

    def __init__(
        self,
        reading: Reading,
        kind: StatementKind,
        footing: Footing,
        column: Column,
        place: int,
        values: Sequence[Value],
    ) -> None:
        self._reading, self._kind, self._footing = reading, kind, footing
        self._column, self._place, self._values = column, place, values
        self.failures = [
            (f"The lines above “{footing.rows[total].text or 'the unlabelled total'}” do not add up to it.", rows)
            for total, rows in footing.failures(place)
        ]

    def judged(self, index: int) -> Value:
        value = self._values[index]
        if doubt := self._doubt(index):
            return value.doubted(doubt, confidence=0.8)
        return value

    def _doubt(self, index: int) -> str | None:
        if failure := next((doubt for doubt, rows in self.failures if index in rows), None):
            return failure
        row, outcomes = self._footing.rows[index], self._footing.outcomes(index, self._place)
        is_scan = self._reading.document.page(row.cells[0].spot.page).source is TextSource.OCR
        if row.cell(self._column) is None:
            return _SCANNED_BLANK if is_scan and 0 not in outcomes else None
        is_repeated = self._is_repeated(index)
        if (doubt := self._type_doubt(index)) and not self._repeats_result(index):
            return doubt
        # On a scan, a difference that rounding could leave may as well be a misread digit.
        if is_repeated or 0 in outcomes or (not is_scan and (self._foots or self._footing.adds_up(index, self._place))):
            return None
        return None if self._is_income_over_shares(index) else _SCANNED if is_scan else _UNFOOTED

    def _type_doubt(self, index: int) -> str | None:
        row, own = self._footing.rows[index], self._footing.types[index]
        if own == FieldType.MONEY:
            is_summed = self._footing.is_summed(index)
            # Numbers of shares add up too, but only under the results.
            is_suspect = self._kind == StatementKind.INCOME and (not is_summed or index > self._end_of_results)
            is_about_shares = any(has_word(key, text) for key in _OF_SHARES for text in (row.text, row.heading))
            is_finer = not is_summed and decimals_of(row) > self._usual_decimals
            return _MAY_NOT_BE_MONEY if is_finer or (is_suspect and is_about_shares) else None
        if own == FieldType.COUNT:
            # A heading about shares may reach a result under it, and a balance sheet's labels speak of shares.
            is_result = has_word("net_income.profit", row.text) and not has_word("scale.shares", row.text)
            return _MAY_BE_MONEY if is_result or self._kind != StatementKind.INCOME else None
        is_whole = own == FieldType.PER_SHARE and not decimals_of(row) and self._values[index].amount
        return _MAY_BE_MONEY if is_whole and not self._is_income_over_shares(index) else None

    @cached_property
    def _end_of_results(self) -> int:
        return min(self._footing.of_type(FieldType.PER_SHARE), default=len(self._values))

    @cached_property
    def _usual_decimals(self) -> int:
        summed = [row for index, row in enumerate(self._footing.rows) if self._is_summed_money(index)]
        return max(map(decimals_of, summed), default=0)

    def _is_summed_money(self, index: int) -> bool:
        return self._footing.types[index] == FieldType.MONEY and self._footing.adds_up(index, self._place)

    @cached_property
    def _foots(self) -> bool:
        money = self._footing.of_type(FieldType.MONEY)
        return sum(map(self._is_summed_money, money)) >= _FOOTED_SHARE * len(money)

    def _repeats_result(self, index: int) -> bool:
        amounts = self._footing.amounts
        return any(amounts[index]) and amounts[index] in amounts[: min(index, self._end_of_results)]

    def _is_repeated(self, index: int) -> bool:
        """Whether the same amount of money is printed in another line, or on another statement."""
        number = abs(self._footing.amounts[index][self._place])
        return self._footing.types[index] == FieldType.MONEY and number >= _TELLING and self._printed[number] > 1

    @cached_property
    def _printed(self) -> Counter[Decimal]:
        others = filter(None, (self._reading.primary(kind) for kind in MAIN_KINDS if kind != self._kind))
        rows = (*self._footing.rows, *(row for table in others for row in table.rows))
        return Counter(number for row in rows for number in {abs(cell.number) for cell in row.cells})

    def _is_income_over_shares(self, index: int) -> bool:
        value, cell = self._values[index], self._footing.rows[index].cell(self._column)
        if self._footing.types[index] != FieldType.PER_SHARE or not value.amount or not cell:
            return False
        money, counts = (
            [amount for row in self._footing.of_type(each) if (amount := self._values[row].amount)]
            for each in (FieldType.MONEY, FieldType.COUNT)
        )
        half = value.scale.scaleb(int(cell.number.as_tuple().exponent)) / 2
        return any(abs(income / shares - value.amount) <= half for income in money for shares in counts)
