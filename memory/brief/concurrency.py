"""Running a query beside the caller's own, on threads that keep their connections: opening one costs more."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

Result = TypeVar("Result")
_THREADS = 2
_kept: set[BaseDatabaseWrapper] = set()


def start_query(query: Callable[[], Result]) -> Future[Result]:
    if not connection.in_atomic_block:
        return _threads_of(os.getpid()).submit(_run, query)
    # Another connection could not see what this transaction has written.
    done: Future[Result] = Future()
    done.set_result(query())
    return done


def release_connections() -> None:
    """End the threads and their connections, which would keep a database from being dropped."""
    _threads_of(os.getpid()).shutdown()
    _threads_of.cache_clear()
    while _kept:
        kept = _kept.pop()
        kept.inc_thread_sharing()
        kept.close()


@cache
def _threads_of(process: int) -> ThreadPoolExecutor:
    """By process, because threads do not survive a fork."""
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
        else:
            _kept.add(connections[DEFAULT_DB_ALIAS])
