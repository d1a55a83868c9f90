"""The audit log's page, and a value's lineage."""

import json
from collections.abc import Iterator
from uuid import UUID

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header

from reviewapp.accounts.roles import Permission
from reviewapp.audit.lineage import LoggedEvent, lineage_of
from reviewapp.audit.models import Event
from reviewapp.audit.search import find_events, held_back, one_for_each_save
from reviewapp.audit.verification import head
from reviewapp.base.queries import matching
from reviewapp.base.text import storable
from reviewapp.documents.lookup import get_document
from reviewapp.exports.formats import Format
from reviewapp.exports.selection import DaysForm
from reviewapp.exports.spreadsheets import Cell, csv_pieces
from reviewapp.screens.audit.event_wording import describe, describe_saves
from reviewapp.screens.audit.subjects import subjects_of
from reviewapp.web.downloads import download
from reviewapp.web.evidence_pictures import picture_of
from reviewapp.web.paging import UncountedPage
from reviewapp.web.permissions import requires

PAGE_SIZE, DOWNLOAD_BATCH = 100, 1000
_KINDS = {
    "": "Everything",
    "document": "Documents",
    "value": "Values",
    "table": "Tables and their rows",
    "issuer": "Issuers",
    "fact": "Facts",
    "layout": "Layouts",
    "playbook": "Playbooks",
    "policy": "Memory settings",
    "collection": "Collections",
    "memory": "Memory exports and imports",
    "history": "Imports of history",
    "type": "Document types",
    "field": "Fields",
    "column": "Columns",
    "check": "Checks",
    "user": "Users",
    "token": "Tokens",
    "webhook": "Webhooks",
}
_COLUMNS = ("id", "at", "actor", "action", "subject_type", "subject_id", "subject", "details", "digest")


class EventFilterForm(DaysForm):
    action = forms.ChoiceField(label="Changes to", required=False, choices=_KINDS)
    actor = forms.CharField(label="By", required=False, widget=forms.TextInput({"placeholder": "Anyone"}))
    subject_type = forms.CharField(required=False, widget=forms.HiddenInput)
    subject_id = forms.CharField(required=False, widget=forms.HiddenInput)


@requires(Permission.AUDIT)
def log(request: HttpRequest) -> HttpResponseBase:
    form = EventFilterForm(request.GET)
    if not form.is_valid():
        return render(request, "audit/log.html", {"form": form}, status=422)
    events = find_events(**form.cleaned_data)
    if "csv" in request.GET:
        return download(csv_pieces(_COLUMNS, _rows(events)), "audit", Format.CSV)
    page = UncountedPage(request, one_for_each_save(events), PAGE_SIZE)
    subject_type, subject_id = form.cleaned_data["subject_type"], form.cleaned_data["subject_id"]
    context = {
        "form": form,
        "page": page,
        "events": describe_saves(list(page)),
        "subject": subjects_of([(subject_type, subject_id)])[0] if subject_id else None,
        "head": head(),
        "held_back": _count_held_back(form.cleaned_data["action"], subject_type, subject_id),
    }
    return render(request, "audit/log.html", context)


@requires(Permission.READ)
def lineage(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    found = lineage_of(get_document(document_id), name)
    context = {
        "lineage": found,
        "events": describe(found.events, only_field=found.field),
        "picture": picture_of(document_id, found.value.evidence),
    }
    return render(request, "audit/lineage.html", context)


@requires(Permission.READ)
def download_lineage(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    found = lineage_of(get_document(document_id), name)
    disposition = content_disposition_header(True, f"lineage-{found.sha256[:12]}-{found.field}.json")
    return HttpResponse(found.as_json(), "application/json", headers={"Content-Disposition": disposition})


def _count_held_back(kind: str, subject_type: str, subject_id: str) -> int:
    """It counts documents, whatever their events: to say that some event matches would give the first review away."""
    if kind not in ("", "document", "value", "table") or subject_type not in ("", "document"):
        return 0
    return held_back().filter(matching(key=storable(subject_id))).count()


def _rows(newest_first: QuerySet[Event]) -> Iterator[list[Cell]]:
    """Each batch is a query of its own, so a slow download holds no cursor open."""
    remaining = newest_first
    while batch := [LoggedEvent.of(event) for event in remaining[:DOWNLOAD_BATCH]]:
        subjects = subjects_of([(event.subject_type, event.subject_id) for event in batch])
        for event, subject in zip(batch, subjects, strict=True):
            at, details = timezone.localtime(event.at), json.dumps(event.details, ensure_ascii=False)
            yield [
                event.id,
                at,
                event.actor,
                event.action,
                subject.type,
                subject.id,
                subject.name,
                details,
                event.digest,
            ]
        remaining = newest_first.filter(pk__lt=batch[-1].id)
