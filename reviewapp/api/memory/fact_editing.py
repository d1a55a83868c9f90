"""One fact in depth: its versions, and writing or changing it by hand."""

from datetime import datetime
from typing import Any, Self

import msgspec
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Schema

from extraction.lessons.kinds import Lesson, lesson_from_json
from memory.facts.backtest import Backtest
from memory.models import Fact, FactVersion, Issuer, Layout
from reviewapp.api.access import Token, caller
from reviewapp.api.memory.fact_details import BacktestOut, OverrulingOut, WordingOut
from reviewapp.api.memory.facts import router
from reviewapp.api.memory.schemas import FactOut, ReasonIn, StateOut
from reviewapp.api.schemas import MAX_ID, username
from reviewapp.base.errors import InvalidInputError
from reviewapp.base.text import storable
from reviewapp.learning.memory_errors import memory_refusals
from reviewapp.memory_admin import fact_editing
from reviewapp.memory_admin.lookup import get_fact


class VersionOut(StateOut):
    number: int
    action: str
    by: str | None = Field(description="Null when Errata made the change itself.")
    reason: str
    exceptions: list[str]
    struck: list[str] = Field(description="The keys of the wordings that are struck out.")
    created_at: datetime

    @classmethod
    def of(cls, version: FactVersion) -> Self:
        return cls.copy_of(
            version,
            issuer_id=version.issuer_pk,
            issuer=version.issuer_name or None,
            doc_type=version.doc_type or None,
            layout=version.layout.name if version.layout else None,
            by=username(version.actor),
        )


class FactDetailOut(FactOut):
    backtest: BacktestOut
    versions: list[VersionOut]
    wordings: list[WordingOut]
    overrulings: list[OverrulingOut]


class ScopeIn(Schema):
    issuer_id: int | None = Field(None, ge=0, le=MAX_ID, description="Null for every issuer.")
    doc_type: str | None = Field(None, description="Null for every type, or for its layout's.")
    layout_id: int | None = Field(
        None, ge=0, le=MAX_ID, description="Null for every layout. A change that leaves it out keeps the fact's own."
    )


class FactIn(ScopeIn):
    field: str = Field("", description="Not needed for an identity rule.")
    rule: dict[str, Any] = Field(examples=[{"kind": "row", "sightings": [{"label": "Total net sales"}]}])
    reason: str | None = None


class FactChangeIn(ReasonIn):
    rule: dict[str, Any] | None = None
    scope: ScopeIn | None = None


class FactPreviewOut(Schema):
    sentence: str
    backtest: BacktestOut


class RollBackIn(ReasonIn):
    to: int = Field(ge=1, le=10**9, description="The number of the earlier version.")


class WordingChangeIn(ReasonIn):
    struck: bool = Field(description="False restores it.")


class ExceptionIn(Schema):
    excepted: bool = Field(description="False lifts it.")


@router.post("/facts", response=FactOut)
def write_fact(request: HttpRequest, body: FactIn) -> FactOut:
    """It is active at once."""
    return FactOut.of(fact_editing.write(_draft(body), user=caller(request), reason=body.reason))


@router.post("/facts/backtest", response=FactPreviewOut)
def try_fact(request: HttpRequest, body: FactIn) -> FactPreviewOut:
    """What writing this fact would do to approved documents. Nothing is saved."""
    draft = _draft(body)
    return FactPreviewOut(sentence=draft.sentence, backtest=BacktestOut.of(fact_editing.backtest_draft(draft)))


@router.get("/facts/{id}", auth=Token(), response=FactDetailOut)
def read_fact(request: HttpRequest, id: int) -> FactDetailOut:
    fact = get_fact(id)
    versions = [VersionOut.of(version) for version in fact.versions.select_related("actor", "layout")]
    return FactDetailOut.of(
        fact,
        backtest=BacktestOut.of(Backtest.from_json(fact.backtest)),
        versions=versions,
        wordings=WordingOut.all_of(fact),
        overrulings=OverrulingOut.all_of(fact),
    )


@router.patch("/facts/{id}", response=FactOut)
def change_fact(request: HttpRequest, id: int, body: FactChangeIn) -> FactOut:
    """Edit its rule, narrow or widen its scope, or both."""
    fact = get_fact(id)
    draft = _changed(fact, body)
    return FactOut.of(fact_editing.change(fact, draft, user=caller(request), reason=body.reason, version=body.version))


@router.post("/facts/{id}/backtest", response=FactPreviewOut)
def try_change(request: HttpRequest, id: int, body: FactChangeIn) -> FactPreviewOut:
    """What this rule or scope would do to approved documents, compared with memory as it is. Nothing is saved."""
    fact = get_fact(id)
    draft = _changed(fact, body)
    backtest = fact_editing.backtest_draft(draft, in_place_of=fact)
    return FactPreviewOut(sentence=draft.sentence, backtest=BacktestOut.of(backtest))


