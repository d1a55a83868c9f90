from datetime import timedelta

import pytest
import time_machine
from django.db import DatabaseError, transaction
from django.utils import timezone

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.kinds import RowDescription, RowLesson
from memory.facts import authoring, decisions
from memory.facts.versions import FactConflictError
from memory.models import Episode, Fact, FactVersion
from memory.scopes import Scope
from memory.upkeep.policy import InvalidSettingError, change_policy
from reviewapp.audit.models import Event
from reviewapp.jobs.queue import enqueue
from reviewapp.memory_admin.fact_decisions import decide_many
from tests.documents import row
from tests.team import ISSUERS, amount, own_fact, wide_fact

ALDER, BIRCH, CEDAR = ISSUERS[:3]
TAX = FieldSpec("tax", "Tax", FieldType.MONEY)
TAX_ROW = RowLesson((RowDescription("Provision for income taxes"),))


def state(document):
    return row(document, "tax").text, row(document, "tax").flagged


def test_each_step_of_a_facts_life_changes_the_waiting_filing_and_is_a_version(taxed):
    taxed.teach_tax(2018, 2019)
    waiting, fact, right = taxed.receive(2020), own_fact("tax"), amount("tax", 2020)
    assert state(waiting) == (right, True)
    steps = {"approve": (right, False), "expire": (right, True), "reconfirm": (right, False), "decay": (None, True)}
    for decision, expected in steps.items():
        decisions.DECISIONS[decision](fact, actor=taxed.admin, reason=f"Why {decision}")
        assert state(taxed.settled(waiting)) == expected
    versions = list(fact.versions.values_list("status", "actor", "reason"))[1:]
    statuses = ("active", "expired", "active", "decayed")
    assert versions == [(status, taxed.admin.pk, f"Why {step}") for status, step in zip(statuses, steps, strict=True)]
    assert Event.objects.filter(subject_type="fact", actor="admin", action="fact.decayed").count() == 1


def test_an_annual_filing_a_year_after_its_lesson_gets_a_suggestion_until_the_fact_is_reconfirmed(taxed):
    taxed.teach_tax(2017, 2018, 2019)
    fact, start = own_fact("tax"), timezone.now()
    with time_machine.travel(start + timedelta(days=89)):
        assert decisions.expire_overdue() == 0
    with time_machine.travel(start + timedelta(days=365)):
        waiting = taxed.receive(2020)
        assert state(waiting) == (amount("tax", 2020), True), "expiry must not wait for the sweep"
        enqueue("expire-facts")
        taxed.settled()
        fact.refresh_from_db()
        assert (fact.status, fact.backtest["fixed"]) == ("expired", 3)
        assert fact.backtest["ran_at"] > (start + timedelta(days=364)).isoformat()

        assert decide_many({fact.pk: None}, "reconfirm", user=taxed.admin).fact_ids == (fact.pk,)
        fact.refresh_from_db()
        assert state(taxed.settled(waiting)) == (amount("tax", 2020), False)
        assert (fact.expires_at - start).days == 365 + 90


@pytest.mark.parametrize(("decision", "miss"), [(None, "fact_pending"), ("expire", "fact_expired")])
def test_a_correction_records_why_memory_missed_it(taxed, decision, miss):
    taxed.teach_tax(2018, 2019)
    if decision:
        decisions.expire(decisions.approve(own_fact("tax"), actor=taxed.admin), actor=taxed.admin)
    taxed.finish(taxed.receive(2020), tax=amount("inventory", 2020))
    assert Episode.objects.filter(intent="correction").values_list("cause", "miss").latest("pk") == ("row", miss)


def test_rejecting_silences_the_episodes_and_only_new_corrections_propose_it_again(taxed):
    taxed.teach_tax(2016, 2017)
    suggested_before = taxed.receive(2018)
    decisions.reject(own_fact("tax"), actor=taxed.admin)
    taxed.finish(suggested_before)
    assert row(taxed.receive(2019), "tax").text is None

    taxed.teach_tax(2020, 2021)
    assert list(Fact.objects.order_by("pk").values_list("status", "support")) == [("rejected", 2), ("pending", 2)]


def test_rejecting_a_wide_fact_silences_the_issuers_that_taught_it(taxed):
    for issuer in (ALDER, BIRCH):
        taxed.teach_tax(2019, issuer=issuer)
    decisions.reject(wide_fact("tax"), actor=taxed.admin)
    assert row(taxed.receive(2020, ALDER), "tax").text is None


def test_a_decision_in_the_wrong_state_or_on_a_stale_version_is_refused(admin):
    fact = authoring.write(TAX_ROW, field=TAX, scope=Scope(), actor=admin)
    with pytest.raises(FactConflictError, match="cannot approve a fact that is active"):
        decisions.approve(fact, actor=admin)
    with pytest.raises(FactConflictError, match="has changed"):
        decisions.decay(fact, actor=admin, seen_version=0)
    assert list(decide_many({fact.pk: None}, "approve", user=admin).refused) == [fact.pk]
    assert fact.versions.count() == 1


def test_the_database_refuses_to_change_a_version(admin):
    authoring.write(TAX_ROW, field=TAX, scope=Scope(), actor=admin)
    with pytest.raises(DatabaseError, match="immutable"), transaction.atomic():
        FactVersion.objects.update(sentence="Something else")


@pytest.mark.parametrize("changes", [{"pending_from": 0.95}, {"days_to_live": 0}, {"active_above": "x"}, {"id": 2}])
def test_impossible_thresholds_are_refused(db, changes):
    with pytest.raises(InvalidSettingError):
        change_policy(**changes)
