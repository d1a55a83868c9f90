"""Playbooks in the API. Give `issuer_id` to address an issuer's override instead of the type's playbook."""

from dataclasses import asdict
from datetime import datetime
from typing import Any, Self

import msgspec
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from ninja.pagination import paginate

from extraction import playbook as procedure
from extraction.agent.playbook_syntax import finished
from extraction.playbook import Instruction, ModelFields, ModelPlan
from memory.playbooks.lookup import plan_for
from memory.playbooks.models import Playbook, PlaybookVersion, VersionStatus
from memory.playbooks.versions import number_in_force
from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.schemas import MAX_ID, Paged, Paging, RecordOut, username
from reviewapp.base.queries import matching
from reviewapp.base.text import storable
from reviewapp.memory_admin import playbook_editing
from reviewapp.web import playbook_comparison

router = Router(tags=["Playbooks"])
_ADMIN, _DECIDER = Token(Permission.ADMINISTER), Token(Permission.DECIDE_FACTS)
_PATH = "/document-types/{type}/playbook"
_DEFAULT = ModelPlan()


class Strict(Schema):
    model_config = {"extra": "forbid", "allow_inf_nan": False}


class StepIn(Strict):
    tool: str
    parameters: dict[str, str] = {}


class ModelPlanIn(Strict):
    fields: ModelFields = _DEFAULT.fields
    tools: list[str] = list(_DEFAULT.tools)
    max_steps: int = _DEFAULT.max_steps
    max_tokens: int = _DEFAULT.max_tokens
    max_seconds: int = _DEFAULT.max_seconds


class PlaybookReasonIn(Strict):
    reason: str | None = None


class PlaybookChangeIn(PlaybookReasonIn):
    version: int | None = Field(None, description="The version in force when last read. Any other gets 409.")


class PlaybookIn(PlaybookChangeIn):
    """Whatever is left out is inherited."""

    steps: list[StepIn] = []
    procedure: str = ""
    escalate_below: float | None = None
    model: ModelPlanIn | None = None


class PlaybookRollBackIn(PlaybookChangeIn):
    to: int = Field(ge=0, le=2**31 - 1, description="A version's number, or 0 for the default.")


class PlaybookScope(Schema):
    issuer_id: int | None = Field(None, ge=1, le=MAX_ID)


class PlaybookComparison(PlaybookScope):
    old: int = Field(ge=0, le=2**31 - 1)
    new: int = Field(ge=0, le=2**31 - 1)


class PlaybookVersionQuery(PlaybookScope):
    status: VersionStatus | None = None
    doc_type: str | None = None


class PlaybookOut(Schema):
    doc_type: str
    issuer_id: int | None
    version: int = Field(description="The number of the version in force, or 0 if it inherits everything.")
    content: dict[str, Any] = Field(description="What this playbook itself says.")
    effective: dict[str, Any] = Field(description="The same, with what it inherits: what a run follows.")

    @classmethod
    def of(cls, playbook: Playbook) -> Self:
        return cls(
            doc_type=playbook.doc_type,
            issuer_id=playbook.issuer_id,
            version=number_in_force(playbook),
            content=msgspec.to_builtins(playbook.content),
            effective=msgspec.to_builtins(plan_for(playbook.scope)),
        )


class PlaybookVersionOut(RecordOut):
    id: int
    doc_type: str
    issuer_id: int | None
    number: int
    status: str
    source: str
    actor: str | None
    reason: str
    created_at: datetime
    decided_by: str | None
    support: int
    confidence: float | None
    content: dict[str, Any]
    backtest: dict[str, Any]

    @classmethod
    def of(cls, version: PlaybookVersion) -> Self:
        return cls.copy_of(
            version,
            doc_type=version.playbook.doc_type,
            issuer_id=version.playbook.issuer_id,
            actor=username(version.actor),
            decided_by=username(version.decided_by),
            content=version.content_json,
            backtest=playbook_editing.backtest_of(version).to_json(),
        )


