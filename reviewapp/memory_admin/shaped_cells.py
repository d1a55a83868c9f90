"""Finding the cells that memory shaped. A wide fact is behind thousands of tables, so none is loaded whole."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import Exists, Func, JSONField, OuterRef, Q

from extraction.values import Influence
from memory.scopes import Scope
from reviewapp.catalog.models import TypeTable
from reviewapp.documents.models import FieldState, StoredCell, StoredTable

# Triples of a column, some influences, and the ids of the rows whose cell was read with just those.
_AS_READ = Func(
    "rows_json",
    template="""(SELECT jsonb_agg(alike ORDER BY alike -> 2) FROM (
        SELECT jsonb_build_array(cell.key, cell.value -> 'influences', jsonb_agg(read.ordinality)) AS alike
        FROM jsonb_array_elements(%(expressions)s) WITH ORDINALITY AS read, jsonb_each(read.value -> 'cells') AS cell
        WHERE cell.value -> 'influences' != '[]' GROUP BY cell.key, cell.value -> 'influences'
    ) AS grouped)""",
    output_field=JSONField(),
)
# A cell's stored influences and its state, by its row and column.
_Records = dict[tuple[int, str], tuple[Any, str]]


@dataclass(frozen=True, slots=True)
class ShapedCells:
    """The influences on the cells of one document's standing rows."""

    status: str
    scope: Scope
    # By column, as "table.column": on any cell, and on those that nobody has corrected.
    proposed: dict[str, dict[Influence, None]] = field(default_factory=lambda: defaultdict(dict))
    uncorrected: dict[str, set[Influence]] = field(default_factory=lambda: defaultdict(set))


def shaped_cells(about: str, facts: Collection[int], also: Q, *, only: Q | None = None) -> dict[UUID, ShapedCells]:
    """Of the tables that these facts about a field or column shaped, and of any other shaped one that matches `also`.

    The newest come first. A column's lesson shapes only its own table, and a field's may shape any that is built in.
    """
    defined = TypeTable.objects.filter(doc_type=OuterRef("document__doc_type"), name=OuterRef("name"))
    reached = (
        Q(Exists(defined), name=about.partition(".")[0]) if "." in about else Exists(defined.filter(built_in=True))
    )
    # A cell that a person has accepted keeps its proposal, of which the table's latest reading may know nothing.
    shaped = StoredCell.objects.filter(table=OuterRef("pk"), shaped_by_memory=True)
    by_fact = Q(fact_ids__overlap=list(facts)) | Exists(shaped.filter(fact_ids__overlap=list(facts)))
    wanted = by_fact | (also & (Q(shaped_by_memory=True) | Exists(shaped)))
    columns = ("document", "document__status", "document__issuer", "document__doc_type", "name", "row_ids", _AS_READ)
    tables = list(StoredTable.objects.filter(only or Q(), reached, wanted).order_by("-pk").values_list("pk", *columns))
    records = _records([pk for pk, *_ in tables])
    found: dict[UUID, ShapedCells] = {}
    for pk, document, status, issuer_id, doc_type, name, row_ids, as_read in tables:
        cells = found.setdefault(document, ShapedCells(status, Scope(issuer_id, doc_type)))
        for column, stored, is_corrected in _standing(set(row_ids), as_read or (), records[pk]):
            influences = msgspec.convert(stored, list[Influence])
            cells.proposed[f"{name}.{column}"] |= dict.fromkeys(influences)
            cells.uncorrected[f"{name}.{column}"].update(() if is_corrected else influences)
    return found


def _records(tables: Collection[int]) -> dict[int, _Records]:
    found: dict[int, _Records] = defaultdict(dict)
    rows = StoredCell.objects.filter(table__in=tables).order_by("row")
    for pk, row, column, state, stored in rows.values_list(
        "table", "row", "column", "state", "proposed_json__influences"
    ):
        found[pk][row, column] = (stored, state)
    return found


def _standing(row_ids: set[int], as_read: Any, records: _Records) -> Iterator[tuple[str, Any, bool]]:
    """Each column with influences on a cell of it, and whether that is corrected. A record outranks the reading."""
    for (row, column), (stored, state) in records.items():
        if stored and row in row_ids:
            yield column, stored, state == FieldState.CORRECTED
    for column, stored, rows in as_read:
        if any(row in row_ids and (row, column) not in records for row in rows):
            yield column, stored, False
