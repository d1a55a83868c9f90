"""Passwords and API tokens. Only admins issue tokens; anyone can revoke their own."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters

from reviewapp.accounts import throttle
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission
from reviewapp.administration import tokens, users
from reviewapp.screens.accounts.forms import PasswordForm, TokenForm
from reviewapp.screens.accounts.views.shown_once import redirect_with_secret, render_with_secret
from reviewapp.web.permissions import requires, signed_in


@requires(Permission.READ)
@sensitive_post_parameters()
def change_password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.method != "POST" or user.sso_subject:
        return render(request, "accounts/password.html", {"form": PasswordForm(user)})
    address = throttle.address_of(request)
    if refusal := throttle.count_attempt(user.username, address):
        return render(request, "accounts/password.html", {"form": PasswordForm(user), "refusal": refusal}, status=429)
    form = PasswordForm(user, request.POST)
    if not form.has_error("old_password"):
        throttle.clear_attempts(user.username, address)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form}, status=422)
    users.set_password(user, form.cleaned_data["new_password1"], actor=user)
    update_session_auth_hash(request, user)
    messages.success(request, "Your password has been changed, and your other sessions have ended.")
    return redirect("/")


@requires(Permission.READ)
def own_tokens(request: HttpRequest) -> HttpResponse:
    return render_with_secret(request, "accounts/tokens.html", {"person": request.user, "token_form": TokenForm()})


@requires(Permission.ADMINISTER, "POST")
def issue_token(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk, is_active=True)
    form = TokenForm(request.POST)
    if not form.is_valid():
        messages.error(request, "Say what the token is for, in at most 100 characters.")
        return redirect(_tokens_url(request, person))
    token = tokens.issue(person, label=form.cleaned_data["label"], actor=signed_in(request))
    return redirect_with_secret(request, _tokens_url(request, person), what=f"The new token of {person}", secret=token)


@requires(Permission.READ, "POST")
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(tokens.managed_by(signed_in(request)), pk=pk)
    tokens.revoke(token, actor=signed_in(request))
    messages.success(request, f"The token {token.prefix}… no longer works.")
    return redirect(_tokens_url(request, token.user))


def _tokens_url(request: HttpRequest, person: User) -> str:
    return reverse("accounts:tokens") if person == request.user else reverse("accounts:user", args=[person.pk])
