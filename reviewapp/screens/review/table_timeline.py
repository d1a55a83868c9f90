"""The entries of a document's History dialog that are about its tables: one for each save."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

from django.db.models import Q

from extraction.values import Blank
from reviewapp.audit.models import Event
from reviewapp.audit.search import OF_A_CELL
from reviewapp.documents.models import Document, Review
from reviewapp.web.display import counted, field_value
from reviewapp.web.table_events import MOST_LISTED, ValueLabels, and_more, cells_changed

_ROWS = "table.rows_changed"


def table_saves(document: Document, labels: ValueLabels) -> Iterator[tuple[datetime, str, str, str]]:
    """When, by whom, what changed, and a remark."""
    events = Event.objects.filter(subject_type="document", subject_id=str(document.pk)).order_by("id")
    changes = events.filter(Q(OF_A_CELL, action__in=("value.corrected", "value.undone")) | Q(action=_ROWS))
    for (at, actor), group in groupby(changes, lambda event: (event.at, event.actor)):
        yield at, actor, *_worded(list(group), labels)


def reviewed_tables(review: Review, labels: ValueLabels) -> Iterator[tuple[str, str, str]]:
    """The label, number of rows and note of each."""
    for name, table in review.tables_json.items():
        yield (
            labels.table(name),
            counted(len(table["rows"]), "row") + " (unchecked)" * table["unchecked"],
            table["note"],
        )


def _worded(save: Sequence[Event], labels: ValueLabels) -> tuple[str, str]:
    cells, first = [event for event in save if event.action != _ROWS], save[0].details
    if len(save) == len(cells) == 1:
        return _change(first, labels) + " (undone)" * (save[0].action == "value.undone"), first.get("note", "")
    rows = [" ".join(each) for each in labels.row_changes(first)] if save[0].action == _ROWS else []
    table = labels.table(first.get("table") or first["field"].partition(".")[0])
    summary = "; ".join(filter(None, (*rows, cells_changed(Counter(event.action for event in cells)))))
    shown = [_change(event.details, labels) for event in cells[:MOST_LISTED]]
    return f"{table}: {summary}", "\n".join([*shown, and_more(shown, len(cells))]).strip()


def _change(details: Mapping[str, Any], labels: ValueLabels) -> str:
    name = details["field"]
    was = Blank(details["was_blank"]) if details["was_blank"] else details["was"]
    now = Blank(details["blank"]) if details["blank"] else details["value"]
    return f"{labels.of(name)}: " + " → ".join(field_value(each, labels.field_type(name)) for each in (was, now))
