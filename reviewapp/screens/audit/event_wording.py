"""Events as people read them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, partial
from itertools import islice
from typing import Any

from django.utils.text import capfirst

from extraction.fields import FieldType
from extraction.values import Blank
from reviewapp.audit.lineage import LoggedEvent
from reviewapp.audit.models import Event
from reviewapp.audit.search import OF_A_CELL, saves_of_cells
from reviewapp.base.text import replace_words
from reviewapp.documents.models import CellName, Document, Priority
from reviewapp.documents.table_labels import TableLabels
from reviewapp.screens.audit.review_wording import is_review, logged_value, review_details, review_heading
from reviewapp.screens.audit.subjects import EventSubject, subjects_of
from reviewapp.web.display import field_value, percent
from reviewapp.web.labels import Labels
from reviewapp.web.table_events import ValueLabels, and_more, cells_changed

# An action that is not listed is shown as its own words: "document.approved" as "Document approved".
_ACTIONS = {
    "document.ready": "Document read",
    "document.refreshed": "Document read again",
    "document.reread": "Value withdrawn",
    "document.identified": "Issuer or type corrected",
    "document.type_confirmed": "Type confirmed",
    "document.first_reviewed": "First review finished",
    "document.disputed": "Second review differed",
    "document.amended": "Document approved again",
    "document.escalated": "Question asked",
    "document.answered": "Question answered",
    "document.question_withdrawn": "Question withdrawn",
    "value.noted": "Note written",
    "value.undone": "Change undone",
    "value.unchecked": "Value marked",
    "type.arranged": "Fields grouped or reordered",
    "table.rows_changed": "Rows changed",
    "fact.awaiting_decision": "Fact sent to the inbox",
    "fact.excepted": "Exception made",
    "policy.changed": "Memory settings changed",
    "user.password_changed": "Password changed",
}
_TABLE_ACTIONS = {"value.accepted": "Rows confirmed", "value.unchecked": "Table marked"}
_LABELS = {
    "table": "",
    "enabled": "switched on",
    "key": "rows are named by",
    "doc_type": "type",
    "type": "type of value",
    "is_active": "active",
    "single_sign_on": "single sign-on",
    "second_review_percent": "sampled share (%)",
    "override_reason": "overrode its flags:",
    "sentence": "rule",
    "field": "",
    "error": "",
    "question": "",
    "answer": "",
}
_FIRST = ("table", "column", "field", "value", "version", "issuer", "doc_type", "layout", "sentence")
# Details that only the download has, because on the page they would hide what changed.
_LEFT_OUT = {"run", "sha256", "values", "steps", "username", "absorbed_id", "status", "confidence"}
_LEFT_OUT |= {"blank", "was_blank", "blanks", "currencies", "tables", "layout_id"}
_SHARES = {"pending_from", "active_above", "escalate_below"}
# Where an event keeps what a detail was before it.
_EARLIER = {"value": "was", "name": "was", "doc_type": "was_doc_type", "issuer": "was_issuer"}
_WHEN_NULL = {"assignee": "nobody", "due_on": "no date"}
_MOST_OF_A_SAVE = 20


@dataclass(frozen=True, slots=True)
class DescribedEvent:
    at: datetime
    actor: str | None
    what: str
    subject: EventSubject
    # Pairs of a label, which may be empty, and its text.
    details: list[tuple[str, str]]
    digest: str | None
    # The label of the table, if it is about a cell.
    table: str = ""
    # Where it stands for a save of several cells: the first of their own events, and words for the rest.
    parts: Sequence["DescribedEvent"] = ()
    more: str = ""


def describe(events: Iterable[LoggedEvent], *, only_field: str | None = None) -> list[DescribedEvent]:
    events, labels, tables = list(events), cache(Labels), TableLabels()
    documents = Document.objects.filter(pk__in=[each.subject_id for each in events if each.subject_type == "document"])
    types = {str(pk): doc_type for pk, doc_type in documents.values_list("pk", "doc_type")}
    subjects = subjects_of([(event.subject_type, event.subject_id) for event in events])

    def described(event: LoggedEvent, subject: EventSubject) -> DescribedEvent:
        key = event.subject_id if event.subject_id in types else None
        doc_type = event.subject_id if event.subject_type == "documenttype" else types.get(event.subject_id)
        names = ValueLabels(labels(types.get(event.subject_id)), tables, doc_type, key)
        details = _details_of(event, subject, names, only_field)
        table = names.table(cell.table) if (cell := CellName.parse(event.details.get("field") or "")) else ""
        return DescribedEvent(event.at, event.actor, _heading(event, names), subject, details, event.digest, table)

    return list(map(described, events, subjects))


def describe_saves(events: Sequence[Event]) -> list[DescribedEvent]:
    """For `one_for_each_save`: the first cell of a save stands for them all."""
    saves, of_cells = saves_of_cells(events), Event.objects.filter(OF_A_CELL).select_related("link").order_by("id")
    groups: list[list[Event]] = []
    for event in events:
        is_of_cell = event.action.startswith("value.") and CellName.parse(event.details["field"])
        is_one_of_several = is_of_cell and saves[event.subject_id, event.at].total() > 1
        together = of_cells.filter(subject_id=event.subject_id, at=event.at)[:_MOST_OF_A_SAVE]
        groups.append(list(together) if is_one_of_several else [event])
    described = iter(describe(LoggedEvent.of(event) for group in groups for event in group))
    lines = []
    for event, group in zip(events, groups, strict=True):
        line, *_ = parts = list(islice(described, len(group)))
        if len(parts) > 1:
            actions = saves[event.subject_id, event.at]
            details, more = [("", line.table), ("", cells_changed(actions))], and_more(parts, actions.total())
            line = replace(line, what="Cells saved", details=details, parts=parts, more=more)
        lines.append(line)
    return lines


def _heading(event: LoggedEvent, labels: ValueLabels) -> str:
    if event.action in _TABLE_ACTIONS and labels.is_table(event.details["field"]):
        return _TABLE_ACTIONS[event.action]
    return review_heading(event) or _ACTIONS.get(event.action) or capfirst(_words(event.action))


def _details_of(
    event: LoggedEvent, subject: EventSubject, labels: ValueLabels, only_field: str | None
) -> list[tuple[str, str]]:
    if is_review(event):
        return list(review_details(event, labels, only_field))
    if event.action == "table.rows_changed":
        return [("", labels.table(event.details["table"])), *labels.row_changes(event.details)]
    if event.action in ("value.accepted", "value.undone") and labels.is_table(name := event.details["field"]):
        # The logged value of an undoing is the number of rows that were proposed, and not of those that stand.
        return [("", labels.of(name)), *([("", event.details["value"])] if event.action == "value.accepted" else ())]
    return list(_details(_with_labels(_relevant(event, subject, only_field), labels), labels, only_field))


def _relevant(event: LoggedEvent, subject: EventSubject, only_field: str | None) -> dict[str, Any]:
    """The event's details, without those that its line or the line before it already shows."""
    details = {"version": event.details["version"]} if event.action == "fact.awaiting_decision" else event.details
    repeated = {"field"} if details.get("field") == only_field or "sentence" in details else set()
    repeated |= {name for name in ("name", "label") if details.get(name) == subject.name and "was" not in details}
    repeated |= {"label"} if "table" in details else set()
    kept = {name: each for name, each in details.items() if name not in _LEFT_OUT | repeated}
    if only_field and (logged := logged_value(details, only_field)):
        kept["value"] = logged[0]
    return kept | {name: Blank(blank) for name, blank in _blanks(event).items() if blank and name in kept}


