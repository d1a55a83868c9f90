import threading

import pytest
from django.db import connection

from memory.facts import decisions
from memory.facts.confidence import confidence
from memory.learning import learn_from
from memory.models import Episode, Fact
from memory.upkeep.policy import change_policy
from reviewapp.audit.models import Event
from reviewapp.jobs.queue import enqueue
from tests.documents import approve, row, type_in
from tests.team import ISSUERS, MILLION, THOUSAND, amount, figures, own_fact, proposed, wide_fact

ALDER, BIRCH, CEDAR, DAMSON, ELDER = ISSUERS


def test_confidence_follows_its_formula():
    assert [confidence(support=n, contradictions=0, fixed=n, broken=0) for n in (0, 1, 2, 3)] == [0, 0.6, 0.84, 0.936]
    assert confidence(support=3, contradictions=1, fixed=2, broken=1) == 0.351


def test_two_documents_make_a_pending_fact_and_three_an_active_one(taxed):
    taxed.teach_tax(2018, 2019)
    fact = own_fact("tax")
    assert (fact.status, fact.support, fact.confidence) == ("pending", 2, 0.84)
    assert [fact.backtest[name] for name in ("fixed", "broken", "unchanged")] == [2, 0, 0]
    assert Event.objects.get(action="fact.awaiting_decision").actor == ""

    (third,) = taxed.teach_tax(2020)
    assert proposed(third, "tax").needs_attention
    value = proposed(taxed.receive(2021), "tax")
    assert (value.text, value.needs_attention) == (amount("tax", 2021), False)
    assert [(each.fact_id, each.fact_version) for each in value.influences] == [(fact.pk, 2)]


def test_a_lesson_that_breaks_an_approved_value_stays_an_unused_candidate(team):
    team.finish(team.unscaled(2018))
    for year in (2020, 2022):
        team.teach_thousands(year)
    fact = own_fact("revenue")
    assert (fact.status, fact.backtest["fixed"], fact.backtest["broken"]) == ("candidate", 2, 1)
    assert not proposed(team.unscaled(2024), "revenue").influences


def test_nothing_activates_by_itself_during_a_freeze(taxed):
    change_policy(frozen=True)
    taxed.teach_tax(2018, 2019, 2020)
    assert own_fact("tax").status == "pending"
    change_policy(frozen=False)
    enqueue("rejudge-facts")
    taxed.settled()
    assert own_fact("tax").status == "active"


def test_thresholds_are_the_admins_to_set(taxed):
    change_policy(documents_to_propose=1, pending_from=0.3, active_above=0.5)
    taxed.teach_tax(2020)
    assert own_fact("tax").status == "active"


def test_a_sign_fact_beside_a_scale_fact_leaves_it_untouched(team):
    name = "capital_expenditure"
    for year in (2015, 2016, 2017):
        team.finish(team.unscaled(year), **{name: amount(name, year, THOUSAND)})
    scale = list(Fact.objects.filter(kind="scale").values())
    for year in (2018, 2019):
        team.finish(team.unscaled(year), **{name: amount(name, year, -THOUSAND)})
    decisions.approve(own_fact(name, kind="sign"), actor=team.admin)

    value = proposed(team.unscaled(2020), name)
    assert (value.text, len(value.influences)) == (amount(name, 2020, -THOUSAND), 2)
    kept = ("status", "rule", "key", "expires_at")
    assert list(Fact.objects.filter(kind="scale").values(*kept)) == [{key: scale[0][key] for key in kept}]


@pytest.mark.django_db(transaction=True)
def test_two_workers_that_promote_one_lesson_make_one_fact_with_all_the_evidence(taxed):
    documents = [taxed.receive(year) for year in (2018, 2019, 2020, 2021)]
    for year, document in enumerate(documents, 2018):
        type_in(document, "tax", amount("tax", year), taxed.reviewer)
        approve(document, taxed.reviewer)
    start, errors = threading.Barrier(len(documents)), []

    def work(document):
        try:
            start.wait()
            learn_from(str(document.pk))
        except Exception as error:
            errors.append(error)
        finally:
            connection.close()

    workers = [threading.Thread(target=work, args=[document]) for document in documents]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert not errors
    assert list(Fact.objects.values_list("status", "support")) == [("active", 4)]


def test_a_teams_own_definitions_overrule_the_built_in_ones_for_new_issuers_too(team):
    minorities = {"minority_income": 437}
    capex, income = amount("capital_expenditure", 2020, -MILLION), str((figures(2020)["net_income"] + 437) * MILLION)
    for issuer in (ALDER, BIRCH):
        team.finish(team.receive(2020, issuer, minorities), capital_expenditure=capex, net_income=income)
    for field in ("capital_expenditure", "net_income"):
        decisions.approve(wide_fact(field), actor=team.admin)

    alike = team.receive(2020, CEDAR, minorities)
    assert [(row(alike, name).text, row(alike, name).flagged) for name in ("capital_expenditure", "net_income")] == [
        (capex, False),
        (income, False),
    ]
    reworded = {"group_income": "Net earnings", "net_income": "Net earnings attributable to shareholders"}
    assert row(team.receive(2020, DAMSON, minorities, labels=reworded), "net_income").text == income
    assert row(team.receive(2020, ELDER), "net_income").text == amount("net_income", 2020)


