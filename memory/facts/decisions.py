"""What a person decides about a fact. Each decision is a new version; one that its state forbids is refused."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from django.utils import timezone

from memory.errors import FactConflictError
from memory.facts.assessment import assess, update_confidence
from memory.facts.versions import Action, Actor, changing, save_version, set_status
from memory.models import Fact, FactStatus, Issuer
from memory.models.facts import RETIRED
from memory.shelf import OpenFilings

_LIVE = frozenset(FactStatus) - frozenset(RETIRED)
# The states from which each decision can be made.
ALLOWED: dict[str, Collection[str]] = {
    "approve": {FactStatus.CANDIDATE, FactStatus.PENDING, FactStatus.SUSPENDED},
    "reject": _LIVE,
    "expire": {FactStatus.ACTIVE},
    "reconfirm": {FactStatus.ACTIVE, FactStatus.EXPIRED},
    "decay": _LIVE,
}


def approve(fact: Fact, *, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
    with changing(fact, seen_version=seen_version):
        _require(fact, "approve")
        if fact.issuer_id:
            fact.contradictions.update(is_open=False)
            update_confidence(fact)
        return _confirm(fact, Action.APPROVED, actor, reason)


def reconfirm(fact: Fact, *, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
    """Start its time to live again, whether it has run out or is about to."""
    with changing(fact, seen_version=seen_version):
        _require(fact, "reconfirm")
        return _confirm(fact, Action.RECONFIRMED, actor, reason)


def reject(fact: Fact, *, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
    """The lesson is wrong. Its episodes fall silent too, and only new corrections can propose it again."""
    with changing(fact, seen_version=seen_version):
        _require(fact, "reject")
        set_status(fact, FactStatus.REJECTED)
        save_version(fact, Action.REJECTED, actor=actor, reason=reason)
        return fact


def decay(fact: Fact, *, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
    """The lesson has had its day. The effect is that of rejecting it."""
    with changing(fact, seen_version=seen_version):
        _require(fact, "decay")
        set_status(fact, FactStatus.DECAYED)
        save_version(fact, Action.DECAYED, actor=actor, reason=reason)
        return fact


def expire(fact: Fact, *, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
    """Send it to the inbox now, with a fresh backtest."""
    with changing(fact, seen_version=seen_version):
        _require(fact, "expire")
        _expire(fact, None, actor, reason)
        return fact


DECISIONS: dict[str, Callable[..., Fact]] = {
    each.__name__: each for each in (approve, reject, expire, reconfirm, decay)
}


@dataclass(frozen=True, slots=True)
class BulkResult:
    decided: tuple[Fact, ...]
    # Each with the reason that it was passed over.
    refused: tuple[tuple[Fact, str], ...]


def decide_all(decision: str, facts: Iterable[Fact], *, actor: Actor, reason: str = "") -> BulkResult:
    """One of `DECISIONS` for many facts. A fact in the wrong state does not hold up the others."""
    decided, refused = [], []
    # Locks are taken in one order, in case the caller's transaction holds them all.
    for fact in sorted(facts, key=lambda each: (each.field, each.pk)):
        try:
            decided.append(DECISIONS[decision](fact, actor=actor, reason=reason))
        except FactConflictError as error:
            refused.append((fact, str(error)))
    return BulkResult(tuple(decided), tuple(refused))


def set_exception(fact: Fact, issuer: Issuer, *, excepted: bool, actor: Actor, reason: str = "") -> Fact:
    """Stop using a wide fact for one issuer, or start again."""
    with changing(fact):
        if fact.issuer_id or fact.status in RETIRED:
            raise FactConflictError("Only a live fact that covers many issuers can have exceptions.")
        existing = fact.contradictions.filter(issuer=issuer, is_open=True)
        if existing.exists() == excepted:
            raise FactConflictError(f"{issuer} is {'already' if excepted else 'not'} an exception to this fact.")
        if excepted:
            fact.contradictions.create(issuer=issuer)
        else:
            existing.update(is_open=False)
        assess(fact)
        save_version(fact, Action.EXCEPTED if excepted else Action.REINSTATED, actor=actor, reason=reason)
        return fact


def expire_overdue() -> int:
    """Expire every active fact whose time has run out, and return how many there were."""
    overdue = Fact.objects.filter(status=FactStatus.ACTIVE, expires_at__lte=timezone.now())
    count = 0
    for issuer_id in list(overdue.order_by().values_list("issuer", flat=True).distinct()):
        with OpenFilings() as files:
            for fact in overdue.filter(issuer=issuer_id):
                with changing(fact):
                    if fact.is_overdue:
                        _expire(fact, files, None, "Its time to live ran out.")
                        count += 1
    return count


def _expire(fact: Fact, files: OpenFilings | None, actor: Actor, reason: str) -> None:
    assess(fact, files)
    set_status(fact, FactStatus.EXPIRED)
    save_version(fact, Action.EXPIRED, actor=actor, reason=reason)


def _confirm(fact: Fact, action: Action, actor: Actor, reason: str) -> Fact:
    set_status(fact, FactStatus.ACTIVE, renew=True)
    fact.vouched_for = True
    save_version(fact, action, actor=actor, reason=reason)
    return fact


def _require(fact: Fact, decision: str) -> None:
    if fact.status not in ALLOWED[decision]:
        raise FactConflictError(f"You cannot {decision} a fact that is {fact.status}.")