@router.get(_PATH, response=PlaybookOut)
def read_playbook(request: HttpRequest, type: str, scope: Query[PlaybookScope]) -> PlaybookOut:
    return PlaybookOut.of(playbook_editing.find_playbook(type, scope.issuer_id))


@router.put(_PATH, auth=_ADMIN, response=PlaybookVersionOut)
def edit_playbook(request: HttpRequest, type: str, scope: Query[PlaybookScope], body: PlaybookIn) -> PlaybookVersionOut:
    """Makes a new version, which is backtested and in force at once."""
    playbook, user = playbook_editing.find_playbook(type, scope.issuer_id), caller(request)
    saved = playbook_editing.edit(playbook, _content(body), user=user, reason=body.reason, version=body.version)
    return PlaybookVersionOut.of(saved)


@router.post(f"{_PATH}/backtest", auth=_ADMIN, response=dict[str, Any])
def backtest_playbook(request: HttpRequest, type: str, scope: Query[PlaybookScope], body: PlaybookIn) -> Any:
    """Saves nothing."""
    return playbook_editing.preview(playbook_editing.find_playbook(type, scope.issuer_id), _content(body)).to_json()


@router.post(f"{_PATH}/roll-back", auth=_ADMIN, response=PlaybookVersionOut)
def roll_back_playbook(
    request: HttpRequest, type: str, scope: Query[PlaybookScope], body: PlaybookRollBackIn
) -> PlaybookVersionOut:
    playbook, user = playbook_editing.find_playbook(type, scope.issuer_id), caller(request)
    return PlaybookVersionOut.of(
        playbook_editing.roll_back(playbook, body.to, user=user, reason=body.reason, version=body.version)
    )


@router.get(f"{_PATH}/compare", response=Paged[dict[str, str]])
def compare_playbooks(request: HttpRequest, type: str, query: Query[PlaybookComparison]) -> Paged[dict[str, str]]:
    """Each line has a `section`, its `text`, and a `change`: same, removed or added."""
    playbook = playbook_editing.find_playbook(type, query.issuer_id)
    lines = playbook_comparison.compare_versions(playbook, query.old, query.new)
    return Paged(items=[asdict(line) for line in lines], count=len(lines))


@router.get("/playbook-versions", response=Paged[PlaybookVersionOut])
@paginate(Paging, each=PlaybookVersionOut.of)
def list_playbook_versions(request: HttpRequest, query: Query[PlaybookVersionQuery]) -> QuerySet[PlaybookVersion]:
    """The newest first. Those that wait in the inbox have the status `pending`."""
    wanted = matching(
        status=query.status, playbook__doc_type=storable(query.doc_type or ""), playbook__issuer=query.issuer_id
    )
    return PlaybookVersion.objects.filter(wanted).select_related("playbook", "actor", "decided_by").order_by("-pk")


@router.post("/playbook-versions/{id}/approve", auth=_DECIDER, response=PlaybookVersionOut)
def approve_playbook(request: HttpRequest, id: int, body: PlaybookReasonIn | None = None) -> PlaybookVersionOut:
    return PlaybookVersionOut.of(
        playbook_editing.decide(id, approved=True, user=caller(request), reason=body.reason if body else None)
    )


@router.post("/playbook-versions/{id}/reject", auth=_DECIDER, response=PlaybookVersionOut)
def reject_playbook(request: HttpRequest, id: int, body: PlaybookReasonIn | None = None) -> PlaybookVersionOut:
    return PlaybookVersionOut.of(
        playbook_editing.decide(id, approved=False, user=caller(request), reason=body.reason if body else None)
    )


def _content(body: PlaybookIn) -> procedure.Playbook:
    return procedure.Playbook(
        finished([Instruction(step.tool, step.parameters) for step in body.steps]),
        procedure=body.procedure,
        escalate_below=body.escalate_below,
        model=msgspec.convert(body.model.model_dump(), ModelPlan) if body.model else None,
    )
