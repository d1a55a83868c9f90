"""A record as one row of typed cells, for CSV and XLSX alike."""

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from extraction.fields import FieldType
from extraction.geometry import Spot
from extraction.values import Origin
from reviewapp.exports.records import ExportedValue
from reviewapp.exports.spreadsheets import Cell


def typed(text: str | None, field_type: FieldType) -> Cell:
    if text is None:
        return None
    # A field's type may have changed since the value was stored.
    with suppress(InvalidOperation, ValueError):
        return field_type.handler.as_python(text)
    return text


def _terms(record: ExportedValue) -> tuple[Spot, ...]:
    return (record.evidence.figure, *record.evidence.addends) if record.evidence else ()


def _printed(part: str) -> Callable[[ExportedValue], Cell]:
    return lambda record: spot.text if (spot := getattr(record.evidence, part, None)) else None


def _fact_versions(record: ExportedValue) -> str:
    return "; ".join(f"fact {each.fact_id} v{each.fact_version}" for each in record.memory if each.fact_id)


COLUMNS: dict[str, Callable[[ExportedValue], Cell]] = {
    "document_id": lambda record: str(record.document_id),
    "issuer": lambda record: record.issuer,
    "doc_type": lambda record: record.doc_type,
    "period_end": lambda record: record.period_end,
    "field": lambda record: record.field,
    "value": lambda record: typed(record.value, record.type),
    "currency": lambda record: record.currency,
    "unchecked": lambda record: record.unchecked,
    "unreadable": lambda record: record.unreadable,
    "corrected": lambda record: record.corrected,
    "proposed": lambda record: typed(record.proposed, record.type),
    "note": lambda record: record.note,
    "page": lambda record: record.evidence.figure.page if record.evidence else None,
    "box": lambda record: "; ".join(" ".join(f"{edge:.4f}" for edge in spot.box) for spot in _terms(record)),
    "printed": lambda record: ("; " if record.origin == Origin.FORMULA else " + ").join(
        each.text for each in _terms(record)
    ),
    "scale": lambda record: Decimal(record.scale) if record.evidence and record.type.is_numeric else None,
    "row_label": _printed("row"),
    "column_header": _printed("column"),
    "scale_note": _printed("scale_note"),
    "origin": lambda record: str(record.origin),
    "fact_versions": _fact_versions,
    "lessons": lambda record: " ".join(each.sentence for each in record.memory),
    "approved_by": lambda record: record.approved_by,
    "approved_at": lambda record: record.approved_at,
    "file_name": lambda record: record.file_name,
    "sha256": lambda record: record.sha256,
    "blank": lambda record: record.blank and str(record.blank),
}


def cells(record: ExportedValue) -> list[Cell]:
    return [cell_of(record) for cell_of in COLUMNS.values()]
