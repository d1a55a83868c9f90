"""The list of documents, and changes to many at once."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.vary import vary_on_headers

from memory.models import Issuer
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import InvalidInputError
from reviewapp.catalog.models import DocumentType, Field
from reviewapp.documents.models import Priority
from reviewapp.documents.search import find_documents, is_whole_identifier
from reviewapp.screens.queue.forms import ChangeForm
from reviewapp.web.display import counted, day
from reviewapp.web.document_lists import PAGE_SIZE, load_for_listing
from reviewapp.web.form_handling import refusal_as_message, refuse_repeated_parameters
from reviewapp.web.paging import page_of
from reviewapp.web.permissions import requires, signed_in
from reviewapp.web.worklists import QueueFilterForm, Worklist, counts_of, reviewers, worklists_for
from reviewapp.workflow import assignments

MOST_AT_ONCE = 2000


@requires(Permission.READ, "GET")
@never_cache
@vary_on_headers("HX-Request")
def queue(request: HttpRequest) -> HttpResponse:
    refuse_repeated_parameters(request)
    worklists, people = worklists_for(signed_in(request)), reviewers()
    worklist, form = _chosen(request, worklists), QueueFilterForm(request.GET, people)
    wanted, counts = form.narrow(worklist.wanted), counts_of(worklists)
    count = counts[worklist.key] if wanted == worklist.wanted else None
    page = page_of(request, find_documents(wanted).values_list("pk", flat=True), PAGE_SIZE, count=count)
    tabs = [each for each in worklists if counts[each.key] or not each.hidden_when_empty or each is worklist]
    context = {
        "worklist": worklist,
        "tabs": [(each, counts[each.key]) for each in tabs],
        "counts": counts,
        "form": form,
        "filtered": wanted != worklist.wanted,
        "issuer": Issuer.objects.filter(pk=wanted.issuer_id).first() if wanted.issuer_id else None,
        "page": page,
        "documents": load_for_listing(list(page)),
        "people": people,
        "priorities": Priority.choices[::-1],
        "doc_types": DocumentType.objects.all(),
        "fields": Field.objects.order_by("label"),
    }
    return render(request, "queue/screen.html", context)


@requires(Permission.ASSIGN, "POST")
def change_many(request: HttpRequest) -> HttpResponse:
    """The address carries the queue's filters, which say what "everything" is and where to go back to."""
    with refusal_as_message(request):
        chosen = ChangeForm(request.POST).chosen()
        ids = _matching(request) if chosen["everything"] else _ticked(request)
        changed, outcome = _apply(ids, chosen, signed_in(request))
        left = f" {len(ids) - changed:,} already decided stayed as they were." if changed < len(ids) else ""
        messages.success(request, f"{counted(changed, 'document')} {outcome}.{left}")
    return redirect(f"{reverse('queue:queue')}?{request.GET.urlencode()}")


def _chosen(request: HttpRequest, worklists: list[Worklist]) -> Worklist:
    """A whole id or hash names one document, whichever list that is in."""
    key = "all" if is_whole_identifier(request.GET.get("q", "")) else request.GET.get("list")
    return next((each for each in worklists if each.key == key), worklists[0])


def _matching(request: HttpRequest) -> list[UUID]:
    refuse_repeated_parameters(request)
    form = QueueFilterForm(request.GET, reviewers())
    wanted = form.narrow(_chosen(request, worklists_for(signed_in(request))).wanted)
    if form.errors:
        raise InvalidInputError("One of the filters is no longer valid, so nothing was changed.")
    ids = list(find_documents(wanted).values_list("pk", flat=True)[: MOST_AT_ONCE + 1])
    if len(ids) > MOST_AT_ONCE:
        raise InvalidInputError(f"At most {MOST_AT_ONCE:,} documents can be changed at once. Narrow the filters.")
    return ids


def _ticked(request: HttpRequest) -> list[UUID]:
    try:
        ids = [UUID(each) for each in dict.fromkeys(request.POST.getlist("documents"))]
    except ValueError:
        ids = []
    if not ids:
        raise InvalidInputError("Tick the documents to change first.")
    return ids


def _apply(ids: list[UUID], chosen: dict[str, Any], user: User) -> tuple[int, str]:
    if chosen["change"] == "assignee":
        assignee = chosen["assignee"]
        return assignments.assign(ids, assignee=assignee, user=user), f"assigned to {assignee or 'nobody'}"
    if chosen["change"] == "priority":
        priority = chosen["priority"] or Priority.NORMAL
        return assignments.set_priority(ids, priority=priority, user=user), f"set to {priority.label.lower()} priority"
    changed = assignments.set_due_date(ids, due_on=chosen["due_on"], user=user)
    return changed, f"due on {day(chosen['due_on'])}" if chosen["due_on"] else "no longer due"
