"""The one way in which a fact changes: under its field's lock, and as a new version."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from enum import StrEnum
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone

from extraction.lessons.keys import lesson_key, lesson_subject
from extraction.lessons.kinds import Lesson, lesson_to_json
from extraction.lessons.sentences import describe
from memory import hooks
from memory.facts.transactions import before_commit, field_lock, once
from memory.models import Fact, FactStatus, FactVersion, Policy
from memory.models.facts import FactState
from memory.scopes import Scope, exceptions_to

Actor = AbstractBaseUser | None
_VERSIONED_FIELDS = [field.name for field in FactState._meta.fields]


class FactConflictError(Exception):
    """The fact has the wrong status, has changed since it was read, or another fact has its slot."""


class Action(StrEnum):
    PROPOSED = "proposed"
    REVISED = "revised"
    REASSESSED = "reassessed"
    WRITTEN = "written"
    IMPORTED = "imported"
    APPROVED = "approved"
    REJECTED = "rejected"
    EDITED = "edited"
    NARROWED = "narrowed"
    WIDENED = "widened"
    EXCEPTED = "excepted"
    SUSPENDED = "suspended"
    REINSTATED = "reinstated"
    EXPIRED = "expired"
    RECONFIRMED = "reconfirmed"
    DECAYED = "decayed"
    ROLLED_BACK = "rolled_back"
    MOVED = "moved"
    SENT_BACK = "sent_back"
    RENAMED = "renamed"
    RESUMED = "resumed"
    RESCHEDULED = "rescheduled"
    STRUCK = "wording_struck"
    RESTORED = "wording_restored"


@contextmanager
def changing(fact: Fact, *, seen_version: int | None = None) -> Iterator[None]:
    """Lock the fact and bring it up to date. With `seen_version`, refuse if it has changed since someone read it."""
    with field_lock(fact.field):
        fact.refresh_from_db()
        if seen_version is not None and seen_version != fact.version:
            raise FactConflictError(f"This fact has changed: it is now at version {fact.version}. Look at it again.")
        yield


def set_lesson(fact: Fact, lesson: Lesson, *, key: str | None = None) -> None:
    sentence = describe(lesson, fact.field_label)
    if sentence != fact.sentence:
        fact.embedding, fact.embedding_model = None, ""
    fact.rule, fact.sentence, fact.key = lesson_to_json(lesson), sentence, key or lesson_key(lesson)
    fact.kind, fact.subject = lesson.kind.value, lesson_subject(lesson)


def set_status(fact: Fact, status: FactStatus, *, renew: bool = False) -> None:
    """Becoming active starts the time to live. An expired fact keeps the date on which it ran out."""
    if status == FactStatus.ACTIVE and (renew or fact.status != FactStatus.ACTIVE):
        fact.expires_at = timezone.now() + timedelta(days=Policy.current().days_to_live)
    elif status == FactStatus.EXPIRED:
        fact.expires_at = min(filter(None, [fact.expires_at, timezone.now()]))
    elif status != FactStatus.ACTIVE:
        fact.expires_at = None
    fact.status = status


def save(fact: Fact) -> None:
    """Save it ahead of its version. A new fact gets the same number in each attempt of a short transaction."""

    def insert() -> int:
        fact.save()
        return fact.pk

    fact.pk = fact.pk or once((fact.field, fact.kind, fact.subject, Scope.of(fact)), insert)
    fact.save()


def save_version(fact: Fact, action: Action, *, actor: Actor = None, reason: str = "", **recorded: Any) -> FactVersion:
    """Save the fact as a new version, under `field_lock`. The version keeps `recorded` in place of the fact's."""
    previous = fact.versions.last() if fact.pk else None
    fact.version += 1
    fact.updated_at = timezone.now()
    save(fact)
    excepted = exceptions_to(fact).values_list("issuer__name", flat=True)
    version = FactVersion.objects.create(
        fact=fact,
        number=fact.version,
        action=action.value,
        actor=actor,  # type: ignore[misc]
        reason=reason,
        issuer_pk=fact.issuer_id,
        issuer_name=fact.issuer.name if fact.issuer else "",
        exceptions=sorted(set(excepted)),
        **{name: getattr(fact, name) for name in _VERSIONED_FIELDS} | recorded,
    )
    before_commit(lambda: hooks.on_fact_change.notify(version, previous))
    return version
