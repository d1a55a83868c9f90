"""Finding the playbooks that apply to a document."""

from dataclasses import replace
from typing import Any

import msgspec
from django.db.models import F, Q, QuerySet

from extraction.playbook import Plan, default_plan
from memory.playbooks.models import Playbook, PlaybookVersion, VersionStatus


def plan_for(doc_type: str, issuer_id: int | None = None) -> Plan:
    scope = Q(playbook__issuer=None) | Q(playbook__issuer=issuer_id)
    active = PlaybookVersion.objects.filter(scope, playbook__doc_type=doc_type, status=VersionStatus.ACTIVE)
    plan = default_plan(doc_type)
    for version in active.only("content_json").order_by(F("playbook__issuer").asc(nulls_first=True)):
        if (changed := plan.under(version.content)) != plan:
            plan = replace(changed, version_ids=(*plan.version_ids, version.pk))
    return plan


def for_brief(plan: Plan) -> dict[str, Any] | None:
    return msgspec.to_builtins(plan) if plan.version_ids else None


def inherited_plan(playbook: Playbook) -> Plan:
    """What would hold if the playbook said nothing."""
    return default_plan(playbook.doc_type) if playbook.scope.is_wide else plan_for(playbook.doc_type)


def playbook_of(doc_type: str, issuer_id: int | None = None) -> Playbook:
    """Unsaved if it has no version yet."""
    stored = Playbook.objects.filter(doc_type=doc_type, issuer=issuer_id).first()
    return stored or Playbook(doc_type=doc_type, issuer_id=issuer_id)


def playbooks_awaiting_decision() -> QuerySet[PlaybookVersion]:
    return PlaybookVersion.objects.filter(status=VersionStatus.PENDING)
