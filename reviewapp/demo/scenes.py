"""Things that happen to the demo's team. Each takes the `DemoTeam` first."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta

from django.utils import timezone

from extraction.fields import FieldType
from memory.facts import decisions as fact_decisions
from memory.models import Fact, FactStatus
from reviewapp.administration import catalog
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.demo import invoices
from reviewapp.demo.reports import Company, DemoFiling
from reviewapp.demo.team import ADMIN, MANAGER, REVIEWERS, DemoTeam, run_due_jobs, staff
from reviewapp.documents import claims
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Document, Priority, Stage
from reviewapp.workflow import assignments, decisions, questions
from reviewapp.workflow.type_and_issuer import identify_as
from reviewapp.workflow.uploads import UploadOptions

TAUGHT_TYPE = "quarterly_report"
_ADDED_FIELD = "research_and_development"


def reviewed(team: DemoTeam, filing: DemoFiling, reviewer: int) -> None:
    team.review(team.receive(filing), filing, _reviewer(reviewer))


def reviewed_twice(
    team: DemoTeam, filing: DemoFiling, reviewer: int, *, mistyped: str = "", settled: bool = True
) -> None:
    """The first reviewer mistypes the field `mistyped`, if one is named."""
    document = team.receive(filing)
    with _second_review(document):
        team.review(document, _mistyped(filing, mistyped), _reviewer(reviewer))
    document = team.review(document, filing, _reviewer(reviewer + 1))
    if document.stage == Stage.SETTLEMENT and settled:
        team.review(document, filing, ADMIN)


def reopened(team: DemoTeam, filing: DemoFiling, reviewer: int, *, mistyped: str) -> None:
    document = team.review(team.receive(filing), _mistyped(filing, mistyped), _reviewer(reviewer))
    team.pass_time(86_400, 2 * 86_400)
    decisions.reopen(document.pk, user=staff(ADMIN), reason="A downstream report shows a mistyped digit.")
    team.review(document, filing, _reviewer(reviewer + 1))


def rejected(team: DemoTeam, filing: DemoFiling, reviewer: int) -> None:
    document, user = team.receive(filing), staff(_reviewer(reviewer))
    claims.claim(document.pk, user=user)
    team.pass_time(15, 30)
    decisions.reject(document.pk, user=user, reason="This period is older than we keep.")


def waiting(team: DemoTeam, filing: DemoFiling, *, due_in: int, assignee: str = "") -> None:
    document = team.receive(filing, UploadOptions(Priority.NORMAL, timezone.localdate() + timedelta(days=due_in)))
    if assignee:
        assignments.assign([document.pk], assignee=staff(assignee), user=staff(MANAGER))


def asked_about(team: DemoTeam, filing: DemoFiling, question: str) -> None:
    document = team.receive(filing)
    team.pass_time(3600, 7200)
    questions.escalate(document.pk, user=staff(REVIEWERS[1]), question=question)


def cut_off(team: DemoTeam, filing: DemoFiling) -> None:
    team.receive(replace(filing, content=filing.content[: len(filing.content) // 2]))


def field_added(team: DemoTeam) -> None:
    catalog.add_field(
        DocumentType.objects.get(name=TAUGHT_TYPE),
        name=_ADDED_FIELD,
        label="Research and development",
        field_type=FieldType.MONEY,
        user=staff(ADMIN),
    )


def type_added(team: DemoTeam) -> None:
    admin = staff(ADMIN)
    doc_type = catalog.add_type(name=invoices.TYPE, label=invoices.TYPE_LABEL, user=admin)
    for field in invoices.FIELDS:
        catalog.add_field(doc_type, name=field.name, label=field.label, field_type=field.type, user=admin)


def sample_reviewed(team: DemoTeam, carrier: invoices.Carrier, issued: date, reviewer: int) -> None:
    filing = invoices.invoice(carrier, issued)
    document = team.receive(filing, UploadOptions(doc_type=invoices.TYPE))
    if not document.issuer or document.issuer.name != carrier.name:
        identify_as(document.pk, user=staff(_reviewer(reviewer)), issuer=carrier.name)
        run_due_jobs()
    team.review(get_document(document.pk), filing, _reviewer(reviewer))


def invoice_arrives(team: DemoTeam, filing: DemoFiling) -> None:
    """With no type, which Errata now tells by itself."""
    team.receive(filing)


def facts_expire(team: DemoTeam) -> None:
    fact_decisions.expire_overdue()


def facts_decided(team: DemoTeam, *, but_for: Company) -> None:
    """The admin approves what the added field has taught for all issuers, and reconfirms the expired facts."""
    for fact in Fact.objects.filter(field=_ADDED_FIELD, issuer=None, status=FactStatus.PENDING):
        fact_decisions.approve(fact, actor=staff(ADMIN), reason="Its one exception prints no scale.")
    expired = Fact.objects.filter(status=FactStatus.EXPIRED).exclude(issuer__name=but_for.name)
    for fact in expired.order_by("field", "pk"):
        fact_decisions.reconfirm(fact, actor=staff(ADMIN), reason="The latest filings still read this way.")


def _reviewer(number: int) -> str:
    return REVIEWERS[number % len(REVIEWERS)]


def _mistyped(filing: DemoFiling, name: str) -> DemoFiling:
    """With the field's second digit one key off."""
    digits = filing.truth.get(name)
    slip = {name: f"{digits[0]}{(int(digits[1]) + 1) % 10}{digits[2:]}"} if digits else {}
    return replace(filing, truth={**filing.truth, **slip})


@contextmanager
def _second_review(document: Document) -> Iterator[None]:
    """Switches second review on for the block only. Left on, it would keep a lone newcomer from approving that type."""
    doc_type = DocumentType.objects.get(name=str(document.doc_type_id))
    before = doc_type.second_review

    def set_to(policy: str) -> None:
        percent = doc_type.second_review_percent
        catalog.update_type(doc_type, label=doc_type.label, second_review=policy, percent=percent, user=staff(ADMIN))

    set_to(SecondReview.ALWAYS)
    yield
    set_to(before)
