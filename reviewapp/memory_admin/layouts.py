"""Listing layouts with what is known of each, and renaming one."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, Max, OuterRef, QuerySet, Subquery, Window
from django.db.models.functions import Coalesce, RowNumber

from extraction.fields import FieldSpec
from extraction.values import Evidence
from memory.layouts.recognising import HAS_DOCUMENTS
from memory.models import Fact, Filing, Finding, Issuer, Layout
from memory.models.facts import BLOCKED, RETIRED
from memory.models.layouts import NAME_LENGTH
from memory.scopes import Scope, resting
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError, NotFoundError
from reviewapp.base.queries import matching
from reviewapp.base.text import required_text
from reviewapp.documents.lookup import values_in_order
from reviewapp.documents.models import Document, Status
from reviewapp.memory_admin.lookup import all_facts
from reviewapp.tallies.models import Standing, Tally
from reviewapp.tallies.rates import Rate

# First-pass accuracy is of so many of a layout's newest documents.
LATEST = 10


@dataclass(frozen=True, slots=True)
class LayoutSummary:
    """It counts only documents that stand approved, so it shows nothing of one that is in second review."""

    layout: Layout
    documents: int
    senders: int
    last_seen: datetime | None
    facts: int
    first_pass: Rate
    # Its newest document.
    example: UUID | None


@dataclass(frozen=True, slots=True)
class FieldPlace:
    field: FieldSpec
    evidence: Evidence


def listed_layouts(doc_type: str = "") -> QuerySet[Layout]:
    """Those with an approved document or a fact, by type. The most used come first."""
    has_facts = Exists(Fact.objects.filter(layout=OuterRef("pk")).exclude(status__in=RETIRED))
    counts = Scope().approved_filings().filter(layout=OuterRef("pk")).order_by().values("layout").annotate(n=Count("*"))
    layouts = Layout.objects.filter(HAS_DOCUMENTS | has_facts, matching(doc_type=doc_type))
    return layouts.order_by("doc_type", Coalesce(Subquery(counts.values("n")), 0).desc(), "pk")


def get_layout(layout_id: int) -> Layout:
    if layout := Layout.objects.filter(pk=layout_id).first():
        return layout
    raise NotFoundError("There is no such layout.")


def summaries_of(layouts: Iterable[Layout]) -> list[LayoutSummary]:
    """In a fixed number of queries."""
    layouts = list(layouts)
    approved = Scope().approved_filings().filter(layout__in=layouts)
    totals = {"documents": Count("pk"), "senders": Count("issuer", distinct=True), "last_seen": Max("approved_at")}
    rows = approved.order_by().values("layout").annotate(**totals).values_list("layout", *totals)
    counts = {pk: (documents, senders, last_seen) for pk, documents, senders, last_seen in rows}
    live = Fact.objects.filter(layout__in=layouts).exclude(status__in=RETIRED)
    facts, latest = dict(live.values_list("layout").annotate(Count("pk"))), _latest_documents(approved)
    tallies = Tally.objects.filter(standing=Standing.APPROVED).only("checked", "wrong")
    tallied = tallies.in_bulk([pk for documents in latest.values() for pk in documents])
    return [
        LayoutSummary(
            each,
            *counts.get(each.pk, (0, 0, None)),
            facts=facts.get(each.pk, 0),
            first_pass=_first_pass([tallied[pk] for pk in latest[each.pk] if pk in tallied]),
            example=next(iter(latest[each.pk]), None),
        )
        for each in layouts
    ]


def places_in(document_id: UUID | None) -> list[FieldPlace]:
    """Where an approved document prints each of its fields."""
    document = Document.objects.filter(pk=document_id, status=Status.APPROVED).first() if document_id else None
    rows = values_in_order(document) if document else ()
    read = ((field, row.current.evidence) for field, row in rows if not (row.formula or row.unchecked))
    return [FieldPlace(field, evidence) for field, evidence in read if evidence]


def facts_of(layout: Layout) -> QuerySet[Fact]:
    return all_facts().filter(layout=layout).exclude(status__in=RETIRED).order_by("field_label", "pk")


def suggestions_of(layout: Layout) -> list[Finding]:
    """The newest finding of each lesson that best explained a value, and is no fact yet."""
    findings = layout.findings.filter(~resting(), standing=True, refuted_by=None, rank=0)
    findings = findings.exclude(facts__status__in=BLOCKED).exclude(facts__authored=True)
    is_a_fact = Exists(facts_of(layout).filter(field=OuterRef("field"), key=OuterRef("key")))
    return list(findings.filter(~is_a_fact).order_by("field", "key", "-seen_at").distinct("field", "key"))


def senders_of(layout: Layout) -> QuerySet[Issuer]:
    """Each has `sent`, its number of approved documents."""
    senders = Issuer.objects.filter(remembered_filings__layout=layout, remembered_filings__approved_at__isnull=False)
    return senders.annotate(sent=Count("remembered_filings")).order_by("-sent", "name")


def filings_of(layout: Layout) -> QuerySet[Filing]:
    """Those that stand approved, the newest first."""
    approved = Scope(layout_id=layout.pk).approved_filings().select_related("issuer")
    return approved.only("key", "title", "approved_at", "issuer__name")


@transaction.atomic
def rename_layout(layout: Layout, name: str, *, user: User) -> None:
    name = " ".join(required_text(name, what="layout's name", limit=NAME_LENGTH).split())
    if not any(map(str.isalnum, name)):
        raise InvalidInputError("A layout's name needs a letter or a digit.")
    if listed_layouts(layout.doc_type).filter(name__iexact=name).exclude(pk=layout.pk).exists():
        raise ConflictError(f"Another layout of this type is called “{name}”.")
    if (name, True) != (layout.name, layout.is_named):
        record(user, "layout.renamed", layout, was=layout.name, name=name)
        layout.name, layout.is_named = name, True
        layout.save(update_fields=["name", "is_named"])


def _latest_documents(approved: QuerySet[Filing]) -> dict[int, list[UUID]]:
    ranked = approved.annotate(age=Window(RowNumber(), partition_by="layout", order_by="-approved_at"))
    latest = defaultdict(list)
    for pk, key in ranked.filter(age__lte=LATEST).values_list("layout", "key"):
        latest[pk].append(UUID(key))
    return latest


def _first_pass(tallies: list[Tally]) -> Rate:
    checked = sum(len(each.checked) for each in tallies)
    return Rate(checked - sum(len(each.wrong) for each in tallies), checked)
