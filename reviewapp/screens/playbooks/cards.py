"""Playbooks as the screens name and link them, and the inbox's card for one that waits."""

from dataclasses import dataclass
from functools import cached_property

from extraction.agent.tools import ACTIVITIES, THOROUGH_OCR
from extraction.playbook import Instruction
from memory.playbooks.backtest import PlaybookBacktest
from memory.playbooks.lookup import plan_for, playbooks_awaiting_decision
from memory.playbooks.models import Playbook, PlaybookVersion
from reviewapp.memory_admin.playbook_editing import backtest_of
from reviewapp.web.labels import Labels
from reviewapp.web.links import url_for
from reviewapp.web.playbook_comparison import DiffLine, differences
from reviewapp.web.playbook_wording import step_in_words

_CARDS_AT_ONCE = 10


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
        steps = self.version.content.steps
        kept = {step.tool for step in steps} | {"find_pages", "go_to_headings"}
        skipped = [ACTIVITIES[step.tool].lower() for step in self._steps_now if step.tool not in kept]
        sentences = {
            "Read the picture pages by OCR as well.": THOROUGH_OCR in steps,
            "Go straight to the statements by their headings.": any(step.tool == "go_to_headings" for step in steps),
            f"Skip {' and '.join(skipped)}, which did not help.": bool(skipped),
        }
        return " ".join(text for text, applies in sentences.items() if applies) or "Take these steps."

    @cached_property
    def _steps_now(self) -> tuple[Instruction, ...]:
        return plan_for(self.version.playbook.scope).steps


def waiting_cards() -> list[PlaybookCard]:
    labels = Labels()
    waiting = playbooks_awaiting_decision().select_related("playbook__issuer").order_by("created_at")[:_CARDS_AT_ONCE]
    return [PlaybookCard(version, scope_of(version.playbook, labels)) for version in waiting]
