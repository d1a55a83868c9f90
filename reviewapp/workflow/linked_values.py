"""A field and the cell that was read from the same figure: giving one the other's value."""

from reviewapp.base.errors import ConflictError
from reviewapp.documents.lookup import get_value
from reviewapp.documents.models import Document, StoredValue
from reviewapp.documents.table_checks import linked_cells
from reviewapp.documents.tables import tables_in_order
from reviewapp.workflow.entered_values import EnteredValue, chosen_value, understand_for


def matching_values(document: Document, source: StoredValue) -> list[EnteredValue]:
    """For whatever is linked to `source`. Each keeps its own rule for the sign."""
    links = linked_cells(tables_in_order(document), list(document.field_values.all()))
    pairs = [{field, str(cell)} for field, cell in links.items()]
    others = [get_value(document, name) for pair in pairs if source.name in pair for name in pair - {source.name}]
    if not others:
        raise ConflictError(f"{source.spec.label} is not linked to another value.")
    value, entered = source.current, []
    for other in others:
        if value.text is not None:
            understand_for(other.spec, value.text, literal=True)
        is_reversed = _is_negated(source) != _is_negated(other)
        entered.append(chosen_value(other.name, value.with_negation(not value.negated) if is_reversed else value))
    return entered


def _is_negated(row: StoredValue) -> bool:
    """A typed value that is printed nowhere says nothing of the printed sign."""
    return (row.current if row.current.evidence else row.proposed).negated
