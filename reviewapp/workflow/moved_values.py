"""Giving a value a newer reading, and flagging it for whoever may have seen the older one."""

import msgspec

from extraction.text.equality import same_text
from extraction.values import Value
from reviewapp.documents.models import Document, SecondLook, StoredValue
from reviewapp.documents.openings import last_opened

CHANGED = "Errata read it again, with what it knows now, after the document was opened."
LOST_ITS_RULE = "The rule that this value was first read with is no longer trusted."


def take_reading(document: Document, row: StoredValue, value: Value) -> None:
    """If a person's work stands in its way, the reading is kept for when that is undone."""
    if row.follows_memory:
        move(document, row, value)
    elif not row.held:
        row.newer_json = None if value == row.proposed else msgspec.to_builtins(value)


def move(document: Document, row: StoredValue, value: Value) -> None:
    """For a value that follows memory. The caller saves it, and the document as its next version."""
    before, was_flagged, look = row.proposed, row.flagged, row.second_look
    row.propose(value)
    if not same_text(before.text, value.text) or before.unreadable != value.unreadable:
        row.mark_moved(document, _second_look(document, row, look, SecondLook.at(before, CHANGED)))
    elif _rests_on_a_fact(before) and not _rests_on_a_fact(value):
        row.mark_moved(document, look or _second_look(document, row, None, SecondLook.at(before, LOST_ITS_RULE)))
    elif row.flagged and not was_flagged:
        row.mark_moved(document, look)


def take_newer_reading(document: Document, row: StoredValue) -> None:
    """For a row whose acceptance, correction or unchecked mark may just have been taken away."""
    if row.newer and row.follows_memory:
        move(document, row, row.newer)


def may_have_been_seen(document: Document) -> bool:
    return bool(document.touched or document.claimed_by_id or last_opened(document))


def _second_look(document: Document, row: StoredValue, due: SecondLook | None, new: SecondLook) -> SecondLook | None:
    """`due` is the second look that the row was already waiting for."""
    if due is None:
        return new if may_have_been_seen(document) else None
    if (opened := last_opened(document)) and opened >= row.moved_in:
        # A value that was taken back keeps that reason for its first change only.
        return due if same_text(due.was, new.was) else new
    # Nobody saw the value in between, so what counts is how this one differs from the one before that.
    return None if due.reason == CHANGED and same_text(due.was, row.text) else due


def _rests_on_a_fact(value: Value) -> bool:
    return any(influence.fact_id and not influence.suggestion for influence in value.influences)
