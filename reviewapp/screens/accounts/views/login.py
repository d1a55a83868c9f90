from typing import Any

from django.conf import settings
from django.contrib.auth import views
from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError
from django.http import HttpResponse

from reviewapp.accounts import throttle


class LoginForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "That username and password do not match."}

    def clean(self) -> dict[str, Any]:
        if not settings.ERRATA_PASSWORD_LOGIN:
            raise ValidationError("Passwords are switched off. Use single sign-on.")
        if self.errors or self.request is None:
            return self.cleaned_data
        username, address = self.cleaned_data["username"], throttle.address_of(self.request)
        if refusal := throttle.count_attempt(username, address):
            raise ValidationError(refusal, code="throttled")
        cleaned = super().clean()
        throttle.clear_attempts(username, address)
        return cleaned


class LoginView(views.LoginView):
    template_name = "accounts/login.html"
    form_class = LoginForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        offers = {"offers_sso": bool(settings.ERRATA_OIDC_ISSUER), "offers_password": settings.ERRATA_PASSWORD_LOGIN}
        return super().get_context_data(**kwargs, **offers)

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error("__all__", "throttled"):
            response.status_code = 429
        return response
