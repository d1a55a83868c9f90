"""What a person decides about a fact. Each decision is a new version; one that its status forbids is refused."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from django.utils import timezone

from memory.facts.assessment import assess, update_confidence
from memory.facts.changes import Change, make_changes
from memory.facts.transactions import short_transaction
from memory.facts.versions import Action, Actor, FactConflictError, changing, save_version, set_status
from memory.models import Fact, FactStatus, Issuer
from memory.models.facts import RETIRED
from memory.scopes import Scope, exceptions_to, resting
from memory.shelf import OpenFilings


@dataclass(frozen=True, slots=True)
class FactDecision:
    name: str
    allowed_from: Collection[str]
    action: Action
    change: Callable[[Fact], None]

    @short_transaction
    def __call__(self, fact: Fact, *, actor: Actor, reason: str = "", seen_version: int | None = None) -> Fact:
        with changing(fact, seen_version=seen_version):
            if fact.status not in self.allowed_from:
                raise FactConflictError(f"You cannot {self.name} a fact that is {fact.status}.")
            self.change(fact)
            save_version(fact, self.action, actor=actor, reason=reason)
        return fact


def _approve(fact: Fact) -> None:
    if not Scope.of(fact).is_wide:
        # Closed, an overruling no longer suspends the fact. It stays on record, and its document in each backtest.
        fact.contradictions.update(is_open=False)
        update_confidence(fact)
    _confirm(fact)


def _confirm(fact: Fact) -> None:
    set_status(fact, FactStatus.ACTIVE, renew=True)
    fact.vouched_for = True


def _expire(fact: Fact, files: OpenFilings | None = None) -> None:
    assess(fact, files)
    set_status(fact, FactStatus.EXPIRED)


_LIVE = frozenset(FactStatus) - frozenset(RETIRED)
approve = FactDecision("approve", _LIVE - {FactStatus.ACTIVE, FactStatus.EXPIRED}, Action.APPROVED, _approve)
# The lesson is wrong. Its episodes stop being suggested too, and only new corrections can propose it again.
reject = FactDecision("reject", _LIVE, Action.REJECTED, lambda fact: set_status(fact, FactStatus.REJECTED))
# Sends it to the inbox now, with a fresh backtest.
expire = FactDecision("expire", {FactStatus.ACTIVE}, Action.EXPIRED, _expire)
# Starts its time to live again, whether that has run out or is about to.
reconfirm = FactDecision("reconfirm", {FactStatus.ACTIVE, FactStatus.EXPIRED}, Action.RECONFIRMED, _confirm)
# The lesson is out of date. The effect is that of rejecting it.
decay = FactDecision("decay", _LIVE, Action.DECAYED, lambda fact: set_status(fact, FactStatus.DECAYED))
DECISIONS = {each.name: each for each in (approve, reject, expire, reconfirm, decay)}


def set_exception(fact: Fact, issuer: Issuer, *, excepted: bool, actor: Actor, reason: str = "") -> Fact:
    return make_changes(fact, excepting(issuer, excepted=excepted), actor=actor, reason=reason)


def excepting(issuer: Issuer, *, excepted: bool) -> Change:
    """Stop using a wide fact for one issuer, or start again."""

    def alter(fact: Fact) -> Action:
        if not Scope.of(fact).is_wide or fact.status in RETIRED:
            raise FactConflictError("Only a live fact that covers many issuers can have exceptions.")
        if exceptions_to(fact).filter(issuer=issuer).exists() == excepted:
            raise FactConflictError(f"{issuer} is {'already' if excepted else 'not'} an exception to this fact.")
        return Action.EXCEPTED if excepted else Action.REINSTATED

    def link(fact: Fact) -> None:
        if excepted:
            fact.contradictions.create(issuer=issuer)
        else:
            exceptions_to(fact).filter(issuer=issuer).update(is_open=False)

    return Change(alter, link)


def expire_overdue() -> int:
    """Expire every active fact whose time has run out, and return how many there were."""
    overdue = Fact.objects.filter(~resting(), status=FactStatus.ACTIVE, expires_at__lte=timezone.now())
    count = 0
    # One issuer's facts are backtested on the same files, which are then opened once.
    for issuer_id in list(overdue.order_by().values_list("issuer", flat=True).distinct()):
        with OpenFilings() as files:
            count += sum(_expire_if_overdue(fact, files) for fact in overdue.filter(issuer=issuer_id))
    return count


@short_transaction
def _expire_if_overdue(fact: Fact, files: OpenFilings) -> bool:
    with changing(fact):
        if is_overdue := fact.is_overdue:
            _expire(fact, files)
            save_version(fact, Action.EXPIRED, reason="Its time to live ran out.")
    return is_overdue
