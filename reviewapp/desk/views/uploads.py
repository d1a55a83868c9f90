"""Taking files from the browser, one a request, and saying how each is getting on."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from reviewapp.accounts.permissions import Permission, requires, signed_in
from reviewapp.desk.views.queue import listed
from reviewapp.documents import uploads
from reviewapp.documents.models import Priority
from reviewapp.errors import RefusedError

MOST_WATCHED = 60


class UploadForm(forms.Form):
    # An empty file is taken in, so that it fails with the same plain reason as through any other door.
    file = forms.FileField(allow_empty_file=True)
    priority = forms.TypedChoiceField(coerce=int, choices=Priority.choices, required=False, empty_value=None)
    due_on = forms.DateField(required=False, label="Due date")


@requires(Permission.UPLOAD)
@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES)
    if not form.is_valid():
        refusal = " ".join(f"{field.label}: {error}" for field in form for error in field.errors)
        return JsonResponse({"refusal": refusal}, status=422)
    pairs = zip(request.POST.getlist("expected_field"), request.POST.getlist("expected_value"), strict=False)
    options = uploads.UploadOptions(
        priority=Priority(form.cleaned_data["priority"] or Priority.NORMAL),
        due_on=form.cleaned_data["due_on"],
        expected={name: typed for name, typed in pairs if typed.strip()},
    )
    file = form.cleaned_data["file"]
    try:
        receipts = uploads.upload(file, name=file.name, user=signed_in(request), options=options)
    except RefusedError as refusal:
        return JsonResponse({"refusal": str(refusal)}, status=refusal.status)
    return JsonResponse({"rows": render_to_string("desk/queue/receipts.html", {"receipts": receipts})})


@requires(Permission.READ)
@require_GET
@never_cache
def progress(request: HttpRequest) -> HttpResponse:
    try:
        ids = [UUID(each) for each in request.GET.getlist("id")[:MOST_WATCHED]]
    except ValueError:
        return JsonResponse({"refusal": "That is not a document's identifier."}, status=422)
    outcomes = {str(each.pk): render_to_string("desk/queue/outcome.html", {"document": each}) for each in listed(ids)}
    return JsonResponse({"outcomes": outcomes})
