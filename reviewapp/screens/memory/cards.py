"""Everything that a person needs in order to decide about one fact, in words."""

from dataclasses import dataclass

from django.template.defaultfilters import pluralize

from extraction.lessons.kinds import Kind
from memory.facts import decisions
from memory.facts.assessment import tally
from memory.facts.backtest import Backtest
from memory.facts.striking import struck_records
from memory.models import Fact, FactStatus, Policy
from memory.models.facts import RETIRED
from memory.scopes import Scope
from memory.trust.records import WordingRecord, wording_records
from reviewapp.memory_admin.second_review_filter import blind_documents
from reviewapp.screens.memory.backtests import ShownBacktest, shown_backtest
from reviewapp.screens.memory.evidence import EvidenceItem, evidence_against, evidence_in_favour
from reviewapp.screens.memory.status_text import StatusText, status_texts
from reviewapp.web.display import counted

# These kinds read no value from the page, so they keep no record of wordings.
_WITHOUT_WORDINGS = (Kind.IDENTITY, Kind.GUIDANCE)


@dataclass(frozen=True, slots=True)
class DecisionButton:
    name: str
    done: str
    effect: str


DECISIONS = {
    each.name: each
    for each in (
        DecisionButton("approve", "approved", "Use it until it expires, with no flag where it is proven."),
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
class FactCard:
    fact: Fact
    status_text: StatusText
    reasons: list[ConfidenceReason]
    backtest: ShownBacktest
    evidence: list[EvidenceItem]
    decisions: list[DecisionButton]
    wordings: list[WordingRecord]
    struck_wordings: list[WordingRecord]

    @property
    def has_wordings_to_change(self) -> bool:
        return self.fact.status not in RETIRED and len(self.wordings) + len(self.struck_wordings) > 1


def card_of(fact: Fact, *, most_evidence: int) -> FactCard:
    """A card shows up to `most_evidence` documents. Those against the fact come first, and take up to half."""
    blind = blind_documents()
    backtest = shown_backtest(Backtest.from_json(fact.backtest), fact.field, blind, scope=Scope.of(fact))
    against = evidence_against(fact, backtest.values, blind, limit=most_evidence // 2)
    wordings = [] if fact.kind in _WITHOUT_WORDINGS else wording_records(fact)
    return FactCard(
        fact=fact,
        status_text=status_texts([fact], Policy.current())[fact.pk],
        reasons=_confidence_reasons(fact, backtest.counts, wordings),
        backtest=backtest,
        evidence=against + evidence_in_favour(fact, backtest.values, blind, limit=most_evidence - len(against)),
        decisions=decisions_for(fact.status),
        wordings=wordings,
        struck_wordings=struck_records(fact),
    )


def decisions_for(*statuses: str) -> list[DecisionButton]:
    def offered(name: str, status: str) -> bool:
        return status in decisions.DECISIONS[name].allowed_from and _NOT_OFFERED.get(FactStatus(status)) != name

    return [each for each in DECISIONS.values() if any(offered(each.name, status) for status in statuses)]


def _confidence_reasons(fact: Fact, backtest: Backtest, wordings: list[WordingRecord]) -> list[ConfidenceReason]:
    if backtest.broken:
        tested = ConfidenceReason(f"It breaks {backtest.broken} approved value{pluralize(backtest.broken)}.", False)
    elif backtest.fixed or backtest.unchanged:
        tested = ConfidenceReason("It breaks no approved value.", True)
    else:
        tested = ConfidenceReason("There was no approved document to test it on.", False)
    return [_tests_passed(fact), _overrulings(fact, wordings), tested]


def _tests_passed(fact: Fact) -> ConfidenceReason:
    """The two counts that confidence is worked out from."""
    tests, unit = tally(fact), "issuer" if Scope.of(fact).is_tested_by_issuers else "document"
    if not (total := tests.right + tests.wrong):
        return ConfidenceReason(f"No {unit} could have gone against it yet, so nothing supports it.", False)
    text = f"It was right for {tests.right} of {counted(total, unit)} that could have gone against it."
    return ConfidenceReason(text, not tests.wrong)


def _overrulings(fact: Fact, wordings: list[WordingRecord]) -> ConfidenceReason:
    """Approving or changing a fact closes its contradictions, but they still happened."""
    still_open = list(fact.contradictions.filter(episode__isnull=False).values_list("is_open", flat=True))
    if not still_open and (overruled := sum(each.overruled for each in wordings)):
        values = counted(overruled, "value")
        return ConfidenceReason(f"Reviewers overruled {values} that another fact or a suggestion read this way.", False)
    if not still_open:
        return ConfidenceReason("No reviewer has overruled it.", True)
    count = len(still_open)
    times = "A reviewer overruled it once" if count == 1 else f"Reviewers overruled it {count} times"
    return ConfidenceReason(f"{times}{'' if any(still_open) else ', before it was last approved or changed'}.", False)
