"""The ways in which a playbook changes. Each tells `on_playbook_change`, in its own transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import msgspec

from extraction import playbook as procedure
from extraction.agent.playbook_syntax import validate
from memory.facts.transactions import field_lock
from memory.facts.versions import Actor
from memory.hooks import Hook
from memory.models import Issuer
from memory.playbooks.backtest import backtest_playbook
from memory.playbooks.lookup import inherited_plan, playbook_of
from memory.playbooks.models import Playbook, PlaybookVersion, Source, VersionStatus
from memory.scopes import WIDE


class PlaybookConflictError(Exception):
    """The playbook has changed since it was read, or the version has the wrong status."""


# With the action, the version, who did it and why.
on_playbook_change: Hook[[str, PlaybookVersion, Actor, str], None] = Hook()


@contextmanager
def changing(playbook: Playbook, *, seen_version: int | None = None) -> Iterator[None]:
    """One lock covers a type and its overrides. `seen_version` is the number in force when read, or 0 for none."""
    with field_lock(f"playbook:{playbook.doc_type}"):
        playbook.pk = playbook.pk or playbook_of(playbook.scope).pk
        if seen_version not in (None, number_in_force(playbook)):
            raise PlaybookConflictError("This playbook has changed since you opened it. Look at it again.")
        yield


def number_in_force(playbook: Playbook) -> int:
    return active.number if (active := playbook.active) else 0


def as_edited(playbook: Playbook, content: procedure.Playbook) -> procedure.Playbook:
    """What to store for an edit: unchanged steps stay marked as learned, and inherited values stay inherited."""
    validate(content)
    current, inherited = playbook.content, inherited_plan(playbook)
    steps = () if content.steps == inherited.steps else content.steps
    return procedure.Playbook(
        steps,
        learned=bool(steps) and current.learned and steps == current.steps,
        procedure=content.procedure,
        escalate_below=None if content.escalate_below == inherited.escalate_below else content.escalate_below,
        model=None if content.model == inherited.model else content.model,
    )


def edit(
    playbook: Playbook, content: procedure.Playbook, *, actor: Actor, reason: str = "", seen_version: int | None = None
) -> PlaybookVersion:
    return _add_manual_version(playbook, as_edited(playbook, content), Source.EDITED, actor, reason, seen_version)


def roll_back(
    playbook: Playbook, number: int, *, actor: Actor, reason: str = "", seen_version: int | None = None
) -> PlaybookVersion:
    """A new version with an earlier one's content. Number 0 is the playbook before it said anything."""
    earlier = playbook.versions.filter(number=number).first() if playbook.pk else None
    if number and not earlier:
        raise PlaybookConflictError(f"The playbook has no version {number}.")
    content = earlier.content if earlier else procedure.Playbook()
    reason = f"Back to {f'version {number}' if number else 'the default'}. {reason}".strip()
    return _add_manual_version(playbook, content, Source.ROLLED_BACK, actor, reason, seen_version)


def decide(version: PlaybookVersion, *, approved: bool, actor: Actor, reason: str = "") -> PlaybookVersion:
    with changing(version.playbook):
        version.refresh_from_db()
        if version.status != VersionStatus.PENDING:
            raise PlaybookConflictError(f"Version {version.number} is {version.status}, so it needs no decision.")
        version.decided_by_id = actor.pk if actor else None
        version.decision_reason, version.overruled = reason, not approved
        set_status(version, VersionStatus.ACTIVE if approved else VersionStatus.REJECTED)
        on_playbook_change.notify("approved" if approved else "rejected", version, actor, reason)
    return version


def add_version(playbook: Playbook, content: procedure.Playbook, status: str, **details: Any) -> PlaybookVersion:
    """Call it while `changing`. A proposal that was waiting is withdrawn."""
    playbook.save()
    if waiting := playbook.pending:
        withdraw(waiting, "A newer version has taken its place.")
    latest = playbook.versions.last()
    version = PlaybookVersion(
        playbook=playbook,
        number=latest.number + 1 if latest else 1,
        content_json=msgspec.to_builtins(content),
        **details,
    )
    set_status(version, status)
    action = "proposed" if status == VersionStatus.PENDING else version.source
    on_playbook_change.notify(action, version, version.actor, version.reason)
    return version


def set_status(version: PlaybookVersion, status: str) -> None:
    if status == VersionStatus.ACTIVE:
        version.playbook.versions.filter(status=status).update(status=VersionStatus.REPLACED)
    version.status = status
    version.save()


def withdraw(version: PlaybookVersion, reason: str) -> None:
    version.decision_reason = reason
    set_status(version, VersionStatus.WITHDRAWN)
    on_playbook_change.notify("withdrawn", version, None, reason)


def retire_shortcut(playbook: Playbook, reason: str) -> None:
    """Back to the inherited steps, keeping whatever else the playbook says."""
    if playbook.content.learned:
        content = replace(playbook.content, steps=(), learned=False)
        add_version(playbook, content, VersionStatus.ACTIVE, source=Source.RETIRED, reason=reason)
    elif waiting := playbook.pending:
        withdraw(waiting, reason)


def merge_playbooks(*, source: Issuer, target: Issuer, actor: Actor) -> None:
    """The source's overrides pass to the target, except for a type of which the target has its own."""
    for playbook in source.playbooks.order_by("doc_type"):
        with changing(playbook):
            latest = playbook.active or playbook.versions.latest("number")
            reason = f"{source} was merged into {target}"
            if playbook_of(replace(playbook.scope, issuer_id=target.pk)).pk:
                on_playbook_change.notify("dropped", latest, actor, f"{reason}, which has its own.")
                playbook.delete()
            else:
                playbook.issuer = target
                playbook.save()
                on_playbook_change.notify("moved", latest, actor, f"{reason}.")


def _add_manual_version(
    playbook: Playbook, content: procedure.Playbook, source: Source, actor: Actor, reason: str, seen_version: int | None
) -> PlaybookVersion:
    """A person's own version, which is in force at once. The backtest is slow, so it runs before the lock."""
    backtest = backtest_playbook(playbook, content).to_json()
    with changing(playbook, seen_version=seen_version):
        before, inherited = playbook.content, inherited_plan(playbook)
        if content == before:
            raise PlaybookConflictError("The playbook already says exactly that.")
        if before.learned and before.steps != content.steps:
            playbook.versions.filter(status=VersionStatus.ACTIVE).update(overruled=True)
        details = {"source": source, "actor": actor, "reason": reason, "backtest": backtest}
        version = add_version(playbook, content, VersionStatus.ACTIVE, **details)
        if playbook.scope.is_wide and inherited.under(before).full_steps != inherited.under(content).full_steps:
            for override in Playbook.objects.filter(playbook.scope.inside(), ~WIDE):
                retire_shortcut(override, "The steps of the type's playbook have changed.")
    return version
