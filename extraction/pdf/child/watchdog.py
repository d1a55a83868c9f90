"""The limits that the reader puts on itself. They hold even when its parent is gone."""

import math
import os
import resource
import threading
import time
from pathlib import Path

from extraction.pdf.limits import DEFAULT_LIMITS, Limits
from extraction.pdf.messages import OUT_OF_MEMORY_STATUS

_STATM = Path("/proc/self/statm")


def resident_bytes() -> int:
    if _STATM.exists():
        return int(_STATM.read_bytes().split()[1]) * resource.getpagesize()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # macOS: the peak, in bytes


class Watchdog:
    """Watches from a thread, which keeps running during a call into PDFium because ctypes releases the GIL.

    Linux's parent-death signal would not do: it fires when the thread that started the reader ends.
    """

    def __init__(self, parent: int, idle_seconds: float) -> None:
        self._idle_seconds = idle_seconds
        self._last_used = time.monotonic()
        self._parent = parent
        self._memory_bytes = DEFAULT_LIMITS.memory_bytes
        self._working = threading.Event()
        _set_soft_limit(resource.RLIMIT_CORE, 0)
        threading.Thread(target=self._watch, daemon=True).start()

    def begin(self, limits: Limits) -> None:
        self._memory_bytes = limits.memory_bytes
        _set_soft_limit(
            resource.RLIMIT_CPU, math.ceil(time.process_time() + max(1, limits.seconds) * (os.cpu_count() or 1))
        )
        # A loose limit, behind the check of resident memory: libraries reserve far more than they use,
        # and a failed allocation looks like any other crash.
        _set_soft_limit(resource.RLIMIT_DATA, 2 * max(limits.memory_bytes, DEFAULT_LIMITS.memory_bytes))
        self._working.set()

    def end(self) -> None:
        self._check_memory()
        self._last_used = time.monotonic()
        self._working.clear()

    def _check_memory(self) -> None:
        if resident_bytes() > self._memory_bytes:
            os._exit(OUT_OF_MEMORY_STATUS)

    def _watch(self) -> None:
        while os.getppid() == self._parent:
            if self._working.wait(timeout=1):
                self._check_memory()
                time.sleep(0.05)
            elif time.monotonic() - self._last_used > self._idle_seconds:
                break
        os._exit(0)


def _set_soft_limit(which: int, value: int) -> None:
    hard = resource.getrlimit(which)[1]
    resource.setrlimit(which, (value if hard == resource.RLIM_INFINITY else min(value, hard), hard))
