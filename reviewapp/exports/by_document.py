"""A workbook's second sheet: a row for each document and a column for each field, as people compare them."""

from collections.abc import Iterator
from uuid import UUID

from extraction.values import Blank
from reviewapp.exports.columns import typed
from reviewapp.exports.records import ExportedValue
from reviewapp.exports.spreadsheets import Cell, Sheet

# Keys that start with "@" are not fields. Period and currency are shown even when only another field is exported.
_LEADING = {"@issuer": "Issuer", "period_end": "Period end", "@type": "Type", "currency": "Currency"}
# A blank's cell stays empty, so that formulas over its column work. The last columns say which kind each is.
_BLANKS = {f"@{blank}": blank.wording for blank in (Blank.NOT_REPORTED, Blank.NOT_FOUND)}
_TRAILING = {"@unchecked": "Unchecked or unreadable", "@file": "File", **_BLANKS}


class ByDocument:
    """It is filled as the first sheet is written, so that the two hold the same values."""

    def __init__(self) -> None:
        # Each type may have its own label for a field.
        self._labels: dict[str, dict[str, None]] = {name: {} for name in _LEADING}
        self._rows: dict[UUID, dict[str, Cell]] = {}

    def add(self, record: ExportedValue) -> None:
        row = self._rows.setdefault(
            record.document_id,
            {
                "@issuer": record.issuer,
                "period_end": record.period_end,
                "@type": record.doc_type,
                "@file": record.file_name,
            },
        )
        self._labels.setdefault(record.field, {})[record.label] = None
        row["currency"] = row.get("currency") or record.currency
        row[record.field] = typed(record.value, record.type)
        if record.unchecked or record.unreadable:
            _list_in(row, "@unchecked", record.label)
        if (column := f"@{record.blank}") in _BLANKS:
            _list_in(row, column, record.label)

    def sheet(self) -> Sheet:
        titles = {name: " / ".join(labels) or _LEADING[name] for name, labels in self._labels.items()} | _TRAILING
        rows: Iterator[list[Cell]] = ([row.get(name) for name in titles] for row in self._rows.values())
        return Sheet("By document", list(titles.values()), rows)


def _list_in(row: dict[str, Cell], column: str, label: str) -> None:
    row[column] = f"{row[column]}, {label}" if column in row else label
