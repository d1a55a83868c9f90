"""One fact: its evidence, its wordings, its exceptions and its versions."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from memory.facts.assessment import evidence_for
from memory.facts.backtest import Backtest
from memory.models import Episode, Fact, Finding, Issuer
from memory.models.facts import RETIRED
from memory.scopes import Scope
from reviewapp.accounts.roles import Permission
from reviewapp.memory_admin.lookup import get_fact
from reviewapp.memory_admin.second_review_filter import blind_documents, visible_episodes
from reviewapp.screens.memory.backtests import shown_backtest
from reviewapp.screens.memory.cards import card_of
from reviewapp.screens.memory.forms.facts import ScopeForm
from reviewapp.screens.memory.recall_notices import recall_notices
from reviewapp.screens.memory.version_changes import differences, wording_sentences
from reviewapp.web.labels import Labels
from reviewapp.web.paging import page_of
from reviewapp.web.permissions import requires

_MOST_EVIDENCE = 4
_PAGE_SIZE = 25


def frame_of(fact: Fact) -> dict[str, object]:
    """What the heading and tabs of every page about a fact need."""
    labels = Labels()
    return {
        "fact": fact,
        "labels": labels,
        "field_type": labels.field_type(fact.field),
        "is_live": fact.status not in RETIRED,
        **recall_notices(fact),
    }


@requires(Permission.READ, "GET")
def fact(request: HttpRequest, fact_id: int) -> HttpResponse:
    shown = get_fact(fact_id)
    excepted = shown.contradictions.filter(is_open=True).values("issuer")
    context = frame_of(shown) | {
        "card": card_of(shown, most_evidence=_MOST_EVIDENCE),
        "page": page_of(request, _episodes_of(evidence_for(shown)), _PAGE_SIZE),
        "exceptions": Issuer.objects.filter(pk__in=excepted).order_by("name"),
        "issuer_input": ScopeForm()["issuer"].as_widget(attrs={"placeholder": "Issuer", "required": True}),
    }
    return render(request, "memory/fact/overview.html", context)


@requires(Permission.READ, "GET")
def versions(request: HttpRequest, fact_id: int) -> HttpResponse:
    shown, labels = get_fact(fact_id), Labels()
    newest_first = shown.versions.select_related("actor", "layout").order_by("-number")
    page = page_of(request, newest_first, _PAGE_SIZE)
    before = {each.number + 1: each for each in newest_first.filter(number__in=[each.number - 1 for each in page])}
    entries = [(each, differences(before[each.number], each, labels) if each.number in before else []) for each in page]
    return render(request, "memory/fact/versions.html", frame_of(shown) | {"page": page, "entries": entries})


@requires(Permission.READ, "GET")
def version(request: HttpRequest, fact_id: int, number: int) -> HttpResponse:
    shown, labels = get_fact(fact_id), Labels()
    then = get_object_or_404(shown.versions.select_related("actor"), number=number)
    backtest = Backtest.from_json(then.backtest)
    context = frame_of(shown) | {
        "version": then,
        "scope": labels.scope(then.issuer_name, then.doc_type, then.layout),
        "backtest": shown_backtest(backtest, shown.field, blind_documents(), scope=Scope.of(then)),
        "wordings": wording_sentences(then.lesson, shown.field_label),
        "since": differences(then, shown.versions.latest("number"), labels),
        "page": page_of(request, _episodes_of(shown.findings.filter(seen_at__lte=then.created_at)), _PAGE_SIZE),
    }
    return render(request, "memory/fact/version.html", context)


def _episodes_of(findings: QuerySet[Finding]) -> QuerySet[Episode]:
    episodes = visible_episodes().filter(pk__in=findings.values("episode"))
    return episodes.select_related("filing", "issuer").defer("produced", "corrected").order_by("-created_at", "-pk")
