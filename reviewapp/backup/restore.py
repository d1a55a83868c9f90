"""Restore a backup into an empty instance: the schema as it then was, the files, the rows, then later migrations."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from psycopg import sql

from reviewapp.backup import archive
from reviewapp.backup.archive import BackupError, Manifest, Table
from reviewapp.backup.save import all_tables, columns_of
from reviewapp.base import schema
from reviewapp.base.storage import stored_sha256

MUST_BE_EMPTY = ("accounts_user", "documents_document")
TRIGGERS = """
    SELECT relname, tgname, tgenabled FROM pg_trigger JOIN pg_class ON tgrelid = pg_class.oid
    WHERE relnamespace = current_schema()::regnamespace AND NOT tgisinternal AND tgenabled <> 'D'
"""
TRIGGER_MODES = {"O": "", "A": "ALWAYS", "R": "REPLICA"}


def restore(content: zipfile.ZipFile, manifest: Manifest) -> None:
    _refuse_if_used()
    _create_schema(manifest)
    for name in manifest.files:
        _restore_file(content, name, manifest.sha256[archive.file_member(name)])
    _load_rows(content, manifest)
    schema.migrate()
    _execute(sql.SQL("ANALYZE {}").format(_names(all_tables())))


def _refuse_if_used() -> None:
    for table in all_tables():
        if table.name in MUST_BE_EMPTY and _execute(sql.SQL("SELECT FROM {} LIMIT 1").format(_names([table]))):
            raise BackupError(
                "This instance already has users or documents, and a restore never overwrites. "
                "Set ERRATA_DATA_DIR to a new folder, or DATABASE_URL to an empty database."
            )


def _create_schema(manifest: Manifest) -> None:
    executor = MigrationExecutor(connection)
    wanted = set(manifest.migrations)
    if wanted - executor.loader.disk_migrations.keys():
        raise BackupError("This backup was made by a newer Errata. Upgrade first.")
    if executor.loader.applied_migrations.keys() - wanted:
        raise BackupError("This database has been migrated past the backup's version. Restore into an empty one.")
    connection.prepare_database()
    whole_plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(None, plan=[step for step in whole_plan if (step[0].app_label, step[0].name) in wanted])
    present = {table.name: set(table.columns) for table in all_tables()}
    for table in manifest.tables:
        if present.get(table.name) != set(table.columns):
            raise BackupError(f"The backup's table {table.name} is not one that this version of Errata knows.")


def _restore_file(content: zipfile.ZipFile, name: str, sha256: str) -> None:
    with tempfile.TemporaryFile() as unpacked, content.open(archive.file_member(name)) as member:
        shutil.copyfileobj(member, unpacked)
        default_storage.save(name, File(unpacked))
    if stored_sha256(name) != sha256:
        raise BackupError(f"The storage did not keep {name} as it was written.")


@transaction.atomic
def _load_rows(content: zipfile.ZipFile, manifest: Manifest) -> None:
    tables = all_tables()
    _execute(sql.SQL("LOCK {}").format(_names(tables)))
    _refuse_if_used()
    with _triggers_off():
        _execute(sql.SQL("TRUNCATE {}").format(_names(tables)))
        for table in manifest.tables:
            statement = sql.SQL("COPY {} ({}) FROM STDIN").format(_names([table]), columns_of(table))
            with content.open(table.member) as rows, connection.connection.cursor().copy(statement) as copy:
                shutil.copyfileobj(rows, copy)
        _execute(sql.SQL("SET CONSTRAINTS ALL IMMEDIATE"))
    for sequence, last_value in manifest.sequences.items():
        _execute(sql.SQL("SELECT setval(quote_ident({}), {})").format(sequence, last_value))


@contextmanager
def _triggers_off() -> Iterator[None]:
    """The audit log's triggers would refuse TRUNCATE, and chain the restored events again. Foreign keys stay on."""
    with connection.cursor() as cursor:
        cursor.execute(TRIGGERS)
        triggers = [(sql.Identifier(table), sql.Identifier(name), mode) for table, name, mode in cursor.fetchall()]
    for table, name, _ in triggers:
        _execute(sql.SQL("ALTER TABLE {} DISABLE TRIGGER {}").format(table, name))
    yield
    for table, name, mode in triggers:
        _execute(sql.SQL("ALTER TABLE {} ENABLE {} TRIGGER {}").format(table, sql.SQL(TRIGGER_MODES[mode]), name))


def _names(tables: list[Table]) -> sql.Composable:
    return sql.SQL(", ").join(sql.Identifier(table.name) for table in tables)


def _execute(statement: sql.Composable) -> int:
    with connection.cursor() as cursor:
        cursor.execute(statement.as_string())
        return int(cursor.rowcount)
