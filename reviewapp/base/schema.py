"""Bring the database up to date, or say plainly why it cannot be used."""

from collections.abc import Callable

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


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
