"""Exporting and importing this instance's memory."""

from collections.abc import Iterator
from pathlib import PurePath

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from extraction.pdf.limits import MEGABYTE
from memory.models import Collection, Policy
from memory.upkeep.exporting import export_memory
from memory.upkeep.importing import import_memory
from memory.upkeep.memory_file import MemoryFileError, read_memory_file
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import InvalidInputError, TooLargeError
from reviewapp.base.text import optional_text, storable
from reviewapp.catalog.models import DocumentType, Field, TypeTable
from reviewapp.jobs.queue import enqueue
from reviewapp.learning.briefing import fields_and_columns
from reviewapp.memory_admin.models import Import

_NAME_LENGTH = 200


def exported(*, user: User | None, with_episodes: bool) -> Iterator[bytes]:
    record(user, "memory.exported", Policy.current(), episodes=with_episodes)
    columns = (each for table in TypeTable.objects.prefetch_related("columns") for each in table.spec.column_fields)
    specs = (*(field.spec for field in Field.objects.all()), *columns)
    return export_memory({each.name: each.type for each in specs}, with_episodes=with_episodes)


@transaction.atomic
def accept_import(file: "File[bytes]", *, collection: str | None, user: User | None) -> Import:
    """Refuses a faulty file whole. A sound one waits for `finish_import`."""
    if (file.size or 0) > settings.ERRATA_MAX_FILE_MB * MEGABYTE:
        limit = f"{settings.ERRATA_MAX_FILE_MB} MB"
        raise TooLargeError(f"The file is over the limit of {limit}. Export it again without its episodes.")
    content = file.read()
    try:
        read_memory_file(content)
    except MemoryFileError as error:
        raise InvalidInputError(f"{error} Nothing was imported.") from error
    file_name = storable(PurePath(file.name or "").name)[:_NAME_LENGTH]
    name = optional_text(collection, what="collection's name", limit=_NAME_LENGTH) or PurePath(file_name).stem
    target, _ = Collection.objects.get_or_create(name=name or "Imported")
    record(user, "memory.imported", target, name=target.name, file=file_name)
    return Import.objects.create(file_name=file_name, content=content, collection=target, user=user)


@transaction.atomic
def start_import(file: "File[bytes]", *, collection: str | None, user: User) -> Import:
    """Leaves the import to a job, because backtesting each fact takes too long for a request."""
    accepted = accept_import(file, collection=collection, user=user)
    enqueue("import-memory", import_id=accepted.pk)
    return accepted


def finish_import(import_id: int) -> Import:
    accepted = Import.objects.get(pk=import_id)
    if accepted.finished_at is None:
        imported = import_memory(
            read_memory_file(bytes(accepted.content)),
            into=accepted.collection,
            catalog={name: fields_and_columns(name) for name in DocumentType.objects.values_list("name", flat=True)},
            actor=accepted.user,
            origin=accepted.file_name,
        )
        accepted.facts, accepted.episodes, accepted.skipped = imported.facts, imported.episodes, imported.skipped
        accepted.content, accepted.finished_at = b"", timezone.now()
        accepted.save()
    return accepted


def give_up(reason: str, import_id: int) -> None:
    Import.objects.filter(pk=import_id).update(finished_at=timezone.now(), error=reason, content=b"")
