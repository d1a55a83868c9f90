"""Finding and changing playbooks, for the screens and the API alike."""

from dataclasses import replace

from extraction import playbook as procedure
from memory.models import Issuer
from memory.playbooks import versions
from memory.playbooks.backtest import PlaybookBacktest, backtest_playbook
from memory.playbooks.lookup import playbook_of
from memory.playbooks.models import Playbook, PlaybookVersion
from memory.scopes import Scope
from reviewapp.accounts.models import User
from reviewapp.base.errors import NotFoundError
from reviewapp.base.text import storable
from reviewapp.catalog.models import DocumentType
from reviewapp.learning.memory_errors import memory_refusals
from reviewapp.memory_admin.fact_decisions import tidy_reason
from reviewapp.memory_admin.second_review_filter import blind_documents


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
    return _without_blind_documents(backtest_playbook(playbook, versions.as_edited(playbook, _tidy(content))))


@memory_refusals()
def edit(
    playbook: Playbook, content: procedure.Playbook, *, user: User, reason: str | None, version: int | None
) -> PlaybookVersion:
    return versions.edit(playbook, _tidy(content), actor=user, reason=tidy_reason(reason), seen_version=version)


@memory_refusals()
def roll_back(
    playbook: Playbook, number: int, *, user: User, reason: str | None, version: int | None
) -> PlaybookVersion:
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


def _tidy(content: procedure.Playbook) -> procedure.Playbook:
    return replace(content, procedure="\n".join(storable(content.procedure).strip().splitlines()))
