"""An admin's screens for users."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count, Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission
from reviewapp.administration import users
from reviewapp.base.text import storable
from reviewapp.screens.accounts.forms import EditUserForm, NewUserForm, TokenForm
from reviewapp.screens.accounts.views.shown_once import redirect_with_secret, render_with_secret
from reviewapp.web.form_handling import refusal_as_form_error, refusal_as_message
from reviewapp.web.paging import page_of
from reviewapp.web.permissions import requires, signed_in


@requires(Permission.ADMINISTER)
def list_users(request: HttpRequest) -> HttpResponse:
    query = storable(request.GET.get("q", "")).strip()
    found = users.matching(query).annotate(token_count=Count("tokens", filter=Q(tokens__revoked_at=None)))
    page = page_of(request, found.order_by("-is_active", Lower("username")), 100)
    return render(request, "accounts/users.html", {"page": page, "query": query})


@requires(Permission.ADMINISTER)
def add_user(request: HttpRequest) -> HttpResponse:
    form = NewUserForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        person = User(**form.cleaned_data)
        try:
            return _show_password(request, person, users.create(person, actor=signed_in(request)))
        except ValidationError as error:
            form.add_error(None, error)
    return render(request, "accounts/new_user.html", {"form": form}, status=422 if form.errors else 200)


@requires(Permission.ADMINISTER)
def edit_user(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    form = EditUserForm(person, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_as_form_error(form):
            users.update(person, actor=signed_in(request), **form.changes())
            messages.success(request, f"Saved {person}.")
            stepped_down = person == request.user and not person.can(Permission.ADMINISTER)
            return redirect("/" if stepped_down else "accounts:users")
    context = {"person": person, "form": form, "token_form": TokenForm()}
    return render_with_secret(request, "accounts/user.html", context, status=422 if form.errors else 200)


@requires(Permission.ADMINISTER, "POST")
def reset_password(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    if person == request.user:
        return redirect("accounts:password")
    with refusal_as_message(request):
        return _show_password(request, person, users.reset_password(person, actor=signed_in(request)))
    return redirect("accounts:user", pk)


def _show_password(request: HttpRequest, person: User, password: str) -> HttpResponse:
    page = reverse("accounts:user", args=[person.pk])
    return redirect_with_secret(request, page, what=f"The password of {person}", secret=password)
