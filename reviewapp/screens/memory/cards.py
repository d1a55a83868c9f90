"""Everything that a person needs in order to decide about one fact, in words."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.template.defaultfilters import pluralize

from memory.episodes.type_and_issuer import DOC_TYPE
from memory.facts import decisions
from memory.facts.backtest import Backtest, BacktestOutcome, BacktestValue
from memory.models import Fact, FactStatus, Policy
from memory.scopes import Scope
from reviewapp.memory_admin.second_review_filter import blind_documents, visible_backtest_values
from reviewapp.screens.memory.evidence import EvidenceItem, evidence_against, evidence_in_favour, titles_of
from reviewapp.web.display import day, percent
from reviewapp.web.labels import Labels

_WORST_FIRST = (BacktestOutcome.BROKEN, BacktestOutcome.FIXED, BacktestOutcome.UNCHANGED)
_AS_SUGGESTION = "Meanwhile its values are flagged as suggestions."


@dataclass(frozen=True, slots=True)
class DecisionButton:
    name: str
    done: str
    effect: str


DECISIONS = {
    each.name: each
    for each in (
        DecisionButton("approve", "approved", "Use it without flagging its values, until it expires."),
        DecisionButton("reconfirm", "reconfirmed", "It still holds: keep it active for another term."),
        DecisionButton("expire", "expired", "Send it to the inbox now, with a fresh backtest."),
        DecisionButton("decay", "decayed", "It was right once, but no longer: stop using it."),
        DecisionButton("reject", "rejected", "It is wrong: stop using it and the corrections behind it."),
    )
}
# Decisions that a state allows but that get no button, because they are rarely what is wanted.
_NOT_OFFERED = {FactStatus.CANDIDATE: "decay", FactStatus.PENDING: "decay", FactStatus.EXPIRED: "reject"}


@dataclass(frozen=True, slots=True)
class ConfidenceReason:
    """One of the reasons for a fact's confidence."""

    text: str
    in_favour: bool


@dataclass(frozen=True, slots=True)
class ShownBacktest:
    """A backtest as the screens show it."""

    counts: Backtest
    values: list[BacktestValue]
    field_type: str


@dataclass(frozen=True, slots=True)
class FactCard:
    fact: Fact
    scope: str
    status_text: str
    reasons: list[ConfidenceReason]
    backtest: ShownBacktest
    evidence: list[EvidenceItem]
    decisions: list[DecisionButton]


def cards_of(facts: Iterable[Fact], *, most_evidence: int) -> list[FactCard]:
    """A card shows up to `most_evidence` documents. Those against the fact come first, and take up to half."""
    labels, policy, blind = Labels(), Policy.current(), blind_documents()
    cards = []
    for fact in facts:
        backtest = shown_backtest(Backtest.from_json(fact.backtest), fact.field, labels, blind)
        against = evidence_against(fact, backtest.values, blind, limit=most_evidence // 2)
        cards.append(
            FactCard(
                fact=fact,
                scope=labels.scope(str(fact.issuer or ""), fact.doc_type),
                status_text=_explain_status(fact, backtest.counts, policy),
                reasons=_confidence_reasons(fact, backtest.counts),
                backtest=backtest,
                evidence=against + evidence_in_favour(fact, backtest.values, blind, limit=most_evidence - len(against)),
                decisions=decisions_for(fact.status),
            )
        )
    return cards


def shown_backtest(backtest: Backtest, field: str, labels: Labels, blind: set[str]) -> ShownBacktest:
    visible = visible_backtest_values(backtest, blind)
    titles = titles_of(tested.document for tested in visible)
    shown = [replace(tested, title=titles.get(tested.document, tested.title)) for tested in visible]
    shown.sort(key=lambda tested: (_WORST_FIRST.index(tested.outcome), tested.title))
    if field == DOC_TYPE.name:
        shown = [_with_type_labels(tested, labels) for tested in shown]
    return ShownBacktest(backtest, shown, labels.field_type(field))


def decisions_for(*statuses: str) -> list[DecisionButton]:
    def offered(name: str, status: str) -> bool:
        return status in decisions.DECISIONS[name].allowed_from and _NOT_OFFERED.get(FactStatus(status)) != name

    return [each for each in DECISIONS.values() if any(offered(each.name, status) for status in statuses)]


def _with_type_labels(tested: BacktestValue, labels: Labels) -> BacktestValue:
    approved, without, with_lesson = (
        labels.types.get(name or "", name) for name in (tested.approved, tested.without, tested.with_lesson)
    )
    return replace(tested, approved=approved, without=without, with_lesson=with_lesson)


def _explain_status(fact: Fact, backtest: Backtest, policy: Policy) -> str:
    """Why the fact is in its state, and what that does to extraction."""
    if fact.collection and not fact.collection.enabled:
        return f"It is not used, because its collection “{fact.collection}” is switched off."
    if fact.status == FactStatus.EXPIRED or fact.is_overdue:
        return f"It expired on {day(fact.expires_at)}. {_AS_SUGGESTION}"
    if fact.status == FactStatus.ACTIVE:
        return f"It is used, without a flag, until {day(fact.expires_at)}."
    if fact.status == FactStatus.PENDING:
        return f"{_why_pending(fact, backtest, policy)} {_AS_SUGGESTION}"
    is_wide = Scope.of(fact).is_wide
    if fact.status == FactStatus.SUSPENDED:
        who = "Reviewers overruled it for as many issuers as it suits" if is_wide else "A reviewer overruled it"
        return f"{who}, so it is not used until someone decides."
    if fact.status == FactStatus.CANDIDATE and not is_wide and backtest.adds_nothing:
        return "A wider active fact already gives the same values, so there is nothing to decide."
    if fact.status == FactStatus.CANDIDATE:
        suggests = not (is_wide or backtest.broken)
        return f"Too little speaks for it so far. {_AS_SUGGESTION if suggests else 'It is not used.'}"
    return "It is not used. Only new corrections, or a roll-back, can bring it back."


def _why_pending(fact: Fact, backtest: Backtest, policy: Policy) -> str:
    if backtest.broken:
        return "It waits because it would change values that were approved."
    if fact.authored:
        return "It waits because it was imported." if fact.collection else "It was changed by hand and is not approved."
    if fact.confidence <= policy.active_above:
        return f"It waits because its confidence is not above {percent(policy.active_above)}."
    return "It waits because memory is frozen." if policy.frozen else "It waits for a person's approval."


def _confidence_reasons(fact: Fact, backtest: Backtest) -> list[ConfidenceReason]:
    overruled = fact.contradictions.filter(is_open=True, episode__isnull=False).count()
    documents = f"{fact.support or 'No'} approved document{'' if fact.support < 2 else 's'}"
    against = {0: "No reviewer has overruled it.", 1: "A reviewer overruled it once."}
    if backtest.broken:
        tested = ConfidenceReason(f"It breaks {backtest.broken} approved value{pluralize(backtest.broken)}.", False)
    elif backtest.fixed or backtest.unchanged:
        tested = ConfidenceReason("It breaks no approved value.", True)
    else:
        tested = ConfidenceReason("There was no approved document to test it on.", False)
    return [
        ConfidenceReason(f"{documents} {'bears' if fact.support < 2 else 'bear'} it out.", fact.support > 0),
        ConfidenceReason(against.get(overruled, f"Reviewers overruled it {overruled} times."), not overruled),
        tested,
    ]
