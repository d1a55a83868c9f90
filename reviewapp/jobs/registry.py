"""The kinds of job. An app declares its own in `tasks.py`, which is imported when a kind is first looked up."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, TypeVar, get_args

from django.utils.module_loading import autodiscover_modules

Queue = Literal["documents", "scans", "model", "learning", "notices", "background"]
QUEUES: tuple[Queue, ...] = get_args(Queue)
Handler = TypeVar("Handler", bound=Callable[..., object])


@dataclass(frozen=True)
class JobKind:
    name: str
    handler: Callable[..., object]
    queue: Queue
    lease: timedelta
    max_attempts: int
    on_give_up: Callable[..., object] | None
    counts_as_pending: bool
    every: timedelta | None


_kinds: dict[str, JobKind] = {}


def job(
    name: str,
    *,
    queue: Queue,
    lease: timedelta = timedelta(minutes=10),
    max_attempts: int = 3,
    on_give_up: Callable[..., object] | None = None,
    counts_as_pending: bool = True,
    every: timedelta | None = None,
) -> Callable[[Handler], Handler]:
    """Declare an idempotent handler, which is called with the job's arguments and outside any transaction.

    `lease` is the longest that one attempt may take. After the last attempt, `on_give_up(reason, **arguments)` runs.
    """
    if queue not in QUEUES:
        raise ValueError(f"The job {name!r} names an unknown queue, {queue!r}.")

    def register(handler: Handler) -> Handler:
        if name in _kinds:
            raise ValueError(f"Two jobs are named {name!r}.")
        _kinds[name] = JobKind(name, handler, queue, lease, max_attempts, on_give_up, counts_as_pending, every)
        return handler

    return register


def periodic(
    name: str, *, every: timedelta, queue: Queue = "background", lease: timedelta = timedelta(hours=1)
) -> Callable[[Handler], Handler]:
    """Declare a job with no arguments that runs at first start, and then whenever `every` has passed."""
    return job(name, queue=queue, lease=lease, counts_as_pending=False, every=every)


@functools.cache
def kinds() -> dict[str, JobKind]:
    autodiscover_modules("tasks")
    return _kinds
