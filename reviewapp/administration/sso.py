"""Who an OpenID Connect identity is here. The provider's groups decide the role, afresh at every sign-in."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from reviewapp.accounts.models import User
from reviewapp.accounts.names import is_program_name
from reviewapp.accounts.roles import Role
from reviewapp.administration import users
from reviewapp.base.errors import NotAllowedError
from reviewapp.base.text import storable


def user_for(claims: Mapping[str, Any]) -> User:
    """Only issuer and subject identify a person. A name or an e-mail address never opens an existing account."""
    subject = hashlib.sha256(f"{claims['iss']} {claims['sub']}".encode(errors="replace")).hexdigest()
    user = User.objects.filter(sso_subject=subject).first()
    role = role_for(claims)
    if role is None:
        if user is not None:
            users.end_access(user)
        raise NotAllowedError("You are in none of the groups that may use Errata. Ask an admin for access.")
    profile = {"name": _text(claims, "name")[:150], "email": _email(claims), "role": role}
    if user is None:
        user = User(username=_free_username(claims), sso_subject=subject, **profile)
        users.create(user, actor=None)
    elif not user.is_active:
        raise NotAllowedError("Your account has been deactivated. Ask an admin.")
    else:
        users.update(user, actor=None, **profile)
    return user


def groups_in(claims: Mapping[str, Any]) -> object:
    """The claim's name may be a path, such as realm_access.roles, or a URL with dots of its own."""
    name = settings.ERRATA_OIDC_GROUPS_CLAIM
    if name in claims:
        return claims[name]
    found: object = claims
    for step in name.split("."):
        found = found.get(step) if isinstance(found, Mapping) else None
    return found


def role_for(claims: Mapping[str, Any]) -> Role | None:
    found = groups_in(claims)
    groups = {group for group in (found if isinstance(found, list) else [found]) if isinstance(group, str)}
    roles = (Role.ADMIN, Role.REVIEWER, Role.MANAGER)
    return next((role for role in roles if groups.intersection(settings.ERRATA_OIDC_GROUPS[role])), None)


def _text(claims: Mapping[str, Any], name: str) -> str:
    return storable(str(claims.get(name) or "")).strip()


def _email(claims: Mapping[str, Any]) -> str:
    email = _text(claims, "email")
    try:
        validate_email(email)
    except ValidationError:
        return ""
    return email if len(email) <= 254 else ""


def _free_username(claims: Mapping[str, Any]) -> str:
    wanted = _text(claims, "preferred_username") or _email(claims) or _text(claims, "sub")
    stem = re.sub(r"[^\w.@+-]+", "-", User.normalize_username(wanted))[:140] or "user"
    username, number = stem, 1
    while is_program_name(username) or User.objects.filter(username__iexact=username).exists():
        number += 1
        username = f"{stem}-{number}"
    return username
