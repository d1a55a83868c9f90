"""Whether this instance can process documents."""

from django.db import Error, connection

from reviewapp.jobs import presence


def why_unready(*, needs_worker: bool = True) -> str | None:
    """Why documents cannot be processed now, if they cannot."""
    try:
        workers = presence.workers()
    except Error:
        connection.close()
        return "The database cannot be reached."
    if needs_worker and not workers["documents"]:
        return "No worker is reading documents."
    return None
