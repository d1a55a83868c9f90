"""`errata`, with jobs that misbehave on request. Each leaves its marks in a file in the data folder."""

import os
import signal
import time
from datetime import timedelta
from pathlib import Path

import django

from reviewapp.cli.main import main
from reviewapp.jobs.registry import QUEUES, job

FOLDER = Path(os.environ["ERRATA_DATA_DIR"])


def mark(name, text):
    with (FOLDER / f"{name}.marks").open("a") as file:
        file.write(f"{text}\n")


def work(name, behaviour):
    mark(name, f"started {os.getpid()}")
    if behaviour == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if behaviour == "raise":
        raise ValueError("on purpose")
    while behaviour == "wait" and not (FOLDER / f"{name}.go").exists():
        time.sleep(0.05)
    mark(name, "done")


def give_up(reason, name, behaviour):
    mark(name, reason)


for queue in QUEUES:
    job(f"trial.{queue}", queue=queue, max_attempts=2, on_give_up=give_up)(work)
job("trial.brief", queue="documents", max_attempts=1, lease=timedelta(seconds=0.3), on_give_up=give_up)(work)

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewapp.settings"
    django.setup()
    from reviewapp.jobs import beat

    # Only so that the tests wait less.
    beat.STEPS["sweep"] = (beat.sweep, 0.2)
    main()
