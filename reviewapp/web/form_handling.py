"""Reading small inputs from a request, and showing a refusal on the screen that follows."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from reviewapp.base.errors import InvalidInputError, RefusedError


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except RefusedError as refusal:
        messages.error(request, str(refusal))


@contextmanager
def refusal_as_form_error(form: BaseForm, field: str | None = None) -> Iterator[None]:
    try:
        yield
    except RefusedError as refusal:
        form.add_error(field, str(refusal))


def go_back(request: HttpRequest, fallback: str) -> HttpResponse:
    """Redirects to the form's `next`, if that is a path on this site."""
    wanted = request.POST.get("next", "")
    is_ours = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    return redirect(wanted if is_ours else fallback)


def refuse_repeated_parameters(request: HttpRequest, *, except_for: Collection[str] = ()) -> None:
    """Django would keep the last of a query parameter's values, and drop the others silently."""
    for name, values in request.GET.lists():
        if len(set(values)) > 1 and name not in except_for:
            raise InvalidInputError(f"The parameter `{name[:80]}` takes one value, and was given {len(values)}.")


def whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 19 else None


def seen_version(request: HttpRequest) -> int | None:
    return whole_number(request.POST.get("version"))
