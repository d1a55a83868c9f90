"""Issuers: who they are, what they reported, and what is remembered about them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from memory.issuers.names import name_key
from memory.issuers.registry import find_issuer
from memory.models import Episode, Fact, Issuer, IssuerName
from memory.models.episodes import EpisodeStatus, Intent
from memory.models.facts import RETIRED
from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import InvalidInputError, RefusedError
from reviewapp.base.text import storable
from reviewapp.documents.models import Status
from reviewapp.screens.issuers.series import series_of
from reviewapp.web.document_lists import PAGE_SIZE, listed
from reviewapp.web.permissions import requires, signed_in
from reviewapp.workflow import issuers as issuer_changes

_MOST_SHOWN = 12


@requires(Permission.READ)
@require_GET
def issuers(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "")
    page = Paginator(_named(query).values_list("pk", flat=True), PAGE_SIZE).get_page(request.GET.get("page"))
    shown = Issuer.objects.filter(pk__in=list(page)).annotate(
        filings=Count("documents"),
        waiting=Count("documents", filter=Q(documents__status=Status.IN_REVIEW)),
        latest=Max("documents__period_end"),
    )
    facts = Fact.objects.filter(issuer__in=list(page)).exclude(status__in=RETIRED)
    remembered = dict(facts.values_list("issuer").annotate(count=Count("*")))
    rows = [(each, remembered.get(each.pk, 0)) for each in shown.prefetch_related("names").order_by(Lower("name"))]
    return render(request, "issuers/list.html", {"query": query, "page": page, "rows": rows})


@requires(Permission.READ)
@require_GET
def suggest_names(request: HttpRequest) -> HttpResponse:
    return render(request, "issuers/names.html", {"issuers": _named(request.GET.get("issuer", ""))[:_MOST_SHOWN]})


@requires(Permission.READ)
@require_GET
def issuer(request: HttpRequest, issuer_id: int) -> HttpResponse:
    shown = get_object_or_404(Issuer, pk=issuer_id)
    episodes = Episode.objects.filter(issuer=shown, status=EpisodeStatus.ADMITTED).exclude(intent=Intent.RUN)
    recent = episodes.exclude(sentence="").only("sentence", "created_at").order_by("-created_at")[:_MOST_SHOWN]
    facts = list(shown.facts.exclude(status__in=RETIRED).defer("embedding").order_by("field_label"))
    said = {fact.sentence for fact in facts}
    context = {
        "issuer": shown,
        "series": series_of(shown),
        "documents": listed(list(shown.documents.order_by("-uploaded_at").values_list("pk", flat=True)[:_MOST_SHOWN])),
        "document_count": shown.documents.count(),
        "aliases": shown.names.exclude(key=name_key(shown.name).key).order_by("name"),
        "facts": facts,
        "episodes": [episode for episode in recent if episode.sentence not in said],
    }
    return render(request, "issuers/issuer.html", context)


@requires(Permission.REVIEW)
@require_POST
def add_alias(request: HttpRequest, issuer_id: int) -> HttpResponse:
    with _telling(request, "Filings under that name will be matched to this issuer."):
        issuer_changes.add_alias(
            get_object_or_404(Issuer, pk=issuer_id), request.POST.get("name", ""), user=signed_in(request)
        )
    return redirect("issuers:issuer", issuer_id)


@requires(Permission.REVIEW)
@require_POST
def remove_alias(request: HttpRequest, issuer_id: int, alias_id: int) -> HttpResponse:
    alias = get_object_or_404(IssuerName, pk=alias_id, issuer=issuer_id)
    with _telling(request, f"“{alias.name}” is no longer a name of this issuer."):
        issuer_changes.remove_alias(alias, user=signed_in(request))
    return redirect("issuers:issuer", issuer_id)


@requires(Permission.REVIEW)
@require_POST
def rename(request: HttpRequest, issuer_id: int) -> HttpResponse:
    renamed = get_object_or_404(Issuer, pk=issuer_id)
    with _telling(request, "Renamed. Filings under the old name still match."):
        issuer_changes.rename_issuer(renamed, request.POST.get("name", ""), user=signed_in(request))
    return redirect("issuers:issuer", issuer_id)


@requires(Permission.ADMINISTER)
@require_POST
def merge(request: HttpRequest, issuer_id: int) -> HttpResponse:
    source, name = get_object_or_404(Issuer, pk=issuer_id), storable(request.POST.get("issuer", ""))
    with _telling(request, f"Merged: this issuer now has the names, documents and memory of {source.name}."):
        target = find_issuer(name)
        if target is None:
            raise InvalidInputError(f"No issuer is called “{name[:80]}”. Choose one of the names offered.")
        issuer_changes.merge_issuers(source=source, target=target, user=signed_in(request))
        issuer_id = target.pk
    return redirect("issuers:issuer", issuer_id)


def _named(query: str) -> QuerySet[Issuer]:
    found = Issuer.objects.order_by(Lower("name"))
    if stem := name_key(storable(query)).stem:
        return found.filter(Exists(IssuerName.objects.filter(issuer=OuterRef("pk"), stem__contains=stem)))
    return found


@contextmanager
def _telling(request: HttpRequest, news: str) -> Iterator[None]:
    try:
        yield
    except RefusedError as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, news)
