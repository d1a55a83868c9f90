"""A document's values, as the audit log and webhook messages carry them."""

from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.currencies import currency_of
from reviewapp.documents.formula_values import work_out
from reviewapp.documents.models import Document
from reviewapp.documents.table_details import Details, stored_table_details
from reviewapp.documents.tables import tables_in_order


def value_details(document: Document, *, proposed: bool = False) -> Details:
    """Each is by field or table. `blanks` has only the blank values, and `currencies` the amounts that have one."""
    rows = list(document.field_values.select_related("field").order_by("id"))
    if proposed:
        # Copies as they were before any review, which are never saved.
        for row in rows:
            row.reset()
        if any(row.formula for row in rows):
            work_out(rows, fields_of(document.doc_type_id))
    values = {row.field: row.current for row in rows}
    currencies = {field.name: currency_of(field.spec, value, rows) for field, value in values.items()}
    return {
        "values": {row.field_id: row.text for row in rows},
        "blanks": {field.name: value.blank for field, value in values.items() if value.blank},
        "currencies": {name: code for name, code in currencies.items() if code},
        "tables": {
            each.name: stored_table_details(each, rows, proposed=proposed) for each in tables_in_order(document)
        },
    }
