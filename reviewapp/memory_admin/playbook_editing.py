"""Finding and changing playbooks, for the screens and the API alike."""

from dataclasses import replace

from extraction import playbook as procedure
from extraction.funds.fields import FUND_FIELDS
from extraction.statements.finders import REPORT_FIELDS
from memory.models import Issuer
from memory.playbooks import versions
from memory.playbooks.backtest import PlaybookBacktest, backtest_playbook
from memory.playbooks.lookup import playbook_of
from memory.playbooks.models import Playbook, PlaybookVersion
from memory.scopes import Scope
from reviewapp.accounts.models import User
from reviewapp.base.errors import InvalidInputError, NotFoundError
from reviewapp.base.text import storable
from reviewapp.catalog.lookup import fields_of
from reviewapp.catalog.models import DocumentType
from reviewapp.learning.memory_errors import memory_refusals
from reviewapp.memory_admin.fact_decisions import tidy_reason
from reviewapp.memory_admin.second_review_filter import blind_documents

_READ_BY = {"read_report_fields": REPORT_FIELDS, "read_fund_fields": FUND_FIELDS}


def find_playbook(doc_type: str, issuer_id: int | None) -> Playbook:
    if not DocumentType.objects.filter(pk=storable(doc_type)).exists():
        raise NotFoundError("There is no such document type.")
    if issuer_id is not None and not Issuer.objects.filter(pk=issuer_id).exists():
        raise NotFoundError("There is no such issuer.")
    return playbook_of(Scope(issuer_id, doc_type))


def find_version(version_id: int) -> PlaybookVersion:
    if version := PlaybookVersion.objects.select_related("playbook").filter(pk=version_id).first():
        return version
    raise NotFoundError("There is no such version of a playbook.")


@memory_refusals()
def preview(playbook: Playbook, content: procedure.Playbook) -> PlaybookBacktest:
    _require_reading_steps(playbook, content)
    return _without_blind_documents(backtest_playbook(playbook, versions.as_edited(playbook, _tidy(content))))


@memory_refusals()
def edit(
    playbook: Playbook, content: procedure.Playbook, *, user: User, reason: str | None, version: int | None
) -> PlaybookVersion:
    _require_reading_steps(playbook, content)
    return versions.edit(playbook, _tidy(content), actor=user, reason=tidy_reason(reason), seen_version=version)


@memory_refusals()
def roll_back(
    playbook: Playbook, number: int, *, user: User, reason: str | None, version: int | None
) -> PlaybookVersion:
    if playbook.pk and (earlier := playbook.versions.filter(number=number).first()):
        _require_reading_steps(playbook, earlier.content)
    return versions.roll_back(playbook, number, actor=user, reason=tidy_reason(reason), seen_version=version)


@memory_refusals()
def decide(version_id: int, *, approved: bool, user: User, reason: str | None) -> PlaybookVersion:
    return versions.decide(find_version(version_id), approved=approved, actor=user, reason=tidy_reason(reason))


def backtest_of(version: PlaybookVersion) -> PlaybookBacktest:
    return _without_blind_documents(PlaybookBacktest.from_json(version.backtest))


def _without_blind_documents(backtest: PlaybookBacktest) -> PlaybookBacktest:
    """Leaves out documents that are now in blind second review, because a backtest quotes their approved values."""
    blind = blind_documents() if backtest.changes else set()
    return replace(backtest, changes=tuple(each for each in backtest.changes if each.trial.document not in blind))


def _require_reading_steps(playbook: Playbook, content: procedure.Playbook) -> None:
    """Steps of its own must read the built-in fields that the type has, and that the default steps read."""
    tools = {step.tool for step in content.steps}
    for step in procedure.default_plan(playbook.doc_type).steps if tools else ():
        unread = [each.label for each in fields_of(playbook.doc_type) if each.name in _READ_BY.get(step.tool, ())]
        if unread and step.tool not in tools:
            raise InvalidInputError(f"No step reads {', '.join(unread)}. Add the step {step.tool}.")


def _tidy(content: procedure.Playbook) -> procedure.Playbook:
    return replace(content, procedure="\n".join(storable(content.procedure).strip().splitlines()))
