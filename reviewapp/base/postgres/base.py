"""Django's PostgreSQL backend, which also starts the embedded server, adds extensions and outlives a restart."""

from typing import Any

import psycopg
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool

EXTENSIONS = ("vector", "pg_trgm")


class DatabaseWrapper(base.DatabaseWrapper):
    def get_connection_params(self) -> dict[str, Any]:
        if settings.ERRATA_EMBEDDED_DATABASE:
            # Imported here because it needs POSIX, which a server of one's own does not.
            from reviewapp.base.postgres.cluster import embedded

            embedded().join()
        return super().get_connection_params()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        if not self.pool:
            return connection
        try:
            ConnectionPool.check_connection(connection)
        except psycopg.OperationalError:
            # One dead connection means that the server restarted, so all are replaced now. The pool itself would find
            # them one by one, with ever longer waits.
            self.pool.putconn(connection)
            self.pool.check()
            return super().get_new_connection(conn_params)
        return connection

    def prepare_database(self) -> None:
        """Django calls this before it migrates."""
        for name in EXTENSIONS:
            try:
                with self.cursor() as cursor:
                    cursor.execute(f"CREATE EXTENSION IF NOT EXISTS {name}")
            except DatabaseError as error:
                raise ImproperlyConfigured(
                    f"The database lacks the {name} extension, and creating it failed: {str(error).splitlines()[0]}. "
                    f"Install it on the server, then run `CREATE EXTENSION {name};` in this database as a superuser."
                ) from None
