"""Working out the figures of one document's tables, column by column."""

from collections.abc import Mapping, Sequence

from extraction.values import Blank, Value
from reviewapp.documents.models import Document, Review, ReviewedRow, ReviewedTable, StoredTable
from reviewapp.documents.table_differences import TableDifference
from reviewapp.documents.tables import as_reviewed_table, tables_in_order
from reviewapp.tallies.models import ColumnTally, Tally

# Each row's id, and its texts by column.
OfferedRows = Sequence[tuple[int, Mapping[str, str | None]]]


def offered_tables(document: Document, earlier: Mapping[str, OfferedRows]) -> dict[str, OfferedRows]:
    """What is proposed now. A table whose rows a person has settled keeps the rows that they were offered."""
    return {table.name: _offered(table, earlier.get(table.name)) for table in tables_in_order(document) if table.pk}


def _offered(table: StoredTable, earlier: OfferedRows | None) -> OfferedRows:
    ids = table.proposed_row_ids if earlier is None or table.follows_memory else [row_id for row_id, _ in earlier]
    read = table.proposed_rows
    texts = {each: {name: cell.text for name, cell in read[each].cells.items()} for each in ids if each in read}
    # A cell that a person has touched no longer follows the reading.
    for row_id, column, text in table.cells.filter(row__in=texts).values_list("row", "column", "proposed_text"):
        texts[row_id][column] = text
    return list(texts.items())


class ColumnTallies:
    """Collects a document's unsaved `ColumnTally` rows."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self.by_name: dict[str, ColumnTally] = {}

    def count_accuracy(self, table: StoredTable, offered: OfferedRows | None) -> None:
        """The cells of a row that had to be added are wrong. A blank that nobody confirmed is not counted."""
        approved = as_reviewed_table(table)
        rows = _offered(table, None) if offered is None else offered
        before = (ReviewedRow(pk, {name: Value(text) for name, text in texts.items()}, (), {}) for pk, texts in rows)
        difference = TableDifference(table.name, ReviewedTable(approved.key, tuple(before), False, ""), approved)
        for row in approved.rows:
            other = difference.counterparts.get(row.id)
            for name, value in _checked_cells(row).items():
                column = self._of(table.name, name)
                column.checked += 1
                if other is None or other.values.text(name) != value.text:
                    column.wrong.append(row.id)
        if difference.only_in_first or difference.only_in_second:
            key = self._of(table.name, approved.key[0])
            key.added, key.removed = [row.id for row in difference.only_in_second], len(difference.only_in_first)

    def count_amendments(self, table: StoredTable, earlier: ReviewedTable) -> None:
        for cell, differs in TableDifference(table.name, earlier, as_reviewed_table(table)).rechecked():
            if differs:
                self._of(cell.table, cell.column).amended.append(cell.row)

    def count_escapes(self, first: Review, last: Review) -> None:
        firsts, lasts = first.tables, last.tables
        for name in firsts.keys() & lasts.keys():
            for cell, differs in TableDifference(name, firsts[name], lasts[name]).rechecked():
                column = self._of(name, cell.column)
                column.rechecked += 1
                if differs:
                    column.escaped.append(cell.row)

    def _of(self, table: str, column: str) -> ColumnTally:
        if (name := f"{table}.{column}") not in self.by_name:
            shared = {each: getattr(self._tally, each) for each in ("at", "doc_type", "issuer_id", "reviewer_id")}
            self.by_name[name] = ColumnTally(tally=self._tally, table=table, field=name, **shared)
        return self.by_name[name]


def _checked_cells(row: ReviewedRow) -> dict[str, Value]:
    known = (None, Blank.NOT_REPORTED)
    return {name: value for name, value in row.cells.items() if name not in row.unchecked and value.blank in known}
