"""Tell the workers that a queue has work, without ever making the caller wait for the broker or fail with it."""

import functools
import logging
import os
import queue
import threading
from contextlib import suppress
from datetime import timedelta
from typing import Any

log = logging.getLogger(__name__)

WORK_TASK = "errata.work"
# A job with a longer delay is not announced. The sweep finds it, as it finds those whose message was lost.
LONGEST_DELAY = timedelta(seconds=10)


class Announcer(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="announcer", daemon=True)
        self.backlog: queue.Queue[str] = queue.Queue(maxsize=32)
        self._connection: Any = None
        self._failing = False

    def offer(self, job_queue: str) -> None:
        with suppress(queue.Full):
            self.backlog.put_nowait(job_queue)

    def run(self) -> None:
        while True:
            job_queue = self.backlog.get()
            # Two tries, because the first fails if the broker has restarted since the last message.
            error = self._send(job_queue) and self._send(job_queue)
            if error and not self._failing:
                log.warning("The broker is not taking messages. Work waits in the database until it does: %s", error)
            self._failing = error is not None

    def _send(self, job_queue: str) -> Exception | None:
        # Most commands queue nothing, and need not pay for importing Celery.
        from reviewapp.jobs.celery_app import app

        try:
            if self._connection is None:
                self._connection = app.connection_for_write(transport_options={"use_notify": False, "max_retries": 0})
            app.send_task(WORK_TASK, queue=job_queue, connection=self._connection, retry=False, declare=[])
        except Exception as error:
            connection, self._connection = self._connection, None
            with suppress(Exception):
                connection.release()
            return error
        return None


@functools.cache
def _announcer_of(pid: int) -> Announcer:
    announcer = Announcer()
    announcer.start()
    return announcer


def announce(job_queue: str, delay: timedelta = timedelta()) -> None:
    announcer = _announcer_of(os.getpid())
    if delay <= timedelta():
        announcer.offer(job_queue)
    elif delay <= LONGEST_DELAY:
        timer = threading.Timer(delay.total_seconds(), announcer.offer, [job_queue])
        timer.daemon = True
        timer.start()
