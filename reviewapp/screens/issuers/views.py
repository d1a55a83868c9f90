"""Issuers: who they are, what they reported, and what is remembered about them."""

from django.contrib import messages
from django.db.models import Count, Max, Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from extraction.text.punctuation import with_full_stop
from memory.issuers.registry import aliases_of, find_issuer, search_issuers
from memory.models import Episode, Fact, Issuer, IssuerName
from memory.models.episodes import EpisodeStatus, Intent
from memory.models.facts import RETIRED
from memory.scopes import Scope, with_resting
from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import InvalidInputError
from reviewapp.base.text import storable
from reviewapp.documents.models import Status
from reviewapp.screens.issuers.series import series_of
from reviewapp.web.document_lists import PAGE_SIZE, load_for_listing
from reviewapp.web.form_handling import refusal_as_message
from reviewapp.web.paging import page_of
from reviewapp.web.permissions import requires, signed_in
from reviewapp.workflow import issuers as issuer_changes

_MOST_SHOWN = 12


@requires(Permission.READ, "GET")
def issuers(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "")
    page = page_of(request, search_issuers(query).order_by(Lower("name")).values_list("pk", flat=True), PAGE_SIZE)
    shown = Issuer.objects.filter(pk__in=list(page)).annotate(
        filings=Count("documents"),
        waiting=Count("documents", filter=Q(documents__status=Status.IN_REVIEW)),
        latest=Max("documents__period_end"),
    )
    facts = Fact.objects.filter(issuer__in=list(page)).exclude(status__in=RETIRED)
    remembered = dict(facts.values_list("issuer").annotate(count=Count("*")))
    rows = [(each, remembered.get(each.pk, 0)) for each in shown.prefetch_related("names").order_by(Lower("name"))]
    return render(request, "issuers/list.html", {"query": query, "page": page, "rows": rows})


@requires(Permission.READ, "GET")
def suggest_names(request: HttpRequest) -> HttpResponse:
    found = search_issuers(request.GET.get("issuer", "")).order_by(Lower("name"))
    return render(request, "issuers/names.html", {"issuers": found[:_MOST_SHOWN]})


@requires(Permission.READ, "GET")
def issuer(request: HttpRequest, issuer_id: int) -> HttpResponse:
    shown = get_object_or_404(Issuer, pk=issuer_id)
    episodes = Episode.objects.filter(issuer=shown, status=EpisodeStatus.ADMITTED).exclude(intent=Intent.RUN)
    recent = episodes.exclude(explanations=[]).only("sentence", "created_at").order_by("-created_at")[:_MOST_SHOWN]
    # What its forms taught belongs to their layouts.
    layouts = Scope(shown.pk).approved_filings().values("layout")
    live = Fact.objects.filter(Q(issuer=shown) | Q(issuer=None, layout__in=layouts)).exclude(status__in=RETIRED)
    live = live.exclude(pk__in=shown.contradictions.filter(is_open=True, fact__issuer=None).values("fact"))
    facts = list(with_resting(live).select_related("layout").defer("embedding").order_by("field_label"))
    newest = shown.documents.order_by("-uploaded_at").values_list("pk", flat=True)
    said = {fact.sentence for fact in facts}
    context = {
        "issuer": shown,
        "series": series_of(shown),
        "documents": load_for_listing(list(newest[:_MOST_SHOWN])),
        "document_count": shown.documents.count(),
        "aliases": sorted(aliases_of(shown), key=lambda alias: alias.name.casefold()),
        "facts": facts,
        "episodes": [episode for episode in recent if episode.sentence not in said],
    }
    return render(request, "issuers/issuer.html", context)


@requires(Permission.REVIEW, "POST")
def add_alias(request: HttpRequest, issuer_id: int) -> HttpResponse:
    with refusal_as_message(request):
        issuer_changes.add_alias(
            get_object_or_404(Issuer, pk=issuer_id), request.POST.get("name", ""), user=signed_in(request)
        )
        messages.success(request, "Filings under that name will be matched to this issuer.")
    return redirect("issuers:issuer", issuer_id)


@requires(Permission.REVIEW, "POST")
def remove_alias(request: HttpRequest, issuer_id: int, alias_id: int) -> HttpResponse:
    alias = get_object_or_404(IssuerName, pk=alias_id, issuer=issuer_id)
    with refusal_as_message(request):
        issuer_changes.remove_alias(alias, user=signed_in(request))
        messages.success(request, f"“{alias.name}” is no longer a name of this issuer.")
    return redirect("issuers:issuer", issuer_id)


@requires(Permission.REVIEW, "POST")
def rename(request: HttpRequest, issuer_id: int) -> HttpResponse:
    renamed = get_object_or_404(Issuer, pk=issuer_id)
    with refusal_as_message(request):
        issuer_changes.rename_issuer(renamed, request.POST.get("name", ""), user=signed_in(request))
        messages.success(request, "Renamed. Filings under the old name still match.")
    return redirect("issuers:issuer", issuer_id)


@requires(Permission.ADMINISTER, "POST")
def merge(request: HttpRequest, issuer_id: int) -> HttpResponse:
    source, name = get_object_or_404(Issuer, pk=issuer_id), storable(request.POST.get("issuer", ""))
    with refusal_as_message(request):
        target = find_issuer(name)
        if target is None:
            raise InvalidInputError(f"No issuer is called “{name[:80]}”. Choose one of the names offered.")
        issuer_changes.merge_issuers(source=source, target=target, user=signed_in(request))
        issuer_id = target.pk
        messages.success(
            request, f"Merged: this issuer now has the names, documents and memory of {with_full_stop(source.name)}"
        )
    return redirect("issuers:issuer", issuer_id)
