"""What admins set for memory as a whole: the freeze switch, the thresholds, and which collections are on."""

from django.conf import settings
from django.db import transaction

from memory.models import Collection, Policy
from memory.playbooks.learning import reassess_pending
from memory.upkeep.expiry_dates import reschedule_active_facts
from memory.upkeep.policy import change_policy
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.jobs.queue import enqueue
from reviewapp.learning.fact_changes import refresh_scope
from reviewapp.learning.memory_errors import memory_refusals


@transaction.atomic
def set_policy(changes: dict[str, object], *, user: User) -> Policy:
    with memory_refusals():
        changed = change_policy(**changes)
    policy = Policy.current()
    if changed:
        record(
            user, "policy.changed", policy, **{name: {"from": old, "to": new} for name, (old, new) in changed.items()}
        )
        enqueue("rejudge-facts")
        enqueue("rejudge-playbooks")
    if "days_to_live" in changed:
        enqueue("follow-time-to-live")
    return policy


def follow_time_to_live() -> None:
    """A shorter one may have run out already for some facts."""
    reschedule_active_facts()
    enqueue("expire-facts")


def reassess_playbooks() -> None:
    if settings.ERRATA_MEMORY:
        reassess_pending()


@transaction.atomic
def switch_collection(collection: Collection, *, enabled: bool, user: User) -> None:
    if Collection.objects.filter(pk=collection.pk).exclude(enabled=enabled).update(enabled=enabled):
        record(user, "collection.switched", collection, name=collection.name, enabled=enabled)
        refresh_scope()
    collection.enabled = enabled
