"""A type's fields as a list that can be added again, to this or another type."""

from collections.abc import Iterator

from reviewapp.catalog.models import DocumentType, TypeField
from reviewapp.exports.formats import Format
from reviewapp.exports.spreadsheets import Sheet, csv_pieces, xlsx_pieces
from reviewapp.field_lists.columns import PARTS


def list_pieces(doc_type: DocumentType, kind: Format) -> Iterator[bytes]:
    header, rows = list(map(str.capitalize, PARTS)), list(map(_cells, doc_type.placements.select_related("field")))
    return xlsx_pieces([Sheet("Fields", header, rows)]) if kind == Format.XLSX else csv_pieces(header, rows)


def _cells(placement: TypeField) -> list[str]:
    spec = placement.spec
    choices = ("\n" if any("|" in each for each in spec.choices) else " | ").join(spec.choices)
    return [spec.label, spec.type.handler.label, placement.group, spec.description, choices, spec.formula, spec.name]
