"""From approved runs to a shorter playbook, through the same backtest and thresholds as a fact."""

from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

import msgspec

from extraction.agent.shorter_steps import Experience, shortcut
from extraction.agent.tools import THOROUGH_OCR
from extraction.playbook import Instruction
from memory.facts.confidence import Tally, earned_status
from memory.models import FactStatus, Filing, Policy
from memory.playbooks import versions
from memory.playbooks.backtest import PlaybookBacktest, backtest_playbook
from memory.playbooks.lookup import inherited_plan, playbook_of
from memory.playbooks.models import Observation, Playbook, Source, VersionStatus
from memory.scopes import Scope

Steps = tuple[Instruction, ...]
_RECENT_RUNS = 20


def observe(filing: Filing, experience: Experience) -> None:
    Observation.objects.update_or_create(filing=filing, defaults={"experience": msgspec.to_builtins(experience)})


def learn_playbooks(scope: Scope) -> None:
    """Bring the type's playbook and the issuer's override in line with their latest runs. Idempotent.

    Raises `PlaybookConflictError` if a person changes one meanwhile.
    """
    _learn(playbook_of(Scope(doc_type=scope.doc_type)))
    if not scope.is_wide:
        _learn(playbook_of(scope))


def reassess_pending() -> None:
    """After the thresholds have changed or a freeze has ended."""
    for playbook in Playbook.objects.filter(versions__status=VersionStatus.PENDING).order_by("pk"):
        # A conflict means that a person has just decided it.
        with suppress(versions.PlaybookConflictError):
            _learn(playbook)


def _learn(playbook: Playbook) -> None:
    seen_version, current, inherited = versions.number_in_force(playbook), playbook.content, inherited_plan(playbook)
    if current.steps and not current.learned:
        return
    allowed = [shortcut(inherited.full_steps, experience) for experience in _experiences(playbook)]
    support = len(list(takewhile(lambda steps: steps == allowed[0], allowed)))
    needed = Policy.current().documents_to_propose
    if support >= needed and allowed[0] not in (inherited.full_steps, inherited.steps, current.steps):
        _propose(playbook, allowed[0], support, seen_version)
    elif playbook.pk:
        with versions.changing(playbook, seen_version=seen_version):
            reason = "The latest approved runs no longer bear it out."
            # Retiring a shortcut takes as many documents as proposing one. A single odd filing only falls back.
            if current.learned and current.steps not in allowed[:needed]:
                versions.retire_shortcut(playbook, reason)
            elif waiting := playbook.pending:
                versions.withdraw(waiting, reason)


def _experiences(playbook: Playbook) -> list[Experience]:
    """Latest first. A type's playbook must suit new issuers too, so for it each run's headings and OCR are left out."""
    latest = list(playbook.scope.approved_filings().values_list("pk", flat=True)[:_RECENT_RUNS])
    stored = Observation.objects.filter(filing__in=latest).order_by("-filing__approved_at")
    experiences = [msgspec.convert(each.experience, Experience) for each in stored]
    if not playbook.scope.is_wide:
        return experiences
    return [Experience(helped=(*each.helped, "reconcile"), ended_in_doubt=each.ended_in_doubt) for each in experiences]


def _propose(playbook: Playbook, steps: Steps, support: int, seen_version: int) -> None:
    if playbook.pk and any(each.content.steps == steps for each in playbook.versions.filter(overruled=True)):
        return
    content, waiting = replace(playbook.content, steps=steps, learned=True), playbook.pending
    waiting = waiting if waiting and waiting.content == content else None
    is_tested = waiting is not None and waiting.support == support
    stored = waiting.backtest if waiting and is_tested else None
    backtest = PlaybookBacktest.from_json(stored) if stored else backtest_playbook(playbook, content)
    score = Tally(support, backtest.broken).confidence
    earned = earned_status(score, broken=backtest.broken, policy=Policy.current())
    details = {"support": support, "confidence": score, "backtest": backtest.to_json()}
    reason = f"{support} approved documents bear it out."
    with versions.changing(playbook, seen_version=seen_version):
        if waiting and waiting != playbook.pending:
            return
        if earned == FactStatus.CANDIDATE or not _is_gain(backtest, steps):
            if waiting:
                versions.withdraw(waiting, "A fresh backtest no longer shows a gain.")
        elif not waiting:
            versions.add_version(playbook, content, earned.value, source=Source.LEARNED, reason=reason, **details)
        elif not is_tested or earned == FactStatus.ACTIVE:
            playbook.versions.filter(pk=waiting.pk).update(reason=reason, **details)
            waiting.refresh_from_db()
            versions.set_status(waiting, VersionStatus(earned.value))
            action = "activated" if earned == FactStatus.ACTIVE else "reassessed"
            versions.on_playbook_change.notify(action, waiting, None, reason)


def _is_gain(backtest: PlaybookBacktest, steps: Steps) -> bool:
    """The steps must save work and break no value."""
    saves = THOROUGH_OCR in steps or backtest.steps_with < backtest.steps_without
    return bool(backtest.documents and saves and not backtest.broken)
