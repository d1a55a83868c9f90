"""One filing's statements, period and currency, each found when it is first asked for."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cache, cached_property, partial

from extraction.fields import QUARTERLY, FieldType
from extraction.geometry import Spot
from extraction.pages import Document
from extraction.statements.candidate_pages import MAIN_KINDS, CandidatePage, find_candidate_pages
from extraction.statements.candidate_rows import ColumnFigures
from extraction.statements.candidate_tables import CandidateTable, candidates_at
from extraction.statements.cell_values import CellScale, cell_value
from extraction.statements.columns import current_columns
from extraction.statements.currency import read_currency
from extraction.statements.net_income import net_income_rows
from extraction.statements.owners import Owner, is_another_s, owners_of
from extraction.statements.per_share import per_share_rows
from extraction.statements.period import read_period_end
from extraction.statements.scale_evidence import ScaleEvidence
from extraction.statements.translations import untranslated_currency
from extraction.tables.model import Cell, Column, Row, StatementKind, Table
from extraction.tables.reader import tables_on
from extraction.text.dates import years_earlier
from extraction.text.vocabulary import has_word
from extraction.values import Value

# Laying a page out can add about this much to its score, so pages further behind the best cannot win.
_MOST_LAYOUT_SCORE = 3.5
_MOST_PAGES_A_KIND = 8
# More than nearness and layout together can earn.
_ANOTHER_COMPANY = 7.0


class Reading:
    def __init__(self, document: Document, doc_type: str) -> None:
        self.document = document
        self.doc_type = doc_type
        self._interim = doc_type == QUARTERLY
        self.candidates_at = cache(partial(candidates_at, document, interim=self._interim))
        self.scales = ScaleEvidence(document, lambda: self._main_columns)
        self._primary: dict[StatementKind, list[CandidateTable]] = {}

    @cached_property
    def candidate_pages(self) -> tuple[CandidatePage, ...]:
        return find_candidate_pages(self.document)

    @cached_property
    def owners(self) -> dict[int, Owner]:
        return owners_of(self.document, self.candidate_pages)

    @cached_property
    def statements(self) -> tuple[Table, ...]:
        """Every candidate, best first: the primary statements, then the parent's, summaries and the like."""
        primary = [table for kind in StatementKind if (table := self.primary(kind))]
        found = [c for kind in StatementKind for start in self._pages_for(kind) for c in self.candidates_at(start)]
        rest = [candidate.table for candidate in _without_parts(found) if candidate.table not in primary]
        return (*primary, *rest)

    def primary(self, kind: StatementKind) -> Table | None:
        return next((candidate.table for candidate in self.candidate_tables(kind)), None)

    def candidate_tables(self, kind: StatementKind) -> list[CandidateTable]:
        """The statements of one kind whose pages scored well enough to be laid out, best first."""
        if kind not in self._primary:
            found: list[CandidateTable] = []
            for start in self._pages_for(kind):
                nearness = self._nearness(start) - _ANOTHER_COMPANY * self._is_another_s(start)
                best_possible = start.score + start.shortfall + nearness + _MOST_LAYOUT_SCORE
                if all(best_possible > other.score for other in found):
                    found += [replace(c, score=c.score + nearness) for c in self.candidates_at(start)]
            self._primary[kind] = _without_parts(found)
        return self._primary[kind]

    def tables_on(self, page: int) -> tuple[Table, ...]:
        """A statement that has a part on the page is given whole, with the rows of its other pages."""
        nearby = [
            each for each in self.candidate_pages if 0 <= page - each.number < 3 and each in self._pages_for(each.kind)
        ]
        wholes = _without_parts([candidate for start in nearby for candidate in self.candidates_at(start)])
        wholes += [each for kind in MAIN_KINDS for each in self.candidate_tables(kind) if page in each.table.pages[3:]]
        wholes.sort(key=lambda whole: whole.table.kind not in MAIN_KINDS)
        tables = tables_on(self.document, page)
        found = [next((whole.table for whole in wholes if table in whole.parts), table) for table in tables]
        return tuple(table for index, table in enumerate(found) if not any(table is seen for seen in found[:index]))

    def cell_at(self, figure: Spot, kind: StatementKind) -> tuple[Table, Row, Cell] | None:
        """Where a figure stands. The primary statement is tried first: it is laid out already, and likeliest."""
        for tables in (lambda: filter(None, [self.primary(kind)]), lambda: self.tables_on(figure.page)):
            cells = ((table, row, cell) for table in tables() for row in table.rows for cell in row.cells)
            if found := next((each for each in cells if each[2].spot == figure), None):
                return found
        return None

    @cached_property
    def period_end_value(self) -> Value:
        return read_period_end(self.document, self._main_columns)

    @property
    def period_end(self) -> date | None:
        return self.period_end_value.period_end

    @cached_property
    def currency_value(self) -> Value:
        return untranslated_currency(read_currency(self.document, self._main_columns), self._main_columns)

    @property
    def currency(self) -> str | None:
        return self.currency_value.text

    def current_columns(self, table: Table) -> list[Column]:
        """Every column that fits the current period equally well, the likeliest first."""
        return current_columns(table, interim=self._interim, period_end=None if table.kind else self.period_end)

    def current_column(self, table: Table) -> Column | None:
        """In a table whose columns are not periods, the total if there is one, else the first."""
        return next(iter(self.current_columns(table)), None)

    def value_at(self, table: Table, row: Row, column: Column, field_type: FieldType) -> Value:
        """The cell as printed, times its scale. A blank cell gives a blank value."""
        cell = row.cell(column)
        if cell is None:
            return Value()
        scale = self.scale_at(table, row, column, cell, field_type)
        value = cell_value(table, row, column, cell, scale, lambda other: self._end_of(other, table))
        return replace(value, currency=self.currency) if field_type.handler.has_currency else value

    def scale_at(self, table: Table, row: Row, column: Column, cell: Cell, field_type: FieldType) -> CellScale:
        scale = self.scales.as_meant(self.scales.of_cell(table, row, column, cell, field_type))
        if (
            field_type == FieldType.COUNT
            and _counts_all_shares(table, row, column)
            and (shares := self._implied_shares)
        ):
            # Notes seldom say plainly how share counts are scaled, but income over earnings per share shows it.
            for factor in field_type.handler.scales:
                if shares * Decimal("0.7") < abs(cell.number) * factor < shares * Decimal("1.4"):
                    return replace(scale, factor=factor, doubt=None)
        return scale

    @cached_property
    def _main_columns(self) -> list[tuple[Table, Column | None]]:
        kinds = (StatementKind.BALANCE, StatementKind.INCOME, StatementKind.CASH_FLOW)
        return [(table, self.current_column(table)) for kind in kinds if (table := self.primary(kind))]

    @cached_property
    def _implied_shares(self) -> Decimal | None:
        table = self.primary(StatementKind.INCOME)
        column = self.current_column(table) if table else None
        if table is None or column is None:
            return None
        figures = ColumnFigures(table, column)
        income, per_share = net_income_rows(figures), per_share_rows(figures)
        if not income or not per_share:
            return None
        total = self.value_at(table, income[0].row, column, FieldType.MONEY).amount
        each = self.value_at(table, per_share[0], column, FieldType.PER_SHARE).amount
        return abs(total / each) if total and each else None

    def _end_of(self, column: Column, table: Table) -> date | None:
        """A column headed by a year alone ends when the filing's period does, so many years back."""
        if column.period_end or not column.year or not self.period_end:
            return column.period_end
        current = self.current_column(table) if table.kind else None
        if column.quarter and current and column.quarter != current.quarter:
            return None
        latest = current.year if current and current.year else self._reported_year
        return years_earlier(self.period_end, latest - column.year)

    @cached_property
    def _reported_year(self) -> int:
        """What the filing calls its year: a retailer's 2022 may end in January 2023."""
        named = [column.year for _, column in self._main_columns if column and column.year and not column.period_end]
        return named[0] if named else self.period_end.year if self.period_end else 0

    def _nearness(self, start: CandidatePage) -> float:
        """Points for being near the income statement, so that in a combined filing all come from the same set."""
        income = None if start.kind == StatementKind.INCOME else self.primary(StatementKind.INCOME)
        if income is None:
            return 0.0
        distance = max(income.pages[0] - start.number, start.number - income.pages[-1], 0)
        return max(0.0, 3.0 - 0.3 * distance)

    def _pages_for(self, kind: StatementKind) -> list[CandidatePage]:
        pages = (start for start in self.candidate_pages if start.kind == kind)
        return sorted(pages, key=self._is_another_s)[:_MOST_PAGES_A_KIND]

    def _is_another_s(self, start: CandidatePage) -> bool:
        return is_another_s(start, self.candidate_pages, self.owners)


def _without_parts(candidates: list[CandidateTable]) -> list[CandidateTable]:
    """Best first, and the earlier of near equals. A statement's second page is not another statement."""
    later_parts = [(candidate.table.kind, part) for candidate in candidates for part in candidate.parts[1:]]
    wholes = [candidate for candidate in candidates if (candidate.table.kind, candidate.parts[0]) not in later_parts]
    best = {kind: max((c.score for c in wholes if c.table.kind == kind), default=0.0) for kind in StatementKind}

    def rank(candidate: CandidateTable) -> tuple[float, int]:
        top = best[candidate.table.kind or StatementKind.INCOME]
        return -(top if top - candidate.score < 0.9 else candidate.score), candidate.table.pages[0]

    return sorted(wholes, key=rank)


def _counts_all_shares(table: Table, row: Row, column: Column) -> bool:
    """Whether the cell may hold the number of the issuer's shares, and not that of its options or its staff."""
    text = " ".join((row.text, *row.section[-2:], column.heading))
    is_about_shares = has_word("scale.shares", text) and not has_word("scale.some_shares", text)
    return is_about_shares or table.kind == StatementKind.INCOME
