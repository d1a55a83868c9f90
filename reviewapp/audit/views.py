"""The audit log's page, and a value's lineage."""

from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from reviewapp.accounts.permissions import Permission, requires
from reviewapp.audit.lineage import LoggedEvent, lineage_of
from reviewapp.audit.reading import EventFilter, find_events
from reviewapp.audit.verification import head
from reviewapp.audit.wording import describe
from reviewapp.documents.lookup import get_document
from reviewapp.governance.pictures import picture_of

_KINDS = ("document", "value", "fact", "playbook", "issuer", "field", "type", "check", "user", "token", "webhook")


class FilterForm(forms.Form):
    action = forms.ChoiceField(required=False, choices=[("", "Everything"), *((k, f"{k.title()}s") for k in _KINDS)])
    actor = forms.CharField(
        required=False, widget=forms.TextInput(attrs={"type": "search", "placeholder": "User name"})
    )
    since = forms.DateField(required=False, widget=forms.DateInput(attrs={"type": "date"}))
    until = forms.DateField(required=False, widget=forms.DateInput(attrs={"type": "date"}))
    subject_type = forms.CharField(required=False, widget=forms.HiddenInput)
    subject_id = forms.CharField(required=False, widget=forms.HiddenInput)


@requires(Permission.AUDIT)
def log(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    events = find_events(EventFilter(**form.cleaned_data)) if form.is_valid() else find_events(EventFilter()).none()
    page = Paginator(events, 100).get_page(request.GET.get("page"))
    return render(
        request,
        "audit/log.html",
        {"form": form, "page": page, "lines": describe(map(LoggedEvent.of, page)), "head": head()},
    )


@requires(Permission.READ)
def lineage(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    found = lineage_of(get_document(document_id), name)
    context = {
        "lineage": found,
        "lines": describe(found.events, only_field=found.field),
        "picture": picture_of(document_id, found.value.evidence),
    }
    return render(request, "audit/lineage.html", context)


@requires(Permission.READ)
def download_lineage(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    found = lineage_of(get_document(document_id), name)
    disposition = content_disposition_header(True, f"lineage-{found.sha256[:12]}-{found.field}.json")
    return HttpResponse(found.as_json(), "application/json", headers={"Content-Disposition": disposition})
