"""What the rows under one header say.

A row is one value, with `field` and `value` columns, or one document, with a column for each field.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest

from openpyxl.utils import get_column_letter

from extraction.fields import FieldSpec
from extraction.text.numbers import number_or_none
from reviewapp.base.errors import InvalidInputError
from reviewapp.exports.columns import COLUMNS
from reviewapp.history_import.headings import (
    NAMING_ROLES,
    FieldHeading,
    StatedScale,
    field_heading,
    heading_key,
    role_of,
    scale_in_title,
)
from reviewapp.sheets.reading import Grid, SheetCell

EXACT_NAMES = frozenset({"sha256", "document", "file"})


@dataclass(frozen=True, slots=True)
class SheetValue:
    """`key` is its field's in `fields_by_heading`, if it has a field. A `merged` cell is that of a row above."""

    key: str
    cell: SheetCell
    scale: StatedScale | None = None
    merged: bool = False


@dataclass(frozen=True, slots=True)
class SheetRow:
    """`keys` are its cells by role, and `label` is its first cell."""

    place: str
    label: str
    keys: Mapping[str, SheetCell]
    values: tuple[SheetValue, ...]
    # Cells past the header's last column, which a stray delimiter has pushed there.
    overflows: bool


@dataclass(slots=True)
class ParsedSheet:
    rows: list[SheetRow] = field(default_factory=list)
    ignored_sheets: list[str] = field(default_factory=list)
    ignored_columns: list[str] = field(default_factory=list)
    ignored_rows: list[str] = field(default_factory=list)


def is_export_header(header: list[SheetCell]) -> bool:
    return set(map(role_of, header)) >= {"sha256", "field", "value", "unchecked"}


def label_of(cells: list[SheetCell]) -> str:
    return next(str(cell) for cell in cells if cell != "")[:80]


