"""The admin's webhook screens."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from reviewapp.accounts.roles import Permission
from reviewapp.notices import webhook_editing
from reviewapp.notices.models import DeliveryState, Endpoint, Topic
from reviewapp.web.display import counted
from reviewapp.web.form_handling import refusal_as_form_error, refusal_as_message
from reviewapp.web.paging import page_of
from reviewapp.web.permissions import requires, signed_in


class EndpointForm(forms.Form):
    url = forms.CharField(label="Address", widget=forms.URLInput(attrs={"placeholder": "https://"}))
    topics = forms.MultipleChoiceField(
        label="Send a message when", choices=Topic.choices, widget=forms.CheckboxSelectMultiple
    )
    allow_internal = forms.BooleanField(
        label="Allow an internal address", required=False, help_text="For a receiver inside your own network."
    )
    is_active = forms.BooleanField(label="Switched on", required=False)


@requires(Permission.ADMINISTER)
def webhooks(request: HttpRequest) -> HttpResponse:
    endpoint = Endpoint(topics=Topic.values)
    form = _form(request, endpoint)
    if _saved(request, form, endpoint):
        return redirect("webhooks:webhook", endpoint.pk)
    listed = Endpoint.objects.annotate(
        pending=Count("deliveries", filter=Q(deliveries__state=DeliveryState.PENDING)),
        failed=Count("deliveries", filter=Q(deliveries__state=DeliveryState.FAILED)),
    ).order_by("id")
    return render(request, "webhooks/webhooks.html", {"endpoints": listed, "form": form})


@requires(Permission.ADMINISTER)
def webhook(request: HttpRequest, endpoint_id: int) -> HttpResponse:
    endpoint = get_object_or_404(Endpoint, pk=endpoint_id)
    form = _form(request, endpoint)
    if _saved(request, form, endpoint):
        return redirect("webhooks:webhook", endpoint.pk)
    deliveries = endpoint.deliveries.select_related("event").prefetch_related("attempts")
    context = {
        "endpoint": endpoint,
        "form": form,
        "page": page_of(request, deliveries, 50),
        "failed": deliveries.filter(state=DeliveryState.FAILED).count(),
    }
    return render(request, "webhooks/webhook.html", context)


@requires(Permission.ADMINISTER, "POST")
def remove(request: HttpRequest, endpoint_id: int) -> HttpResponse:
    webhook_editing.remove_endpoint(get_object_or_404(Endpoint, pk=endpoint_id), user=signed_in(request))
    messages.success(request, "The webhook was removed.")
    return redirect("webhooks:webhooks")


@requires(Permission.ADMINISTER, "POST")
def redeliver(request: HttpRequest, endpoint_id: int, delivery_id: UUID | None = None) -> HttpResponse:
    """One message, or all that have failed."""
    endpoint = get_object_or_404(Endpoint, pk=endpoint_id)
    chosen = endpoint.deliveries.filter(Q(pk=delivery_id) if delivery_id else Q(state=DeliveryState.FAILED))
    with refusal_as_message(request):
        count = webhook_editing.redeliver(endpoint, chosen, user=signed_in(request))
        messages.success(request, f"Sending {counted(count, 'message')} again.")
    return redirect("webhooks:webhook", endpoint.pk)


def _form(request: HttpRequest, endpoint: Endpoint) -> EndpointForm:
    current = {name: getattr(endpoint, name) for name in EndpointForm.base_fields}
    return EndpointForm(request.POST if request.method == "POST" else None, initial=current)


def _saved(request: HttpRequest, form: EndpointForm, endpoint: Endpoint) -> bool:
    if form.is_valid():
        with refusal_as_form_error(form, "url"):
            webhook_editing.save_endpoint(endpoint, user=signed_in(request), **form.cleaned_data)
            messages.success(request, "The webhook was saved.")
            return True
    return False
