"""Importing approved values, for programs."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Router, Schema
from ninja.files import UploadedFile
from ninja.pagination import paginate

from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.schemas import Paged, Paging, RecordOut
from reviewapp.history_import import importing
from reviewapp.history_import.models import HistoryImport, ImportState

router = Router(tags=["History imports"], auth=Token(Permission.ADMINISTER))


class HistoryImportOut(RecordOut):
    id: int
    file_name: str
    state: ImportState
    outcome: str


class PlannedOut(Schema):
    id: UUID
    file_name: str
    corrections: dict[str, str | None]
    unchecked: list[str]


class HistoryPreviewOut(HistoryImportOut):
    problems: list[str]
    ignored_columns: list[str]
    already_approved: int
    documents: list[PlannedOut]


@router.post("/history-imports", response=HistoryPreviewOut)
def preview_history_import(request: HttpRequest, file: File[UploadedFile]) -> HistoryPreviewOut:
    """Reads a CSV or XLSX of approved values, and says what importing it would do. No document changes."""
    sheet, plan = importing.preview(file, name=file.name or "", user=caller(request))
    documents = [
        PlannedOut(
            id=planned.document.pk,
            file_name=planned.document.file_name,
            corrections={row.field_id: text for row, text in planned.changes},
            unchecked=planned.unchecked,
        )
        for planned in plan.documents
    ]
    return HistoryPreviewOut.copy_of(
        sheet,
        problems=plan.problems,
        ignored_columns=plan.ignored_columns,
        already_approved=plan.already_approved,
        documents=documents,
    )


@router.post("/history-imports/{id}/confirm", response=HistoryImportOut)
def confirm_history_import(request: HttpRequest, id: int) -> HistoryImport:
    """Imports all of it or nothing, in the background."""
    importing.confirm(get_object_or_404(HistoryImport, pk=id), user=caller(request))
    return HistoryImport.objects.get(pk=id)


@router.get("/history-imports", response=Paged[HistoryImportOut])
@paginate(Paging)
def list_history_imports(request: HttpRequest) -> QuerySet[HistoryImport]:
    """Newest first."""
    return HistoryImport.objects.defer("content")


@router.get("/history-imports/{id}", response=HistoryImportOut)
def read_history_import(request: HttpRequest, id: int) -> HistoryImport:
    return get_object_or_404(HistoryImport.objects.defer("content"), pk=id)
