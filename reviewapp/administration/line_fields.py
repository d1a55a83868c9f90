"""A new field from a table's line."""

from extraction.fields import FieldType
from reviewapp.accounts.models import User
from reviewapp.administration import catalog
from reviewapp.administration.naming import field_name_for, namesake_of, valid_label
from reviewapp.catalog.models import Field
from reviewapp.documents.models import Document
from reviewapp.workflow.line_mapping import LineFigure, fields_for


def add_field_for(document: Document, figure: LineFigure, label: str, *, user: User) -> Field:
    """It has the figure's type of value, and joins the group of the nearest line that fills a field."""
    doc_type, cell, label = document.doc_type, figure.cell, valid_label(label)
    assert doc_type is not None
    namesake = namesake_of(label, doc_type, cell.spec.type)
    kind = FieldType(namesake.type) if namesake and FieldType(namesake.type).is_numeric else cell.spec.type
    rows, offers = cell.table.row_ids, fields_for(document, figure)
    distances = {
        each.field.name: abs(rows.index(each.linked_row) - rows.index(cell.row))
        for each in offers
        if each.linked_row is not None
    }
    group = doc_type.groups[min(distances, key=distances.__getitem__)] if distances else ""
    name = field_name_for(label, doc_type, kind)
    # A removed field that comes back may have had a formula.
    return catalog.add_field(
        doc_type, name=name, label=label, field_type=kind, group=group or None, formula="", user=user
    )
