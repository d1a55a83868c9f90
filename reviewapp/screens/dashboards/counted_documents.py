"""The documents of a drilldown, with the fields, columns or cells of each that it counted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from extraction.fields import FieldSpec
from reviewapp.catalog.models import DocumentType, Field
from reviewapp.documents.models import CellName, Document
from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.selected_rows import SelectedRows
from reviewapp.tallies.models import ColumnTally, Mistake, Standing, Tally


@dataclass(frozen=True, slots=True)
class CountedValue:
    field: FieldSpec
    mistake: Mistake | None
    # The field, cell or table that the review screen opens at.
    target: str


@dataclass(frozen=True, slots=True)
class CountedDocument:
    document: Document
    tally: Tally | None
    values: Sequence[CountedValue]
    times: int

    @property
    def handling(self) -> str:
        return cells.duration(self.tally.desk_seconds if self.tally else None).text


def counted_documents(
    hits: Sequence[tuple[Any, ...]], selected: SelectedRows, listing: str = ""
) -> list[CountedDocument]:
    """`listing` is the array of a `ColumnTally` whose cells are listed in place of their column."""
    named = {UUID(str(pk)): set(names) for pk, names, _ in hits}
    times = {UUID(str(pk)): number for pk, _, number in hits}
    wanted = Document.objects.select_related("issuer", "doc_type").defer("classification", "witnesses", "checks")
    reviewed = Tally.objects.exclude(standing=Standing.IMPORTED).select_related("reviewer")
    documents, tallies = wanted.in_bulk(named), reviewed.in_bulk(named)
    mistakes = {(each.tally_id, each.field): each for each in Mistake.objects.filter(tally__in=named)}
    columns = {(each.tally_id, each.field): each for each in ColumnTally.objects.filter(tally__in=named)}
    fields = [selected.selection.field] if selected.selection.field else list(Field.objects.order_by("label"))
    types = DocumentType.objects.in_bulk()

    def values(pk: UUID) -> Iterator[CountedValue]:
        for field in (field for field in fields if field.name in named[pk]):
            spec = field.spec_on(types.get(documents[pk].doc_type_id))
            yield CountedValue(spec, mistakes.get((pk, field.name)), field.name)
        for name in sorted(name for name in named[pk] if "." in name):
            for spec, target in _in_column(documents[pk], name, columns, listing, selected):
                yield CountedValue(spec, mistakes.get((pk, name)), target)

    return [CountedDocument(documents[pk], tallies.get(pk), list(values(pk)), times[pk]) for pk in named]


def _in_column(
    document: Document, name: str, columns: Mapping[tuple[UUID, str], ColumnTally], listing: str, selected: SelectedRows
) -> Iterator[tuple[FieldSpec, str]]:
    """A whole column opens at its first wrong cell."""
    (table, column), tally, labels = name.split("."), columns.get((document.pk, name)), selected.table_labels
    if listing and tally:
        named = (CellName(table, row, column) for row in getattr(tally, listing))
        specs = (labels.cell(cell, document.doc_type_id, document.pk) for cell in named)
        yield from ((spec, spec.name) for spec in specs if spec)
    elif spec := labels.column(name, document.doc_type_id):
        yield spec, str(CellName(table, tally.wrong[0], column)) if tally and tally.wrong else table
