"""Measure the built-in tables, with no memory, on any folder of labelled PDFs.

    python -m benchmarks.tables PDFS LABELS [--only REGEX] [--misses]

LABELS has one JSON object a line: {"file", "doc_type", "tables": {name: [{column: {"value"}}]}}, with the rows in
printed order. Rows are matched by their key, so a row with a wrong name is both missing and extra. The cells of a
missing row are wrong, and flagged if the table is. A cell that is left out, and a table or column that is not built in,
is not scored.
"""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.accuracy import Answer, Label, chosen_labels, is_right, parser_for, share
from extraction.errors import UnreadableFileError
from extraction.fields import TableSpec
from extraction.ocr.select import read_scan
from extraction.pdf.document import open_document
from extraction.run import extract
from extraction.table_values import TableValue, matching_rows, row_name
from extraction.values import TableRow, Value
from reviewapp.catalog.built_in import built_in_types


@dataclass(frozen=True)
class ScoredCell:
    place: str
    found: str | None
    wanted: str | None
    right: bool
    doubts: tuple[str, ...]


def read(label: Label, pdfs: Path, cache: Path) -> list[tuple[TableSpec, TableValue]]:
    doc_type = built_in_types().get(label.doc_type)
    tables = [table for table in doc_type.tables if table.name in label.tables] if doc_type else []
    if not (doc_type and tables):
        return []
    try:
        with open_document(pdfs / label.file, cache_dir=cache / Path(label.file).stem) as document:
            read_scan(document)
            found = extract(document, doc_type=label.doc_type, fields=doc_type.fields, tables=tables).tables
    except UnreadableFileError as error:
        return [(table, TableValue(doubts=(str(error),))) for table in tables]
    return [(table, found[table.name]) for table in tables]


def score(table: TableSpec, found: TableValue, answers: Sequence[dict[str, Answer]]) -> tuple[list[ScoredCell], int]:
    """The labelled cells, and how many rows answer none."""
    wanted = [
        TableRow({name: Value(cell.value) for name, cell in row.items() if table.column(name)}) for row in answers
    ]
    pairs = matching_rows(wanted, found.rows, table.key)
    cells = []
    for index, row in enumerate(wanted):
        for name, answer in row.cells.items():
            cell = found.rows[pairs[index]].cells[name] if index in pairs else Value(doubts=found.doubts)
            right = index in pairs and is_right(cell.text, answer.text)
            place = f"{table.name}, “{row_name(row, table.key)}”, {name}"
            cells.append(ScoredCell(place, cell.text, answer.text, right, cell.doubts))
    return cells, len(found.rows) - len(pairs)


def misses(file: str, cells: Sequence[ScoredCell]) -> Iterator[str]:
    for cell in (cell for cell in cells if cell.doubts or not cell.right):
        verdict = "right" if cell.right else f"WRONG, labelled {cell.wanted}"
        yield f"{file} {cell.place}: {cell.found} {verdict}. {' '.join(cell.doubts)}"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--cache", type=Path, help="keep page layouts here between runs")
    options = parser.parse_args()
    cells, extra_rows, whole = [], [], []
    with tempfile.TemporaryDirectory() as temporary:
        for label in chosen_labels(parser, options):
            for table, found in read(label, options.pdfs, options.cache or Path(temporary)):
                scored, extra = score(table, found, label.tables[table.name])
                cells += scored
                extra_rows += [number < extra for number in range(len(found.rows))]
                whole.append(not extra and all(cell.right for cell in scored))
                for line in misses(label.file, scored) if options.misses else ():
                    print(line)
    print(share("cells", [cell.right for cell in cells]))
    print(share("cells_flagged", [bool(cell.doubts) for cell in cells]))
    print(share("cells_wrong_unflagged", [not cell.right for cell in cells if not cell.doubts]))
    print(share("extra_rows", extra_rows))
    print(share("whole_tables", whole))


if __name__ == "__main__":
    main()
