"""Showing reviewers the notes that memory has about a table's columns. A note changes no value."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.brief import Advice
from extraction.fields import TableSpec
from extraction.table_values import TableValue


def with_guidance(table: TableSpec, value: TableValue, guidance: Sequence[Advice]) -> TableValue:
    """A note goes on its column's first cell, so that it costs one look. With no rows, it goes on the table."""
    for each in guidance:
        name, _, column = each.field.partition(".")
        if name != table.name or not table.column(column):
            continue
        if not value.rows:
            value = replace(value, doubts=tuple(dict.fromkeys((*value.doubts, each.influence.sentence))))
            continue
        first, *others = value.rows
        cell = replace(first.cells[column], influences=(*first.cells[column].influences, each.influence))
        cell = cell.doubted(each.influence.sentence) if each.influence.suggestion else cell
        value = replace(value, rows=(replace(first, cells=first.cells | {column: cell}), *others))
    return value
