"""The events that record a review, as people read them."""

from collections.abc import Iterator, Mapping
from typing import Any

from extraction.values import Blank
from reviewapp.audit.lineage import LoggedEvent
from reviewapp.documents.models import Stage
from reviewapp.web.display import field_value
from reviewapp.web.labels import Labels

_OUTCOMES = {"document.approved": "document approved", "document.amended": "document approved again"}
_STEPS = {Stage.SECOND: "Second review agreed", Stage.SETTLEMENT: "Disagreement settled"}


def is_review(event: LoggedEvent) -> bool:
    """False for an earlier release's events, which hold less."""
    return event.subject_type == "document" and "stage" in event.details


def review_heading(event: LoggedEvent) -> str:
    """Empty unless the event is an approval that ends a second review or a settlement."""
    step, outcome = _STEPS.get(event.details.get("stage", "")), _OUTCOMES.get(event.action)
    return f"{step}, and {outcome}" if step and outcome else ""


def review_details(event: LoggedEvent, labels: Labels, only_field: str | None) -> Iterator[tuple[str, str]]:
    """The values that were corrected, disputed, marked or noted, or only that field's. The download has them all."""
    review, first = event.details, event.details.get("first")
    sides = [first, review] if first else [review]
    if review["stage"] != Stage.FIRST or event.action not in _OUTCOMES:
        yield "type", _against([labels.types.get(each["doc_type"], each["doc_type"]) for each in sides])
        yield "issuer", _against([each["issuer"] or "none" for each in sides])
    remarkable = {*review.get("corrected", ()), *review.get("fields", ()), *review["unchecked"], *review["notes"]}
    for name in [only_field] if only_field else sorted(remarkable):
        if name in review["values"]:
            shown = _against([_value(each, name, labels) for each in sides if name in each["values"]])
            yield "value" if only_field else labels.fields.get(name, name), shown
    if review["override_reason"]:
        yield "overrode its flags:", review["override_reason"]


def _value(review: Mapping[str, Any], name: str, labels: Labels) -> str:
    value = Blank(review["blanks"][name]) if name in review["blanks"] else review["values"][name]
    note = f" “{review['notes'][name]}”" if name in review["notes"] else ""
    return field_value(value, labels.field_type(name)) + " (unchecked)" * (name in review["unchecked"]) + note


def _against(texts: list[str]) -> str:
    """The review's own comes last."""
    return texts[-1] if texts[0] == texts[-1] else f"{texts[-1]}, against the first review's {texts[0]}"
