"""Why a fact is in its state, and what that does to extraction, in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import F, OuterRef, Q, Subquery

from memory.facts.backtest import Backtest
from memory.facts.versions import Action
from memory.models import Fact, FactStatus, FactVersion, Policy
from memory.scopes import Scope, is_resting
from reviewapp.web.display import counted, day, percent

_AS_SUGGESTION = "Meanwhile its values are flagged as suggestions."
_NOT_USED = "It is not used."


@dataclass(frozen=True, slots=True)
class StatusText:
    why: str
    effect: str = ""

    def __str__(self) -> str:
        return f"{self.why} {self.effect}".strip()


def status_texts(facts: Sequence[Fact], policy: Policy) -> dict[int, StatusText]:
    """By each fact's key, in one query."""
    sent_back = _reasons_for_sending_back(facts)
    return {fact.pk: _explain(fact, policy, sent_back.get(fact.pk, "")) for fact in facts}


def why_pending(*, confidence: float, broken: int, policy: Policy) -> str:
    """Of a learned fact or playbook."""
    if broken:
        return f"It waits because it gets {counted(broken, 'approved value')} wrong."
    if confidence <= policy.active_above:
        return f"It waits because its confidence is not above {percent(policy.active_above)}."
    return "It waits because memory is frozen." if policy.frozen else "It waits for a person's approval."


def _reasons_for_sending_back(facts: Sequence[Fact]) -> dict[int, str]:
    """The reason on the version that put each fact in its present state, if that version withdrew trust."""
    previous = FactVersion.objects.filter(fact=OuterRef("fact"), number=OuterRef("number") - 1)
    versions = FactVersion.objects.filter(fact__in=facts).annotate(was=Subquery(previous.values("status")))
    # An upgrade also sends back facts that were already pending.
    changes = versions.filter(~Q(was=F("status")) | Q(action=Action.SENT_BACK))
    latest = changes.order_by("fact_id", "-number").distinct("fact_id")
    return {
        # A person's reason may lack its full stop.
        pk: f"{reason.removesuffix('.')}."
        for pk, was, action, reason in latest.values_list("fact_id", "was", "action", "reason")
        if reason and (action == Action.SENT_BACK or was in (FactStatus.ACTIVE, FactStatus.EXPIRED))
    }


def _explain(fact: Fact, policy: Policy, sent_back: str) -> StatusText:
    if fact.collection and not fact.collection.enabled:
        return StatusText(f"It is not used, because its collection “{fact.collection}” is switched off.")
    if is_resting(fact):
        why = "its table is switched off" if "." in fact.field else "its field was removed"
        return StatusText(f"It rests, because {why}.", f"It is {fact.status} again when that is back.")
    if fact.is_overdue:
        return StatusText(f"It expired on {day(fact.expires_at)}.", _AS_SUGGESTION)
    match fact.status:
        case FactStatus.ACTIVE:
            return StatusText(
                f"It is used until {day(fact.expires_at)}.", "Its values have no flag where it is proven."
            )
        case FactStatus.EXPIRED:
            return StatusText(f"It expired on {day(fact.expires_at)}. {sent_back}".strip(), _AS_SUGGESTION)
        case FactStatus.PENDING:
            why = f"It was sent back. {sent_back}" if sent_back else _why_fact_is_pending(fact, policy)
            return StatusText(why, _AS_SUGGESTION)
        case FactStatus.SUSPENDED:
            widely = "Reviewers overruled it for as many issuers as it suits."
            why = widely if Scope.of(fact).is_wide else "A reviewer overruled it."
            return StatusText(why, "It is not used until someone decides.")
        case FactStatus.CANDIDATE:
            return _explain_candidate(fact)
    return StatusText(_NOT_USED, "Only new corrections, or a roll-back, can bring it back.")


def _why_fact_is_pending(fact: Fact, policy: Policy) -> str:
    if fact.authored and not fact.backtest["broken"]:
        return "It waits because it was imported." if fact.collection else "It was changed by hand and is not approved."
    return why_pending(confidence=fact.confidence, broken=fact.backtest["broken"], policy=policy)


def _explain_candidate(fact: Fact) -> StatusText:
    backtest, is_wide = Backtest.from_json(fact.backtest), Scope.of(fact).is_wide
    if not is_wide and backtest.adds_nothing:
        return StatusText("A wider active fact already gives the same values, so there is nothing to decide.")
    # A layout's findings go on being suggested to all its senders.
    is_used = fact.layout_id if is_wide else not backtest.broken
    return StatusText("Too little speaks for it so far.", _AS_SUGGESTION if is_used else _NOT_USED)
