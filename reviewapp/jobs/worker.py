"""A Celery worker for one queue, doing one job at a time.

Whenever its state is in doubt (a lost database, a job past its lease, too much memory) the process ends, and the
supervisor forks a fresh one in a few milliseconds.
"""

import faulthandler
import logging
import os
import resource
import signal
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from django.conf import settings
from django.db import connection

from extraction.pdf.readers import READERS
from reviewapp.jobs import attempts, presence
from reviewapp.jobs.celery_app import app
from reviewapp.jobs.models import Job
from reviewapp.jobs.registry import kinds
from reviewapp.jobs.waking_workers import WORK_TASK

log = logging.getLogger(__name__)

# Every job runs at a lower priority than the web processes. These queues also yield to the other queues.
LOWEST_PRIORITY_QUEUES = ("scans", "background")
PEAK_MEMORY_UNIT = 1 if sys.platform == "darwin" else 1024


class Worker:
    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.current: Job | None = None

    def run(self) -> None:
        _lower_priority(lowest=self.queue in LOWEST_PRIORITY_QUEUES)
        signal.signal(signal.SIGTERM, self.stop)
        connection.ensure_connection()
        if self.queue == "documents":
            READERS.warm_up(READERS.readers_per_file)

        def work() -> None:
            self.drain()

        app.task(work, name=WORK_TASK)
        app.WorkController(
            queues=[self.queue],
            hostname=f"{self.queue}-{os.getpid()}",
            pool_cls="solo",
            concurrency=1,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
            ready_callback=lambda _: presence.register_worker(self.queue, on_lost=_restart),
        ).start()

    def drain(self) -> None:
        try:
            while job := attempts.claim([self.queue]):
                self._attempt(job)
                if _peak_megabytes() > settings.ERRATA_WORKER_MEMORY_MB:
                    _restart("it has grown past ERRATA_WORKER_MEMORY_MB")
        except Exception as error:
            _restart(f"it could not keep its records: {error}")

    def _attempt(self, job: Job) -> None:
        began = time.monotonic()
        error = self._call_handler(job)
        seconds = time.monotonic() - began
        details = {"job": job.kind, "key": job.key, "attempt": job.attempts, "seconds": round(seconds, 3)}
        if error is None:
            attempts.finish(job)
            log.info("Finished %s in %.2f s", job, seconds, extra=details)
        else:
            log.error("Attempt %d at %s failed", job.attempts, job, exc_info=error, extra=details)
            attempts.fail(job, f"It hit an internal error ({type(error).__name__}). The server's log has the details.")
        attempts.release(job)
        attempts.add_to_totals(job.kind, failed=error is not None, seconds=seconds)

    def _call_handler(self, job: Job) -> Exception | None:
        kind = kinds()[job.kind]
        # Ends the process when the lease runs out. Unlike an exception, this cannot be caught, and it works inside a
        # library's C code.
        faulthandler.dump_traceback_later(kind.lease.total_seconds(), exit=True)
        self.current = job
        try:
            kind.handler(**job.arguments)
        except Exception as error:
            return error
        finally:
            self.current = None
            faulthandler.cancel_dump_traceback_later()
        return None

    def stop(self, *_: object) -> NoReturn:
        if self.current is not None:
            # The job is handed back from a new thread, because this thread's connection may be in mid-statement.
            returning = threading.Thread(target=attempts.hand_back, args=[self.current], daemon=True)
            returning.start()
            returning.join(3)
        os._exit(0)


def preload() -> None:
    """Import before the fork what each worker would otherwise import for itself."""
    kinds()
    app.connection().get_transport_cls()
    for module in ("celery.app.amqp", "celery.app.control", "celery.backends.base", "celery.worker.consumer"):
        import_module(module)


def _lower_priority(*, lowest: bool) -> None:
    """On Linux, the lowest priority is the idle scheduling class. Elsewhere, it is only a higher niceness."""
    os.nice(19 if lowest or sys.platform == "linux" else 15)
    if lowest and sys.platform == "linux":
        with suppress(OSError):  # some sandboxes know only one scheduling class
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def _peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * PEAK_MEMORY_UNIT // 2**20


def _restart(reason: str) -> NoReturn:
    log.warning("A worker is restarting, because %s.", reason.strip())
    os._exit(0)
