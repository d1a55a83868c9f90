"""What admins set for memory as a whole: the freeze switch, the thresholds, and which collections are on."""

from django.db import transaction

from memory.models import Collection, Policy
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
    return policy


@transaction.atomic
def switch_collection(collection: Collection, *, enabled: bool, user: User) -> None:
    if Collection.objects.filter(pk=collection.pk).exclude(enabled=enabled).update(enabled=enabled):
        record(user, "collection.switched", collection, name=collection.name, enabled=enabled)
        refresh_scope()
    collection.enabled = enabled
