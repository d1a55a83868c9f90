"""Celery beat. It sweeps in its own process, so recovery depends on neither the broker nor a free worker."""

import logging
from typing import Any

from celery.beat import ScheduleEntry, Scheduler, Service
from django.db import InterfaceError, OperationalError, connection

from reviewapp.jobs.celery_app import app
from reviewapp.jobs.sweep import queue_periodic_jobs, sweep

log = logging.getLogger(__name__)

STEPS = {"sweep": (sweep, 2.0), "periodic": (queue_periodic_jobs, 10.0)}


class InProcessScheduler(Scheduler):  # type: ignore[misc]
    producer = None

    def setup_schedule(self) -> None:
        self.update_from_dict({name: {"task": name, "schedule": seconds} for name, (_, seconds) in STEPS.items()})
        for entry in self.schedule.values():
            self.apply_entry(entry)

    def apply_entry(self, entry: ScheduleEntry, producer: Any = None) -> None:
        step, _ = STEPS[entry.name]
        try:
            step()
        except (OperationalError, InterfaceError) as error:
            log.warning("The %s step cannot use the database: %s", entry.name, str(error).partition("\n")[0])
            connection.close()


def run_beat() -> None:
    Service(app, scheduler_cls=InProcessScheduler).start()
