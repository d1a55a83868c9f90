"""Growing a demo instance to any size, by copying its rows in SQL.

Each copy is a world of its own, with its own issuers, documents, corrections and facts, so the tables keep the
proportions that the real workflow gave them. Copies share the stored files.
"""

from math import ceil

from psycopg import Connection

# Above any id of the demo, so that `id + copy * STRIDE` is free.
STRIDE = 10_000
TEAMS = 7
USERS, DOCUMENTS = "accounts_user", "documents_document"
_PREFIXES = ("documents_", "dashboards_", "memory_")
_SHARED = {"memory_policy", "memory_collection", "memory_playbook", "memory_playbookversion"}


def _uuid(text: str) -> str:
    return f"md5({text}::text || copy)::uuid"


def _numbered(column: str) -> str:
    return f"{column} || ' ' || copy"


# Copies reach back over two more years.
_EARLIER = "(copy % 730) * interval '1 day'"
_CHANGED = {
    f"{USERS}.username": "username || '-' || copy",
    f"{DOCUMENTS}.sha256": "encode(sha256((sha256 || copy)::bytea), 'hex')",
    f"{DOCUMENTS}.file_name": "copy || '-' || file_name",
    f"{DOCUMENTS}.uploaded_at": f"uploaded_at - {_EARLIER}",
    f"{DOCUMENTS}.decided_at": f"decided_at - {_EARLIER}",
    **{f"dashboards_{name}.at": f"at - {_EARLIER}" for name in ("tally", "columntally", "mistake", "runtally")},
    "memory_issuer.name": _numbered("name"),
    **{f"memory_issuername.{column}": _numbered(column) for column in ("name", "key", "stem")},
    "memory_issueridentifier.value": _numbered("value"),
    "memory_filing.key": _uuid("key"),
    "memory_filing.approved_at": f"approved_at - {_EARLIER}",
    "memory_episode.source": _numbered("source"),
    "audit_event.subject_id": f"CASE subject_type WHEN 'document' THEN {_uuid('subject_id')}::text ELSE subject_id END",
}


def multiply(database: Connection, documents: int) -> None:
    """The audit log is copied for its bulk, and so its chain no longer verifies."""
    copies = ceil(documents / database.execute(f"SELECT count(*) FROM {DOCUMENTS}").fetchone()[0]) - 1
    names = [name for (name,) in database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]
    tables = [*(name for name in names if name.startswith(_PREFIXES) and name not in _SHARED), "audit_event"]
    wide_facts = [pk for (pk,) in database.execute("SELECT id FROM memory_fact WHERE issuer_id IS NULL")]
    with database.transaction():
        # No triggers, and no checking of each foreign key.
        database.execute("SET LOCAL session_replication_role = replica")
        _copy(database, USERS, TEAMS - 1, tables, wide_facts)
        for table in tables:
            _copy(database, table, copies, tables, wide_facts)
    database.execute("VACUUM ANALYZE")
    database.execute("CHECKPOINT")


def _copy(database: Connection, table: str, copies: int, tables: list[str], wide_facts: list[int]) -> None:
    columns = _columns(database, table)
    values = [_value(table, name, kind, target, tables, wide_facts) for name, kind, target in columns]
    # A fact for all issuers exists once; the copies' uses point at it.
    key = {"memory_fact": "id", "memory_factversion": "fact_id"}.get(table)
    only = f"WHERE {key} <> ALL('{{{','.join(map(str, wide_facts))}}}')" if key else ""
    listed = ", ".join(f'"{name}"' for name, *_ in columns)
    database.execute(
        f"WITH original AS MATERIALIZED (SELECT * FROM {table} {only}) INSERT INTO {table} ({listed}) "
        f"SELECT {', '.join(values)} FROM generate_series(1, {copies}) copy, original"
    )
    if ("id", "bigint", table) in columns:
        database.execute(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), {(copies + 1) * STRIDE})")


def _columns(database: Connection, table: str) -> list[tuple[str, str, str | None]]:
    """Name, type, and the table whose key it holds, if any."""
    query = """
        SELECT attname, atttypid::regtype::text,
            CASE WHEN attname = 'id' THEN attrelid ELSE confrelid END::regclass::text
        FROM pg_attribute LEFT JOIN pg_constraint ON conrelid = attrelid AND conkey = ARRAY[attnum] AND contype = 'f'
        WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    """
    return database.execute(query, [table]).fetchall()


def _value(table: str, name: str, kind: str, target: str | None, tables: list[str], wide_facts: list[int]) -> str:
    if changed := _CHANGED.get(f"{table}.{name}"):
        return changed
    if kind == "vector":
        return "NULL"
    if target == USERS:
        return f"{name} + copy % {TEAMS} * {STRIDE}"
    if target not in tables:
        return f'"{name}"'
    moved = _uuid(name) if kind == "uuid" else f"{name} + copy * {STRIDE}"
    if target == "memory_fact" and wide_facts:
        return f"CASE WHEN {name} IN ({', '.join(map(str, wide_facts))}) THEN {name} ELSE {moved} END"
    return moved
