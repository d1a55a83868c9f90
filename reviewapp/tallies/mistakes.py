"""Corrections as the dashboards count them, and which of them are repeats."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from extraction.values import Influence
from memory.models import Cause, Episode, EpisodeStatus, Intent, Issuer, Miss
from reviewapp.documents.models import Document, FieldState, StoredValue
from reviewapp.tallies.models import ColumnTally, Mistake, Tally


class _Corrected(NamedTuple):
    """A field or a column, with the memory that had shaped what was proposed."""

    field: str
    table: str
    at: datetime
    influences: Sequence[Influence]


def mistakes_in(document: Document, tally: Tally, columns: Mapping[str, ColumnTally]) -> list[Mistake]:
    episodes = Episode.objects.filter(filing__key=str(document.pk), intent=Intent.CORRECTION)
    standing = episodes.exclude(status=EpisodeStatus.WITHDRAWN).order_by("id")
    diagnoses = {name: (cause, miss) for name, cause, miss in standing.values_list("field", "cause", "miss")}
    of_fields = (
        _Corrected(each.field_id, "", each.created_at, each.proposed.influences)
        for each in document.corrections.standing().filter(field__in=tally.checked)
    )
    return [
        _mistake(tally, correction, *diagnoses.get(correction.field, (Cause.UNEXPLAINED, Miss.NO_LESSON)))
        for correction in (*of_fields, *_corrected_columns(document, columns))
    ]


def _corrected_columns(document: Document, columns: Mapping[str, ColumnTally]) -> Iterator[_Corrected]:
    """A value that a later reading changed was wrong at first pass, but nobody corrected it."""
    tables = {table.name: table for table in document.tables.all()} if columns else {}
    for name, column in ((name, each) for name, each in columns.items() if each.wrong or each.removed):
        table = tables[column.table]
        cells = list(
            table.cells.filter(column=name.partition(".")[2], row__in=column.wrong, state=FieldState.CORRECTED)
        )
        if cells or (column.removed and table.rows_edited):
            changed: Sequence[StoredValue] = [*cells] or [table]
            at = min(each.changed_at or column.at for each in changed)
            yield _Corrected(name, table.name, at, [one for each in changed for one in each.proposed.influences])


def _mistake(tally: Tally, correction: _Corrected, cause: str, miss: str) -> Mistake:
    influences = correction.influences
    only_suggested = bool(influences) and all(influence.suggestion for influence in influences)
    despite_active_fact = miss == Miss.FACT_WRONG and not only_suggested
    return Mistake(
        tally=tally,
        at=tally.at,
        doc_type=tally.doc_type,
        issuer_id=tally.issuer_id,
        reviewer_id=tally.reviewer_id,
        field=correction.field,
        table=correction.table,
        corrected_at=correction.at,
        cause=cause,
        miss=miss,
        despite_active_fact=despite_active_fact,
        repeated=despite_active_fact,
    )


@transaction.atomic
def mark_repeats(issuer_id: int) -> None:
    """Goes over all of the issuer's mistakes, because an earlier one may have been approved late or withdrawn."""
    # The issuer is locked, so that when two of its documents are tallied at once the second sees the first.
    Issuer.objects.select_for_update(no_key=True).filter(pk=issuer_id).first()
    seen, changed = set(), []
    for mistake in Mistake.objects.filter(issuer=issuer_id).order_by("corrected_at", "id"):
        repeated = mistake.despite_active_fact or (mistake.field, mistake.cause) in seen
        if mistake.cause:
            seen.add((mistake.field, mistake.cause))
        if repeated != mistake.repeated:
            mistake.repeated = repeated
            changed.append(mistake)
    Mistake.objects.bulk_update(changed, ["repeated"])
