"""Changing one document's values."""

from collections.abc import Sequence
from uuid import UUID

import msgspec
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from extraction.statements.scale_evidence import is_scale_doubt
from extraction.values import Value
from reviewapp.accounts.roles import Permission
from reviewapp.base.errors import ConflictError
from reviewapp.documents.lookup import get_document, get_value
from reviewapp.documents.models import StoredCell, StoredValue
from reviewapp.screens.review.evidence_boxes import marks_of
from reviewapp.screens.review.panel import rows_of
from reviewapp.screens.review.unsaved_edits import (
    Note,
    Picked,
    Scaled,
    Typed,
    completed,
    entry_for,
    read_edit,
    table_reading,
)
from reviewapp.screens.review.views.replies import document_as_seen, json_action, panel_reply, required_version
from reviewapp.web.display import counted
from reviewapp.web.permissions import signed_in
from reviewapp.workflow import corrections
from reviewapp.workflow.entered_values import EnteredValue, understand_for, value_to_enter
from reviewapp.workflow.linked_values import matching_values
from reviewapp.workflow.same_fix import fellows_of, fixed_values, rescaled_cells, same_fix_for


@json_action(Permission.REVIEW)
def preview(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    """Shows what an edit would save. With `quick`, typed text is not looked for in the document."""
    document = get_document(document_id)
    row, edit = value_to_enter(document, name), read_edit(request.POST.get("edit", ""))
    if isinstance(edit, Typed) and not edit.in_table_scale and "quick" in request.POST:
        entry = EnteredValue(name, Value(understand_for(row.spec, completed(row.spec, edit.text), literal=False)))
    else:
        entry = entry_for(document, row, edit)
    reading = table_reading(row, edit.text, entry) if isinstance(edit, Typed) and not edit.in_table_scale else None
    is_rescaled = isinstance(edit, Scaled) or (isinstance(edit, Picked) and bool(edit.scale or edit.scale_steps))
    scales = row.spec.handler.scales_for(entry.value) if is_rescaled else ()
    context = {"entry": entry, "field": row.spec, "table_reading": reading, "scales": scales}
    context["offers_scales"] = isinstance(edit, Picked) and any(map(is_scale_doubt, entry.doubts))
    html = render_to_string("review/edit_preview.html", context)
    return JsonResponse({"preview": html, "marks": msgspec.to_builtins(marks_of(entry.value))})


@json_action(Permission.REVIEW)
def save(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    user, version, edit = signed_in(request), required_version(request), read_edit(request.POST.get("edit", ""))
    if isinstance(edit, Note):
        corrections.set_note(document_id, name, edit.note or "", user=user, version=version)
    else:
        document = document_as_seen(request, document_id, name)
        entry = entry_for(document, value_to_enter(document, name), edit)
        corrections.correct(document_id, [entry], user=user, version=version)
    return panel_reply(request, document_id, changed=[name])


@json_action(Permission.REVIEW)
def accept(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    corrections.accept(document_id, [name], user=signed_in(request), version=required_version(request))
    return panel_reply(request, document_id, changed=[name])


@json_action(Permission.REVIEW)
def mark_unchecked(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    unchecked = request.POST.get("unchecked") == "true"
    corrections.mark_unchecked(
        document_id, name, unchecked=unchecked, user=signed_in(request), version=required_version(request)
    )
    return panel_reply(request, document_id, changed=[name])


@json_action(Permission.REVIEW)
def apply_same_fix(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    document = document_as_seen(request, document_id, name)
    model = get_value(document, name)
    fix = same_fix_for(model, fellows_of(model, rows_of(document), document))
    entries = fixed_values(fix, document) if fix else []
    if fix is None or not entries:
        raise ConflictError("No other value of that table can take the same fix.")
    cells, settled = rescaled_cells(fix, document)
    user, version = signed_in(request), required_version(request)
    corrections.correct(document_id, [*entries, *cells], user=user, version=version, accepting=settled)
    done = {entry.field for entry in (*entries, *cells)}
    message = f"Fixed {_listed([row for row in fix.rows if row.name in done])}"
    message += f" and {counted(len(cells), 'cell')}." if cells else "."
    if left := [row for row in fix.rows if row.name not in done]:
        message += f" That {fix.moved} has no figure for {_listed(left)}."
    return panel_reply(request, document_id, changed=done, message=message)


@json_action(Permission.REVIEW)
def match(request: HttpRequest, document_id: UUID, name: str) -> HttpResponse:
    """Gives this value to the cell or the field that is linked to it."""
    document = document_as_seen(request, document_id, name)
    entries = matching_values(document, get_value(document, name))
    corrections.correct(document_id, entries, user=signed_in(request), version=required_version(request))
    changed = [entry.field for entry in entries]
    return panel_reply(request, document_id, changed=changed, message="The field and its cell now agree.")


@json_action(Permission.REVIEW)
def undo(request: HttpRequest, document_id: UUID) -> HttpResponse:
    _, names = corrections.undo(document_id, user=signed_in(request), version=required_version(request))
    return panel_reply(request, document_id, changed=names, select=next(iter(names), None), message="Undone.")


def _listed(rows: Sequence[StoredValue]) -> str:
    fields = [row.spec.label for row in rows if not isinstance(row, StoredCell)]
    cells = len(rows) - len(fields)
    return " and ".join(filter(None, (", ".join(fields), counted(cells, "cell") if cells else "")))
