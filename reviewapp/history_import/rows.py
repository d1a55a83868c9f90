"""Finding the tables in a file of approved values."""

from collections.abc import Mapping

from extraction.fields import FieldSpec
from reviewapp.base.errors import InvalidInputError
from reviewapp.history_import.headings import field_heading, role_of
from reviewapp.history_import.table import EXACT_NAMES, ParsedSheet, Table, is_export_header, label_of
from reviewapp.sheets.reading import Grid, SheetCell, grids_in

_ROWS_ABOVE_HEADER = 50


def read_sheet(content: bytes, fields: Mapping[str, FieldSpec]) -> ParsedSheet:
    sheet, found, is_export, unclosed_quote = ParsedSheet(), False, False, None
    for grid in grids_in(content):
        top = enumerate(grid.rows[:_ROWS_ABOVE_HEADER])
        start = next((index for index, (_, cells) in top if _is_header(cells, fields)), None)
        # An export's second sheet repeats its first.
        if start is None or (is_export and grid.name == "By document"):
            why = "is hidden" if grid.hidden else "has no header row" if start is None else "repeats the export"
            if grid.name and (grid.rows or grid.hidden):
                sheet.ignored_sheets.append(f"“{grid.name}” {why}.")
            unclosed_quote = unclosed_quote or grid.unclosed_quote
            continue
        found, is_export, unclosed_quote = True, is_export or is_export_header(grid.rows[start][1]), grid.unclosed_quote
        _read_grid(grid, start, fields, sheet)
        if not grid.name:
            break  # this is the text file's delimiter
    if unclosed_quote:
        raise InvalidInputError(f"Row {unclosed_quote}: a quotation mark is never closed.")
    if not found:
        raise InvalidInputError(
            "No header row was found. It needs a column that names the document (file, sha256, or issuer and "
            "period_end), and either a column for each field or the two columns field and value."
        )
    if not sheet.rows:
        raise InvalidInputError("There are no rows with values under the header.")
    sheet.ignored_columns = list(dict.fromkeys(sheet.ignored_columns))
    return sheet


def _is_header(cells: list[SheetCell], fields: Mapping[str, FieldSpec]) -> bool:
    roles = set(map(role_of, cells))
    names_documents = bool(roles & EXACT_NAMES) or roles >= {"issuer", "period"}
    return names_documents and (roles >= {"field", "value"} or any(field_heading(cell, fields) for cell in cells))


def _read_grid(grid: Grid, start: int, fields: Mapping[str, FieldSpec], sheet: ParsedSheet) -> None:
    prefix = f"Sheet “{grid.name}”, row" if grid.name else "Row"
    sheet.ignored_rows += [f"{prefix} {n}: “{label_of(cells)}” is above the header." for n, cells in grid.rows[:start]]
    titles = [(at, cell) for _, cells in grid.rows[:start] for at, cell in enumerate(cells) if isinstance(cell, str)]
    titles = [(at, title) for at, title in [*reversed(titles), (0, grid.name)] if title]
    table, covered = None, grid.covered_cells()
    for index, (number, cells) in enumerate(grid.rows[start:], start):
        place = f"{prefix} {number}"
        # The header may come again at the top of a printed page, or start another table.
        if table is None or (table.has_heading_for_name(cells) and _is_header(cells, fields)):
            units = grid.rows[index + 1][1] if index + 1 < len(grid.rows) else []
            table = Table(grid, place, cells, units, titles, fields, sheet)
        elif cells is not table.units:
            table.read(place, cells, covered.get(number, {}), hidden=number in grid.layout.hidden_rows)
