"""The built-in fields of a financial report, and how each is read from its statement."""

from collections.abc import Callable
from dataclasses import dataclass

from extraction.fields import FieldType
from extraction.statements import balance, cash_flow, income, net_income, per_share
from extraction.statements.candidate_rows import CandidateRow, ColumnFigures
from extraction.statements.debits_and_credits import side_doubt
from extraction.statements.doubts import column_doubt, scan_doubt, statement_doubts, without_statement
from extraction.statements.field_signs import with_statement_sign
from extraction.statements.reading import Reading
from extraction.statements.second_report import second_report_doubt
from extraction.statements.whole_statements import is_read_whole, may_go_on_overleaf, unread_line
from extraction.tables.model import STATEMENT_NAMES, Column, Row, StatementKind, Table
from extraction.tables.scale_notes import names_currency
from extraction.text.vocabulary import has_word
from extraction.values import Value

_INCOME, _BALANCE, _CASH_FLOW = StatementKind.INCOME, StatementKind.BALANCE, StatementKind.CASH_FLOW
CLOSE_RIVAL = 1.0
UNITS_OR_HUNDREDTHS = "The statement does not say whether this is in whole units or in hundredths."
# Where earnings per share are usually given in pence, cents or the like.
_QUOTED_IN_HUNDREDTHS = frozenset({"GBP", "AUD", "NZD", "ZAR", "MYR", "SGD", "NGN", "KWD"})
_RowFinder = Callable[[ColumnFigures], list[CandidateRow]]


@dataclass(frozen=True, slots=True)
class Finder:
    """How to read one field. A blank is flagged, unless the figure is `optional` or `absent_if` explains it."""

    kind: StatementKind
    rows: _RowFinder
    field_type: FieldType = FieldType.MONEY
    optional: bool = False
    # The vocabulary entry of labels which show that this kind of statement does not print the figure.
    absent_if: str | None = None
    # The vocabulary entry of labels which suggest that it does, so that any blank is flagged.
    hint: str | None = None
    # Rows to offer beside a blank.
    near_misses: _RowFinder | None = None


FINDERS = {
    "revenue": Finder(_INCOME, income.revenue_rows),
    "operating_income": Finder(
        _INCOME,
        income.operating_income_rows,
        optional=True,
        hint="operating_income.hint",
        near_misses=income.unknown_subtotals,
    ),
    "net_income": Finder(_INCOME, net_income.net_income_rows),
    "eps_diluted": Finder(
        _INCOME, per_share.eps_diluted_rows, FieldType.PER_SHARE, optional=True, hint="eps_diluted.diluted"
    ),
    "total_assets": Finder(_BALANCE, balance.total_assets_rows, absent_if="total_assets.netted"),
    "total_liabilities": Finder(_BALANCE, balance.total_liabilities_rows, optional=True, hint="total_liabilities.hint"),
    "total_equity": Finder(_BALANCE, balance.total_equity_rows, near_misses=balance.equity_totals),
    "cash": Finder(_BALANCE, balance.cash_rows),
    "operating_cash_flow": Finder(_CASH_FLOW, cash_flow.operating_cash_flow_rows),
    "capital_expenditure": Finder(
        _CASH_FLOW,
        cash_flow.capital_expenditure_rows,
        absent_if="capital_expenditure.financial_firm",
        hint="capital_expenditure.hint",
    ),
}
REPORT_FIELDS = ("period_end", "currency", *FINDERS)


def read_field(reading: Reading, name: str) -> Value:
    """One of `REPORT_FIELDS`, from the primary statements."""
    value = _read_field(reading, name)
    return value.doubted(doubt, confidence=0.7) if (doubt := second_report_doubt(reading)) else value


def _read_field(reading: Reading, name: str) -> Value:
    if name == "period_end":
        return reading.period_end_value
    if name == "currency":
        return reading.currency_value
    kind = FINDERS[name].kind
    if not (statements := reading.candidate_tables(kind)):
        return without_statement(reading, kind)
    best = statements[0]
    value = _read_from(reading, best.table, name)
    for doubt in statement_doubts(reading, best):
        value = value.doubted(doubt, confidence=0.75)
    for rival in statements[1:2]:
        other = _read_from(reading, rival.table, name)
        if other.text not in (None, value.text) and other.months == value.months:
            value = value.with_runners_up([other])
            if best.score - rival.score < CLOSE_RIVAL:
                doubt = f"Another {STATEMENT_NAMES[kind]}, on page {rival.table.pages[0]}, gives a different figure."
                value = value.doubted(doubt, confidence=0.8)
    return value


