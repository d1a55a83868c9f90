"""Playbooks as the screens name and link them, and the card for one that waits."""

from dataclasses import dataclass
from functools import cached_property

from extraction.playbook import Instruction
from memory.playbooks.backtest import PlaybookBacktest
from memory.playbooks.lookup import plan_for
from memory.playbooks.models import Playbook, PlaybookVersion
from reviewapp.memory_admin.playbook_editing import backtest_of
from reviewapp.web.labels import Labels
from reviewapp.web.links import url_for
from reviewapp.web.playbook_comparison import DiffLine, differences
from reviewapp.web.playbook_wording import step_in_words, steps_in_short


def playbook_url(playbook: Playbook, route: str = "show", **query: int) -> str:
    return url_for(f"playbooks:{route}", playbook.doc_type, issuer=playbook.issuer_id, **query)


def scope_of(playbook: Playbook, labels: Labels) -> str:
    return labels.scope(playbook.issuer.name if playbook.issuer else "", playbook.doc_type)


@dataclass(frozen=True)
class PlaybookCard:
    version: PlaybookVersion
    scope: str

    @cached_property
    def backtest(self) -> PlaybookBacktest:
        return backtest_of(self.version)

    @cached_property
    def lines(self) -> list[DiffLine]:
        before, after = (
            [step_in_words(step) for step in steps] for steps in (self._steps_now, self.version.content.steps)
        )
        return list(differences("Steps", before, after))

    @property
    def sentence(self) -> str:
        return steps_in_short(self.version.content.steps, instead_of=self._steps_now)

    @cached_property
    def _steps_now(self) -> tuple[Instruction, ...]:
        return plan_for(self.version.playbook.scope).steps


def card_of(version: PlaybookVersion) -> PlaybookCard:
    return PlaybookCard(version, scope_of(version.playbook, Labels()))
