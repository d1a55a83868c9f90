"""Taking files from the browser, one a request, and saying how each is getting on."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache

from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import RefusedError
from reviewapp.screens.queue.forms import UploadForm
from reviewapp.web.document_lists import load_for_listing
from reviewapp.web.permissions import requires, signed_in
from reviewapp.workflow import uploads

MOST_WATCHED = 60


@requires(Permission.UPLOAD, "POST")
def upload(request: HttpRequest) -> HttpResponse:
    pairs = zip(request.POST.getlist("expected_field"), request.POST.getlist("expected_value"), strict=False)
    expected = {name: typed for name, typed in pairs if typed.strip()}
    try:
        chosen = UploadForm(request.POST, request.FILES).chosen()
        options = uploads.UploadOptions(
            chosen["priority"], chosen["due_on"], expected, chosen["doc_type"], chosen["issuer"]
        )
        receipts = uploads.upload(chosen["file"], name=chosen["file"].name, user=signed_in(request), options=options)
    except RefusedError as refusal:
        return JsonResponse({"refusal": str(refusal)}, status=refusal.status)
    return JsonResponse({"rows": render_to_string("queue/receipts.html", {"receipts": receipts})})


@requires(Permission.READ, "GET")
@never_cache
def progress(request: HttpRequest) -> HttpResponse:
    try:
        ids = [UUID(each) for each in request.GET.getlist("id")[:MOST_WATCHED]]
    except ValueError:
        return JsonResponse({"refusal": "That is not a document's identifier."}, status=422)
    statuses = {
        str(each.pk): render_to_string("queue/upload_status.html", {"document": each}) for each in load_for_listing(ids)
    }
    return JsonResponse({"statuses": statuses})
