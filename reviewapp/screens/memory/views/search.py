"""Searching facts and episodes."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from memory import search
from memory.embeddings import EmbedderUnavailableError
from memory.models import Collection, EpisodeStatus, FactStatus, Intent, Issuer, IssuerSummary, Layout
from reviewapp.accounts.roles import Permission
from reviewapp.base.text import replace_words, storable
from reviewapp.memory_admin.lookup import EXPIRING, RESTING, WAITING, Filters, find_episodes, find_facts
from reviewapp.screens.memory.cards import decisions_for
from reviewapp.web.form_handling import refuse_repeated_parameters, whole_number
from reviewapp.web.labels import Labels
from reviewapp.web.paging import UncountedPage
from reviewapp.web.permissions import requires

_PAGE_SIZE = 50
_CLOSEST = 10
_LONGEST_QUERY = 300
_FACT_STATES = (
    *FactStatus.choices,
    (RESTING, "Resting"),
    (WAITING, "Awaiting a decision"),
    (EXPIRING, "Expiring soon"),
)
_OTHER_STATES = ((EpisodeStatus.DRAFT, "Not yet approved"), (EpisodeStatus.WITHDRAWN, "Withdrawn or imported"))


@requires(Permission.READ, "GET")
def facts(request: HttpRequest) -> HttpResponse:
    filters = _filters(request)
    found = find_facts(filters).order_by("-updated_at", "-pk")
    context = _searched(request, found.exclude(collection__enabled=False) if request.GET.get("on") else found, filters)
    shown = {fact.status for fact in (*context["page"], *context["closest"])}
    context |= {"statuses": _FACT_STATES, "decisions": decisions_for(*shown)}
    return render(request, "memory/search/facts.html", context)


@requires(Permission.READ, "GET")
def episodes(request: HttpRequest) -> HttpResponse:
    filters = _filters(request)
    found = find_episodes(filters).defer("produced", "corrected")
    # Run episodes are shown only on request: every approved document has one, so they would hide the corrections.
    context = _searched(request, found if request.GET.get("runs") else found.exclude(intent=Intent.RUN), filters)
    labels = context["labels"].fields
    summaries = [(each, replace_words(each.text, labels)) for each in _summaries(context["query"], filters)]
    context |= {"statuses": _OTHER_STATES, "summaries": summaries}
    return render(request, "memory/search/episodes.html", context)


def _filters(request: HttpRequest) -> Filters:
    refuse_repeated_parameters(request)
    status, field, doc_type = (storable(request.GET.get(name, "")) for name in ("status", "field", "doc_type"))
    issuer, collection, layout = (whole_number(request.GET.get(name)) for name in ("issuer", "collection", "layout"))
    return Filters(status, field, doc_type, issuer, collection, layout)


def _searched(request: HttpRequest, items: QuerySet[Any], filters: Filters) -> dict[str, Any]:
    """Items that contain the words are paged. If they fit on one page, items that are close in meaning follow."""
    query = storable(request.GET.get("q", ""))[:_LONGEST_QUERY].strip()
    page = UncountedPage(request, search.by_words(items, query), _PAGE_SIZE)
    closest, has_model = [], True
    if query and not page.has_other_pages():
        try:
            closest = search.by_meaning(items.exclude(pk__in=[each.pk for each in page]), query, limit=_CLOSEST)
        except EmbedderUnavailableError:
            has_model = False
    return {
        "query": query,
        "page": page,
        "closest": closest,
        "has_model": has_model,
        "filters": filters,
        "is_filtered": bool(query) or filters != Filters(),
        "labels": Labels(),
        "issuer": Issuer.objects.filter(pk=filters.issuer_id or 0).first(),
        "layout": Layout.objects.filter(pk=filters.layout_id or 0).first(),
        "collection": Collection.objects.filter(pk=filters.collection_id or 0).first(),
    }


def _summaries(query: str, filters: Filters) -> list[IssuerSummary]:
    """Issuers' summaries of archived episodes, which have no vectors of their own to search."""
    summaries = IssuerSummary.objects.select_related("issuer").defer("embedding")
    if filters.issuer_id:
        return list(summaries.filter(issuer=filters.issuer_id))
    try:
        return search.by_meaning(summaries, query, limit=3)
    except EmbedderUnavailableError:
        return []
