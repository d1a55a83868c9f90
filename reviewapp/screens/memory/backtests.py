"""A backtest as the screens show it."""

from dataclasses import dataclass, replace

from extraction.fields import FieldSpec
from extraction.text.equality import same_text
from memory.episodes.type_and_issuer import DOC_TYPE, ISSUER
from memory.facts.backtest import Backtest, BacktestOutcome, BacktestValue
from memory.scopes import Scope
from reviewapp.memory_admin.second_review_filter import visible_backtest_values
from reviewapp.screens.memory.evidence import EvidenceItem, evidence_from_backtest, titles_of
from reviewapp.web.labels import Labels

_WORST_FIRST = (BacktestOutcome.BROKEN, BacktestOutcome.FIXED, BacktestOutcome.UNCHANGED)
_MOST_PICTURES = 2
_IDENTITY_FIELDS = (DOC_TYPE.name, ISSUER.name)


@dataclass(frozen=True, slots=True)
class ShownBacktest:
    """`values` leaves out documents in blind second review, which the counts include."""

    counts: Backtest
    values: list[BacktestValue]
    field: str
    field_type: str | FieldSpec
    # It is the backtest of a fact that is tested by issuers, and not by documents.
    by_issuers: bool

    @property
    def changed(self) -> int:
        """An outcome is also "unchanged" when one wrong value gives way to another."""
        return sum(not same_text(each.without, each.with_lesson) for each in self.counts.trials)

    @property
    def untaught(self) -> list[BacktestValue] | None:
        """What a wide fact read for issuers that did not teach it. None if that does not apply, or was not stored."""
        trials = self.counts.trials
        if not self.by_issuers or not any(each.issuer_id or each.wording for each in trials):
            return None
        return [each for each in trials if each.wording and not each.taught]

    @property
    def untaught_right(self) -> int:
        return sum(each.is_right for each in self.untaught or ())

    @property
    def pictures(self) -> list[EvidenceItem]:
        """Values that stay as they are would be a false comfort under a warning, so they show only if all do."""
        moved = [each for each in self.values if each.outcome != BacktestOutcome.UNCHANGED]
        return evidence_from_backtest(moved or self.values, limit=_MOST_PICTURES)


def shown_backtest(backtest: Backtest, field: str, blind: set[str], *, scope: Scope) -> ShownBacktest:
    labels, visible = Labels(), visible_backtest_values(backtest, blind)
    titles = titles_of(tested.document for tested in visible)
    shown = [replace(tested, title=titles.get(tested.document, tested.title)) for tested in visible]
    shown.sort(key=lambda tested: (_WORST_FIRST.index(tested.outcome), tested.title))
    if field == DOC_TYPE.name:
        shown = [_with_type_labels(tested, labels) for tested in shown]
    # A fact about a cover's name or title has no wording to carry to other issuers.
    by_issuers = scope.is_tested_by_issuers and field not in _IDENTITY_FIELDS
    return ShownBacktest(backtest, shown, field, labels.field_type(field), by_issuers)


def _with_type_labels(tested: BacktestValue, labels: Labels) -> BacktestValue:
    approved, without, with_lesson = (
        labels.types.get(name or "", name) for name in (tested.approved, tested.without, tested.with_lesson)
    )
    return replace(tested, approved=approved, without=without, with_lesson=with_lesson)
