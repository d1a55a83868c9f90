"""The daily e-mail that tells admins which facts wait for them."""

from django.conf import settings
from django.core.mail import send_mass_mail
from django.template.loader import render_to_string

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.memory_admin.waiting_facts import awaiting_decision

_LISTED = 25


def send_digest() -> None:
    waiting = awaiting_decision().select_related("issuer", "layout").order_by("updated_at")
    if not settings.ERRATA_EMAIL or not (count := waiting.count()):
        return
    subject = f"Errata: {count:,} {'fact awaits' if count == 1 else 'facts await'} a decision"
    context = {"facts": waiting[:_LISTED], "more": max(0, count - _LISTED), "address": settings.ERRATA_PUBLIC_URL}
    body = render_to_string("memory/digest.txt", context)
    admins = User.objects.filter(role=Role.ADMIN, is_active=True).exclude(email="")
    send_mass_mail([(subject, body, None, [admin.email]) for admin in admins])
