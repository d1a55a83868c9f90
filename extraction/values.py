"""An extracted value, with everything a person needs to check it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum

from extraction.geometry import Spot

_MOST_RUNNERS_UP = 4
_RUNNER_UP = 0.3
_PHRASES_NAMED = 3


class Origin(StrEnum):
    BUILT_IN = "built_in"
    # From the field's label or description, with no lesson behind it.
    GUESS = "guess"
    MEMORY = "memory"
    MODEL = "model"
    REVIEWER = "reviewer"
    # Worked out from other fields.
    FORMULA = "formula"


class Blank(StrEnum):
    """Why a value has no text. Only "not reported" is a claim about the filing."""

    NOT_FOUND = "not_found"
    NOT_REPORTED = "not_reported"
    UNREADABLE = "unreadable"

    @property
    def wording(self) -> str:
        return "Page unreadable" if self is Blank.UNREADABLE else self.replace("_", " ").capitalize()


@dataclass(frozen=True, slots=True)
class Evidence:
    """`figure` is the number, date or text itself. A sum keeps its other terms in `addends`."""

    figure: Spot
    row: Spot | None = None
    column: Spot | None = None
    scale_note: Spot | None = None
    addends: tuple[Spot, ...] = ()


@dataclass(frozen=True, slots=True)
class Influence:
    """A piece of memory that shaped a value. Extraction only passes the identifiers through."""

    sentence: str
    suggestion: bool
    fact_id: int | None = None
    fact_version: int | None = None
    episode_ids: tuple[int, ...] = ()
    # The key of the lesson's wording that gave the value: see `extraction.lessons.wordings`.
    wording: str = ""


@dataclass(frozen=True, slots=True)
class Comparative:
    """The same row's figure for an earlier period, in base units."""

    period_end: date | None
    months: int | None
    amount: Decimal


@dataclass(frozen=True, slots=True)
class Search:
    """For an answer that rests on absence: the phrases that were not found, and where they were looked for."""

    phrases: tuple[str, ...]
    # How many pages the document has. All were searched but the `unread`, which are pictures.
    pages: int
    unread: tuple[int, ...] = ()

    @property
    def sentence(self) -> str:
        quoted = [f"“{each}”" for each in self.phrases[:_PHRASES_NAMED]]
        sought = " or ".join(quoted + ["other such wordings"] * (len(self.phrases) > _PHRASES_NAMED))
        where = "the only page" if self.pages == 1 else f"all {self.pages} pages"
        where = f"{self.pages - len(self.unread)} of the {self.pages} pages" if self.unread else where
        return f"Errata searched {where}, and did not find {sought}."


