"""The guide to a team's own type: its fields, its samples, and how well each field is read."""

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from reviewapp.accounts.roles import Permission
from reviewapp.catalog.built_in import built_in_types
from reviewapp.catalog.lookup import fields_of
from reviewapp.catalog.models import DocumentType
from reviewapp.documents import claims
from reviewapp.documents.models import Document, Status
from reviewapp.documents.models.document import NEEDS_TYPE
from reviewapp.memory_admin.layouts import listed_layouts, summaries_of
from reviewapp.memory_admin.waiting_facts import awaiting_decision
from reviewapp.tallies.first_pass import first_pass_of
from reviewapp.tallies.models import Standing
from reviewapp.web.permissions import requires, signed_in

_COUNTED = {
    "all": ~Q(status__in=(Status.FAILED, Status.REJECTED)),
    "reading": Q(status__in=(Status.QUEUED, Status.EXTRACTING)),
    "waiting": Q(status=Status.IN_REVIEW),
    "approved": Q(status=Status.APPROVED),
    "failed": Q(status=Status.FAILED),
    # A document is tallied once memory has learned from it.
    "learning": Q(status=Status.APPROVED) & ~Q(tally__standing__in=(Standing.APPROVED, Standing.IMPORTED)),
}


@requires(Permission.READ, "GET")
@never_cache
def guide(request: HttpRequest, name: str) -> HttpResponse:
    doc_type = get_object_or_404(DocumentType.objects.exclude(name__in=built_in_types()), name=name)
    user = signed_in(request)
    counts = doc_type.documents.aggregate(**{key: Count("pk", filter=wanted) for key, wanted in _COUNTED.items()})
    to_extract = [*fields_of(name), *doc_type.table_specs]
    can_review = user.can(Permission.REVIEW) and bool(counts["reading"] or claims.peek_next(user, doc_type=name))
    context = {
        "doc_type": doc_type,
        "to_extract": to_extract,
        "counts": counts,
        "can_review": can_review,
        "next_step": "fields" if not to_extract else "review" if can_review else "samples",
        "untyped": Document.objects.filter(NEEDS_TYPE).count(),
        "first_pass": first_pass_of(name),
        "layouts": summaries_of(listed_layouts(name)),
        "lessons_waiting": awaiting_decision().filter(doc_type=name).count(),
    }
    return render(request, "onboarding/guide.html", context)