@router.post("/facts/{id}/roll-back/backtest", response=BacktestOut)
def try_roll_back(request: HttpRequest, id: int, body: RollBackIn) -> BacktestOut:
    """What the roll-back would do to approved documents. Nothing is saved."""
    return BacktestOut.of(fact_editing.backtest_roll_back(get_fact(id), body.to))


@router.post("/facts/{id}/roll-back", response=FactOut)
def roll_back_fact(request: HttpRequest, id: int, body: RollBackIn) -> FactOut:
    """A new version with an earlier one's rule, scope, state, exceptions and struck wordings."""
    fact = fact_editing.roll_back(get_fact(id), body.to, user=caller(request), reason=body.reason, version=body.version)
    return FactOut.of(fact)


@router.post("/facts/{id}/wordings/{key}/backtest", response=BacktestOut)
def try_wording(request: HttpRequest, id: int, key: str, body: WordingChangeIn) -> BacktestOut:
    """What striking the wording out, or restoring it, would do to approved documents. Nothing is saved."""
    return BacktestOut.of(fact_editing.backtest_striking(get_fact(id), key, struck=body.struck))


@router.patch("/facts/{id}/wordings/{key}", response=FactOut)
def change_wording(request: HttpRequest, id: int, key: str, body: WordingChangeIn) -> FactOut:
    """Strike one wording out, or restore it. The fact goes on learning others."""
    fact = fact_editing.strike_wording(
        get_fact(id), key, struck=body.struck, user=caller(request), reason=body.reason, version=body.version
    )
    return FactOut.of(fact)


@router.post("/facts/{id}/exceptions/{issuer_id}/backtest", response=BacktestOut)
def try_exception(request: HttpRequest, id: int, issuer_id: int, body: ExceptionIn) -> BacktestOut:
    """What making the exception, or lifting it, would do to approved documents. Nothing is saved."""
    issuer = get_object_or_404(Issuer, pk=issuer_id)
    return BacktestOut.of(fact_editing.backtest_exception(get_fact(id), issuer, excepted=body.excepted))


@router.put("/facts/{id}/exceptions/{issuer_id}", response=FactOut)
def add_exception(request: HttpRequest, id: int, issuer_id: int, body: ReasonIn | None = None) -> FactOut:
    """Stop using a wide fact for one issuer."""
    return _set_exception(request, get_fact(id), issuer_id, True, body.reason if body else None)


@router.delete("/facts/{id}/exceptions/{issuer_id}", response=FactOut)
def lift_exception(request: HttpRequest, id: int, issuer_id: int) -> FactOut:
    return _set_exception(request, get_fact(id), issuer_id, False, None)


def _lesson(rule: dict[str, Any]) -> Lesson:
    with memory_refusals():
        try:
            return lesson_from_json(msgspec.json.decode(msgspec.json.encode(rule)))
        except (UnicodeError, msgspec.MsgspecError, RecursionError) as error:
            raise InvalidInputError("The rule holds text that is not Unicode, or a number out of range.") from error


def _draft(body: FactIn) -> fact_editing.FactDraft:
    return _scoped(_lesson(body.rule), body.field, body)


def _changed(fact: Fact, body: FactChangeIn) -> fact_editing.FactDraft:
    scope = body.scope or ScopeIn(issuer_id=fact.issuer_id, doc_type=fact.doc_type, layout_id=fact.layout_id)
    if "layout_id" not in scope.model_fields_set:
        scope.layout_id = fact.layout_id
    return _scoped(_lesson(fact.rule if body.rule is None else body.rule), fact.field, scope)


def _scoped(lesson: Lesson, field: str, scope: ScopeIn) -> fact_editing.FactDraft:
    issuer = None if scope.issuer_id is None else Issuer.objects.filter(pk=scope.issuer_id).first()
    if scope.issuer_id is not None and issuer is None:
        raise InvalidInputError(f"There is no issuer {scope.issuer_id}.")
    layout = None if scope.layout_id is None else Layout.objects.filter(pk=scope.layout_id).first()
    if scope.layout_id is not None and layout is None:
        raise InvalidInputError(f"There is no layout {scope.layout_id}.")
    doc_type = storable(scope.doc_type or "")
    return fact_editing.draft(lesson, field=field, issuer=issuer, doc_type=doc_type, layout=layout)


def _set_exception(request: HttpRequest, fact: Fact, issuer_id: int, excepted: bool, reason: str | None) -> FactOut:
    issuer = get_object_or_404(Issuer, pk=issuer_id)
    return FactOut.of(fact_editing.set_exception(fact, issuer, excepted=excepted, user=caller(request), reason=reason))
