"""Lists of fields."""

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Field, File, Router, Schema
from ninja.files import UploadedFile

from reviewapp.accounts.roles import Permission
from reviewapp.api.access import Token, caller
from reviewapp.api.catalog import FieldOut, type_named
from reviewapp.exports.formats import Format
from reviewapp.field_lists.plan import Outcome, PlannedField, add_list, plan_list
from reviewapp.field_lists.reading import FieldList, pasted_list, uploaded_list
from reviewapp.field_lists.writing import list_pieces
from reviewapp.web.downloads import download

router = Router(tags=["Document types"], auth=Token(Permission.ADMINISTER))


class FieldListIn(Schema):
    text: str = Field(description="One label on each line, or cells parted by tabs or commas.")


class ListedFieldOut(Schema):
    line: int
    outcome: Outcome
    field: FieldOut | None
    type_guessed: bool
    remark: str


class FieldListOut(Schema):
    added: int
    problems: list[str]
    notes: list[str]
    lines: list[ListedFieldOut]


@router.post("/document-types/{type}/field-list", response=FieldListOut)
def add_field_list(request: HttpRequest, type: str, body: FieldListIn, preview: bool = False) -> FieldListOut:
    """Adds the fields that the type lacks: all of them or, with 422, none. A `preview` changes nothing."""
    return _answer(request, type, pasted_list(body.text), preview=preview)


@router.post("/document-types/{type}/field-list/file", response=FieldListOut)
def upload_field_list(request: HttpRequest, type: str, file: File[UploadedFile], preview: bool = False) -> FieldListOut:
    """The same, from a CSV or XLSX file."""
    return _answer(request, type, uploaded_list(file), preview=preview)


@router.get("/document-types/{type}/field-list.csv", auth=Token(), response={200: None})
def download_field_list_csv(request: HttpRequest, type: str) -> StreamingHttpResponse:
    """The type's fields, as a list that can be uploaded."""
    return download(list_pieces(type_named(type), Format.CSV), f"{type}-fields", Format.CSV)


@router.get("/document-types/{type}/field-list.xlsx", auth=Token(), response={200: None})
def download_field_list_xlsx(request: HttpRequest, type: str) -> StreamingHttpResponse:
    return download(list_pieces(type_named(type), Format.XLSX), f"{type}-fields", Format.XLSX)


def _answer(request: HttpRequest, name: str, listed: FieldList, *, preview: bool) -> FieldListOut:
    doc_type = type_named(name)
    plan = plan_list(doc_type, listed, {}) if preview else add_list(doc_type, listed, {}, user=caller(request))
    return FieldListOut(added=plan.added, problems=plan.problems, notes=plan.notes, lines=list(map(_line, plan.fields)))


def _line(planned: PlannedField) -> ListedFieldOut:
    return ListedFieldOut(
        line=planned.line.number,
        outcome=planned.outcome,
        field=FieldOut.of(planned.definition).model_copy(update={"group": planned.group})
        if planned.definition
        else None,
        type_guessed=planned.guess is not None,
        remark=planned.remark,
    )
