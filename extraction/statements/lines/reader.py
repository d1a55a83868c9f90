"""Read every line of a primary statement, with its amount and its comparative."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from extraction.fields import FieldType
from extraction.statements.doubts import without_statement
from extraction.statements.finders import FINDERS
from extraction.statements.lines.extent import unread_lines
from extraction.statements.lines.figures import figures_of, following
from extraction.statements.lines.footing import Footing
from extraction.statements.lines.labels import Labels, sections
from extraction.statements.lines.proofs import Proofs
from extraction.statements.lines.source import Source, source_of
from extraction.statements.reading import Reading
from extraction.statements.scale_evidence import is_scale_doubt
from extraction.table_values import TableValue
from extraction.tables.model import Column, StatementKind
from extraction.values import TableRow, Value

_NO_COLUMN = "No column of the statement is for the current period."
_NO_PRIOR = "None of the statement's other columns was recognised as the comparative."


def read_lines(kind: StatementKind, reading: Reading, values: Mapping[str, Value]) -> TableValue:
    """`values` are the document's fields, whose statement, column and scale the lines share."""
    if (source := source_of(reading, kind, values)) is None:
        return TableValue(doubts=(_NO_COLUMN,) if reading.primary(kind) else without_statement(reading, kind).doubts)
    return lines_from(kind, reading, source, values)


def lines_from(kind: StatementKind, reading: Reading, source: Source, values: Mapping[str, Value]) -> TableValue:
    columns = [source.column, *filter(None, [source.prior])]
    rows = [row for row in source.whole.rows if any(map(row.cell, columns))]
    if not rows:
        return TableValue(doubts=(_NO_COLUMN,))
    known = {each.row: FINDERS[each.name].field_type for each in source.fields}
    footing = Footing(kind, rows, _footed_columns(source, columns), known)
    figures = figures_of(reading, source, footing, columns)
    proofs = [Proofs(reading, kind, footing, *each) for each in zip(columns, range(2), figures, strict=False)]
    unread = [f"The line “{text}” could not be read." for text in unread_lines(reading.document, source.whole, columns)]
    labels, lines = Labels(reading.document, footing), []
    for index, section in enumerate(sections(footing)):
        judged = [each.judged(index) for each in proofs]
        judged = [each.doubted(unread[0]) if unread and each.text is None else each for each in judged]
        amount, prior, *_ = (*judged, _without_prior(source))
        cells = {
            "line": following(labels.value(index), source.followed, ()),
            "amount": following(_in_currency(amount, values), source.followed, source.doubts),
            "prior_amount": following(_in_currency(prior, values), source.followed, source.doubts),
        }
        own_type = None if footing.types[index] == FieldType.MONEY else footing.types[index].value
        lines.append(TableRow(cells, section, tuple(footing.parts.get(index, {}).items()), own_type))
    failures = [doubt for each in proofs for doubt, _ in each.failures]
    doubts = (*source.doubts, *_shared_scale_doubts(lines), *source.gaps, *unread[:1], *failures)
    return TableValue(tuple(lines), tuple(dict.fromkeys(doubts)))


def _footed_columns(source: Source, columns: Sequence[Column]) -> list[Column]:
    """The other periods' columns are not delivered, but they help to tell a sum from chance."""
    others = (each for each in source.table.columns if each.year and not each.variance and each not in columns)
    filled = [row for row in source.whole.rows if row.cell(source.column)]
    full = (each for each in others if all(row.cell(each) for row in filled))
    return [*columns, *full]


def _without_prior(source: Source) -> Value:
    """For a statement with no comparative. A column with no date may be one."""
    blank = Value(absent=True, confidence=0.93)
    others = [each for each in source.table.columns if each != source.column and not each.variance]
    is_unclear = source.prior is None and any(each.year != source.column.year or not each.year for each in others)
    return blank.doubted(_NO_PRIOR) if is_unclear else blank


def _in_currency(value: Value, fields: Mapping[str, Value]) -> Value:
    """The document's currency, which a lesson may have given."""
    code = fields["currency"].text if "currency" in fields else None
    return replace(value, currency=code) if code and value.currency not in (None, code) else value


def _shared_scale_doubts(lines: Sequence[TableRow]) -> list[str]:
    money = [row.cells["amount"] for row in lines if row.figure_type is None and row.text("amount")]
    first = filter(is_scale_doubt, money[0].doubts if money else ())
    return [doubt for doubt in first if all(doubt in each.doubts for each in money)]
