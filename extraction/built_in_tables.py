"""The tables that are read without being taught."""

from collections.abc import Callable, Mapping
from functools import partial

from extraction.fields import TableSpec
from extraction.funds.share_classes import SHARE_CLASSES, read_share_classes
from extraction.statements.lines.reader import read_lines
from extraction.statements.reading import Reading
from extraction.table_values import TableValue
from extraction.tables.model import StatementKind
from extraction.values import Value

NOT_TAUGHT = "Errata has no rule for finding this table here. Fill it in, or drag a box round it, to teach it one."
STATEMENTS = {
    "income_statement": StatementKind.INCOME,
    "balance_sheet": StatementKind.BALANCE,
    "cash_flow_statement": StatementKind.CASH_FLOW,
}
# Each is given the values of the document's fields, as memory left them.
_READERS: dict[str, Callable[[Reading, Mapping[str, Value]], TableValue]] = {
    **{name: partial(read_lines, kind) for name, kind in STATEMENTS.items()},
    SHARE_CLASSES: lambda reading, values: read_share_classes(reading.document, values),
}


def read_without_memory(reading: Reading, table: TableSpec, values: Mapping[str, Value]) -> TableValue:
    """A built-in table's rows lack the columns that an admin added. An admin's own table has no rows."""
    reader = _READERS.get(table.name) if table.built_in else None
    return reader(reading, values) if reader else TableValue(doubts=(NOT_TAUGHT,))
