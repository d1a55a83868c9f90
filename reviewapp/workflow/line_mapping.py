"""Filling a field from a table's line, just as a click on its figure would. Nothing here writes."""

from dataclasses import dataclass

from extraction.fields import FieldSpec
from extraction.text.likeness import likeness_in_context
from reviewapp.base.errors import InvalidInputError
from reviewapp.documents.lookup import get_table, no_such_field, values_in_order
from reviewapp.documents.models import CellName, Document, FieldValue, StoredCell
from reviewapp.documents.table_checks import linked_cells
from reviewapp.documents.tables import rows_of
from reviewapp.workflow.entered_values import EnteredValue, picked_value

# How alike a field's label and a line's must be for the field to be that line, and for it to be a likely one.
_SAME, _LIKELY = 0.9, 0.4


@dataclass(frozen=True, slots=True)
class LineFigure:
    cell: StoredCell
    # What names its row, and the nearest heading above that.
    label: str
    heading: str


@dataclass(frozen=True, slots=True)
class FieldOffer:
    field: FieldSpec
    row: FieldValue
    # The row of the figure's table that the field is read from now, if any, and whether from that very figure.
    linked_row: int | None
    is_linked: bool


def figure_at(document: Document, name: str) -> LineFigure:
    """That cell or, for a cell that names its row, the row's first figure."""
    place = CellName.parse(name)
    table = get_table(document, place.table) if place else None
    if not (place and table and place.row in table.row_ids and table.definition.column(place.column)):
        raise no_such_field(name)
    [row], key = rows_of(table, [place.row]), table.definition.key
    cell = row.cells[place.column]
    if place.column in key:
        figures = (row.cells[each.name] for each in table.definition.columns if each.name not in key)
        cell = next((each for each in figures if each.spec.type.is_numeric), cell)
    if not cell.spec.type.is_numeric:
        raise InvalidInputError("Only a figure can fill a field from here. Select one.")
    if cell.text is None or not cell.current.evidence:
        raise InvalidInputError(f"This line's “{cell.spec.label}” is not printed on a page, so it can fill no field.")
    label = " ".join(filter(None, (row.cells[each].text for each in key)))
    return LineFigure(cell, label, row.read.section[-1] if row.read.section else "")


def fields_for(document: Document, figure: LineFigure) -> list[FieldOffer]:
    """The likeliest by label come first. Among those about as likely, blank ones, then flagged, then the rest."""
    cell = figure.cell
    fields = [(field, row) for field, row in values_in_order(document) if _takes_figures(field)]
    links = linked_cells([cell.table], [row for _, row in fields if row.pk])

    def rank(offer: FieldOffer) -> tuple[bool | float, ...]:
        score = likeness_in_context(offer.field.label, figure.label, "", figure.heading, None)
        is_filled = offer.row.text is not None
        is_settled = is_filled and not offer.row.needs_attention
        is_likely = score >= _LIKELY or offer.is_linked
        return score < _SAME, not is_likely, offer.field.type != cell.spec.type, is_filled, is_settled, -score

    offers = []
    for field, row in fields:
        link = links.get(field.name)
        offers.append(FieldOffer(field, row, link.row if link else None, str(link) == cell.name))
    return sorted(offers, key=rank)


def value_from(document: Document, name: str, figure: LineFigure) -> EnteredValue:
    """For the field of this name."""
    evidence = figure.cell.current.evidence
    assert evidence is not None
    if not any(field.name == name and _takes_figures(field) for field, _ in values_in_order(document)):
        raise InvalidInputError(f"“{name[:80]}” is not a field of this document that takes a figure.")
    return picked_value(document, name, [(spot.page, spot.box) for spot in (evidence.figure, *evidence.addends)])


def _takes_figures(field: FieldSpec) -> bool:
    return field.type.is_numeric and not field.formula
