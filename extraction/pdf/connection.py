"""Sends one file's requests to the reader processes, and counts their time against the file's limit."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from extraction.errors import LimitExceededError
from extraction.pdf.file_format import identify
from extraction.pdf.limits import Limits
from extraction.pdf.messages import ReaderRequest, Source, Task
from extraction.pdf.readers import READERS, ReaderPool

T = TypeVar("T")


class Connection:
    def __init__(self, path: Path, limits: Limits, password: str | None = None) -> None:
        self._path = path.absolute()
        self._limits = limits
        self._password = password
        self._seconds_left = limits.seconds

    @cached_property
    def source(self) -> Source:
        status = self._path.stat()
        stamp = f"{status.st_size}:{status.st_mtime_ns}"
        return Source(str(self._path), identify(self._path, self._limits), stamp, self._password)

    def ask_each(self, tasks: Sequence[Task], answer: type[T], *, pool: ReaderPool = READERS) -> Iterator[T]:
        """Answers in order, from as many readers at once as the pool lends to one file."""
        width = min(len(tasks), pool.readers_per_file)
        if width <= 1:
            yield from (self.ask(task, answer, pool=pool) for task in tasks)
            return
        threads = ThreadPoolExecutor(width)
        try:
            yield from threads.map(lambda task: self.ask(task, answer, pool=pool, share=1 / width), tasks)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def ask(self, task: Task, answer: type[T], *, pool: ReaderPool = READERS, share: float = 1) -> T:
        """Only `share` of the time counts against the limit, for a task that runs beside others."""
        request = ReaderRequest(self.source, replace(self._limits, seconds=self._seconds_left), task)
        try:
            with pool.slots:  # Waiting behind other files does not count against this one's limit.
                started = time.monotonic()
                result = pool.ask(request, answer)
        except TimeoutError:
            raise LimitExceededError(
                f"Reading the file took longer than the limit of {self._limits.seconds:g} seconds."
            ) from None
        self._seconds_left -= share * (time.monotonic() - started)
        return result