def _blanks(event: LoggedEvent) -> dict[str, str | None]:
    """Why `value` and `was` are null. Earlier releases did not say, but a blank that a person gave is not reported."""
    details = event.details
    is_given = event.action in ("value.accepted", "value.corrected") and details.get("value") is None
    return {
        "value": details.get("blank") or (Blank.NOT_REPORTED if is_given else None),
        "was": details.get("was_blank"),
    }


def _with_labels(details: dict[str, Any], labels: ValueLabels) -> dict[str, Any]:
    """For an admin's change to a table or a column."""
    if (table := details.get("table")) is None:
        return details
    column = partial(labels.column, table)
    lists = {name: list(map(column, details[name])) for name in ("columns", "key") if name in details}
    own = {"column": column(details["column"])} if "column" in details else {}
    return details | lists | own | {"table": labels.table(table)}


def _details(details: Mapping[str, Any], labels: ValueLabels, only_field: str | None) -> Iterator[tuple[str, str]]:
    field_type = labels.field_type(details.get("field") or only_field or "")
    # Sorted, because PostgreSQL does not keep the order of JSON keys.
    for name, stages in sorted(_changes(details), key=lambda each: (_rank(each[0]), each[0])):
        if len(stages) > 1 or name in ("value", *_WHEN_NULL) or stages[0] not in (None, "", []):
            texts = (field_value(each, field_type) if name == "value" else _text(name, each, labels) for each in stages)
            yield _LABELS.get(name, _words(name)), " → ".join(dict.fromkeys(texts))


def _changes(details: Mapping[str, Any]) -> Iterator[tuple[str, Sequence[Any]]]:
    """Each detail with its content, after its earlier content if the event has that."""
    for name, content in details.items():
        if name == "changes":
            yield from content.items()
        elif isinstance(content, dict) and content.keys() == {"from", "to"}:
            yield name, (content["from"], content["to"])
        elif _EARLIER.get(name) in details:
            yield name, (details[_EARLIER[name]], content)
        elif name not in _EARLIER.values():
            yield name, (content,)


def _rank(name: str) -> int:
    return _FIRST.index(name) if name in _FIRST else len(_FIRST) + name.endswith("reason")


def _words(name: str) -> str:
    return name.replace(".", " ").replace("_", " ")


def _text(name: str, content: object, labels: ValueLabels) -> str:
    match name, content:
        case _, None | "" | []:
            return _WHEN_NULL.get(name, "none")
        case _, bool():
            return "yes" if content else "no"
        case _, list() as items:
            return ", ".join(_text(name, each, labels) for each in items)
        case _, dict() as parts:
            return ", ".join(f"{_words(key)} {_text('', each, labels)}" for key, each in parts.items())
        case "field" | "fields" | "unchecked", str() as field:
            return labels.of(field)
        case "doc_type", str() as doc_type:
            return labels.catalog.types.get(doc_type, doc_type)
        case "expression" | "formula", str() as check:
            return replace_words(check, labels.catalog.fields)
        case "type", str() as field_type if field_type in list(FieldType):
            return FieldType(field_type).handler.label.lower()
        case "priority", int() as priority:
            return Priority(priority).label.lower()
        case _, int() | float() as share if name in _SHARES:
            return percent(share)
    return str(content)
