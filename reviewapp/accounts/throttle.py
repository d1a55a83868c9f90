"""Limits on guessing passwords, shared by every web process."""

import math
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import Q
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.utils import timezone

from reviewapp.accounts.models import LoginAttempt

WINDOW = timedelta(minutes=15)
# The lowest limit is for one name from one address. So a stranger cannot easily lock a user out, and one user cannot
# lock out everyone who shares their address.
PER_NAME_AND_ADDRESS = 5
PER_NAME = 50
PER_ADDRESS = 100


def address_of(request: HttpRequest) -> str:
    # The server has already put a trusted proxy's X-Forwarded-For here.
    return str(request.META.get("REMOTE_ADDR", ""))


@transaction.atomic
def count_attempt(username: str, address: str) -> str | None:
    """Count an attempt before its password is checked. If there have been too many, say how long to wait instead."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('login attempts'))")
    now = timezone.now()
    name, place = Q(username=username.lower()), Q(address=address)
    recent = LoginAttempt.objects.filter(at__gt=now - WINDOW).order_by("-at").values_list("at", flat=True)
    limits = ((name & place, PER_NAME_AND_ADDRESS), (name, PER_NAME), (place, PER_ADDRESS))
    if blocking := [at for whose, most in limits for at in recent.filter(whose)[most - 1 : most]]:
        minutes = math.ceil((max(blocking) + WINDOW - now) / timedelta(minutes=1))
        return f"Too many failed attempts. Try again in {minutes} minute{pluralize(minutes)}."
    LoginAttempt.objects.create(username=username.lower(), address=address, at=now)
    return None


def clear_attempts(username: str, address: str | None = None) -> None:
    attempts = LoginAttempt.objects.filter(username=username.lower())
    (attempts if address is None else attempts.filter(address=address)).delete()


def forget_old_attempts() -> None:
    LoginAttempt.objects.filter(at__lte=timezone.now() - WINDOW).delete()
