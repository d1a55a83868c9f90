"""Bring the database up to date, or say plainly why it cannot be used."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, connections
from django.db.migrations.executor import MigrationExecutor

EXTENSIONS = ("vector", "pg_trgm")


def is_current() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if unknown := sorted(loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        raise CommandError(
            f"This database has the migration {'.'.join(unknown[0])}, from a newer Errata or from an app that is "
            "missing from ERRATA_EXTRA_APPS. Upgrade first, or add the app."
        )
    return not executor.migration_plan(loader.graph.leaf_nodes())


def migrate(report: Callable[[str], None] = lambda _: None) -> None:
    if is_current():
        return
    report("Setting up the database ...")
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('migrations'))")
    try:
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    finally:
        connection.close()


def require_current() -> None:
    """Migrates the embedded database. An operator's own database is only checked: they decide when to migrate it."""
    if settings.ERRATA_EMBEDDED_DATABASE:
        migrate()
    elif not is_current():
        raise CommandError("The database is not up to date. Run `errata migrate` first.")


def create_extensions(using: str, **_: Any) -> None:
    for name in EXTENSIONS:
        try:
            with connections[using].cursor() as cursor:
                cursor.execute(f"CREATE EXTENSION IF NOT EXISTS {name}")
        except DatabaseError as error:
            raise ImproperlyConfigured(
                f"The database lacks the {name} extension, and creating it failed: {str(error).splitlines()[0]}. "
                f"Install it on the server, then run `CREATE EXTENSION {name};` in this database as a superuser."
            ) from None
