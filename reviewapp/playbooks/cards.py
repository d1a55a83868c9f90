"""Playbooks as the screens name and link them, and the inbox's card for one that waits."""

from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse
from django.utils.http import urlencode

from extraction.agent.notation import write_step
from memory.playbooks.backtest import Rehearsal
from memory.playbooks.lookup import inherited_plan, playbooks_awaiting_decision
from memory.playbooks.models import Playbook, PlaybookVersion
from reviewapp.governance.names import Names
from reviewapp.playbooks.comparing import Line, compare
from reviewapp.playbooks.editing import backtest_of

_CARDS_AT_ONCE = 10


def address(playbook: Playbook, route: str = "show", **query: object) -> str:
    query = ({"issuer": playbook.issuer_id} if playbook.issuer_id else {}) | query
    return reverse(f"playbooks:{route}", args=[playbook.doc_type]) + (f"?{urlencode(query)}" if query else "")


def scope_of(playbook: Playbook, names: Names) -> str:
    return names.scope(playbook.issuer.name if playbook.issuer else "", playbook.doc_type)


@dataclass(frozen=True)
class Card:
    version: PlaybookVersion
    scope: str

    @cached_property
    def backtest(self) -> Rehearsal:
        return backtest_of(self.version)

    @cached_property
    def lines(self) -> list[Line]:
        playbook = self.version.playbook
        inherited = inherited_plan(playbook)
        lines = compare(inherited.under(playbook.content), inherited.under(self.version.content))
        return [line for line in lines if line.section == "Steps"]

    @property
    def sentence(self) -> str:
        steps = {step.tool: step for step in self.version.content.steps}
        removed = [line.text.split()[0] for line in self.lines if line.change == "removed"]
        skipped = [tool for tool in removed if tool not in steps and tool != "find_pages"]
        parts = [
            "ocr" in steps and write_step(steps["ocr"]) != "ocr" and "Read the picture pages by OCR as well.",
            "go_to_headings" in steps and "Go straight to the statements by their headings.",
            skipped and f"Skip {' and '.join(skipped)}, which did not help.",
        ]
        return " ".join(part for part in parts if isinstance(part, str)) or "Take these steps."


def waiting_cards() -> list[Card]:
    names = Names()
    waiting = playbooks_awaiting_decision().select_related("playbook__issuer").order_by("created_at")[:_CARDS_AT_ONCE]
    return [Card(version, scope_of(version.playbook, names)) for version in waiting]
