"""How well each field of one type is read, from its first approved documents to its latest."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from extraction.fields import FieldSpec
from memory.models import Cause, Filing
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.models import Status
from reviewapp.tallies.models import Standing, Tally
from reviewapp.tallies.rates import Rate

# "Early" and "lately" each cover this many samples, or half of them while there are fewer than twice as many.
WINDOW = 5
_LATEST_SHOWN = 7
# Whether a field is learning is judged on this many of the latest samples that had a known layout.
_JUDGED = 3

_NEVER_GIVEN = (
    "No review has given it a value lately, so there is nothing to learn from. Click it on the page, or mark it as not "
    "reported."
)
_NOT_ON_THE_PAGE = (
    "Errata could not tell where its corrected values are printed. Click the value on the page in place of typing it."
)
_STILL_CORRECTED = (
    "It still needs correcting on layouts that Errata knows. Take the value from the same place each time or, if it "
    "means two things, split the field in two."
)


class Outcome(StrEnum):
    RIGHT = "right"
    CORRECTED = "corrected"
    # Marked as unchecked, left as not found, or added to the type afterwards.
    NOT_CHECKED = "not_checked"


@dataclass(frozen=True, slots=True)
class Sample:
    # Its place in the order of approval, from 1.
    number: int
    tally: Tally
    follows_a_gap: bool
    # No earlier sample has its layout, so corrections are to be expected.
    has_new_layout: bool


@dataclass(frozen=True, slots=True)
class FieldProgress:
    field: FieldSpec
    outcomes: list[Outcome]
    early: Rate
    lately: Rate
    # What to try, if it is not learning.
    hint: str


@dataclass(frozen=True, slots=True)
class FirstPass:
    reviewed: int
    # How many samples each of `early` and `lately` covers.
    window: int
    # The first few and the latest.
    samples: list[Sample]
    fields: list[FieldProgress]
    early: Rate
    lately: Rate

    @property
    def by_sample(self) -> list[Rate]:
        return [_rate(outcomes) for outcomes in zip(*(each.outcomes for each in self.fields), strict=True)]


def first_pass_of(doc_type: str) -> FirstPass:
    """It counts as the accuracy dashboard does. A document that was reopened, or is in second review, shows nothing."""
    approved = Tally.objects.filter(doc_type=doc_type, standing=Standing.APPROVED, document__status=Status.APPROVED)
    ordered = approved.select_related("issuer", "document").order_by("at", "pk")
    ordered = ordered.only("checked", "wrong", "issuer__name", "document__file_name")
    count = approved.count()
    resumes = max(WINDOW, count - _LATEST_SHOWN)
    numbered = [*enumerate(ordered[:WINDOW], 1), *enumerate(ordered[resumes:count], resumes + 1)]
    placed = Filing.objects.filter(layout__doc_type=doc_type, approved_at__isnull=False)
    firsts = set(placed.order_by("layout", "approved_at").distinct("layout").values_list("key", flat=True))
    samples = [
        Sample(number, tally, number == resumes + 1 > WINDOW + 1, str(tally.pk) in firsts) for number, tally in numbered
    ]
    window = max(1, min(WINDOW, count // 2))
    fields = [_progress(field, samples, window) for field in fields_of(doc_type) if not field.formula]
    early, lately = _sum([each.early for each in fields]), _sum([each.lately for each in fields])
    return FirstPass(count, window, samples, fields, early, lately)


def _progress(field: FieldSpec, samples: Sequence[Sample], window: int) -> FieldProgress:
    outcomes = [_outcome(each.tally, field.name) for each in samples]
    early, lately = _rate(outcomes[:window]), _rate(outcomes[window:][-window:])
    return FieldProgress(field, outcomes, early, lately, _hint(field, samples))


def _hint(field: FieldSpec, samples: Sequence[Sample]) -> str:
    judged = [each.tally for each in samples if not each.has_new_layout][-_JUDGED:]
    if len(judged) < 2:
        return ""
    latest, last = [_outcome(tally, field.name) for tally in judged], judged[-1]
    if set(latest) == {Outcome.NOT_CHECKED}:
        return _NEVER_GIVEN if last.document.field_values.filter(field=field.name).exists() else ""
    if latest[-1] != Outcome.CORRECTED or latest.count(Outcome.CORRECTED) < 2:
        return ""
    is_unexplained = last.mistakes.filter(field=field.name, cause=Cause.UNEXPLAINED).exists()
    return _NOT_ON_THE_PAGE if is_unexplained else _STILL_CORRECTED


def _outcome(tally: Tally, name: str) -> Outcome:
    if name not in tally.checked:
        return Outcome.NOT_CHECKED
    return Outcome.CORRECTED if name in tally.wrong else Outcome.RIGHT


def _rate(outcomes: Sequence[Outcome]) -> Rate:
    return Rate(outcomes.count(Outcome.RIGHT), len(outcomes) - outcomes.count(Outcome.NOT_CHECKED))


def _sum(rates: Sequence[Rate]) -> Rate:
    return Rate(sum(rate.part for rate in rates), sum(rate.whole for rate in rates))
