"""Comparing a backtest with real readings of the approved documents. It shares no code with the backtest."""

from collections import Counter

from memory.models import Episode, Policy
from reviewapp.documents.models import Document, FieldValue, Status


def approved_values(field):
    rows = FieldValue.objects.filter(field=field, document__status=Status.APPROVED)
    return {str(row.document_id): row.text for row in rows if row.current.blank != "not_found"}


def read_approved(reader, field, only=lambda advice: True):
    """No document is given a suggestion that only it bears out, as that would be its own answer."""
    taught_by = dict(Episode.objects.values_list("pk", "filing__key"))

    def is_given(document, advice):
        is_own = {taught_by[each] for each in advice.influence.episode_ids} == {str(document.pk)}
        return advice.field != field or (only(advice) and not is_own)

    values = reader.read(Document.objects.filter(status=Status.APPROVED), is_given)
    return {key: each[field] for key, each in values.items()}


def check_backtest(backtest, fact, before, after):
    """Returns what happened to the values, in words for the tally of what a history has reached."""
    approved, tried = approved_values(fact.field), {each.document: each for each in backtest.trials}
    outcomes = {key: _outcome(fact, approved[key], before[key], after[key]) for key in approved}
    said = {each.title: (each.approved, each.without, each.with_lesson, each.outcome) for each in tried.values()}
    real = {
        each.title: (approved[key], before[key].text, after[key].text, outcomes[key]) for key, each in tried.items()
    }
    assert said == real, f"The backtest said {said}, and this happened: {real}"
    counts = Counter(fixed=backtest.fixed, broken=backtest.broken, unchanged=backtest.unchanged)
    assert counts == Counter(outcomes[key] for key in tried), f"The backtest counted {counts}: {real}"
    if len(approved) <= Policy.current().backtest_documents:
        missed = [(before[key], after[key]) for key in approved.keys() - tried if before[key].text != after[key].text]
        assert not missed, f"Values outside the backtest changed: {missed}"
    moved = [key for key in tried if before[key].text != after[key].text]
    from_blank = [key for key in moved if before[key].text is None and None not in (approved[key], after[key].text)]
    return {outcomes[key] for key in moved} | {f"{outcomes[key]} from a blank" for key in from_blank}


def _outcome(fact, approved, before, after):
    if after.text == approved:
        return "unchanged" if before.text == approved else "fixed"
    gave_it = any(each.fact_id == fact.pk for each in after.influences)
    return "broken" if before.text == approved or gave_it else "unchanged"
