"""Where a lesson holds, and which facts and playbooks apply to a document. A new dimension is added here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from django.db.models import Exists, OuterRef, Q, QuerySet

from extraction.brief import Reach
from extraction.fields import ANNUAL, QUARTERLY
from extraction.lessons.kinds import Kind
from memory.models import Contradiction, Fact, FactVersion, Filing, Finding
from memory.models.facts import RETIRED

# Annual and quarterly reports print the same statements, so a lesson from one is carried to the other as a suggestion.
_RELATED_TYPES = (ANNUAL, QUARTERLY)
# `Scope.is_wide`, as a filter for facts or playbooks.
WIDE = Q(issuer=None)

_removed_field_filters: list[Callable[[], Q]] = [lambda: Q(pk__in=[])]


def find_removed_fields_with(of_removed_field: Callable[[], Q]) -> None:
    """The application gives a filter for the rows whose `field` has been taken off their `doc_type`."""
    _removed_field_filters[:] = [of_removed_field]


def resting() -> Q:
    """A filter for the facts or findings whose field is off their type. Nothing uses, assesses or expires them."""
    return _removed_field_filters[0]() & ~Q(kind=Kind.IDENTITY)


def resting_facts() -> Q:
    """Those that are shown as resting. A rejected or decayed fact has nothing to resume."""
    return resting() & ~Q(status__in=RETIRED)


def with_resting(facts: QuerySet[Fact]) -> QuerySet[Any]:
    """Each has `rests`, which spares `is_resting` a query."""
    return facts.annotate(rests=resting_facts())


def is_resting(fact: Fact) -> bool:
    return bool(fact.rests) if hasattr(fact, "rests") else Fact.objects.filter(resting_facts(), pk=fact.pk).exists()


@dataclass(frozen=True, slots=True)
class Scope:
    """Of a document, or of a fact or playbook, for which no issuer means every issuer, and so on."""

    issuer_id: int | None = None
    doc_type: str = ""
    layout_id: int | None = None

    @classmethod
    def of(cls, item: Fact | FactVersion | Finding | Filing) -> Self:
        return cls(item.issuer_pk if isinstance(item, FactVersion) else item.issuer_id, item.doc_type, item.layout_id)

    @property
    def columns(self) -> dict[str, Any]:
        """For creating or finding a row with exactly this scope."""
        return {"issuer_id": self.issuer_id, "doc_type": self.doc_type, "layout_id": self.layout_id}

    @property
    def on_any_layout(self) -> "Scope":
        return Scope(self.issuer_id, self.doc_type)

    @property
    def is_wide(self) -> bool:
        """It holds for many issuers."""
        return self.issuer_id is None

    @property
    def is_tested_by_issuers(self) -> bool:
        """Otherwise by documents: one sender's forms test a layout's fact as well as several senders' do."""
        return self.is_wide and not self.layout_id

    @property
    def related_types(self) -> tuple[str, ...]:
        """Its own type, and those that share lessons with it."""
        return _RELATED_TYPES if self.doc_type in _RELATED_TYPES else (self.doc_type,)

    def covers(self, other: "Scope") -> bool:
        is_its_layout = self.layout_id in (None, other.layout_id)
        return is_its_layout and self.issuer_id in (None, other.issuer_id) and self.doc_type in ("", other.doc_type)

    def reach_to(self, document: "Scope") -> Reach:
        carried = self.doc_type not in ("", document.doc_type)
        if self.issuer_id:
            return Reach.ISSUER_OTHER_TYPE if carried else Reach.ISSUER
        if self.layout_id:
            return Reach.LAYOUT
        return Reach.OTHER_TYPE if carried else Reach.DOC_TYPE if self.doc_type else Reach.EVERYWHERE

    def inside(self) -> Q:
        """A filter for the filings, findings or playbooks that this scope covers."""
        return Q(**{column: value for column, value in self.columns.items() if value})

    def around(self, *, carried: bool = False) -> Q:
        """A filter for the facts or playbooks that cover this document, and those `carried` from a related type."""
        types = self.related_types if carried else (self.doc_type,)
        return (WIDE | Q(issuer=self.issuer_id)) & Q(doc_type__in=["", *types])

    def approved_filings(self) -> QuerySet[Filing]:
        """Newest first."""
        return Filing.objects.filter(self.inside(), approved_at__isnull=False).order_by("-approved_at")

    def facts_in_slot(self, field: str, kind: str, subject: str) -> QuerySet[Fact]:
        """The facts that conflict with each other. Each collection may have only one that is not retired."""
        return Fact.objects.filter(field=field, kind=kind, subject=subject, **self.columns)

    def live_fact(self, field: str, kind: str, subject: str, collection_id: int | None = None) -> Fact | None:
        """The one that holds the slot in that collection."""
        in_collection = self.facts_in_slot(field, kind, subject).filter(collection=collection_id)
        return in_collection.exclude(status__in=RETIRED).first()

    def covering_facts(self, *, carried: bool = False) -> QuerySet[Any]:
        """Each has `excepted`: whether it is a wide fact that this issuer is an exception to."""
        contradictions = Contradiction.objects.filter(fact=OuterRef("pk"), issuer=self.issuer_id or 0, is_open=True)
        of_layout = Q(layout=None) | Q(layout=self.layout_id)
        facts = Fact.objects.filter(self.around(carried=carried), of_layout, ~resting()).defer("embedding")
        return facts.annotate(excepted=Exists(contradictions) & WIDE)

    def applying_facts(self) -> QuerySet[Fact]:
        """The facts that apply to this document, as far as their status allows."""
        return self.covering_facts().filter(excepted=False).exclude(collection__enabled=False)


def exceptions_to(fact: Fact) -> QuerySet[Contradiction]:
    """The contradictions that now keep a wide fact from applying to some issuer."""
    found = fact.contradictions.filter(is_open=True, issuer__isnull=False)
    return found if Scope.of(fact).is_wide else found.none()
