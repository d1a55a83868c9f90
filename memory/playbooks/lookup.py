"""Finding the playbooks that apply to a document."""

from dataclasses import replace
from typing import Any

import msgspec
from django.db.models import QuerySet

from extraction.playbook import Plan, default_plan
from memory.playbooks.models import Playbook, PlaybookVersion, VersionStatus
from memory.scopes import Scope


def plan_for(scope: Scope) -> Plan:
    """The default plan, changed by each playbook that covers the scope, the widest first."""
    active = PlaybookVersion.objects.filter(status=VersionStatus.ACTIVE).select_related("playbook").defer("backtest")
    covering = active.filter(playbook__in=Playbook.objects.filter(scope.around()))
    plan = default_plan(scope.doc_type)
    for version in sorted(covering, key=lambda each: -each.playbook.scope.reach_to(scope)):
        if (changed := plan.under(version.content)) != plan:
            plan = replace(changed, version_ids=(*plan.version_ids, version.pk))
    return plan


def for_brief(plan: Plan) -> dict[str, Any] | None:
    return msgspec.to_builtins(plan) if plan.version_ids else None


def inherited_plan(playbook: Playbook) -> Plan:
    """What would hold if the playbook said nothing."""
    return default_plan(playbook.doc_type) if playbook.scope.is_wide else plan_for(Scope(doc_type=playbook.doc_type))


def playbook_of(scope: Scope) -> Playbook:
    """Unsaved if it has no version yet."""
    columns = {"issuer_id": scope.issuer_id, "doc_type": scope.doc_type}
    return Playbook.objects.filter(**columns).first() or Playbook(**columns)


def playbooks_awaiting_decision() -> QuerySet[PlaybookVersion]:
    return PlaybookVersion.objects.filter(status=VersionStatus.PENDING)
