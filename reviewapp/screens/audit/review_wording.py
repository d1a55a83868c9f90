"""The events that record a review, as people read them."""

from collections.abc import Iterator, Mapping
from typing import Any

from extraction.values import Blank
from reviewapp.audit.lineage import LoggedEvent
from reviewapp.documents.models import CellName, Stage
from reviewapp.documents.table_details import logged_row
from reviewapp.web.display import counted, field_value
from reviewapp.web.table_events import MOST_LISTED, ValueLabels, and_more

_OUTCOMES = {"document.approved": "document approved", "document.amended": "document approved again"}
_STEPS = {Stage.SECOND: "Second review agreed", Stage.SETTLEMENT: "Disagreement settled"}


def is_review(event: LoggedEvent) -> bool:
    """False for an earlier release's events, which hold less."""
    return event.subject_type == "document" and "stage" in event.details


def review_heading(event: LoggedEvent) -> str:
    """Empty unless the event is an approval that ends a second review or a settlement."""
    step, outcome = _STEPS.get(event.details.get("stage", "")), _OUTCOMES.get(event.action)
    return f"{step}, and {outcome}" if step and outcome else ""


def review_details(event: LoggedEvent, labels: ValueLabels, only_field: str | None) -> Iterator[tuple[str, str]]:
    """The values that were corrected, disputed, marked or noted, or only that field's. The download has them all."""
    review, first = event.details, event.details.get("first")
    sides = [first, review] if first else [review]
    if review["stage"] != Stage.FIRST or event.action not in _OUTCOMES:
        yield "type", _against([labels.catalog.types.get(each["doc_type"], each["doc_type"]) for each in sides])
        yield "issuer", _against([each["issuer"] or "none" for each in sides])
    remarkable = {*review.get("corrected", ()), *review.get("fields", ()), *review["unchecked"], *review["notes"]}
    remarkable |= {*review.get("tables", ()), *review.get("table_notes", ()), *_unchecked_cells(review)}
    cells = sorted(filter(None, map(CellName.parse, remarkable)))
    names = [*sorted(remarkable - set(map(str, cells))), *map(str, cells[:MOST_LISTED])]
    for name in [only_field] if only_field else names:
        if own := _value(review, name, labels):
            shown = _against([(first and _value(first, name, labels)) or own, own])
            yield "value" if only_field else labels.of(name), shown
    if not only_field and (more := and_more(cells[:MOST_LISTED], len(cells))):
        yield "", more
    if review["override_reason"]:
        yield "overrode its flags:", review["override_reason"]


def logged_value(details: Mapping[str, Any], name: str) -> tuple[Blank | str | None, bool] | None:
    """What an event that lists values has for a field, a cell or a table, and whether that is unchecked."""
    holder, key, cell = details, name, CellName.parse(name)
    table = details.get("tables", {}).get(name.partition(".")[0])
    if table and not cell:
        return counted(table["row_count"], "row"), table["unchecked"]
    if cell:
        holder, key = logged_row(details, cell.table, cell.row) or {}, cell.column
    if key not in holder.get("values", ()):
        return None
    value = Blank(blank) if (blank := holder.get("blanks", {}).get(key)) else holder["values"][key]
    return value, key in holder.get("unchecked", ()) or bool(table and table["unchecked"])


def _unchecked_cells(review: Mapping[str, Any]) -> Iterator[str]:
    for name, table in review.get("tables", {}).items():
        yield from (str(CellName(name, row["id"], each)) for row in table["rows"] or () for each in row["unchecked"])


def _value(review: Mapping[str, Any], name: str, labels: ValueLabels) -> str:
    """Empty if the review does not have it."""
    if (logged := logged_value(review, name)) is None:
        return ""
    note = (review["notes"] | review.get("table_notes", {})).get(name)
    return field_value(logged[0], labels.field_type(name)) + " (unchecked)" * logged[1] + (f" “{note}”" if note else "")


def _against(texts: list[str]) -> str:
    """The review's own comes last."""
    return texts[-1] if texts[0] == texts[-1] else f"{texts[-1]}, against the first review's {texts[0]}"
