"""Tell the workers that a queue has work, without ever making the caller wait for the broker or fail with it."""

import functools
import logging
import os
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

log = logging.getLogger(__name__)

WORK_TASK = "errata.work"
PAUSE_AFTER_FAILURE_SECONDS = 1


class Announcer:
    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="announcer")
        self.paused_until = 0.0

    def send(self, queue: str, delay: timedelta) -> None:
        # Most commands queue nothing, and need not pay for importing Celery.
        from reviewapp.celery import app

        if time.monotonic() < self.paused_until:
            return
        try:
            app.send_task(WORK_TASK, args=[queue], queue=queue, countdown=delay.total_seconds() or None)
        except Exception as error:
            self.paused_until = time.monotonic() + PAUSE_AFTER_FAILURE_SECONDS
            log.warning("The broker did not take a message, so the sweep will announce this work: %s", error)


@functools.cache
def _announcer_of(pid: int) -> Announcer:
    return Announcer()


def announce(queue: str, delay: timedelta = timedelta()) -> None:
    announcer = _announcer_of(os.getpid())
    announcer.thread.submit(announcer.send, queue, delay)
