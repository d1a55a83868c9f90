"""Importing approved values, for programs."""

from dataclasses import asdict
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Router, Schema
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


class PlannedOut(RecordOut):
    id: UUID
    file_name: str
    corrections: dict[str, str | None]
    unchecked: list[str]
    warnings: dict[str, str]
    objections: list[str] = Field(description="Failed checks and contradictions. With any, it must be confirmed.")
    second_review: bool = Field(description="The import is only its first review.")


class HistoryPreviewOut(HistoryImportOut):
    problems: list[str]
    scales: list[str]
    ignored_sheets: list[str]
    ignored_columns: list[str]
    ignored_rows: list[str]
    already_approved: int
    documents: list[PlannedOut]


class ConfirmationIn(Schema):
    despite_objections: list[UUID] = Field([], description="The documents to import although they have objections.")


@router.post("/history-imports", response=HistoryPreviewOut)
def preview_history_import(request: HttpRequest, file: File[UploadedFile]) -> HistoryPreviewOut:
    """Reads a CSV or XLSX of approved values, and says what importing it would do. No document changes."""
    sheet, preview = importing.preview(file, name=file.name or "", user=caller(request))
    documents = [
        PlannedOut.copy_of(
            each,
            corrections={change.field: change.text for change in each.changes},
            warnings={change.field: change.warning for change in each.changes if change.warning},
        )
        for each in preview.documents
    ]
    return HistoryPreviewOut.copy_of(sheet, **asdict(preview) | {"documents": documents})


@router.post("/history-imports/{id}/confirm", response=HistoryImportOut)
def confirm_history_import(request: HttpRequest, id: int, body: ConfirmationIn | None = None) -> HistoryImport:
    """Imports, in the background, the documents that have no objections and those that the body names."""
    sheet = get_object_or_404(HistoryImport, pk=id)
    importing.confirm(sheet, user=caller(request), despite_objections=body.despite_objections if body else ())
    return HistoryImport.objects.get(pk=id)


@router.get("/history-imports", response=Paged[HistoryImportOut])
@paginate(Paging)
def list_history_imports(request: HttpRequest) -> QuerySet[HistoryImport]:
    """Newest first."""
    return HistoryImport.objects.defer("content", "preview_json")


@router.get("/history-imports/{id}", response=HistoryImportOut)
def read_history_import(request: HttpRequest, id: int) -> HistoryImport:
    return get_object_or_404(HistoryImport.objects.defer("content", "preview_json"), pk=id)
