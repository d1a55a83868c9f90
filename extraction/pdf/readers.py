"""Long-lived reader processes, lent to one thread at a time.

PDFium is not thread-safe, and a file can crash it, hang it or make it swallow memory. None of that may reach the
web or worker process.
"""

import atexit
import math
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import TypeVar

import msgspec

import extraction
from extraction.errors import LimitExceededError, PasswordNeededError, UnreadableFileError
from extraction.pdf.limits import MEGABYTE, Limits, megabytes
from extraction.pdf.messages import OUT_OF_MEMORY_STATUS, ReaderReply, ReaderRequest

T = TypeVar("T")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_ERRORS = {error.__name__: error for error in (UnreadableFileError, PasswordNeededError, LimitExceededError)}
# The only variables that a reader inherits, so that it gets none of the application's secrets.
_INHERITED = ("PATH", "HOME", "TMPDIR", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH")
_STANDARD_ERROR = 2


class Reader:
    def __init__(self, idle_seconds: float, niceness: int) -> None:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self._pipe, readers_end = multiprocessing.Pipe()
        # In a group of its own, the reader is not hit by the Ctrl-C that asks its parent to finish and stop.
        self.process = subprocess.Popen(
            [sys.executable, "-m", "extraction.pdf.child", str(os.getpid()), str(idle_seconds)],
            stdin=readers_end.fileno(),
            stdout=_STANDARD_ERROR,  # What a library prints must not land in a command's output.
            cwd=Path(extraction.__file__).parent.parent,
            env=environment | {"OPENBLAS_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1"},
            process_group=0,
        )
        readers_end.close()
        os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + niceness)
        self.last_path = ""

    def exchange(self, request: ReaderRequest) -> ReaderReply | None:
        """None if the reader has died. Raises TimeoutError."""
        self.last_path = request.source.path
        try:
            self._pipe.send_bytes(msgspec.msgpack.encode(request))
            if self._pipe.poll(request.limits.seconds):
                return msgspec.msgpack.decode(self._pipe.recv_bytes(), type=ReaderReply)
        except (EOFError, OSError):
            return None
        raise TimeoutError

    def stop(self) -> int:
        self.process.kill()
        self._pipe.close()
        return self.process.wait()


class ReaderPool:
    """At most `size` readers. One that has grown past `keep_below` bytes is replaced when it comes back."""

    def __init__(self, *, size: int, keep_below: int, idle_seconds: float = math.inf, niceness: int = 0) -> None:
        self._idle_seconds = idle_seconds
        self._size = size
        # How far below this process's priority its readers run.
        self.niceness = niceness
        self.readers_per_file = min(size, 2, _CORES)
        self._keep_below = keep_below
        self._reset()
        os.register_at_fork(after_in_child=self._reset)
        atexit.register(self.close)

    def _reset(self) -> None:
        self.slots = threading.BoundedSemaphore(self._size)
        self._lock = threading.Lock()
        self._idle: list[Reader] = []

    def warm_up(self, count: int) -> None:
        """Starts readers without waiting for them."""
        with self._lock:
            self._idle += [self._start() for _ in range(count - len(self._idle))]

    def close(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for reader in idle:
            reader.stop()

    def ask(self, request: ReaderRequest, answer: type[T]) -> T:
        """Call it while holding one of `slots`. Raises TimeoutError, or one of `extraction.errors`."""
        # A reader can die through no fault of this file (an earlier file, the system), so a fresh one tries again.
        reply = self._attempt(self._take(request.source.path), request) or self._attempt(self._start(), request)
        if reply is None:
            raise UnreadableFileError("The file is damaged: it crashed the reader, twice.")
        if reply.error:
            raise _ERRORS[reply.error](reply.message)
        return msgspec.msgpack.decode(reply.result, type=answer)

    def _take(self, path: str) -> Reader:
        with self._lock:
            while self._idle:
                reader = next((reader for reader in self._idle if reader.last_path == path), self._idle[-1])
                self._idle.remove(reader)
                if reader.process.poll() is None:
                    return reader
                reader.stop()
        return self._start()

    def _start(self) -> Reader:
        return Reader(self._idle_seconds, self.niceness)

    def _attempt(self, reader: Reader, request: ReaderRequest) -> ReaderReply | None:
        try:
            reply = reader.exchange(request)
        except BaseException:
            reader.stop()
            raise
        if reply is None:
            _raise_if_limit(reader.stop(), request.limits)
        elif reply.resident_bytes > self._keep_below:
            reader.stop()
        else:
            with self._lock:
                self._idle.append(reader)
        return reply


def _raise_if_limit(status: int, limits: Limits) -> None:
    if status == -signal.SIGXCPU:
        raise TimeoutError
    if status == OUT_OF_MEMORY_STATUS:
        raise LimitExceededError(
            f"Reading the file needs more memory than the limit of {megabytes(limits.memory_bytes)}."
        )


READERS = ReaderPool(size=min(4, max(2, _CORES)), keep_below=300 * MEGABYTE)
# These exit after a minute without work, because the OCR models take much memory. They yield to the others.
OCR_READERS = ReaderPool(size=2, keep_below=900 * MEGABYTE, idle_seconds=60, niceness=5)
