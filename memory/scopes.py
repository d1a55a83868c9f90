"""How far a lesson reaches."""

from dataclasses import dataclass

from django.db.models import Q

from extraction.brief import Reach
from extraction.lessons.kinds import LOCATING

# An issuer's annual and quarterly reports print the same statements, so a lesson from one is worth trying on the other.
_KINDRED = ("annual_report", "quarterly_report")


@dataclass(frozen=True, slots=True)
class Scope:
    """No issuer means every issuer, and no type means every type."""

    issuer_id: int | None = None
    doc_type: str = ""

    def covers(self, other: "Scope") -> bool:
        return self.issuer_id in (None, other.issuer_id) and self.doc_type in ("", other.doc_type)

    def reach_to(self, doc_type: str) -> Reach:
        carried = self.doc_type not in ("", doc_type)
        if self.issuer_id:
            return Reach.ISSUER_OTHER_TYPE if carried else Reach.ISSUER
        return Reach.OTHER_TYPE if carried else Reach.DOC_TYPE if self.doc_type else Reach.EVERYWHERE

    def filings(self) -> Q:
        """A filter for whatever has an `issuer` and a `doc_type` inside this scope."""
        issuer = Q(issuer_id=self.issuer_id) if self.issuer_id else Q()
        return issuer & (Q(doc_type=self.doc_type) if self.doc_type else Q())

    def covering(self) -> Q:
        """A filter for the facts whose scope holds this one."""
        issuer = Q(issuer=None) | Q(issuer_id=self.issuer_id) if self.issuer_id else Q(issuer=None)
        return issuer & Q(doc_type__in=["", self.doc_type])


def kindred_types(doc_type: str) -> tuple[str, ...]:
    """The type itself, and those that share lessons with it."""
    return _KINDRED if doc_type in _KINDRED else (doc_type,)


def competing_kinds(kind: str) -> frozenset[str]:
    return frozenset(LOCATING) if kind in LOCATING else frozenset({kind})
