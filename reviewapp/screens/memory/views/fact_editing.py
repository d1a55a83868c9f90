"""Writing or changing a fact. It is saved only once its author has seen the backtest of that very rule and scope."""

import hashlib
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from extraction.lessons.kinds import Kind
from memory.models import Fact, Issuer, Layout
from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import RefusedError
from reviewapp.memory_admin import fact_editing
from reviewapp.memory_admin.lookup import get_fact
from reviewapp.memory_admin.second_review_filter import blind_documents
from reviewapp.screens.memory.backtests import shown_backtest
from reviewapp.screens.memory.forms.facts import RULE_FORMS, ScopeForm, SubjectForm, form_to_edit
from reviewapp.screens.memory.forms.rule_form import RuleForm
from reviewapp.screens.memory.version_changes import wording_sentences
from reviewapp.web.form_handling import seen_version, whole_number
from reviewapp.web.labels import Labels
from reviewapp.web.permissions import requires, signed_in


@dataclass(frozen=True, slots=True)
class _Forms:
    rule: RuleForm[Any]
    scope: ScopeForm
    # An existing fact keeps its field and kind.
    subject: SubjectForm | None = None
    fact: Fact | None = None

    def draft(self) -> fact_editing.FactDraft | None:
        if not all(form.is_valid() for form in (self.rule, self.scope, self.subject) if form is not None):
            return None
        field = self.fact.field if self.fact else self.subject.cleaned_data.get("field", "") if self.subject else ""
        return fact_editing.draft(self.rule.lesson(), field=field, **self.scope.cleaned_data)


@requires(Permission.DECIDE_FACTS, "GET", "POST")
def write(request: HttpRequest) -> HttpResponse:
    given = request.POST.dict() if request.method == "POST" else _linked(request)
    kind = given["kind"] if given.get("kind") in RULE_FORMS else Kind.ROW
    # Choosing another kind posts with no `step`. The forms then stay unbound, to keep the input and show no errors.
    data = request.POST if "step" in request.POST else None
    forms = _Forms(
        RULE_FORMS[kind][1](data), ScopeForm(data, initial=given, kind=kind), SubjectForm(data, initial=given)
    )
    if kind == Kind.IDENTITY and forms.subject is not None:
        del forms.subject.fields["field"]
    return _respond(request, forms)


@requires(Permission.DECIDE_FACTS, "GET", "POST")
def edit(request: HttpRequest, fact_id: int) -> HttpResponse:
    fact = get_fact(fact_id)
    present = {"issuer": str(fact.issuer or ""), "doc_type": fact.doc_type, "layout": fact.layout_id}
    data = request.POST or None
    # Only choosing “Every layout” takes a fact off its own.
    scope = ScopeForm(data and {"layout": fact.layout_id} | data.dict(), initial=present, kind=fact.kind)
    return _respond(request, _Forms(form_to_edit(fact.lesson, data), scope, fact=fact))


def _linked(request: HttpRequest) -> dict[str, Any]:
    """Initial values from the link of another screen, which gives the issuer by its key."""
    issuer = Issuer.objects.filter(pk=whole_number(request.GET.get("issuer")) or 0).first()
    layout = Layout.objects.filter(pk=whole_number(request.GET.get("layout")) or 0).first()
    of_layout = {"kind": Kind.LABEL, "doc_type": layout.doc_type} if layout else {}
    return request.GET.dict() | of_layout | {"issuer": str(issuer or "")}


def _respond(request: HttpRequest, forms: _Forms) -> HttpResponse:
    context: dict[str, object] = {"forms": forms, "fact": forms.fact, "reason": request.POST.get("reason", "")}
    context["version"] = seen_version(request) or (forms.fact and forms.fact.version)
    try:
        if draft := forms.draft():
            tried = hashlib.sha256(repr(draft).encode()).hexdigest()
            context |= {"draft": draft, "tried": tried}
            if request.POST.get("step") == "save" and request.POST.get("tried") == tried:
                return _save(request, draft, forms.fact)
            context |= _backtest_context(draft, forms.fact) | {"was_changed": request.POST.get("step") == "save"}
    except RefusedError as refusal:
        context |= {"refusal": str(refusal), "draft": None}
    return render(request, "memory/fact/edit.html", context)


def _backtest_context(draft: fact_editing.FactDraft, fact: Fact | None) -> dict[str, object]:
    backtest = fact_editing.backtest_draft(draft, in_place_of=fact)
    issuer = Issuer.objects.filter(pk=draft.scope.issuer_id or 0).first()
    layout = Layout.objects.filter(pk=draft.scope.layout_id or 0).first()
    return {
        "backtest": shown_backtest(backtest, draft.field.name, blind_documents(), scope=draft.scope),
        "scope": Labels().scope(str(issuer or ""), draft.scope.doc_type, layout),
        "wordings": wording_sentences(draft.lesson, draft.field.label),
    }


def _save(request: HttpRequest, draft: fact_editing.FactDraft, fact: Fact | None) -> HttpResponse:
    user, reason = signed_in(request), request.POST.get("reason")
    if fact:
        fact_editing.change(fact, draft, user=user, reason=reason, version=seen_version(request))
        messages.success(request, f"Saved as version {fact.version}.")
    else:
        fact = fact_editing.write(draft, user=user, reason=reason)
        messages.success(request, "The fact is active.")
    return redirect("memory:fact", fact.pk)
