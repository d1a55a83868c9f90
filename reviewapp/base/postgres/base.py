"""Django's PostgreSQL backend, which also starts the embedded server on first use and outlives a server restart."""

from typing import Any

import psycopg
from django.conf import settings
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool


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
