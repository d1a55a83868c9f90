"""A table of sales by region on made-up filings, and a reviewer who puts it and the income statement right."""

from datetime import date

from memory.models import Fact
from reviewapp.documents.lookup import get_document, get_table
from reviewapp.documents.tables import rows_of
from reviewapp.workflow import corrections
from reviewapp.workflow.table_rows import CellEdit, RowEdit, TypedCell, set_rows, with_evidence
from tests.documents import type_in
from tests.filings import LABELS, Filing, Sheet
from tests.tables import REGIONS
from tests.team import ISSUERS, MILLION, figures

SALES = f"{REGIONS}.sales"
INCOME, AMOUNT = "income_statement", "income_statement.amount"
NAMES = ("Americas", "Europe", "Asia")


def sales(year, names=NAMES):
    """In millions, and the same whenever a later filing prints them again."""
    return {name: 1000 + 173 * sum(name.encode()) % 4000 + (year - 2010) * (29 + len(name)) for name in names}


def wanted(year, names=NAMES):
    return [(name, str(amount * MILLION)) for name, amount in sales(year, names).items()]


def note(year, names=NAMES):
    now, before = sales(year, names), sales(year - 1, names)
    rows = [(name, f"{now[name]:,}", f"{before[name]:,}") for name in names]
    total = ("Total", f"{sum(now.values()):,}", f"{sum(before.values()):,}")
    return Sheet("Sales by region", [str(year), str(year - 1)], [*rows, total], ["(in millions)"])


def receive(team, year, names=NAMES, issuer=ISSUERS[0]):
    report = Filing(issuer, date(year, 12, 31), figures=figures(year), prior=figures(year - 1))
    return team.receive_pages([*report.pages(), ["Notes to the financial statements"], note(year, names)])


def put_right(team, document, right, table=REGIONS):
    """Gives the table these rows, each known by its first text, and accepts the flagged cells that were right."""
    document = get_document(document.pk)
    stored = get_table(document, table)
    columns = [column.name for column in stored.definition.columns]
    known = {row.cells[columns[0]].text: row for row in rows_of(stored)}
    edits = []
    for texts in right:
        row, cells = known.get(texts[0]), {}
        for column, text in zip(columns, texts, strict=True):
            if row is None or row.cells[column].text != text:
                cells[column] = CellEdit(typed=TypedCell(text))
            elif row.cells[column].needs_attention:
                cells[column] = CellEdit(accept=True)
        edits.append(RowEdit(row and row.id, cells))
    edits = with_evidence(document, table, edits, version=document.version)
    set_rows(document.pk, table, edits, complete=True, user=team.reviewer, version=document.version)
    return get_document(document.pk)


def teach(team, *years, issuer=ISSUERS[0]):
    return [team.finish(put_right(team, receive(team, year, issuer=issuer), wanted(year))) for year in years]


def cells(document, column="sales", table=REGIONS):
    return [row.cells[column] for row in rows_of(get_table(get_document(document.pk), table))]


def accept_cells(team, document, table=REGIONS):
    rows = rows_of(get_table(get_document(document.pk), table))
    flagged = [cell.name for row in rows for cell in row.cells.values() if cell.needs_attention]
    corrections.accept(document.pk, [*flagged, table], user=team.reviewer)


def put_column_right(team, document, table, column, right):
    """`right` has a text for each row. The flagged cells that were right are accepted."""
    for cell, text in zip(cells(document, column, table), right, strict=True):
        if cell.text != text:
            type_in(document, cell.name, text, team.reviewer, literal=True)
        elif cell.needs_attention:
            corrections.accept(document.pk, [cell.name], user=team.reviewer)
    return get_document(document.pk)


def make_costs_negative(team, document):
    lines = zip(cells(document, "line", INCOME), cells(document, "amount", INCOME), strict=True)
    right = [f"-{each.text.lstrip('-')}" if line.text == LABELS["cost"] else each.text for line, each in lines]
    return put_column_right(team, document, INCOME, "amount", right)


def sales_fact():
    return Fact.objects.get(field=SALES, issuer__isnull=False)