class Table:
    """A header, which reads the rows under it into `sheet`. `titles` are the texts above it, with their columns."""

    def __init__(
        self,
        grid: Grid,
        place: str,
        header: list[SheetCell],
        below: list[SheetCell],
        titles: list[tuple[int, str]],
        fields: Mapping[str, FieldSpec],
        sheet: ParsedSheet,
    ) -> None:
        self._name, self._header, self._titles, self._fields, self._sheet = grid.name, header, titles, fields, sheet
        # A hidden column gives no values. It may still name the document or mark a row as unchecked.
        hidden = grid.layout.hidden_columns
        roles = {at: role for at, cell in enumerate(header) if (role := role_of(cell))}
        shown = {role for at, role in roles.items() if at not in hidden}
        roles = {at: role for at, role in roles.items() if at not in hidden or role not in {*shown, "value"}}
        self._roles = {role: at for at, role in reversed(roles.items())}
        self._one_value_a_row = self._roles.keys() >= {"field", "value"}
        self._width = max(at for at, cell in enumerate(header) if cell != "") + 1
        self._names_above: dict[str, SheetCell] = {}
        self._title_scales: dict[tuple[str, int], StatedScale | None] = {}
        self.units = below if self._are_units(below) else []
        headings = [self._with_unit(*each) for each in zip_longest(header, self.units, fillvalue="")]
        columns = {} if self._one_value_a_row else {at: field_heading(each, fields) for at, each in enumerate(headings)}
        self._columns = {at: column for at, column in columns.items() if column and at not in hidden}
        self._value_unit = self.units[self._roles["value"] :][:1] if self._one_value_a_row else []
        if not self._one_value_a_row:
            self._roles = {role: at for role, at in self._roles.items() if role not in ("field", "value")}
        self._require_distinct(place, [*self._columns, *roles])
        self._require_units_understood(place, headings, columns.values())
        read = {*self._roles.values(), *self._columns}
        known = COLUMNS if is_export_header(header) else ()
        for at, heading in enumerate(headings):
            if heading and at not in read and heading not in known:
                self._ignore_column(f"{heading} (hidden)" if at in hidden else heading)

    def has_heading_for_name(self, cells: list[SheetCell]) -> bool:
        names = (cell for role, cell in self._keys(cells).items() if role in NAMING_ROLES)
        return any(role_of(name) or heading_key(name) in self._fields for name in names)

    def read(self, place: str, cells: list[SheetCell], covered: Mapping[int, SheetCell], *, hidden: bool) -> None:
        """`covered` is the row's entry in `Grid.covered_cells`."""
        keys, overflows = self._keys(cells, covered), self._overflows(cells)
        for at, cell in enumerate(cells):
            if cell != "" and not overflows and (at >= self._width or self._header[at] == ""):
                self._ignore_column(f"column {get_column_letter(at + 1)} (no heading)")
        if hidden:
            self._filled_down(keys)
            self._sheet.ignored_rows.append(f"{place}: “{label_of(cells)}” is hidden.")
        elif values := self._values(keys, cells, covered):
            self._sheet.rows.append(SheetRow(place, label_of(cells), self._filled_down(keys), values, overflows))
        else:
            self._names_above |= {role: keys[role] for role in NAMING_ROLES if keys.get(role, "") != ""}
            self._sheet.ignored_rows.append(f"{place}: “{label_of(cells)}” has no values.")

    def _keys(self, cells: list[SheetCell], covered: Mapping[int, SheetCell] | None = None) -> dict[str, SheetCell]:
        shown = {**dict(enumerate(cells)), **(covered or {})}
        return {role: shown.get(at, "") for role, at in self._roles.items()}

    def _values(
        self, keys: Mapping[str, SheetCell], cells: list[SheetCell], covered: Mapping[int, SheetCell]
    ) -> tuple[SheetValue, ...]:
        if not self._one_value_a_row:
            shown = {**dict(enumerate(cells)), **covered}
            return tuple(
                SheetValue(each.key, shown[at], each.scale or self._scale(each.key, at), merged=at in covered)
                for at, each in self._columns.items()
                if shown.get(at, "") != ""
            )
        at = self._roles["value"]
        # A blank means "not reported", but not under a heading that is merged across the row.
        if keys["value"] == "" and (keys["field"] == "" or at in covered):
            return ()
        name = " ".join(map(str, [keys["field"], *self._value_unit])).strip()
        if not (named := field_heading(name, self._fields)):
            return (SheetValue(name, keys["value"]),)
        return (SheetValue(named.key, keys["value"], named.scale or self._scale(named.key, at), at in covered),)

    def _scale(self, key: str, column: int) -> StatedScale | None:
        """That of the nearest title over the column or to its left, or else of the first to its right."""
        if (key, column) not in self._title_scales:
            nearest = sorted(self._titles, key=lambda title: (title[0] > column, abs(title[0] - column)))
            scales = (scale_in_title(title, self._fields[key]) for _, title in nearest)
            self._title_scales[key, column] = next(filter(None, scales), None)
        return self._title_scales[key, column]

    def _filled_down(self, keys: dict[str, SheetCell]) -> dict[str, SheetCell]:
        """People leave out a name that repeats the one above, and so does a merged cell that is saved as CSV."""
        own = {role: keys[role] for role in NAMING_ROLES if keys.get(role, "") != ""}
        if not own and self._one_value_a_row:
            own = self._names_above
        elif own and not own.keys() & EXACT_NAMES:
            own = {role: cell for role, cell in self._names_above.items() if role not in EXACT_NAMES} | own
        self._names_above = dict(own)
        return keys | own

    def _overflows(self, cells: list[SheetCell]) -> bool:
        """A note beside the table stands after a gap, or in a column that the header row leaves room for."""
        beside = [str(cell) for cell in cells[self._width :]]
        if self._name or not any(beside):
            return False
        is_longer = len(cells) > len(self._header)
        return bool(beside[0]) and (is_longer or number_or_none(beside[0]) is not None)

    def _are_units(self, cells: list[SheetCell]) -> bool:
        """Whether the row under the header only goes on with its headings."""
        names = [cell for role, cell in self._keys(cells).items() if role in (*NAMING_ROLES, "field")]
        is_words = all(isinstance(cell, str) and not set(cell) & set("123456789") for cell in cells)
        return is_words and any(cells[: self._width]) and not any(names)

    def _with_unit(self, heading: SheetCell, unit: SheetCell) -> str:
        spec = self._fields.get(heading_key(heading))
        has_unit = heading and str(unit).strip("-–—") and (not spec or spec.type.is_numeric)
        return f"{heading} ({unit})" if has_unit else str(heading)

    def _require_units_understood(
        self, place: str, headings: list[str], columns: Iterable[FieldHeading | None]
    ) -> None:
        """A column of percentages may stand beside a field's own. A field's only column must have a fitting unit."""
        read = {column.key for column in columns if column}
        for cell, heading in zip(self._header, headings, strict=False):
            if not self._one_value_a_row and (key := heading_key(cell)) in self._fields and key not in read:
                raise InvalidInputError(f"{place}: the row below gives “{heading}” a unit that this field cannot have.")

    def _require_distinct(self, place: str, columns: Iterable[int]) -> None:
        seen = set()
        for at in sorted(set(columns)):
            cell = self._header[at]
            meaning = self._fields[self._columns[at].key].name if at in self._columns else heading_key(cell)
            if meaning in seen:
                raise InvalidInputError(f"{place}: there are two columns “{cell}”.")
            seen.add(meaning)

    def _ignore_column(self, heading: str) -> None:
        self._sheet.ignored_columns.append(f"{heading} on sheet “{self._name}”" if self._name else heading)