@dataclass(frozen=True, slots=True)
class Value:
    """`text` is a plain decimal in base units, an ISO date, a currency code or words.

    When it is None, `blank` says why.
    """

    text: str | None = None
    unreadable: bool = False
    evidence: Evidence | None = None
    scale: Decimal = Decimal(1)
    # True when the value's sign is the opposite of the printed one.
    negated: bool = False
    currency: str | None = None
    period_end: date | None = None
    months: int | None = None
    confidence: float = 0.0
    # Reasons to look twice, in the reviewer's words. Any doubt flags the value.
    doubts: tuple[str, ...] = ()
    origin: Origin = Origin.BUILT_IN
    influences: tuple[Influence, ...] = ()
    comparatives: tuple[Comparative, ...] = ()
    runners_up: tuple["Value", ...] = ()
    # The table where it belongs was read and has no such line, or a person let the blank stand.
    absent: bool = False
    # Only memory sets this, where a whole column is one value: see `extraction.table_values.column_value`.
    rows: tuple["TableRow", ...] = ()
    searched: Search | None = None

    @property
    def blank(self) -> Blank | None:
        """A blank is only not found, unless the document, a person or a lesson that is in no doubt says more."""
        if self.text is not None:
            return None
        if self.unreadable:
            return Blank.UNREADABLE
        is_taught = self.origin == Origin.MEMORY and not self.doubts
        return Blank.NOT_REPORTED if self.absent or is_taught or self.origin == Origin.REVIEWER else Blank.NOT_FOUND

    @property
    def amount(self) -> Decimal | None:
        """For numeric fields only."""
        return None if self.text is None else Decimal(self.text)

    @property
    def needs_attention(self) -> bool:
        return bool(self.doubts)

    def doubted(self, reason: str, *, confidence: float = 0.6) -> "Value":
        """An absence that is in doubt is no longer claimed."""
        doubts = self.doubts if reason in self.doubts else (*self.doubts, reason)
        return replace(self, doubts=doubts, confidence=min(self.confidence, confidence), absent=False)

    def without_doubts(self, *settled: str) -> "Value":
        return replace(self, doubts=tuple(doubt for doubt in self.doubts if doubt not in settled))

    def with_negation(self, negated: bool) -> "Value":
        """With its printed sign reversed, or as printed."""
        return self if negated == self.negated else replace(self._times(Decimal(-1)), negated=negated)

    def with_sign(self, *, negative: bool) -> "Value":
        return self.with_negation(not self.negated) if self.amount and (self.amount < 0) != negative else self

    def with_scale(self, scale: Decimal, note: Spot | None = None) -> "Value":
        """The same printed figure at another scale. `note` is the evidence for that scale, and replaces the old."""
        if scale == self.scale and not note:
            return self
        evidence = self.evidence and replace(self.evidence, scale_note=note)
        return replace(self._times(scale / self.scale), scale=scale, evidence=evidence)

    def _times(self, factor: Decimal) -> "Value":
        if self.amount is None:
            return self
        comparatives = tuple(replace(each, amount=each.amount * factor) for each in self.comparatives)
        return replace(self, text=plain(self.amount * factor), comparatives=comparatives)

    def with_runners_up(self, others: Iterable["Value"]) -> "Value":
        """Adds those that say something new, in order."""
        distinct: dict[str | None, Value] = {}
        for other in (*self.runners_up, *others):
            if other.text != self.text:
                distinct.setdefault(other.text, replace(other, confidence=_RUNNER_UP, doubts=(), runners_up=()))
        return replace(self, runners_up=tuple(distinct.values())[:_MOST_RUNNERS_UP])


@dataclass(frozen=True, slots=True)
class TableRow:
    """A row of a table of values, with its cells by column."""

    cells: dict[str, Value]
    # The headings above it, outermost first.
    section: tuple[str, ...] = ()
    # The rows that add up to it, each as its index in the table and its sign.
    parts: tuple[tuple[int, int], ...] = ()
    # The name of a `FieldType`, if its figures are not of their column's type, as in a line of earnings per share.
    figure_type: str | None = None

    def text(self, column: str) -> str | None:
        return cell.text if (cell := self.cells.get(column)) else None

    def only(self, columns: Iterable[str]) -> "TableRow":
        return replace(self, cells={name: self.cells[name] for name in columns if name in self.cells})


def total(terms: Sequence[Value]) -> Value:
    """The sum of printed figures. It has the doubts of them all, and a comparative for each period that all have."""
    first = terms[0]
    figures = [spot for term in terms if term.evidence for spot in (term.evidence.figure, *term.evidence.addends)]
    periods = [{(each.period_end, each.months): each.amount for each in term.comparatives} for term in terms]
    shared = [period for period in periods[0] if all(period in each for each in periods)]
    return replace(
        first,
        text=plain(sum((term.amount or Decimal(0) for term in terms), Decimal(0))),
        evidence=first.evidence and replace(first.evidence, addends=tuple(figures[1:])),
        comparatives=tuple(Comparative(*key, sum((each[key] for each in periods), Decimal(0))) for key in shared),
        doubts=tuple(dict.fromkeys(doubt for term in terms for doubt in term.doubts)),
        confidence=min(term.confidence for term in terms),
    )


def plain(amount: Decimal) -> str:
    """The one spelling of an amount: no exponent and no trailing zeros, so equal amounts are equal text."""
    text = f"{amount:f}"
    if "." in text:
        text = text.rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def grouped(amount: Decimal) -> str:
    """Every digit, in threes: -7,215,000."""
    return f"{Decimal(plain(amount)):,f}"


def as_amount(text: str | None) -> Decimal | None:
    """The amount, if a value's text is one, whatever the field's type."""
    return Decimal(text) if text and re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", text) else None


@dataclass(frozen=True, slots=True)
class ApprovedFiling:
    """The checked values of one of the issuer's other filings, as `Value.text` by field name."""

    doc_type: str
    period_end: date | None
    values: dict[str, str | None]
