"""Keeping working memory between steps, so that another process can take up a run where it stopped."""

from uuid import UUID

import msgspec
from django.db import connection

from extraction.agent.state import RunState
from reviewapp.agent.models import Checkpoint
from reviewapp.base.durability import without_waiting_for_disk

# Raw SQL, because this runs after every step of every run, and the ORM would triple its cost.
_SAVE = f"""
    INSERT INTO {Checkpoint._meta.db_table} (document_id, inputs, state) VALUES (%s, %s, %b)
    ON CONFLICT (document_id) DO UPDATE SET inputs = excluded.inputs, state = excluded.state
"""


def save(document_id: UUID, inputs: str, state: RunState) -> None:
    with without_waiting_for_disk(), connection.cursor() as cursor:
        cursor.execute(_SAVE, [document_id, inputs, msgspec.json.encode(state)])


def load(document_id: UUID, inputs: str) -> RunState | None:
    stored = Checkpoint.objects.filter(document=document_id, inputs=inputs).values_list("state", flat=True).first()
    try:
        return msgspec.json.decode(stored, type=RunState) if stored else None
    except msgspec.DecodeError:  # Written before an upgrade.
        return None


def discard(document_id: UUID) -> None:
    Checkpoint.objects.filter(document=document_id).delete()
