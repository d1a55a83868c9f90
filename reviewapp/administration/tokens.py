"""API tokens: shown once, stored as a hash, revocable."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from reviewapp.accounts.models import ApiToken, User
from reviewapp.accounts.roles import Permission
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError

# The time of last use is updated at most this often, or each read would become a write.
LAST_USE_PRECISION = timedelta(minutes=1)


@transaction.atomic
def issue(user: User, *, label: str = "", actor: User | None = None) -> str:
    # With the lock, a deactivation at the same moment either revokes this token or comes first.
    if not User.objects.select_for_update(no_key=True).get(pk=user.pk).is_active:
        raise ConflictError(f"{user} is inactive, and so can have no token.")
    token = f"errata_{secrets.token_urlsafe(32)}"
    stored = ApiToken.objects.create(user=user, label=label, prefix=token[:12], digest=digest_of(token))
    record(actor, "token.issued", user, token=stored.prefix, label=label)
    return token


@transaction.atomic
def revoke(token: ApiToken, *, actor: User | None) -> None:
    if ApiToken.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        record(actor, "token.revoked", token.user, token=token.prefix, label=token.label)


def managed_by(user: User) -> QuerySet[ApiToken]:
    return ApiToken.objects.all() if user.can(Permission.ADMINISTER) else user.tokens.all()


def bearer_of(request: HttpRequest) -> User | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return user_for(token) if scheme.lower() == "bearer" else None


def user_for(token: str) -> User | None:
    valid = ApiToken.objects.filter(revoked_at=None, user__is_active=True)
    found = valid.select_related("user").filter(digest=digest_of(token)).first()
    if found is None:
        return None
    now = timezone.now()
    if found.last_used_at is None or now - found.last_used_at > LAST_USE_PRECISION:
        ApiToken.objects.filter(pk=found.pk).update(last_used_at=now)
    return found.user


def digest_of(token: str) -> str:
    # A token holds 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()
