"""A real `errata serve`. Jobs are written straight into the table, as if every announcement had been lost."""

import json
import os
import signal
import sys

import pytest

from reviewapp.base.postgres.account import Account
from reviewapp.jobs.registry import QUEUES
from tests.instances import ROOT, Instance, is_alive, wait_for

COMMAND = [sys.executable, "-m", "tests.reviewapp.jobs.errata_with_trial_jobs"]


class Trial:
    def __init__(self, server, name, behaviour="finish", kind="documents"):
        self.server, self.name = server, name
        server.query(
            "INSERT INTO jobs_job (kind, key, queue, arguments, counts_as_pending, state, due_at, attempts, error) "
            "VALUES (%s, %s, %s, %s, true, 'waiting', now(), 0, '')",
            f"trial.{kind}",
            name,
            kind if kind in QUEUES else "documents",
            json.dumps({"name": name, "behaviour": behaviour}),
        )

    def marks(self):
        file = self.server.data_dir / f"{self.name}.marks"
        return file.read_text().splitlines() if file.exists() else []

    def worker(self):
        return int(wait_for(self.marks, f"{self.name} to start")[0].split()[1])

    def let_finish(self):
        (self.server.data_dir / f"{self.name}.go").touch()

    def story(self):
        unsettled = "SELECT 1 FROM jobs_job WHERE key = %s AND state <> 'failed'"
        wait_for(lambda: not self.server.query(unsettled, self.name), f"{self.name} to be settled")
        return ["started" if mark.startswith("started") else mark for mark in self.marks()]


@pytest.fixture(scope="module")
def server():
    with Instance(COMMAND, PYTHONPATH=str(ROOT), ERRATA_DOCUMENT_WORKERS="2") as instance:
        yield instance.serve()


def test_a_job_whose_worker_is_killed_midway_has_one_result(server):
    trial = Trial(server, "killed", "wait")
    os.kill(trial.worker(), signal.SIGKILL)
    trial.let_finish()
    assert trial.story() == ["started", "started", "done"]


def test_a_job_delivered_twice_runs_once(server):
    trial = Trial(server, "twice", "wait")
    trial.worker()
    script = (
        "from reviewapp.jobs.celery_app import app; [app.send_task('errata.work', queue='documents') for _ in range(3)]"
    )
    server.run("shell", "--no-imports", "-c", script)
    with server.database("postgres") as broker:
        wait_for(lambda: not broker.execute("SELECT FROM pgmq.q_documents").rowcount, "the idle worker to take them")
    trial.let_finish()
    assert trial.story() == ["started", "done"]


def test_jobs_that_always_crash_fail_or_hang_are_given_up_with_the_reason(server):
    crashing, raising = Trial(server, "crashing", "crash"), Trial(server, "raising", "raise")
    hanging, sound = Trial(server, "hanging", "wait", kind="brief"), Trial(server, "sound")
    assert crashing.story() == ["started", "started", "The process that was working on it stopped unexpectedly."]
    assert raising.story()[2] == "It hit an internal error (ValueError). The server's log has the details."
    assert hanging.story() == ["started", "It took longer than its time limit."]
    assert not is_alive(hanging.worker())
    assert sound.story() == ["started", "done"]


def test_slow_scans_and_upkeep_hold_up_neither_documents_nor_learning(server):
    slow = [Trial(server, f"{kind}{n}", "wait", kind=kind) for n in range(3) for kind in ("scans", "background")]
    assert all(os.getpriority(os.PRIO_PROCESS, trial.worker()) >= 10 for trial in slow[:2])
    quick = [Trial(server, f"quick-{kind}", kind=kind) for kind in ("documents", "learning")]
    assert [trial.story() for trial in quick] == [["started", "done"]] * 2
    for trial in slow:
        trial.let_finish()


def test_a_killed_database_is_restarted_and_work_goes_on(server):
    trial = Trial(server, "outage", "wait")
    worker = trial.worker()
    os.kill(server.database_pid(), signal.SIGKILL)
    wait_for(lambda: not is_alive(worker), "the worker to notice")
    trial.let_finish()
    wait_for(server.is_healthy, "recovery")
    assert trial.story() == ["started", "started", "done"]


def test_after_kill_9_it_starts_again_and_adopts_the_database(server):
    trial = Trial(server, "survivor", "wait")
    worker, database = trial.worker(), server.database_pid()
    server.server.kill()
    wait_for(lambda: not is_alive(worker), "the orphaned worker to end")
    trial.let_finish()
    server.serve()
    assert server.database_pid() == database
    assert trial.story() == ["started", "started", "done"]


def test_ctrl_c_hands_back_running_jobs_and_stops_everything(server):
    trial = Trial(server, "interrupted", "wait")
    worker, database = trial.worker(), server.database_pid()
    server.stop(signal.SIGINT)
    assert server.server.returncode == 0
    assert not is_alive(worker)
    wait_for(lambda: not is_alive(database), "the database to end", seconds=5)
    script = "print(*Job.objects.values_list('state', 'attempts').get(key='interrupted'))"
    assert server.run("shell", "--verbosity=0", "-c", script).stdout.split() == ["waiting", "0"]
    assert server.database_pid() is None


def test_a_pid_file_whose_number_another_program_now_has_is_no_obstacle(server):
    server.stop()
    with (server.folder / "bystander.log").open("wb") as log:
        bystander = Account.for_database().launch("sleep", "300", output=log)
    try:
        pid_file = server.data_dir / "postgres" / "data" / "postmaster.pid"
        pid_file.write_text(f"{bystander.pid}\n")
        assert server.run("token", "admin").stdout.startswith("errata_")
        assert bystander.poll() is None
    finally:
        bystander.kill()
