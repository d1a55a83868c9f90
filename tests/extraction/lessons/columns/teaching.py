"""Type a table's rows into one filing and read another with what that taught."""

from dataclasses import replace
from datetime import date

from extraction.brief import Advice, Brief, Reach
from extraction.fields import FieldSpec, FieldType, TableSpec
from extraction.lessons.columns.advice import column_baseline, taught_columns
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.learn.diagnose_column import diagnose_column
from extraction.run import extract
from extraction.statements.reading import Reading
from extraction.table_values import column_value
from extraction.values import ApprovedFiling, Influence, TableRow, Value
from tests.extraction.lessons.teaching import MILLION
from tests.filings import Filing


def table(*, key=("name",), **types):
    columns = (FieldSpec(name, name.capitalize(), FieldType(each)) for name, each in types.items())
    return TableSpec("own", "Own table", tuple(columns), key)


AMOUNTS = table(name="text", amount="money")


def report(year, *pages):
    return [Filing(period_end=date(year, 12, 31), issuer="Example Corp").cover(), *pages]


def millions(**amounts):
    return [(name.replace("_", " "), str(amount * MILLION)) for name, amount in amounts.items()]


def typed(spec, rows):
    return [TableRow({c.name: Value(text) for c, text in zip(spec.columns, row, strict=True)}) for row in rows]


def teach(room, pages, rows, spec=AMOUNTS, doc_type="annual_report"):
    """The advice of each column: its best explanation as an active fact, and its rivals as episodes."""
    filing, advice = FilingIndex(Reading(room.open(pages), doc_type)), []
    for column in taught_columns(spec):
        baseline = column_baseline(filing.reading, column)
        found = diagnose_column(
            filing, column, column_value(column, typed(spec, rows)), shown=baseline, baseline=baseline
        )
        for rank, each in enumerate(found.explanations):
            influence = Influence("A rival.", True, episode_ids=(1,)) if rank else Influence("A fact.", False, 1, 1)
            advice.append(Advice(column.name, each.rules[0], influence))
    return advice


def read(room, pages, advice, spec=AMOUNTS, doc_type="annual_report", last_year=None, reach=Reach.ISSUER):
    """`last_year` lists the rows that were approved for 2023."""
    columns = taught_columns(spec) if last_year else ()
    history = [
        ApprovedFiling(doc_type, date(2023, 12, 31), {each.name: column_value(each, typed(spec, last_year)).text})
        for each in columns
    ]
    brief = Brief(tuple(replace(each, reach=reach) for each in advice))
    run = extract(room.open(pages), doc_type=doc_type, fields=[], tables=[spec], brief=brief, history=history)
    return run.tables[spec.name]


def texts(value):
    return [tuple(cell.text for cell in row.cells.values()) for row in value.rows]


def doubts(value):
    return {*value.doubts, *(doubt for row in value.rows for cell in row.cells.values() for doubt in cell.doubts)}
