"""A roll-back does what that version did, and a learned fact stays learned when only its issuers change."""

import pytest

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.kinds import RowDescription, RowLesson, SignLesson, SignRule
from memory.facts import authoring, decisions
from memory.models import Issuer
from memory.scopes import Scope
from reviewapp.workflow.decisions import reopen
from tests.team import ISSUERS, amount, own_fact, proposed, wide_fact

ALDER, BIRCH, CEDAR = ISSUERS[:3]
TAX = FieldSpec("tax", "Tax", FieldType.MONEY)
TAX_ROW = RowLesson((RowDescription("Provision for income taxes"),))
STOCK_ROW = RowLesson((RowDescription("Inventories"),))


def edited_and_rolled_back(fact, admin, lesson=STOCK_ROW):
    fact.refresh_from_db()
    number = fact.version
    return authoring.roll_back(authoring.edit(fact, lesson, actor=admin), number, actor=admin)


def test_a_learned_fact_carries_and_learns_wordings_again_after_an_edit_is_rolled_back(taxed):
    taxed.teach_tax(2017, 2018, 2019)
    fact = edited_and_rolled_back(own_fact("tax"), taxed.admin)
    assert (fact.authored, fact.support) == (False, 3)
    carried = proposed(taxed.receive(2020, form="10-Q"), "tax")
    assert (carried.text, carried.influences[0].fact_id) == (amount("tax", 2020), fact.pk)
    taxed.teach_tax(2020, labels={"tax": "Levies on the year's result"})
    assert len(own_fact("tax").lesson.sightings) == 2


def test_a_waiting_quarterly_report_follows_a_roll_back_that_changes_only_who_wrote_the_rule(taxed):
    taxed.teach_tax(2018, 2019)
    fact = own_fact("tax")
    learned = fact.version
    authoring.edit(fact, fact.lesson, actor=taxed.admin)
    waiting = taxed.receive(2020, form="10-Q")
    assert proposed(waiting, "tax").text is None
    authoring.roll_back(fact, learned, actor=taxed.admin)
    assert proposed(taxed.settled(waiting), "tax").text == amount("tax", 2020)


def test_rolling_back_to_an_edited_version_makes_the_fact_a_persons_again(taxed):
    taxed.teach_tax(2018, 2019)
    fact = edited_and_rolled_back(own_fact("tax"), taxed.admin, TAX_ROW)
    assert authoring.roll_back(fact, fact.version - 1, actor=taxed.admin).authored
    assert proposed(taxed.receive(2020, form="10-Q"), "tax").text is None


@pytest.mark.parametrize(("reconfirmed", "status"), [(True, "active"), (False, "pending")])
def test_only_a_version_that_a_person_vouched_for_survives_losing_evidence(taxed, reconfirmed, status):
    first, *_ = taxed.teach_tax(2017, 2018, 2019)
    fact = own_fact("tax", status="active")
    if reconfirmed:
        decisions.reconfirm(fact, actor=taxed.admin)
    for _ in range(2):
        edited_and_rolled_back(fact, taxed.admin)
    reopen(first.pk, user=taxed.admin, reason="Look again.")
    taxed.settled()
    assert own_fact("tax").status == status


def test_a_roll_back_restores_that_versions_exceptions(taxed):
    fact = authoring.write(TAX_ROW, field=TAX, scope=Scope(), actor=taxed.admin)
    alder, birch = (Issuer.objects.get(pk=taxed.receive(2020, name).issuer_id) for name in (ALDER, BIRCH))
    decisions.set_exception(fact, alder, excepted=True, actor=taxed.admin)
    authoring.rescope(fact, Scope(birch.pk), actor=taxed.admin)
    authoring.roll_back(fact, 2, actor=taxed.admin)
    assert proposed(taxed.receive(2021, ALDER), "tax").text is None
    authoring.roll_back(fact, 1, actor=taxed.admin)
    assert proposed(taxed.receive(2022, ALDER), "tax").text == amount("tax", 2022)
    assert list(fact.versions.values_list("exceptions", flat=True)) == [[], [ALDER], [], [ALDER], []]


def test_a_suspension_that_is_rolled_back_to_ends_when_its_correction_is_withdrawn(taxed):
    taxed.teach_tax(2015, 2016, 2017)
    mistaken = taxed.finish(taxed.receive(2018), tax=amount("inventory", 2018))
    fact = decisions.approve(own_fact("tax", status="suspended"), actor=taxed.admin)
    assert authoring.roll_back(fact, fact.version - 1, actor=taxed.admin).status == "suspended"
    reopen(mistaken.pk, user=taxed.admin, reason="Look again.")
    taxed.settled()
    assert own_fact("tax").status == "active"


def test_a_narrowed_fact_stays_learned_and_gets_its_evidence_back_when_rolled_back(taxed):
    (alder,) = taxed.teach_tax(2019, issuer=ALDER)
    taxed.teach_tax(2020, issuer=BIRCH, labels={"tax": "Provision for taxes on income"})
    fact = wide_fact("tax")
    number, findings = fact.version, set(fact.findings.all())
    authoring.rescope(fact, Scope(alder.issuer_id, "annual_report"), actor=taxed.admin)
    assert (fact.authored, fact.support) == (False, 1)
    authoring.roll_back(fact, number, actor=taxed.admin)
    assert (fact.authored, fact.support, set(fact.findings.all())) == (False, 2, findings)


def test_rolling_back_to_a_rejection_silences_the_findings_that_it_silenced(taxed):
    (alder,) = taxed.teach_tax(2019, issuer=ALDER)
    taxed.teach_tax(2020, issuer=BIRCH)
    fact = decisions.reject(wide_fact("tax"), actor=taxed.admin)
    rejected = fact.version
    authoring.roll_back(fact, rejected - 1, actor=taxed.admin)
    authoring.rescope(fact, Scope(alder.issuer_id, "annual_report"), actor=taxed.admin)
    authoring.roll_back(fact, rejected, actor=taxed.admin)
    assert proposed(taxed.receive(2021, BIRCH), "tax").text is None


def test_findings_that_only_a_later_rule_silenced_are_released(taxed):
    (taught,) = taxed.teach_tax(2019)
    fact = authoring.write(SignLesson(SignRule.POSITIVE), field=TAX, scope=Scope(taught.issuer_id), actor=taxed.admin)
    edited_and_rolled_back(fact, taxed.admin)
    assert proposed(taxed.receive(2020), "tax").text == amount("tax", 2020)


@pytest.mark.parametrize(("doc_type", "carries"), [("annual_report", True), ("quarterly_report", False)])
def test_a_widened_fact_stays_learned_unless_a_person_chose_its_type(taxed, doc_type, carries):
    taxed.teach_tax(2017, 2018, 2019)
    authoring.rescope(own_fact("tax"), Scope(doc_type=doc_type), actor=taxed.admin)
    other_type = taxed.receive(2020, CEDAR, form="10-Q" if doc_type == "annual_report" else "10-K")
    assert (proposed(other_type, "tax").text is not None) == carries
