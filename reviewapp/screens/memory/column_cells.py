"""A column's values as the screens show them: side by side, with only the first few cells that differ."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from extraction.fields import FieldSpec
from extraction.table_values import column_cells_in, row_name
from extraction.text.equality import same_text, text_key
from extraction.values import Evidence, Value
from reviewapp.web.display import NOTHING, field_value

_MOST_ROWS = 5
_MOST_MARKED = 6
_NO_ROW = "No such row"
# A row's name, which is empty if it is not known, and the cell's text.
_Cell = tuple[str, str | None]


@dataclass(frozen=True, slots=True)
class ComparedCells:
    # Each row's name, and its cell in each of the values as people read it.
    rows: list[tuple[str, list[str]]]
    more: int
    # The values differ, but no row that can be shown does.
    differs_otherwise: bool


def compared_cells(spec: FieldSpec, values: Sequence[Value | str | None]) -> ComparedCells:
    """The rows in which the last two values differ come first. A text stands for a value whose cells were not kept."""
    texts = [each.text if isinstance(each, Value) else each for each in values]
    if all(isinstance(each, Value) and (each.rows or each.text is None) for each in values):
        columns = [_cells_of(spec, each) for each in values if isinstance(each, Value)]
    else:
        columns = [column_cells_in(spec, text) for text in texts]
    keyed = [_by_row(each, columns[-1]) for each in columns]
    rows = [[each.get(key) for each in keyed] for key in dict.fromkeys(key for each in reversed(keyed) for key in each)]
    # Where an earlier value found nothing at all, that goes without saying for each row.
    compared = slice(0 if texts[0] else -2, None)
    rows = sorted((row for row in rows if not _agree(row[compared])), key=lambda row: _agree(row[-2:]))
    shown = [(next(filter(None, reversed(row)))[0], [_shown(spec, cell) for cell in row]) for row in rows[:_MOST_ROWS]]
    differs = not all(same_text(text, texts[-1]) for text in texts[compared])
    return ComparedCells(shown, len(rows) - len(shown), differs and not rows)


def marked_cells(name: str, value: Value) -> Evidence | None:
    """For a picture. A field's evidence is its own, and a column's marks its first few cells on one page."""
    cells = (row.cells.get(name.rpartition(".")[2]) for row in value.rows)
    found = [cell.evidence for cell in cells if cell and cell.evidence]
    if not found:
        return value.evidence
    others = [each.figure for each in found[1:] if each.figure.page == found[0].figure.page]
    return replace(found[0], addends=tuple(others[: _MOST_MARKED - 1]))


def _agree(cells: Sequence[_Cell | None]) -> bool:
    return len({cell and (cell[1] and text_key(cell[1]),) for cell in cells}) == 1


def _cells_of(spec: FieldSpec, value: Value) -> list[_Cell]:
    key = spec.table.key if spec.table else ()
    return [(row_name(row, key), row.text(spec.column_name)) for row in value.rows]


def _by_row(cells: Sequence[_Cell], last: Sequence[_Cell]) -> dict[object, _Cell]:
    """Rows are matched by name. Those that have none are lined up with the last value's, and numbered."""
    found: dict[object, _Cell] = {}
    if any(name for name, _ in (*cells, *last)):
        seen: Counter[str] = Counter()
        for name, text in cells:
            seen[key := text_key(name)] += 1
            found[key, seen[key]] = (name or "A row with no name", text)
        return found
    ours, theirs = ([text and text_key(text) for _, text in each] for each in (cells, last))
    for _, start, end, other_start, other_end in SequenceMatcher(a=ours, b=theirs, autojunk=False).get_opcodes():
        for position, (_, text) in enumerate(cells[start:end], other_start):
            is_extra = position >= other_end
            found[position, is_extra] = ("Another row" if is_extra else f"Row {position + 1}", text)
    return found


def _shown(spec: FieldSpec, cell: _Cell | None) -> str:
    return _NO_ROW if cell is None else NOTHING if cell[1] is None else field_value(cell[1], spec.type)
