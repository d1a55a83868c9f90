"""The broker: ERRATA_BROKER_URL, or PGMQ in a side database of the embedded PostgreSQL.

PGMQ's client drops connection options such as `sslmode`, so it is never pointed at DATABASE_URL.
"""

from django.conf import settings

from reviewapp.base.folders import socket_dir
from reviewapp.jobs.registry import QUEUES

TIMEOUT_SECONDS = 3


def is_embedded() -> bool:
    return not settings.ERRATA_BROKER_URL


def url() -> str:
    return settings.ERRATA_BROKER_URL or "pgmq://embedded"


def transport_options() -> dict[str, object]:
    if not is_embedded():
        return {"global_keyprefix": "errata:", "socket_connect_timeout": TIMEOUT_SECONDS, "socket_timeout": 10}
    return {
        "conn_string": f"host={socket_dir(settings.ERRATA_DATA_DIR)} port=5432 dbname=postgres user=errata",
        "init_extension": False,
        "pool_size": 1,
        "pool_timeout": TIMEOUT_SECONDS,
        "visibility_timeout": 60,
        # An idle worker sleeps on LISTEN, so it starts at once and yet hardly ever polls.
        "use_notify": True,
        "notify_throttle_interval_ms": 0,
        "wait_time_seconds": 0,
        "polling_interval": 2,
    }


def prepare() -> None:
    """Start the embedded broker, if that is the one in use, and create what it lacks."""
    if not is_embedded():
        return
    from pgmq.install import get_embedded_install_sql

    from reviewapp.base.postgres.cluster import embedded

    embedded().join()
    with embedded().connect() as connection, connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(hashtext('broker set-up'))")
        if not connection.execute("SELECT 1 FROM pg_namespace WHERE nspname = 'pgmq'").fetchone():
            connection.execute(get_embedded_install_sql().encode())
            # Messages need not wait for the disk, because the sweep makes up for any that are lost.
            connection.execute("ALTER DATABASE postgres SET synchronous_commit = off")
        present = {name for (name,) in connection.execute("SELECT queue_name FROM pgmq.meta")}
        for queue in set(QUEUES) - present:
            connection.execute("SELECT pgmq.create(%s), pgmq.enable_notify_insert(%s, 0)", [queue, queue])