def test_a_sum_that_two_issuers_word_differently_reaches_a_third(team):
    def cash_and_stock(issuer, label):
        return team.receive(2020, issuer, labels={"inventory": label})

    total = str((figures(2020)["cash"] + figures(2020)["inventory"]) * MILLION)
    team.finish(cash_and_stock(ALDER, "Short-term investments"), cash=total)
    team.finish(cash_and_stock(BIRCH, "Investments in short-term securities"), cash=total)
    value = proposed(cash_and_stock(CEDAR, "Marketable short-term securities"), "cash")
    assert (value.text, value.needs_attention) == (total, True)


def test_a_widened_row_is_a_flagged_guess_at_a_new_wording_and_then_learns_it(taxed):
    for issuer in (ALDER, BIRCH):
        taxed.teach_tax(2020, issuer=issuer)
    decisions.approve(wide_fact("tax"), actor=taxed.admin)
    (guessed,) = taxed.teach_tax(2020, issuer=CEDAR, labels={"tax": "Income tax expense"})
    assert (proposed(guessed, "tax").text, proposed(guessed, "tax").needs_attention) == (amount("tax", 2020), True)
    assert not proposed(taxed.receive(2020, DAMSON, labels={"tax": "Income tax expense"}), "tax").needs_attention


def test_an_issuers_fact_leaves_the_inbox_when_a_wider_one_says_the_same(taxed):
    taxed.teach_tax(2019, 2020)
    taxed.teach_tax(2020, issuer=BIRCH)
    assert (own_fact("tax").status, wide_fact("tax").status) == ("candidate", "active")
    assert not proposed(taxed.receive(2021), "tax").needs_attention


def test_an_issuers_fact_is_suspended_by_one_contradiction_and_new_corrections_revise_it(taxed):
    taxed.teach_tax(2015, 2016, 2017)
    fact = own_fact("tax")
    taxed.finish(taxed.receive(2018), tax=amount("inventory", 2018))
    fact.refresh_from_db()
    assert (fact.status, len(fact.backtest["trials"])) == ("suspended", 4)
    assert Episode.objects.filter(intent="correction").latest("pk").miss == "fact_wrong"

    after = taxed.receive(2019)
    assert (proposed(after, "tax").text, proposed(after, "tax").needs_attention) == (amount("inventory", 2019), True)
    taxed.finish(after)
    fact.refresh_from_db()
    assert "Inventories" in fact.sentence
    assert fact.status != "suspended"


def test_a_wide_fact_gets_exceptions_until_they_rival_its_support(team):
    name = "capital_expenditure"
    for issuer in (ALDER, BIRCH):
        team.finish(team.receive(2020, issuer), **{name: amount(name, 2020, -MILLION)})
    fact = decisions.approve(wide_fact(name), actor=team.admin)

    team.finish(team.receive(2020, CEDAR), **{name: amount(name, 2020)})
    fact.refresh_from_db()
    assert (fact.status, fact.versions.last().exceptions) == ("active", [CEDAR])
    assert row(team.receive(2021, CEDAR), name).text == amount(name, 2021)
    assert row(team.receive(2021, ELDER), name).text == amount(name, 2021, -MILLION)

    team.finish(team.receive(2020, DAMSON), **{name: amount(name, 2020)})
    fact.refresh_from_db()
    assert fact.status == "suspended"


def test_a_guess_corrected_to_blank_teaches_that_the_issuer_does_not_report_it(taxed):
    for issuer in (ALDER, BIRCH):
        taxed.teach_tax(2020, issuer=issuer)
    look_alike = {"tax": "Income taxes of associates"}
    for year in (2018, 2019, 2020):
        taxed.finish(taxed.receive(year, CEDAR, labels=look_alike), tax=None)
    assert (own_fact("tax").kind, own_fact("tax").status) == ("absent", "active")
    value = proposed(taxed.receive(2021, CEDAR, labels=look_alike), "tax")
    assert (value.text, value.needs_attention) == (None, False)


def test_a_team_can_change_the_sign_of_a_taught_field_despite_its_history(taxed):
    taxed.teach_tax(2018)
    taxed.finish(taxed.receive(2019), tax=amount("tax", 2019, -MILLION))
    assert Episode.objects.filter(intent="correction").latest("pk").cause == "sign"
    assert row(taxed.receive(2020), "tax").text == amount("tax", 2020, -MILLION)


def test_an_annual_lesson_carries_over_to_a_quarterly_report_as_a_suggestion(taxed):
    taxed.teach_tax(2018, 2019, 2020)
    value = proposed(taxed.receive(2021, form="10-Q"), "tax")
    assert (value.text, value.needs_attention) == (amount("tax", 2021), True)


def test_a_renamed_row_is_found_by_last_years_value_and_the_fact_learns_the_new_name(taxed):
    taxed.teach_tax(2017, 2018, 2019)
    renamed = {"tax": "Levies on the year's result"}
    (first,) = taxed.teach_tax(2020, labels=renamed)
    assert (proposed(first, "tax").text, proposed(first, "tax").needs_attention) == (amount("tax", 2020), True)
    assert not proposed(taxed.receive(2021, labels=renamed), "tax").needs_attention
    assert own_fact("tax").status == "active"
