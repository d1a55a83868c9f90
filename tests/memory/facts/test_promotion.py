import threading

import pytest
from django.db import connection

from memory.facts import decisions
from memory.facts.confidence import Tally
from memory.learning import learn_from
from memory.models import Episode, Fact
from memory.upkeep.policy import change_policy
from reviewapp.audit.models import Event
from reviewapp.jobs.queue import enqueue
from tests.documents import approve, row, type_in
from tests.team import ISSUERS, MILLION, THOUSAND, amount, own_fact, proposed

ALDER, BIRCH, CEDAR, DAMSON, ELDER = ISSUERS


def test_confidence_follows_its_formula():
    assert [Tally(right, 0).confidence for right in (0, 1, 2, 3)] == [0, 0.8125, 0.8846, 0.9167]
    assert Tally(3, 1).confidence == 0.7174


def test_two_documents_make_a_pending_fact_and_three_an_active_one(taxed):
    taxed.teach_tax(2018, 2019)
    fact = own_fact("tax")
    assert (fact.status, fact.support, fact.confidence) == ("pending", 2, Tally(2, 0).confidence)
    assert [fact.backtest[name] for name in ("fixed", "broken", "unchanged")] == [2, 0, 0]
    assert Event.objects.get(action="fact.awaiting_decision").actor == ""

    (third,) = taxed.teach_tax(2020)
    assert proposed(third, "tax").needs_attention
    value = proposed(taxed.receive(2021), "tax")
    assert (value.text, value.needs_attention) == (amount("tax", 2021), False)
    assert [(each.fact_id, each.fact_version) for each in value.influences] == [(fact.pk, 2)]


def test_a_lesson_that_breaks_as_many_values_as_it_fixes_stays_an_unused_candidate(team):
    for year in (2016, 2018):
        team.finish(team.unscaled(year))
    team.teach_thousands(2020, 2022)
    fact = own_fact("revenue")
    assert (fact.status, fact.backtest["fixed"], fact.backtest["broken"]) == ("candidate", 2, 2)
    assert not proposed(team.unscaled(2024), "revenue").influences


def test_a_lesson_that_breaks_a_value_never_becomes_active_by_itself(team):
    change_policy(active_above=0.6)
    team.finish(team.unscaled(2018))
    team.teach_thousands(2020, 2022, 2024)
    fact = own_fact("revenue")
    assert (fact.status, fact.confidence, fact.backtest["broken"]) == ("pending", Tally(3, 1).confidence, 1)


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
