"""Backtests and recalls tell the truth after every step of a random history.

For a longer search: ERRATA_TEST_SEEDS="1 2 3" ERRATA_TEST_STEPS=200 bin/test <this file>
"""

import os

import pytest
from django.utils import timezone

from reviewapp.catalog.models import TypeField
from tests.reviewapp.memory_admin.histories.history import History
from tests.reviewapp.memory_admin.histories.reports import ROWS

SEEDS = [int(each) for each in os.environ.get("ERRATA_TEST_SEEDS", "1").split()]
STEPS = int(os.environ.get("ERRATA_TEST_STEPS", "25"))
# Each step, with what it must bring about, or prepare, at least once.
# A history goes on until all of that has happened.
WANTED = {
    History.upload: {"upload"},
    History.review: {"accept a suggestion"},
    History.correct: {"right correction", "wrong correction"},
    History.accept: {"accept"},
    History.approve: {"approve"},
    History.reopen: {"reopen"},
    History.approve_fact: {"own backtest moves a value"},
    History.reject_fact: {"reject fact"},
    History.let_time_pass: {"expiry"},
    History.write: {"write moves a value", "broken from a blank"},
    History.edit: {"edit moves a value", "broken", "recall version reopens"},
    History.rescope: {"new scope moves a value"},
    History.strike: {"strike moves a value"},
    History.make_exception: {"exception moves a value"},
    History.roll_back: {"roll back moves a value", "fixed"},
    History.recall: {"recall follows a fact", "recall follows a suggestion", "recall follows a twin", "recall keeps"},
    History.recall_version: {"recall version reopens"},
}
# These keep approved values coming, for the others to act on.
OFTEN = {History.review: 3, History.approve: 5, History.roll_back: 2}
MOST_EXTRA_STEPS = 150


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reports")


@pytest.mark.parametrize("seed", SEEDS)
def test_backtests_and_recalls_tell_the_truth_after_every_step(taxed, folder, time_machine, seed):
    TypeField.objects.exclude(field__in=[*ROWS, "period_end"]).delete()
    time_machine.move_to(timezone.now())
    history, taken = History(taxed, seed, folder=folder, clock=time_machine), 0
    for _ in range(6):
        history.take(History.review)

    while (missing := set().union(*WANTED.values()) - history.reached) or taken < STEPS:
        assert taken < STEPS + MOST_EXTRA_STEPS, f"The history never reached: {missing}"
        weights = [8 if wanted & missing else OFTEN.get(step, 1) for step, wanted in WANTED.items()]
        taken += history.take(*history.random.choices(list(WANTED), weights))