def _read_from(reading: Reading, table: Table, name: str) -> Value:
    """One of `FINDERS`, from a given statement."""
    finder = FINDERS[name]
    columns = reading.current_columns(table)
    if not columns:
        return Value(doubts=("No column of the statement is for the current period.",), confidence=0.3)
    column, *equals = columns
    figures = ColumnFigures(table, column)
    if not (rows := finder.rows(figures)):
        return _blank(reading, table, figures, column, name)
    value, *rivals = (_value(reading, table, figures, found, column, name) for found in rows)
    beside = [_value(reading, table, ColumnFigures(table, other), rows[0], other, name) for other in equals]
    beside = [other for other in beside if other.text not in (None, value.text)]
    if doubt := column_doubt(table, column, ambiguous=bool(beside)):
        value = value.doubted(doubt)
    if doubt := scan_doubt(reading.document, figures, rows[0].row):
        value = value.doubted(doubt, confidence=0.85)
    return value.with_runners_up(beside + rivals)


def _value(
    reading: Reading, table: Table, figures: ColumnFigures, found: CandidateRow, column: Column, name: str
) -> Value:
    finder = FINDERS[name]
    value = reading.value_at(table, found.row, column, finder.field_type)
    if found.row in figures.rows:
        value = with_statement_sign(value, name, figures, found.row)
    if (cell := found.row.cell(column)) and name == "operating_cash_flow" and (doubt := side_doubt(table, cell)):
        value = value.doubted(doubt)
    if finder.field_type == FieldType.PER_SHARE and may_be_hundredths(value, found.row):
        value = value.doubted(UNITS_OR_HUNDREDTHS)
    return value.doubted(found.doubt, confidence=0.7) if found.doubt else value


def may_be_hundredths(value: Value, row: Row) -> bool:
    if value.scale != 1 or value.currency not in _QUOTED_IN_HUNDREDTHS or value.evidence is None:
        return False
    printed = " ".join((*row.section[-1:], row.text, value.evidence.figure.text))
    return not names_currency(printed)


def _blank(reading: Reading, table: Table, figures: ColumnFigures, column: Column, name: str) -> Value:
    finder = FINDERS[name]
    statement = STATEMENT_NAMES[finder.kind]
    if finder.near_misses and (rows := finder.near_misses(figures)):
        blank = Value(doubts=(rows[0].doubt or "",), confidence=0.7)
        return blank.with_runners_up([_value(reading, table, figures, found, column, name) for found in rows])
    labels = (row.text for row in table.rows if not has_word("row.adjustment", row.text))
    if near := next((label for label in labels if finder.hint and has_word(finder.hint, label)), None):
        return Value(doubts=(f"The {statement} does not seem to print this, but see “{near}”.",), confidence=0.6)
    last_page = reading.document.text(table.pages[-1])
    if finder.field_type == FieldType.PER_SHARE and has_word("eps_diluted.diluted", last_page):
        doubt = "The page speaks of dilution, but no diluted figure per share was found."
        return Value(doubts=(doubt,), confidence=0.5)
    if not (finder.optional or (finder.absent_if and any(has_word(finder.absent_if, row.text) for row in table.rows))):
        return Value(doubts=(f"No row of the {statement} was recognised as this figure.",), confidence=0.4)
    is_per_share = finder.field_type == FieldType.PER_SHARE
    if not is_read_whole(table, figures) or (is_per_share and may_go_on_overleaf(reading.document, table)):
        return Value(doubts=(f"Part of the {statement} may not have been read.",), confidence=0.4)
    if not is_per_share and (line := unread_line(reading.document, table, figures, f"{name}.exact")):
        return Value(doubts=(f"The page prints “{line}”, but no figure of it could be read.",), confidence=0.4)
    blank = Value(absent=True, confidence=0.93)
    return blank.doubted(unclear) if (unclear := column_doubt(table, column, ambiguous=False)) else blank
