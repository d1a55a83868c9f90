"""Every change to a user, with its entry in the audit log. An actor of None is the command line or the provider."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import F, Q, QuerySet
from django.utils.crypto import get_random_string

from reviewapp.accounts import throttle
from reviewapp.accounts.models import User
from reviewapp.accounts.names import PROGRAM, is_program_name
from reviewapp.accounts.roles import Permission, Role
from reviewapp.administration import tokens
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError
from reviewapp.documents import claims
from reviewapp.documents.models import Document
from reviewapp.workflow import assignments

PROFILE = ("name", "email", "role", "may_decide_facts", "is_active")
# No characters that are easily taken for one another.
PASSWORD_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


def matching(words: str) -> QuerySet[User]:
    return User.objects.filter(Q(username__icontains=words) | Q(name__icontains=words) | Q(email__icontains=words))


def random_password() -> str:
    return "-".join(get_random_string(5, PASSWORD_ALPHABET) for _ in range(4))


@transaction.atomic
def create(user: User, *, actor: User | None) -> str:
    """Save a new user and return their password, which a user of single sign-on cannot use."""
    if is_program_name(user.username):
        raise ValidationError({"username": f"“{PROGRAM}” is what histories call the program. Choose another username."})
    password = random_password()
    user.set_password(None if user.sso_subject else password)
    user.full_clean()
    try:
        user.save()
    except IntegrityError:
        raise ValidationError({"username": "That username is taken."}) from None
    details = {name: getattr(user, name) for name in PROFILE}
    record(actor, "user.created", user, username=user.username, single_sign_on=bool(user.sso_subject), **details)
    assignments.unassign_barred(user=actor)
    return password


@transaction.atomic
def update(user: User, *, actor: User | None, **values: object) -> None:
    # Locking every admin stops two of them from removing each other at the same moment.
    admins = set(User.objects.filter(role=Role.ADMIN, is_active=True).order_by("pk").select_for_update(no_key=True))
    user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
    changes = {name: [getattr(user, name), value] for name, value in values.items() if getattr(user, name) != value}
    if not changes:
        return
    if actor is not None and user.sso_subject and "role" in changes:
        raise ConflictError(f"The role of {user} follows their groups at the sign-in provider. Change it there.")
    if actor is not None and admins == {user} and changes.keys() & {"role", "is_active"}:
        raise ConflictError("This is the only active admin. Make someone else an admin first.")
    for name in changes:
        setattr(user, name, values[name])
    user.clean_fields()
    user.save(update_fields=list(changes))
    record(actor, "user.changed", user, username=user.username, changes=changes)
    if "is_active" in changes and not user.is_active:
        _end_sessions_and_tokens(user, actor)
    if not user.can(Permission.REVIEW):
        _free_documents(user, actor)
    assignments.unassign_barred(user=actor)


@transaction.atomic
def set_password(user: User, password: str, *, actor: User | None) -> None:
    """This also ends the user's sessions."""
    user.set_password(password)
    user.save(update_fields=["password"])
    record(actor, "user.password_changed", user, username=user.username)


def reset_password(user: User, *, actor: User | None) -> str:
    if user.sso_subject:
        raise ConflictError(f"{user} uses single sign-on, and has no password here.")
    password = random_password()
    set_password(user, password, actor=actor)
    throttle.clear_attempts(user.username)
    return password


@transaction.atomic
def end_access(user: User) -> None:
    """End the sessions and tokens of someone whom the sign-in provider no longer admits."""
    _end_sessions_and_tokens(user, None)
    record(None, "user.shut_out", user, username=user.username)
    _free_documents(user, None)


def _end_sessions_and_tokens(user: User, actor: User | None) -> None:
    User.objects.filter(pk=user.pk).update(session_generation=F("session_generation") + 1)
    user.refresh_from_db(fields=["session_generation"])
    for token in user.tokens.filter(revoked_at=None):
        tokens.revoke(token, actor=actor)


def _free_documents(user: User, actor: User | None) -> None:
    """Ends the user's claims and unassigns their documents, which would otherwise be offered to nobody."""
    claims.release_all(user)
    theirs = Document.objects.filter(assignee=user).values_list("pk", flat=True)
    assignments.assign(list(theirs), assignee=None, user=actor)
