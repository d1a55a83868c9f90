"""API tokens: shown once, stored as a hash, revocable."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from reviewapp.accounts.models import ApiToken, User

# Recording every use would turn each read into a write.
LAST_USE_PRECISION = timedelta(minutes=1)


def issue(user: User, *, label: str = "", actor: User | None = None) -> str:
    token = f"errata_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, label=label, prefix=token[:12], digest=_digest(token))
    return token


def user_for(token: str) -> User | None:
    valid = ApiToken.objects.filter(revoked_at=None, user__is_active=True)
    found = valid.select_related("user").filter(digest=_digest(token)).first()
    if found is None:
        return None
    now = timezone.now()
    if found.last_used_at is None or now - found.last_used_at > LAST_USE_PRECISION:
        ApiToken.objects.filter(pk=found.pk).update(last_used_at=now)
    return found.user


def _digest(token: str) -> str:
    # A token holds 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()
