"""What admins do to tables and their columns."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from extraction.fields import COLUMN_TYPES, FieldSpec, TableSpec
from reviewapp.accounts.models import User
from reviewapp.administration.catalog import apply_changes
from reviewapp.administration.naming import require_unique_label, valid_label, valid_name
from reviewapp.audit.log import record
from reviewapp.base.errors import ConflictError, InvalidInputError, NotFoundError
from reviewapp.base.text import optional_text, storable
from reviewapp.catalog.models import OTHER, DocumentType, TableColumn, TypeTable
from reviewapp.documents.locking import lock_all
from reviewapp.documents.models import Document, Status, StoredTable
from reviewapp.documents.tables import unread_table
from reviewapp.jobs.queue import enqueue

MOST_COLUMNS = 50
# Memory names a column "table.column", and has room for this much.
_LONGEST_FULL_NAME = 100
_WITH_FIXED_COLUMNS = ("income_statement", "balance_sheet", "cash_flow_statement")


def table_named(doc_type: DocumentType, name: str) -> TypeTable:
    if table := doc_type.tables.filter(name=storable(name)).first():
        return table
    raise NotFoundError(f"The type “{doc_type}” has no table “{storable(name)[:80]}”.")


def takes_columns(table: TypeTable) -> bool:
    return not (table.built_in and table.name in _WITH_FIXED_COLUMNS)


@transaction.atomic
def add_table(
    doc_type: DocumentType, *, name: str, label: str, columns: Sequence[FieldSpec], key: Sequence[str], user: User
) -> TypeTable:
    """It starts switched on."""
    if doc_type.name == OTHER:
        raise InvalidInputError("The type “other” has no tables. Add a document type for these documents.")
    name, label, names = valid_name(name), valid_label(label), [column.name for column in columns]
    if repeated := [each for each, times in Counter(names).items() if times > 1]:
        raise InvalidInputError(f"Two columns are named “{storable(repeated[0])[:80]}”.")
    if not key or len(set(key)) < len(key) or not set(key) <= set(names):
        raise InvalidInputError("The key must list one or more of the table's columns, each once.")
    DocumentType.objects.select_for_update(no_key=True).get(pk=doc_type.pk)
    if doc_type.tables.filter(name=name).exists() or name in doc_type.specs:
        raise ConflictError(f"The type “{doc_type}” already has a table or a field named “{name}”.")
    require_unique_label(label, doc_type.tables.all(), "table")
    if (namesake := TypeTable.objects.filter(name=name).first()) and (namesake.built_in or namesake.key != list(key)):
        why = "is built in" if namesake.built_in else f"has the key {', '.join(namesake.key)}"
        raise ConflictError(f"The table “{name}” of “{namesake.doc_type}” {why}. Choose another name.")
    table = doc_type.tables.create(name=name, label=label, key=list(key))
    for column in columns:
        _create_column(table, column)
    record(user, "table.added", doc_type, table=name, label=label, columns=names, key=list(key))
    _follow(table)
    return table


@transaction.atomic
def update_table(table: TypeTable, *, label: str, enabled: bool, user: User | None) -> None:
    """Switching it off hides it on every document and deletes nothing."""
    if (label := valid_label(label)) != table.label:
        require_unique_label(label, table.doc_type.tables.exclude(pk=table.pk), "table")
    if changes := apply_changes(table, label=label, enabled=enabled):
        record(user, "table.changed", table.doc_type, table=table.name, changes=changes)
        TypeTable.objects.filter(pk=table.pk, enabled=False, resting_since=None).update(resting_since=timezone.now())
        _follow(table)


@transaction.atomic
def add_column(table: TypeTable, column: FieldSpec, *, user: User) -> TableColumn:
    """Adding it twice changes nothing."""
    if not takes_columns(table):
        raise InvalidInputError("A statement has only its line, amount and prior amount. Add a table of your own.")
    TypeTable.objects.select_for_update(no_key=True).get(pk=table.pk)
    if known := table.columns.filter(name=valid_name(column.name), type=column.type).first():
        return known
    added = _create_column(table, column)
    record(
        user, "column.added", table.doc_type, table=table.name, column=added.name, label=added.label, type=added.type
    )
    _follow(table)
    return added


@transaction.atomic
def update_column(column: TableColumn, *, label: str, description: str, user: User) -> None:
    table = column.table
    if (label := valid_label(label)) != column.label:
        require_unique_label(label, table.columns.exclude(pk=column.pk), "column")
    if changes := apply_changes(column, label=label, description=optional_text(description, what="description")):
        record(user, "column.changed", table.doc_type, table=table.name, column=column.name, changes=changes)
        _follow(table)


def _create_column(table: TypeTable, column: FieldSpec) -> TableColumn:
    name, label = valid_name(column.name), valid_label(column.label)
    if column.type not in COLUMN_TYPES:
        raise InvalidInputError(
            f"The column “{label}” cannot be a yes/no or a choice, because a phrase decides those for a whole "
            "document. Give it the type “text”."
        )
    if len(f"{table.name}.{name}") > _LONGEST_FULL_NAME:
        raise InvalidInputError(f"A table's name and a column's may have {_LONGEST_FULL_NAME - 1} characters together.")
    if table.columns.count() >= MOST_COLUMNS:
        raise InvalidInputError(f"A table may have {MOST_COLUMNS} columns.")
    if other := TableColumn.objects.filter(table__name=table.name, name=name).exclude(type=column.type).first():
        raise ConflictError(
            f"The column “{other}” of “{other.table}” already has the type “{other.get_type_display()}”. One name has "
            "one type of value, so choose that type of value, or another name."
        )
    require_unique_label(label, table.columns.all(), "column")
    description = optional_text(column.description, what="description")
    return table.columns.create(name=name, label=label, type=column.type, description=description)


def _follow(table: TypeTable) -> None:
    _put_on_waiting_documents(table.doc_type_id, table.spec, enabled=table.enabled)
    enqueue("follow-catalog", doc_type=table.doc_type_id)
    enqueue("follow-table", doc_type=table.doc_type_id, name=table.name)


def _put_on_waiting_documents(doc_type: str, spec: TableSpec, *, enabled: bool) -> None:
    """This is not left to a job, because an approval would meanwhile cover a table that its reviewer has not seen."""
    waiting = lock_all(Document.objects.filter(doc_type=doc_type, status=Status.IN_REVIEW).only("decided_at"))
    if enabled:
        StoredTable.objects.bulk_create([unread_table(each, spec) for each in waiting], 1000, ignore_conflicts=True)
    Document.objects.filter(pk__in=[each.pk for each in waiting]).update(version=F("version") + 1, refreshes=0)
