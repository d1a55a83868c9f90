"""A fact's own backtest: with it against without it."""

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.kinds import RowDescription, RowLesson, SignLesson, SignRule
from extraction.lessons.wordings import wordings_of
from memory.facts import authoring, decisions
from memory.facts.backtest import Backtest, backtest_fact
from memory.models import Fact
from memory.scopes import Scope
from memory.upkeep.policy import change_policy
from reviewapp.workflow.decisions import reopen
from tests.team import CAPEX, ISSUERS, MILLION, amount, own_fact, wide_fact

ALDER, BIRCH, CEDAR, DAMSON, ELDER = ISSUERS
TAX = FieldSpec("tax", "Tax", FieldType.MONEY)
STOCK_ROW = RowLesson((RowDescription("Inventories"),))


def counts(backtest):
    return backtest.fixed, backtest.broken, backtest.unchanged


def test_a_wrong_value_in_place_of_a_blank_is_broken(taxed):
    taxed.teach_tax(2020)
    fact = authoring.write(STOCK_ROW, field=TAX, scope=Scope(), actor=taxed.admin)
    (value,) = Backtest.from_json(fact.backtest).trials
    assert (value.without, value.with_lesson, value.outcome) == (None, amount("inventory", 2020), "broken")


def test_a_lesson_that_fills_a_blank_wrongly_does_not_activate_itself(taxed):
    taxed.finish(taxed.receive(2016), tax=amount("inventory", 2016))
    taxed.teach_tax(2018, 2020, 2022)
    fact = own_fact("tax")
    assert counts(Backtest.from_json(fact.backtest)) == (3, 1, 0)
    assert fact.status != "active"


def test_a_sign_lesson_answers_for_its_sign_and_not_for_a_wrong_row(team):
    wrong_row = team.finish(team.receive(2020, ALDER), **{CAPEX: amount("inventory", 2020, -MILLION)})
    wrong_sign = team.finish(team.receive(2021, BIRCH), **{CAPEX: amount(CAPEX, 2021, 1000)})
    spec = FieldSpec(CAPEX, "Capital expenditure", FieldType.MONEY)
    fact = authoring.write(SignLesson(SignRule.NEGATIVE), field=spec, scope=Scope(), actor=team.admin)
    assert {each.document: (each.is_right, each.outcome) for each in backtest_fact(fact).trials} == {
        str(wrong_row.pk): (False, "unchanged"),
        str(wrong_sign.pk): (False, "broken"),
    }


def test_a_backtest_stored_by_an_earlier_release_still_agrees_with_its_counts():
    value = {"document": "a", "title": "a.pdf", "approved": "1", "without": None, "with_lesson": "2", "covered": False}
    stored = Backtest.from_json({"fixed": 0, "broken": 0, "unchanged": 1, "trials": [value]})
    assert counts(Backtest.counting(stored.trials)) == counts(stored)


def test_a_wide_fact_is_tested_mostly_on_issuers_that_did_not_teach_it(taxed):
    strangers = [taxed.finish(taxed.receive(2010 + n, issuer)) for n, issuer in enumerate((CEDAR, DAMSON, ELDER))]
    change_policy(backtest_documents=4)
    _, teacher = taxed.teach_tax_at_once(2020, ALDER, BIRCH)
    fact = wide_fact("tax")
    (wording,) = wordings_of(fact.lesson)
    assert {(each.issuer_id, each.wording, each.taught) for each in Backtest.from_json(fact.backtest).trials} == {
        (teacher.issuer_id, wording, True),
        *((each.issuer_id, wording, False) for each in strangers),
    }


def test_a_value_that_the_fact_had_no_say_in_has_no_wording(taxed):
    taxed.teach_tax(2020)
    missing = RowLesson((RowDescription("Membership fees"),))
    fact = authoring.write(missing, field=TAX, scope=Scope(), actor=taxed.admin)
    (value,) = Backtest.from_json(fact.backtest).trials
    assert (value.wording, value.taught, value.outcome) == ("", False, "unchanged")


def test_an_overruled_value_stays_in_the_backtest_of_a_fact_that_was_approved_anyway(taxed):
    change_policy(backtest_documents=2)
    taxed.teach_tax(2014, 2015, 2016)
    overruled = taxed.finish(taxed.receive(2017), tax=amount("inventory", 2017))
    fact = decisions.approve(Fact.objects.get(status="suspended"), actor=taxed.admin)
    taxed.teach_tax(2019, 2021)
    decisions.expire(fact, actor=taxed.admin)
    broken = [each.document for each in Backtest.from_json(fact.backtest).trials if each.outcome == "broken"]
    assert broken == [str(overruled.pk)]

    reopen(overruled.pk, user=taxed.admin, reason="Look again.")
    taxed.settled()
    assert own_fact("tax").backtest["broken"] == 0
