"""What confirms a statement's figure, and the doubt about one that nothing does."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

from extraction.fields import FieldType
from extraction.pages import TextSource
from extraction.statements.candidate_pages import MAIN_KINDS
from extraction.statements.lines.footing import Footing, decimals_of
from extraction.statements.reading import Reading
from extraction.tables.model import Column, StatementKind
from extraction.text.vocabulary import has_word
from extraction.values import Value

_SCANNED = "This was read from a scan, and no total confirms it."
_SCANNED_BLANK = "No figure was read here, but this is a scan and no total confirms that there is none."
_UNFOOTED = "No total confirms this line, and few lines of its column add up."
_MAY_NOT_BE_MONEY = "Check the scale: this line is in no total, and may not be an amount of money."
_MAY_BE_MONEY = "Check the scale: this line may be an amount of money, and not a figure per share."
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
        self.failures = {
            f"The lines above “{footing.rows[total].text or 'the unlabelled total'}” do not add up to it.": rows
            for total, rows in footing.failures(place)
        }

    def judged(self, index: int) -> Value:
        value = self._values[index]
        if doubt := self._doubt(index):
            return value.doubted(doubt, confidence=0.8)
        return value

    def _doubt(self, index: int) -> str | None:
        if failure := next((doubt for doubt, rows in self.failures.items() if index in rows), None):
            return failure
        row, outcomes = self._footing.rows[index], self._footing.outcomes(index, self._place)
        is_scan = self._reading.document.page(row.cells[0].spot.page).source is TextSource.OCR
        # On a scan, a difference that rounding could leave may as well be a misread digit.
        if 0 in outcomes or (not is_scan and any(each is not None for each in outcomes)):
            return None
        if row.cell(self._column) is None:
            return _SCANNED_BLANK if is_scan else None
        if self._is_repeated(index):
            return None
        if doubt := self._type_doubt(index):
            return doubt
        if not is_scan and self._foots:
            return None
        return None if self._is_income_over_shares(index) else _SCANNED if is_scan else _UNFOOTED

    def _type_doubt(self, index: int) -> str | None:
        row, own = self._footing.rows[index], self._footing.types[index]
        if own == FieldType.MONEY:
            is_income = self._kind == StatementKind.INCOME
            keys = ("scale.shares", "eps_diluted.basic", "eps_diluted.diluted") if is_income else ()
            is_about_shares = any(has_word(key, text) for key in keys for text in (row.text, row.heading))
            return _MAY_NOT_BE_MONEY if is_about_shares or decimals_of(row) > self._usual_decimals else None
        is_whole = own == FieldType.PER_SHARE and not decimals_of(row) and self._values[index].amount
        return _MAY_BE_MONEY if is_whole and not self._is_income_over_shares(index) else None

    @cached_property
    def _usual_decimals(self) -> int:
        summed = [row for index, row in enumerate(self._footing.rows) if self._is_summed_money(index)]
        return max(map(decimals_of, summed), default=0)

    def _is_summed_money(self, index: int) -> bool:
        outcomes = self._footing.outcomes(index, self._place)
        return self._footing.types[index] == FieldType.MONEY and any(each is not None for each in outcomes)

    @cached_property
    def _foots(self) -> bool:
        money = self._footing.of_type(FieldType.MONEY)
        return sum(map(self._is_summed_money, money)) >= _FOOTED_SHARE * len(money)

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
