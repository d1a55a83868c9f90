"""Finding the header in a sheet of approved values, and what each row says.

A row is one value, with `field` and `value` columns, or one document, with a column for each field.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from extraction.fields import FieldSpec
from extraction.text.folding import fold
from reviewapp.base.errors import InvalidInputError
from reviewapp.history_import.sheets import Grid, SheetCell, grids_in

_ROLES = {
    "sha256": ("sha256", "filesha256", "filehash", "hash"),
    "document": ("documentid", "document"),
    "file": ("filename", "file", "pdf"),
    "issuer": ("issuer", "issuername", "company"),
    "period": ("periodend", "period"),
    "field": ("field", "fieldname"),
    "value": ("value", "approvedvalue"),
    "unchecked": ("unchecked",),
}
_ROLE_OF = {heading: role for role, headings in _ROLES.items() for heading in headings}
_ROWS_ABOVE_HEADER = 50


@dataclass(frozen=True, slots=True)
class SheetRow:
    """One row. `keys` are its cells by role; `values` pairs a field, as the sheet names it, with its cell."""

    place: str
    keys: Mapping[str, SheetCell]
    values: tuple[tuple[str, SheetCell], ...]
    # Cells past the header's last column, which a stray delimiter has pushed there.
    overflows: bool


@dataclass(slots=True)
class ParsedSheet:
    rows: list[SheetRow] = field(default_factory=list)
    ignored_columns: list[str] = field(default_factory=list)


def heading_key(text: SheetCell) -> str:
    return re.sub(r"[\W_]+", "", fold(str(text)))


def fields_by_heading(fields: Iterable[FieldSpec]) -> dict[str, FieldSpec]:
    """A heading may be a field's name or its label. The name wins."""
    fields = list(fields)
    return {heading_key(each.label): each for each in fields} | {heading_key(each.name): each for each in fields}


def read_sheet(content: bytes, fields: Mapping[str, FieldSpec]) -> ParsedSheet:
    sheet, found = ParsedSheet(), False
    for name, grid in grids_in(content):
        start = next((i for i, (_, cells) in enumerate(grid[:_ROWS_ABOVE_HEADER]) if _is_header(cells, fields)), None)
        if start is not None:
            found = True
            sheet.rows += _rows(grid[start:], f"Sheet “{name}”, row" if name else "Row", fields, sheet)
            # Stop after the first delimiter that fits a text file, or after an export's first sheet. Its second repeats
            # the first without saying which values are unchecked.
            if not name or _is_export(grid[start][1]):
                break
    if not found:
        raise InvalidInputError(
            "No header row was found. It needs a column that names the document (file, sha256, or issuer and "
            "period_end), and either a column for each field or the two columns field and value."
        )
    if not sheet.rows:
        raise InvalidInputError("There are no rows under the header.")
    return sheet


def _is_header(cells: list[SheetCell], fields: Mapping[str, FieldSpec]) -> bool:
    headings = {heading_key(cell) for cell in cells}
    roles = {_ROLE_OF.get(heading) for heading in headings}
    names_documents = bool(roles & {"sha256", "document", "file"}) or roles >= {"issuer", "period"}
    return names_documents and (roles >= {"field", "value"} or bool(headings & fields.keys()))


def _is_export(header: list[SheetCell]) -> bool:
    return {_ROLE_OF.get(heading_key(cell)) for cell in header} >= {"sha256", "field", "value", "unchecked"}


def _rows(grid: Grid, prefix: str, fields: Mapping[str, FieldSpec], sheet: ParsedSheet) -> Iterator[SheetRow]:
    header_number, header = grid[0]
    headings = [heading_key(cell) for cell in header]
    used = [heading for heading in headings if heading in _ROLE_OF or heading in fields]
    if repeated := next((heading for heading in used if used.count(heading) > 1), None):
        raise InvalidInputError(
            f"{prefix} {header_number}: there are two columns “{header[headings.index(repeated)]}”."
        )
    roles = {_ROLE_OF[heading]: index for index, heading in reversed(list(enumerate(headings))) if heading in _ROLE_OF}
    one_value_a_row = roles.keys() >= {"field", "value"}
    # Warn of ignored columns, which may hold a unit. Those of Errata's own export need no warning.
    if not _is_export(header):
        read = _ROLE_OF if one_value_a_row else used
        sheet.ignored_columns += [str(cell) for cell in header if cell != "" and heading_key(cell) not in read]
    width = max(index for index, heading in enumerate(headings) if heading) + 1
    for number, cells in grid[1:]:
        if [heading_key(cell) for cell in cells[:width]] == headings[:width]:
            continue  # the header again, at the top of a printed page
        cells = [*cells, *[""] * (width - len(cells))]
        keys = {role: cells[index] for role, index in roles.items()}
        if one_value_a_row:
            values = [(str(keys["field"]), keys["value"])]
        else:
            values = [
                (name, cell) for name, cell in zip(headings, cells, strict=False) if name in fields and cell != ""
            ]
        yield SheetRow(f"{prefix} {number}", keys, tuple(values), any(cell != "" for cell in cells[width:]))
