import threading
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from reviewapp.jobs import attempts, registry
from reviewapp.jobs.models import Job, JobState
from reviewapp.jobs.queue import enqueue, pending_jobs
from reviewapp.jobs.registry import job, periodic
from reviewapp.jobs.sweep import queue_periodic_jobs, sweep

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def calls(monkeypatch):
    """Replaces the product's kinds of job with some that only note how they were called."""
    registry.kinds()
    noted = []
    monkeypatch.setattr(registry, "_kinds", {})
    registry.kinds.cache_clear()
    job("note", queue="documents", on_give_up=lambda reason, **given: noted.append((reason, given)))(
        lambda **given: noted.append(given)
    )
    job("quiet", queue="background", counts_as_pending=False)(lambda: None)
    periodic("daily", every=timedelta(days=1))(lambda: None)
    yield noted
    registry.kinds.cache_clear()


def in_another_session(action):
    results = []

    def run():
        results.append(action())
        connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    thread.join(30)
    return results[0]


def claim():
    return attempts.claim(["documents"], due_by=timezone.now() + timedelta(hours=2))


def test_a_job_is_lost_with_the_transaction_that_queued_it():
    with transaction.atomic():
        enqueue("note")
        assert pending_jobs() == 1
        transaction.set_rollback(True)
    assert pending_jobs() == 0


def test_a_waiting_job_absorbs_its_twin_and_takes_the_newer_arguments(run_jobs, calls):
    enqueue("note", key="a", n=1, delay=timedelta(days=1))
    enqueue("note", key="b", n=2)
    enqueue("note", key="a", n=3)
    run_jobs()
    assert calls == [{"n": 2}, {"n": 3}]


def test_without_a_key_jobs_are_told_apart_by_their_arguments():
    for n in (1, 2, 1):
        enqueue("note", n=n, page=7)
    assert sorted(Job.objects.values_list("key", flat=True)) == ["1:7", "2:7"]


def test_a_running_job_absorbs_nothing_and_its_twin_waits_for_it():
    enqueue("note", key="a")
    running = claim()
    enqueue("note", key="a")
    assert pending_jobs() == 2
    assert claim() is None
    attempts.finish(running)
    assert claim().key == "a"


@pytest.mark.django_db(transaction=True)
def test_a_job_cannot_start_before_the_change_that_it_absorbed_is_committed():
    enqueue("note", key="a")
    with transaction.atomic():
        enqueue("note", key="a")
        assert in_another_session(claim) is None
    assert in_another_session(claim).key == "a"


@pytest.mark.django_db(transaction=True)
def test_racing_workers_take_each_job_once():
    for number in range(30):
        enqueue("note", key=str(number))
    taken = []

    def work():
        while claimed := claim():
            taken.append(int(claimed.key))
        connection.close()

    threads = [threading.Thread(target=work) for _ in range(5)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(taken) == list(range(30))


def test_neither_distant_nor_background_work_counts_as_pending():
    enqueue("note", key="tomorrow", delay=timedelta(days=1))
    enqueue("quiet")
    assert pending_jobs() == 0
    enqueue("note", key="shortly", delay=timedelta(seconds=5))
    assert pending_jobs() == 1


def test_retries_wait_longer_each_time_and_the_last_failure_is_reported_once(calls, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    enqueue("note", n=1)
    pauses = []
    for _ in range(2):
        attempts.fail(claim(), "It broke.")
        pauses.append((Job.objects.get().due_at - timezone.now()).total_seconds())
    assert (pauses, calls) == ([1, 4], [])
    last = claim()
    assert [attempts.fail(last, "It broke."), attempts.fail(last, "It broke.")] == [True, False]
    assert calls == [("It broke.", {"n": 1})]
    assert (Job.objects.get().state, pending_jobs()) == (JobState.FAILED, 0)


@pytest.mark.django_db(transaction=True)
def test_the_sweep_leaves_a_live_worker_alone_until_its_lease_ends(time_machine):
    enqueue("note")
    slow = claim()
    in_another_session(sweep)
    assert Job.objects.get().state == JobState.RUNNING

    time_machine.move_to(timezone.now() + timedelta(minutes=11))
    in_another_session(sweep)
    assert Job.objects.get().error == "It took longer than its time limit."
    second = claim()
    attempts.finish(slow)
    assert Job.objects.get().attempts == second.attempts == 2


def test_a_periodic_job_is_queued_at_first_and_then_once_an_interval(run_jobs, time_machine):
    start = timezone.now()
    runs = []
    for hours in (0, 0, 23, 25, 26, 24 * 30):
        time_machine.move_to(start + timedelta(hours=hours))
        queue_periodic_jobs()
        runs.append(len(run_jobs()))
    assert runs == [1, 0, 0, 1, 0, 1]


def test_a_kind_that_only_a_newer_version_knows_is_left_waiting():
    Job.objects.create(kind="new", key="", queue="documents", counts_as_pending=True, due_at=timezone.now())
    assert claim() is None


def test_an_operator_sees_what_was_given_up_and_can_queue_it_again(run_jobs, capsys):
    enqueue("note", key="a")
    while claimed := claim():
        attempts.fail(claimed, "It broke.")
    call_command("jobs")
    assert capsys.readouterr().out == "Gave up on note a: It broke.\n"
    call_command("jobs", retry=True)
    assert run_jobs() == ["note"]
