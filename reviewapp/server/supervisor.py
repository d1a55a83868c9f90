"""Runs an instance's processes as children, and restarts any that ends.

Children are forked from a parent that has imported everything. So they start in milliseconds and share most of their
memory, and every queue can afford processes of its own.
"""

import gc
import logging
import os
import select
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, NoReturn

from django.db import OperationalError, connections

log = logging.getLogger(__name__)

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
GRACE_SECONDS = 10
HEALTHY_AFTER_SECONDS = 5
LONGEST_PAUSE_SECONDS = 4


@dataclass
class Child:
    name: str
    run: Callable[[], object]
    once: bool = False
    pid: int | None = None
    starts_at: float = 0
    pause: float = 0


class Supervisor:
    def __init__(self, children: Iterable[Child], *, not_inherited: Iterable[IO[bytes]] = ()) -> None:
        self.children = list(children)
        self.not_inherited = list(not_inherited)
        self.stopping = False
        # Only the parent keeps the writing end open, so a child's read returns when the parent dies.
        self._parent_pipe, self._parent_pipe_writer = os.pipe()
        self._wakeups, self._waker = os.pipe()
        os.set_blocking(self._waker, False)

    def run(self, *, watch: Callable[[], None] = lambda: None) -> None:
        """Supervise until a stop signal. `watch` is called about once a second."""
        signal.set_wakeup_fd(self._waker, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for number in STOP_SIGNALS:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, self._request_stop)
        gc.freeze()
        try:
            while not self.stopping:
                self._reap()
                watch()
                self._start_due()
                self._sleep(0.1 if any(child.pid is None for child in self.children) else 1)
        finally:
            self._stop_children()

    def _request_stop(self, *_: object) -> None:
        self.stopping = True

    def _sleep(self, seconds: float) -> None:
        if select.select([self._wakeups], [], [], seconds)[0]:
            os.read(self._wakeups, 1024)

    def _start_due(self) -> None:
        for child in self.children:
            if child.pid is None and child.starts_at <= time.monotonic() and not self.stopping:
                connections.close_all()
                sys.stdout.flush()
                # Signals are blocked across the fork. Until the child has its own handlers, ours would swallow them.
                signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
                child.starts_at, child.pid = time.monotonic(), os.fork()
                if child.pid == 0:
                    self._run_as_child(child)
                signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
                log.info("Started %s", child.name, extra={"part": child.name, "part_pid": child.pid})

    def _run_as_child(self, child: Child) -> NoReturn:
        status = 1
        try:
            self._detach_from_parent()
            child.run()
            status = 0
        except OperationalError as error:
            log.warning("The %s process cannot use the database: %s", child.name, str(error).partition("\n")[0])
        except Exception:
            log.exception("The %s process failed", child.name)
        finally:
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(status)

    def _detach_from_parent(self) -> None:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        for descriptor in (self._parent_pipe_writer, self._wakeups, self._waker):
            os.close(descriptor)
        for resource in self.not_inherited:
            resource.close()
        threading.Thread(target=self._end_with_parent, name="parent watch", daemon=True).start()

    def _end_with_parent(self) -> None:
        os.read(self._parent_pipe, 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        os._exit(1)

    def _reap(self) -> None:
        for child in list(self.children):
            if child.pid is None:
                continue
            pid, status = os.waitpid(child.pid, os.WNOHANG)
            if not pid:
                continue
            child.pid = None
            if child.once:
                self.children.remove(child)
            elif not self.stopping:
                self._plan_restart(child, os.waitstatus_to_exitcode(status))

    def _plan_restart(self, child: Child, exit_code: int) -> None:
        if exit_code:
            log.warning("The %s process ended with status %d, and will be restarted.", child.name, exit_code)
        was_healthy = time.monotonic() - child.starts_at > HEALTHY_AFTER_SECONDS
        child.pause = 0 if was_healthy else min(child.pause * 2 or 0.1, LONGEST_PAUSE_SECONDS)
        child.starts_at = time.monotonic() + child.pause

    def _stop_children(self) -> None:
        self.stopping = True
        for number in (signal.SIGTERM, signal.SIGKILL):
            for pid in self._running():
                os.kill(pid, number)
            deadline = time.monotonic() + GRACE_SECONDS
            while self._running() and time.monotonic() < deadline:
                self._sleep(0.1)
                self._reap()

    def _running(self) -> list[int]:
        return [child.pid for child in self.children if child.pid is not None]
