from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore

from reviewapp.accounts import throttle
from reviewapp.jobs.registry import periodic


@periodic("accounts.tidy", every=timedelta(hours=6))
def tidy() -> None:
    SessionStore.clear_expired()
    throttle.forget_old_attempts()
