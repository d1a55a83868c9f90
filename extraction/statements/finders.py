"""The built-in fields of a financial report, and how each is read from its statement."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from extraction.fields import FieldType
from extraction.statements import balance, cash_flow, income, net_income, per_share
from extraction.statements.columns import TIED, UNDATED
from extraction.statements.picks import Pick
from extraction.statements.reading import Reading
from extraction.tables.model import Column, StatementKind, Table
from extraction.values import Value, plain
from extraction.vocabulary.lookup import has_word

STATEMENT_NAMES = {
    StatementKind.INCOME: "income statement",
    StatementKind.BALANCE: "balance sheet",
    StatementKind.CASH_FLOW: "cash flow statement",
}
_MOST_RUNNERS_UP = 3


@dataclass(frozen=True, slots=True)
class Finder:
    kind: StatementKind
    rows: Callable[[Table, Column], list[Pick]]
    field_type: FieldType = FieldType.MONEY
    always_positive: bool = False
    # For a figure that many statements do not print: the vocabulary entry of labels that make a blank suspect.
    hint: str | None = None


FINDERS = {
    "revenue": Finder(StatementKind.INCOME, income.revenue_rows),
    "operating_income": Finder(StatementKind.INCOME, income.operating_income_rows, hint="operating_income.hint"),
    "net_income": Finder(StatementKind.INCOME, net_income.net_income_rows),
    "eps_diluted": Finder(
        StatementKind.INCOME, per_share.eps_diluted_rows, FieldType.PER_SHARE, hint="eps_diluted.diluted"
    ),
    "total_assets": Finder(StatementKind.BALANCE, balance.total_assets_rows, always_positive=True),
    "total_liabilities": Finder(
        StatementKind.BALANCE, balance.total_liabilities_rows, always_positive=True, hint="total_liabilities.hint"
    ),
    "total_equity": Finder(StatementKind.BALANCE, balance.total_equity_rows),
    "cash": Finder(StatementKind.BALANCE, balance.cash_rows),
    "operating_cash_flow": Finder(StatementKind.CASH_FLOW, cash_flow.operating_cash_flow_rows),
    "capital_expenditure": Finder(
        StatementKind.CASH_FLOW,
        cash_flow.capital_expenditure_rows,
        always_positive=True,
        hint="capital_expenditure.hint",
    ),
}
REPORT_FIELDS = ("period_end", "currency", *FINDERS)


def read_field(reading: Reading, name: str) -> Value:
    """One of `REPORT_FIELDS`."""
    if name == "period_end":
        return reading.period_end_value
    if name == "currency":
        return reading.currency_value
    finder = FINDERS[name]
    table = reading.primary(finder.kind)
    if table is None:
        return Value(doubts=(f"No {STATEMENT_NAMES[finder.kind]} was found.",), confidence=0.4)
    return read_from(reading, table, name)


def read_from(reading: Reading, table: Table, name: str) -> Value:
    """One of `FINDERS`, from a given statement."""
    finder = FINDERS[name]
    columns = reading.current_columns(table)
    picks = finder.rows(table, columns[0]) if columns else []
    if not picks:
        return _blank(table, finder)
    column = columns[0]
    value, *rivals = (_value(reading, table, pick, column, finder) for pick in picks)
    beside = [_value(reading, table, picks[0], other, finder) for other in columns[1:]]
    beside = [other for other in beside if other.text not in (None, value.text)]
    if not column.year and len(table.columns) > 1:
        value = value.doubted(UNDATED)
    elif beside:
        value = value.doubted(TIED)
    distinct = {rival.text: rival for rival in reversed(beside + rivals) if rival.text != value.text}
    runners_up = [replace(rival, confidence=min(rival.confidence, 0.3), doubts=()) for rival in distinct.values()]
    return replace(value, runners_up=tuple(runners_up[::-1][:_MOST_RUNNERS_UP]))


def _value(reading: Reading, table: Table, pick: Pick, column: Column, finder: Finder) -> Value:
    value = reading.value_at(table, pick.row, column, finder.field_type)
    if finder.always_positive and value.amount is not None and value.amount < 0:
        value = _negated(value)
    return value.doubted(pick.doubt, confidence=0.7) if pick.doubt else value


def _negated(value: Value) -> Value:
    comparatives = tuple(replace(earlier, amount=-earlier.amount) for earlier in value.comparatives)
    return replace(value, text=plain(-(value.amount or 0)), negated=not value.negated, comparatives=comparatives)


def _blank(table: Table, finder: Finder) -> Value:
    statement = STATEMENT_NAMES[finder.kind]
    if finder.hint is None:
        return Value(doubts=(f"No row of the {statement} was recognised as this figure.",), confidence=0.4)
    if near := next((row.text for row in table.rows if has_word(finder.hint, row.text)), None):
        return Value(doubts=(f"The {statement} does not seem to print this, but see “{near}”.",), confidence=0.5)
    return Value(confidence=0.93)
