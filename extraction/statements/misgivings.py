"""Reasons to doubt every value of a statement, or of one of its columns."""

from collections.abc import Iterator
from datetime import timedelta

from extraction.statements.assemble import Candidate, standing_of
from extraction.statements.columns import TIED, UNDATED, is_parent_only
from extraction.statements.locate import MAIN_KINDS
from extraction.statements.reading import Reading
from extraction.tables.model import Column, StatementKind, Table

STATEMENT_NAMES = {
    StatementKind.INCOME: "income statement",
    StatementKind.BALANCE: "balance sheet",
    StatementKind.CASH_FLOW: "cash flow statement",
}
_SAME_DAY = timedelta(days=7)


def about_statement(reading: Reading, candidate: Candidate) -> Iterator[str]:
    table = candidate.table
    column = reading.current_column(table)
    if table.kind is None or column is None:
        return
    name = STATEMENT_NAMES[table.kind]
    others = [other for kind in MAIN_KINDS if kind != table.kind and (other := reading.primary(kind))]
    if not candidate.titled:
        yield f"No title says that this table is the {name}."
    if (standing_of(table) < 0 or is_parent_only(column)) and any(standing_of(other) > 0 for other in others):
        yield f"This may be the parent's own {name}, or a summary, and not the group's."
    if column.period_end and reading.period_end and abs(column.period_end - reading.period_end) > _SAME_DAY:
        yield f"This {name} is for {column.period_end}, but the filing's period ends on {reading.period_end}."
    scales = {other.scale_note.money for other in others if other.scale_note}
    if table.scale_note and scales and table.scale_note.money not in scales:
        yield f"The {name} is not in the same units as the other statements."
    if doubt := _about_length(reading, table, column):
        yield doubt


def about_column(table: Table, column: Column, *, tied: bool) -> str | None:
    if not column.year and len(table.columns) > 1:
        return UNDATED
    return TIED if tied else None


def _about_length(reading: Reading, table: Table, column: Column) -> str | None:
    months = column.months
    if months is None or table.kind == StatementKind.BALANCE:
        return None
    if reading.doc_type == "annual_report" and months < 11:
        return f"This column covers {months} months, not a year."
    if reading.doc_type != "quarterly_report":
        return None
    if table.kind == StatementKind.INCOME:
        # Half-yearly reporters print no quarter at all, which is no reason to look twice.
        return f"This column covers {months} months: no column for the quarter was found." if months > 6 else None
    income = reading.primary(StatementKind.INCOME)
    to_date = [
        other.months or 0 for other in (income.columns if income else ()) if other.period_end == column.period_end
    ]
    if column.period_end and any(months < length < 12 for length in to_date):
        return f"This column covers {months} months, not the year to date."
    return None
