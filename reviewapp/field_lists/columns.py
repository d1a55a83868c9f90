"""What each column of a list of fields holds: by its heading or, with no heading row, by its cells."""

import re
from collections.abc import Sequence

from extraction.fields import FieldType
from reviewapp.field_lists.types_of_value import is_type, plain_words, type_named

# In the order of a list that has no heading row. `name` is the API's, and needs a heading.
PARTS = ("label", "type", "group", "description", "choices", "formula", "name")
# A first line that is only one of these is a heading row. "Name" or "Item" alone is more likely a field.
_ONLY_A_HEADING = ("label", "labels", "field", "fields", "field label", "field name")
_HEADINGS = {
    "label": (*_ONLY_A_HEADING, "display name", "title", "item", "line item", "metric", "data point"),
    "type": ("type", "type of value", "value type", "data type", "field type", "kind", "format"),
    "group": ("group", "heading", "section", "category"),
    "description": ("description", "definition", "note", "notes", "comment", "comments"),
    "choices": ("choices", "options", "allowed values", "values"),
    "formula": ("formula", "calculation"),
    "name": ("name", "api name", "key"),
}
_PART_HEADED = {heading: part for part, headings in _HEADINGS.items() for heading in headings}
_WORDS_OF_A_GROUP = 3

Columns = dict[str, int]


def headed_columns(cells: Sequence[str], *, is_first: bool) -> Columns | None:
    """None unless this row is a heading row."""
    words, columns = [plain_words(re.sub(r"\(.*", "", cell)) for cell in cells], Columns()
    for index, heading in enumerate(words):
        if part := _PART_HEADED.get(heading):
            # Beside "Label", a "Field" or "Field name" is the name.
            if part == "label" and "label" in columns and "label" in (heading, words[columns["label"]]):
                columns["label"], other = sorted((columns["label"], index), key=lambda at: words[at] != "label")
                columns.setdefault("name", other)
            columns.setdefault(part, index)
    if "label" not in columns and "name" in columns:
        columns["label"] = columns.pop("name")
    if "label" not in columns:
        return None
    return columns if len(columns) > 1 or (is_first and words[columns["label"]] in _ONLY_A_HEADING) else None


def lacks_only_a_label(cells: Sequence[str]) -> bool:
    """Whether this row has the headings of the type and of another part."""
    return {_PART_HEADED.get(plain_words(cell)) for cell in cells} - {None} > {"type"}


def unheaded_columns(rows: Sequence[Sequence[str]]) -> Columns:
    """The parts come in their usual order, of which any may be left out. Types and groups may come first."""
    filled = {
        index: cells
        for index in range(max(map(len, rows), default=0))
        if (cells := [row[index] for row in rows if index < len(row) and row[index]])
    }
    # The lines may be numbered.
    left = [index for index, cells in filled.items() if len(filled) == 1 or not all(map(str.isdecimal, cells))]
    columns = Columns()
    if (
        types := next((index for index in (*left[1:], *left[:1]) if are_types(filled[index])), None)
    ) is not None and left[1:]:
        columns["type"] = types
        left.remove(types)
    if len(left) > 1 and _repeats(filled[left[0]]) and len(set(filled[left[1]])) >= len(filled[left[0]]):
        columns["group"] = left.pop(0)
    columns["label"] = next((index for index in left if 2 * len(filled[index]) > len(rows)), next(iter(left), 0))
    left = [index for index in left if index != columns["label"]]
    labels = filled.get(columns["label"], [])
    for index in left:
        kinds = [row[columns["type"]] for row in rows if "type" in columns and any(row[index:][:1])]
        if part := next((each for each in _may_be(filled[index], labels, kinds) if each not in columns), None):
            columns[part] = index
    return columns


def are_types(cells: Sequence[str]) -> bool:
    return 2 * sum(map(is_type, cells)) >= len(cells) > 0


def _may_be(cells: Sequence[str], labels: Sequence[str], kinds: Sequence[str]) -> list[str]:
    """The likeliest first. `kinds` are the types on the lines that these cells are on."""
    if all(cell.startswith("=") or _is_arithmetic(cell, labels) for cell in cells):
        return ["formula"]
    if all("|" in cell for cell in cells):
        return ["choices"]
    if (
        kinds
        and all(type_named(kind) == FieldType.CHOICE for kind in kinds)
        and all(re.search("[,;/\n]", each) for each in cells)
    ):
        return ["choices"]
    is_short = all(len(cell.split()) <= _WORDS_OF_A_GROUP and not cell.endswith(".") for cell in cells)
    return [*(["group"] if is_short or _repeats(cells) else []), "description", "choices", "formula"]


def _is_arithmetic(cell: str, labels: Sequence[str]) -> bool:
    """Operators between terms, of which one is a name or a listed label."""
    terms = [term.strip("() ").casefold() for term in re.split(r"[+*/×÷−]| - ", cell)]
    return len(terms) > 1 and any("_" in term or term in map(str.casefold, labels) for term in terms)


def _repeats(cells: Sequence[str]) -> bool:
    return len(set(cells)) < len(cells)
