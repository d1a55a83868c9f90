"""Back up a running instance.

Tables are copied as rows, not dumped as SQL. So no pg_dump of the right version is needed, and a backup of the
embedded server restores into an older PostgreSQL, by an account that is no superuser.
"""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from psycopg import sql

from reviewapp.backup import archive
from reviewapp.backup.archive import Manifest, Table
from reviewapp.documents.models import Document

CHUNK_BYTES = 2**20
# Sessions are left out, because whoever holds the backup could sign in with one.
LEFT_OUT = ("django_session", "accounts_loginattempt", "accounts_formanswer")
# Leaves out generated columns, which a restore computes again, and partitions, which are read through their parents.
TABLES = """
    SELECT relname, array_agg(attname::text ORDER BY attnum)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = current_schema()::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition
      AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
      AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')
    GROUP BY relname ORDER BY relname
"""
SEQUENCES = "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema() AND last_value > 0"


@dataclass(frozen=True)
class SavedBackup:
    manifest: Manifest
    # Documents whose original was already missing or altered in storage.
    damaged: tuple[str, ...]


def save(target: Path) -> SavedBackup:
    """The file appears only once it is whole, has been read back, and is on the disk."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as scratch:
        draft = Path(scratch) / target.name
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as content:
            saved = _fill(content)
        with draft.open("rb") as file, zipfile.ZipFile(file) as written:
            os.fsync(file.fileno())
            archive.verified_manifest(written)
        draft.replace(target)
    return saved


def _fill(content: zipfile.ZipFile) -> SavedBackup:
    with transaction.atomic(durable=True), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        made_at = timezone.now()
        migrations = tuple(sorted(MigrationRecorder(connection).applied_migrations()))
        tables = tuple(table for table in all_tables() if table.name not in LEFT_OUT)
        hashes = {table.member: archive.write_member(content, table.member, _rows(table)) for table in tables}
        cursor.execute(SEQUENCES)
        sequences = dict(cursor.fetchall())
        originals = list(Document.objects.values_list("pk", "file", "sha256"))
    # A file is stored before its row, so every file that the snapshot names is there by now.
    files = tuple(_stored_names())
    content.compression = zipfile.ZIP_STORED
    for name in files:
        member = archive.file_member(name)
        with default_storage.open(name) as stored:
            hashes[member] = archive.write_member(content, member, stored.chunks())
    manifest = Manifest(archive.FORMAT, made_at, migrations, tables, sequences, files, hashes)
    content.writestr(archive.MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
    damaged = tuple(str(pk) for pk, name, sha256 in originals if hashes.get(archive.file_member(name)) != sha256)
    return SavedBackup(manifest, damaged)


def all_tables() -> list[Table]:
    with connection.cursor() as cursor:
        cursor.execute(TABLES)
        return [Table(name, tuple(columns)) for name, columns in cursor.fetchall()]


def columns_of(table: Table) -> sql.Composable:
    return sql.SQL(", ").join(map(sql.Identifier, table.columns))


def _rows(table: Table) -> Iterator[bytes]:
    statement = sql.SQL("COPY (SELECT {} FROM {}) TO STDOUT").format(columns_of(table), sql.Identifier(table.name))
    rows = bytearray()
    with connection.connection.cursor() as cursor, cursor.copy(statement) as copy:
        for row in copy:
            rows += row
            if len(rows) >= CHUNK_BYTES:
                yield bytes(rows)
                rows.clear()
    yield bytes(rows)


def _stored_names(folder: str = "") -> Iterator[str]:
    folders, names = default_storage.listdir(folder)
    yield from (f"{folder}{name}" for name in sorted(names) if not name.startswith("."))
    for inner in sorted(folders):
        yield from _stored_names(f"{folder}{inner}/")
