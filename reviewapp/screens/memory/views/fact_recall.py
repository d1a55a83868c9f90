"""The values that a fact's lesson shaped, and the fact recall that takes it back from them."""

from uuid import UUID

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from memory.facts.abandoned import same_mistake
from memory.models import Fact
from reviewapp.accounts.roles import Permission
from reviewapp.documents.models import Document, Status
from reviewapp.memory_admin import fact_recall
from reviewapp.memory_admin.lesson_values import LessonValue, lesson_of, listed_values, teaching_documents
from reviewapp.memory_admin.lookup import document_id, get_fact
from reviewapp.memory_admin.models import REOPENED_BY_DEFAULT, Effect, Recall, Rereading
from reviewapp.memory_admin.recall_preview import consequences_of
from reviewapp.memory_admin.shaped_values import values_of
from reviewapp.screens.memory.column_cells import marked_cells
from reviewapp.screens.memory.views.facts import frame_of
from reviewapp.web.evidence_pictures import Picture, picture_of
from reviewapp.web.form_handling import refusal_as_message, seen_version, whole_number
from reviewapp.web.links import url_for
from reviewapp.web.paging import page_of
from reviewapp.web.permissions import requires, signed_in

_PAGE_SIZE = 50
# In each list of ticks. The lists are not paged, so that no tick is lost, and a form has a limit on its fields.
_MOST_TO_CHOOSE = 2000

Pictured = tuple[Rereading, Picture | None, Picture | None]


@requires(Permission.READ, "GET")
def values(request: HttpRequest, fact_id: int) -> HttpResponse:
    fact, version = get_fact(fact_id), whole_number(request.GET.get("version"))
    latest = fact_recall.latest_of(fact)
    if latest and request.GET.get("show") == "changes":
        return _record_page(request, fact, latest)
    listed = listed_values(fact, version)
    resting = [each for each in listed if each.rests]
    check = latest if latest and fact_recall.is_current_check(latest, version) else None
    page = page_of(request, listed, _PAGE_SIZE)
    rows = {each.document.pk: each for each in values_of(fact.field, [each.document_id for each in page])}
    reread = fact_recall.rereadings_by_document(check, [each.document_id for each in page])
    context = frame_of(fact) | {
        "only_version": version,
        "is_still_said": version is not None and not same_mistake(fact, version),
        "running": latest if latest and not latest.finished_at else None,
        "check": check,
        "recalls": list(fact_recall.recalls_of(fact)),
        "resting": len(resting),
        "approved": sum(each.is_approved for each in resting),
        "kept": sum(each.is_approved and each.is_kept for each in resting),
        "teachers": teaching_documents(lesson_of(fact, version)).only("file_name").order_by("decided_at"),
        "page": page,
        "rows": [(each, rows[pk], reread.get(pk)) for each in page if (pk := each.document_id) in rows],
    }
    if check and check.finished_at:
        context |= _choices(check, resting)
    return render(request, "memory/recall/values.html", context)


@requires(Permission.READ, "GET")
def record(request: HttpRequest, fact_id: int, recall_id: int) -> HttpResponse:
    fact = get_fact(fact_id)
    return _record_page(request, fact, fact_recall.get_recall(fact, recall_id))


@requires(Permission.DECIDE_FACTS, "POST")
def check(request: HttpRequest, fact_id: int) -> HttpResponse:
    fact, version = get_fact(fact_id), whole_number(request.POST.get("only_version"))
    with refusal_as_message(request):
        fact_recall.start_check(fact, only_version=version)
    return redirect(url_for("memory:values", fact_id, version=version))


@requires(Permission.DECIDE_FACTS, "POST")
def order(request: HttpRequest, fact_id: int) -> HttpResponse:
    fact, version = get_fact(fact_id), whole_number(request.POST.get("only_version"))
    # Only a value that the admin saw can be kept. One that came after the check is taken back if it would change.
    shown, ticked = _approved(request.POST.get("shown", "").split()), _approved(request.POST.getlist("changing"))
    with refusal_as_message(request):
        fact_recall.order_recall(
            fact,
            user=signed_in(request),
            reason=request.POST.get("reason"),
            version=seen_version(request),
            only_version=version,
            keep=shown - ticked,
            reopen=_approved([*request.POST.getlist("teaching"), *request.POST.getlist("same")]),
        )
        stopped = "The fact stays as it is" if version else "The fact is no longer used"
        messages.success(request, f"{stopped}, and the chosen documents are being sent back to review.")
    return redirect(url_for("memory:values", fact_id, version=version))


def _choices(check: Recall, resting: list[LessonValue]) -> dict[str, object]:
    """The check's values whose documents stand approved, and how many others the recall would deal with."""
    read, field = fact_recall.visible_rereadings(check), check.fact.field
    approved = read.filter(document__status=Status.APPROVED)
    still = Q(document__in=[each.document_id for each in resting])
    changing = _pictured(field, approved.filter(still, effect__in=REOPENED_BY_DEFAULT))
    same = _pictured(field, approved.filter(still, effect=Effect.SAME))
    listed = {each.document_id for each, *_ in (*changing, *same)}
    return {
        "changing": changing,
        "same": same,
        "teaching": _pictured(field, approved.filter(taught=True)),
        "kept_before": {each.document_id for each in resting if each.is_kept},
        "waiting": sum(not each.is_approved for each in resting),
        "unlisted": sum(each.is_approved and each.document_id not in listed for each in resting),
        "consequences": consequences_of(check),
    }


def _record_page(request: HttpRequest, fact: Fact, recall: Recall) -> HttpResponse:
    rereadings = fact_recall.visible_rereadings(recall).select_related("document__issuer").order_by("effect", "pk")
    page = page_of(request, rereadings, _PAGE_SIZE)
    return render(request, "memory/recall/record.html", frame_of(fact) | {"recall": recall, "page": page})


def _pictured(field: str, rereadings: QuerySet[Rereading]) -> list[Pictured]:
    ordered = rereadings.select_related("document__issuer").order_by("document__issuer__name", "document__period_end")
    return [
        (
            each,
            picture_of(each.document_id, marked_cells(field, each.shaped_value)),
            picture_of(each.document_id, marked_cells(field, each.without_value)),
        )
        for each in ordered[:_MOST_TO_CHOOSE]
    ]


def _approved(keys: list[str]) -> set[UUID]:
    """Those that are still approved. Someone may have reopened one since the page was shown."""
    documents = Document.objects.filter(pk__in=[document_id(key) for key in keys], status=Status.APPROVED)
    return set(documents.values_list("pk", flat=True))
