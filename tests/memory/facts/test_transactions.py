"""Nobody waits for a backtest: these run on real connections, and stop one in the middle of reading a file."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import connection
from django.utils import timezone

from extraction.lessons.kinds import RowDescription, RowLesson
from memory import hooks
from memory.facts import authoring, backtest, decisions
from memory.facts.assessment import assess
from memory.facts.promotion import reassess_waiting
from memory.facts.versions import FactConflictError, changing
from memory.learning import learn_from
from memory.models import Contradiction, Fact, FactVersion
from memory.scopes import Scope
from memory.shelf import OpenFilings
from reviewapp.audit.models import Event
from reviewapp.workflow.decisions import reopen
from tests.documents import approve, type_in
from tests.team import ISSUERS, amount, own_fact, wide_fact

pytestmark = pytest.mark.django_db(transaction=True)

STOCK_ROW = RowLesson((RowDescription("Inventories"),))
PATIENCE = 120


@pytest.fixture
def paused(monkeypatch):
    """Starts the work on another thread, and holds its backtest for the length of the block."""
    reading, go_on, advise = threading.Event(), threading.Event(), backtest.advise

    def held(*arguments):
        if threading.current_thread() is not threading.main_thread():
            reading.set()
            assert go_on.wait(PATIENCE)
        return advise(*arguments)

    def run(work):
        try:
            return work()
        finally:
            connection.close()

    @contextmanager
    def pause(work):
        monkeypatch.setattr(backtest, "advise", held)
        with ThreadPoolExecutor(1) as thread, connection.cursor() as cursor:
            outcome = thread.submit(run, work)
            try:
                assert reading.wait(PATIENCE)
                # Waiting for any lock at all is now an error.
                cursor.execute("SET lock_timeout = 1")
                yield outcome
            finally:
                cursor.execute("RESET lock_timeout")
                go_on.set()

    return pause


def approved_but_not_learned(team, year, figure="tax"):
    document = team.receive(year)
    type_in(document, "tax", amount(figure, year), team.reviewer)
    approve(document, team.reviewer)
    return str(document.pk)


def test_a_rejection_neither_waits_for_learning_nor_is_overwritten_by_it(taxed, paused):
    taxed.teach_tax(2018, 2019)
    key = approved_but_not_learned(taxed, 2020, "inventory")
    with paused(lambda: learn_from(key)) as learning:
        fact = decisions.reject(own_fact("tax"), actor=taxed.admin)
    learning.result()
    assert (own_fact("tax").status, own_fact("tax").version) == ("rejected", fact.version)


def test_a_fact_that_is_reconfirmed_during_its_expirys_backtest_stays_active(taxed, paused):
    taxed.teach_tax(2018, 2019)
    fact = decisions.approve(own_fact("tax"), actor=taxed.admin)
    Fact.objects.update(expires_at=timezone.now())
    with paused(decisions.expire_overdue) as expiry:
        decisions.reconfirm(fact, actor=taxed.admin)
    assert (expiry.result(), own_fact("tax").status) == (0, "active")


def test_an_edit_holds_nobody_up_and_is_refused_if_the_fact_changes_during_its_backtest(taxed, paused):
    taxed.teach_tax(2018, 2019)
    fact, seen = own_fact("tax"), own_fact("tax").version
    with paused(lambda: authoring.edit(fact, STOCK_ROW, actor=taxed.admin, seen_version=seen)) as edit:
        decisions.approve(own_fact("tax"), actor=taxed.admin)
    with pytest.raises(FactConflictError, match="has changed"):
        edit.result()
    assert (own_fact("tax").status, own_fact("tax").authored) == ("active", False)


def test_a_worker_finds_the_fact_that_another_proposed_during_its_backtest(taxed, paused):
    keys = [approved_but_not_learned(taxed, 2018), approved_but_not_learned(taxed, 2019)]
    learn_from(keys[0])
    with paused(lambda: learn_from(keys[1])) as learning:
        learn_from(keys[1])
    learning.result()
    assert list(FactVersion.objects.values_list("action", "support")) == [("proposed", 2)]


def test_a_crash_during_a_backtest_leaves_nothing_half_done(taxed, monkeypatch):
    taxed.teach_tax(2018, 2019)
    key, seen = approved_but_not_learned(taxed, 2020, "inventory"), []
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(backtest, "advise", lambda *arguments: 1 / 0)
        learn_from(key)
    assert (own_fact("tax").status, Contradiction.objects.count()) == ("pending", 0)

    with hooks.on_fact_change.using(lambda version, _: seen.append((version.action, connection.in_atomic_block))):
        learn_from(key)
    assert seen == [("suspended", True)]
    assert Event.objects.filter(action="fact.suspended").count() == 1


def test_no_way_of_changing_a_fact_reads_a_file_inside_a_transaction(taxed, monkeypatch):
    get, in_transaction = OpenFilings.get, set()

    def watched(files, filing):
        in_transaction.add(connection.in_atomic_block)
        return get(files, filing)

    monkeypatch.setattr(OpenFilings, "get", watched)
    first, _ = taxed.teach_tax(2018, 2019)
    reassess_waiting()
    taxed.teach_tax(2020, issuer=ISSUERS[1])
    overruled = taxed.finish(taxed.receive(2021), tax=amount("inventory", 2021))
    reopen(overruled.pk, user=taxed.admin, reason="Look again.")
    taxed.settled()
    fact = authoring.edit(wide_fact("tax"), STOCK_ROW, actor=taxed.admin)
    authoring.rescope(fact, Scope(), actor=taxed.admin)
    decisions.set_exception(fact, first.issuer, excepted=True, actor=taxed.admin)
    authoring.roll_back(fact, 1, actor=taxed.admin)
    assert in_transaction == {False}
    assert wide_fact("tax").pk == own_fact("tax").pk + 1, "an attempt that is given up uses up no number"


def test_a_backtest_under_a_plain_lock_is_a_programming_error(taxed):
    taxed.teach_tax(2018, 2019)
    fact = own_fact("tax")
    with pytest.raises(RuntimeError, match="short_transaction"), changing(fact):
        assess(fact)
