from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest
from django.forms import model_to_dict

from extraction.fields import FieldType
from extraction.lessons.kinds import SignLesson, SignRule
from memory.facts import authoring
from memory.facts import decisions as fact_decisions
from memory.models import Filing
from reviewapp.administration import catalog
from reviewapp.audit.models import Event
from reviewapp.audit.verification import value_faults
from reviewapp.catalog.lookup import document_type_named
from reviewapp.catalog.models import Field
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import FieldValue
from reviewapp.exports.filters import export_filters
from reviewapp.exports.records import records
from reviewapp.jobs.models import Job
from reviewapp.memory_admin.fact_recall import order_recall
from reviewapp.workflow import corrections, decisions
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import Api, approve, row, type_in, values
from tests.team import CAPEX, NEGATIVE, PRINTED


@contextmanager
def removed(team, name, *, settling=True):
    annual, field = document_type_named("annual_report"), Field.objects.get(name=name)
    catalog.remove_field(annual, field, user=team.admin)
    if settling:
        team.settled()
    yield
    catalog.add_field(annual, name=name, label=field.label, field_type=FieldType(field.type), user=team.admin)
    if settling:
        team.settled()


def exported(document, name):
    return next(each for each in records(export_filters({"field": name})) if each.document_id == document.pk)


def remembered(document):
    return Filing.objects.get(key=document.pk).approved


@pytest.mark.parametrize("settling", [True, False])
@pytest.mark.parametrize(
    "work",
    [
        lambda document, user: type_in(document, "cash", "77", user, note="From the notes."),
        lambda document, user: corrections.accept(document.pk, ["cash"], user=user),
        lambda document, user: corrections.set_note(document.pk, "cash", "Ask Pat.", user=user),
        lambda document, user: corrections.mark_unchecked(document.pk, "cash", unchecked=True, user=user),
    ],
    ids=["correction", "accepted", "note", "unchecked"],
)
def test_a_reviewers_work_comes_back_with_its_field(team, work, settling):
    document = team.next_filing()
    work(document, team.reviewer)

    def state():
        standing = list(document.corrections.standing())
        return model_to_dict(row(document, "cash"), exclude=["id", "changed_at"]), standing

    before = state()
    with removed(team, "cash", settling=settling):
        assert "cash" not in values(document)
        assert not document.corrections.standing().exists()
    assert state() == before


@pytest.mark.parametrize("typed", ["77", None])
def test_an_approved_value_outlives_a_reopening_and_keeps_its_own_approval(team, typed):
    document = team.finish(team.next_filing(), **({"cash": typed} if typed else {}))
    approved = replace(
        exported(document, "cash"), approved_at=document.reviews.get().finished_at.replace(microsecond=0)
    )
    with removed(team, "cash"):
        decisions.reopen(document.pk, user=team.admin, reason="Revenue is wrong.")
        approve(document, team.admin)
        team.settled()
        assert "cash" not in values(document)

    shown = Api(team.admin).ok("GET", f"/documents/{document.pk}")
    assert (shown["status"], shown["fields"]["cash"]["value"]) == ("approved", approved.value)
    assert exported(document, "cash") == approved
    assert (approved.approved_by, approved.unchecked) == (team.reviewer.username, False)
    assert exported(document, "revenue").approved_by == team.admin.username
    assert remembered(document) == values(document)
    assert list(value_faults()) == []

    FieldValue.objects.filter(field="cash").update(text="1")
    assert len(list(value_faults())) == 1


def test_a_value_that_no_approval_covered_comes_back_unchecked(team):
    document = team.next_filing()
    type_in(document, "cash", "77", team.reviewer)
    with removed(team, "cash"):
        team.finish(document)

    assert (exported(document, "cash").value, exported(document, "cash").unchecked) == ("77", True)
    assert "cash" not in remembered(document)
    assert list(value_faults()) == []


def test_a_value_whose_approval_was_withdrawn_before_the_removal_comes_back_unchecked(team):
    document = team.finish(team.next_filing(), cash="77")
    decisions.reopen(document.pk, user=team.admin, reason="Cash is wrong.")
    with removed(team, "cash"):
        team.finish(document)
    assert (row(document, "cash").text, row(document, "cash").unchecked) == ("77", True)


def test_a_value_from_a_fact_that_was_rejected_meanwhile_comes_back_unchecked(team):
    fact = team.teach_negative_capex()
    document = team.finish(team.next_filing())
    with removed(team, CAPEX):
        decisions.reopen(document.pk, user=team.admin, reason="Revenue is wrong.")
        team.finish(document)
        fact_decisions.reject(fact, actor=team.admin)
    assert (row(document, CAPEX).text, row(document, CAPEX).unchecked) == (NEGATIVE, True)


def test_a_value_from_a_version_that_was_recalled_meanwhile_never_stands_as_approved(team):
    fact = team.teach_negative_capex()
    document, version = team.finish(team.next_filing()), fact.version
    authoring.edit(fact, SignLesson(SignRule.POSITIVE), actor=team.admin)
    with removed(team, CAPEX):
        decisions.reopen(document.pk, user=team.admin, reason="Revenue is wrong.")
        team.finish(document)
        order_recall(fact, user=team.admin, reason="The sign was wrong.", only_version=version)
        team.settled()
    assert Event.objects.get(action="value.restored").details["unchecked"]
    assert (get_document(document.pk).status, row(document, CAPEX).text) == ("in_review", PRINTED)


def test_a_first_reviewers_value_does_not_come_back_into_a_blind_second_review(team):
    annual = document_type_named("annual_report")
    catalog.update_type(annual, label=annual.label, second_review="always", percent=10, user=team.admin)
    document = team.next_filing()
    proposed = row(document, "cash").text
    type_in(document, "cash", "77", team.reviewer, note="Mine.")
    with removed(team, "cash"):
        team.finish(document)

    cash = row(document, "cash")
    assert (get_document(document.pk).stage, cash.text, cash.note) == ("second", proposed, "")
    assert cash.needs_attention
    assert not document.corrections.standing().exists()


def test_work_comes_back_when_a_document_gets_its_type_back(team):
    document = team.next_filing()
    corrections.set_note(document.pk, "cash", "Ask Pat.", user=team.reviewer)
    for doc_type in ("fund_prospectus", "annual_report"):
        identify_as(document.pk, user=team.reviewer, doc_type=doc_type)
        team.settled()
    assert row(document, "cash").note == "Ask Pat."


def test_memory_keeps_a_removed_fields_approved_value_when_another_field_comes_back(team):
    document = team.next_filing()
    with ExitStack() as later:
        with removed(team, "cash"):
            team.finish(document, **{CAPEX: NEGATIVE})
            later.enter_context(removed(team, CAPEX))
        assert not Job.objects.exists()
    assert remembered(document)[CAPEX] == NEGATIVE


def test_undo_passes_over_a_removed_field_and_reaches_it_when_it_is_back(team):
    document = team.next_filing()
    proposed = values(document)
    for name in ("revenue", "cash"):
        type_in(document, name, "77", team.reviewer)
    with removed(team, "cash"):
        assert corrections.undo(document.pk, user=team.reviewer)[1] == ["revenue"]
    corrections.undo(document.pk, user=team.reviewer)
    assert values(document) == proposed
