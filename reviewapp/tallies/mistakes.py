"""Corrections as the dashboards count them, and which of them are repeats."""

from django.db import transaction

from memory.models import Cause, Episode, EpisodeStatus, Intent, Issuer, Miss
from reviewapp.documents.models import Correction, Document
from reviewapp.tallies.models import Mistake, Tally


def mistakes_in(document: Document, tally: Tally) -> list[Mistake]:
    episodes = Episode.objects.filter(filing__key=str(document.pk), intent=Intent.CORRECTION)
    standing = episodes.exclude(status=EpisodeStatus.WITHDRAWN).order_by("id")
    diagnoses = {name: (cause, miss) for name, cause, miss in standing.values_list("field", "cause", "miss")}
    return [
        _mistake(tally, correction, *diagnoses.get(correction.field_id, (Cause.UNEXPLAINED, Miss.NO_LESSON)))
        for correction in document.corrections.standing().filter(field__in=tally.checked)
    ]


def _mistake(tally: Tally, correction: Correction, cause: str, miss: str) -> Mistake:
    influences = correction.proposed.influences
    only_suggested = bool(influences) and all(influence.suggestion for influence in influences)
    despite_active_fact = miss == Miss.FACT_WRONG and not only_suggested
    return Mistake(
        tally=tally,
        at=tally.at,
        doc_type=tally.doc_type,
        issuer_id=tally.issuer_id,
        reviewer_id=tally.reviewer_id,
        field=correction.field_id,
        corrected_at=correction.created_at,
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
