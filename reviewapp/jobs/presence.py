"""Which workers are alive. Each keeps a named connection open, so PostgreSQL knows, and nobody writes heartbeats."""

import select
import threading
from collections import Counter
from collections.abc import Callable

import psycopg
from django.db import Error, connection

PREFIX = "errata worker "


def register_worker(queue: str, *, on_lost: Callable[[str], None]) -> None:
    """Count as a worker of this queue until the process ends. If the database goes away, `on_lost` is told so."""
    idle = psycopg.connect(**{**connection.get_connection_params(), "application_name": PREFIX + queue})

    def watch() -> None:
        # This returns only when the server closes the connection: it sends nothing else on an idle one.
        select.select([idle], [], [])
        on_lost("it lost the database")

    threading.Thread(target=watch, name="presence", daemon=True).start()


def workers() -> Counter[str]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT application_name FROM pg_stat_activity "
            "WHERE datname = current_database() AND starts_with(application_name, %s)",
            [PREFIX],
        )
        return Counter(name.removeprefix(PREFIX) for (name,) in cursor.fetchall())


def why_unready(*, needs_worker: bool = True) -> str | None:
    """Why documents cannot be processed now, if they cannot."""
    try:
        alive = workers()
    except Error:
        connection.close()
        return "The database cannot be reached."
    if needs_worker and not alive["documents"]:
        return "No worker is reading documents."
    return None
