"""Running a query on another thread. The threads keep their connections, as opening one is slower than a query."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from django.db import InterfaceError, OperationalError, connection

Result = TypeVar("Result")
_THREADS = 2


def start_query(query: Callable[[], Result]) -> Future[Result]:
    if not connection.in_atomic_block:
        return _threads_of(os.getpid()).submit(_run, query)
    # Another connection could not see what this transaction has written.
    done: Future[Result] = Future()
    done.set_result(query())
    return done


@cache
def _threads_of(process: int) -> ThreadPoolExecutor:
    """One pool for each process, because threads do not survive a fork."""
    return ThreadPoolExecutor(_THREADS, thread_name_prefix="recall")


def _run(query: Callable[[], Result]) -> Result:
    try:
        return query()
    except (InterfaceError, OperationalError):
        # The database may have restarted since this thread last spoke to it.
        connection.close()
        return query()
    finally:
        if connection.settings_dict["OPTIONS"].get("pool"):
            connection.close()
