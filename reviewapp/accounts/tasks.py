from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from reviewapp.accounts import throttle
from reviewapp.accounts.models import FormAnswer
from reviewapp.jobs.registry import periodic


@periodic("accounts.tidy", every=timedelta(hours=6))
def tidy() -> None:
    SessionStore.clear_expired()
    throttle.forget_old_attempts()
    FormAnswer.objects.filter(at__lt=timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)).delete()
