"""Document types, fields and checks."""

from dataclasses import asdict
from typing import Self

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema
from ninja.pagination import paginate

from extraction.fields import FieldType
from reviewapp.accounts.roles import Permission
from reviewapp.administration import catalog
from reviewapp.administration.field_order import arrange_fields
from reviewapp.administration.field_removal import FieldRemoval, removal_of
from reviewapp.api.access import Token, caller
from reviewapp.api.schemas import Paged, Paging, RecordOut
from reviewapp.base.errors import InvalidInputError, NotFoundError, reraise
from reviewapp.base.text import storable
from reviewapp.catalog.lookup import document_type_named
from reviewapp.catalog.models import Definition, DocumentType, Field, SecondReview, TypeTable

router = Router(tags=["Document types"], auth=Token(Permission.ADMINISTER))


class FieldIn(Schema):
    name: str
    label: str
    type: FieldType
    description: str | None = None
    group: str | None = None
    choices: list[str] | None = None
    formula: str | None = None


class FieldOut(Schema):
    name: str
    label: str
    type: FieldType
    description: str
    group: str = ""
    choices: list[str]
    formula: str

    @classmethod
    def of(cls, definition: Definition) -> Self:
        return cls.model_validate(asdict(definition.spec) | {"group": definition.group})


class FieldChangeIn(Schema):
    label: str | None = None
    description: str | None = None
    group: str | None = None
    choices: list[str] | None = None
    formula: str | None = None


class PlaceIn(Schema):
    name: str
    group: str | None = None


class FieldOrderIn(Schema):
    fields: list[PlaceIn]


class RuleIn(Schema):
    expression: str


class RuleOut(RuleIn):
    id: int


class TypeIn(Schema):
    name: str
    label: str


class TypeChangeIn(Schema):
    label: str | None = None
    second_review: SecondReview | None = None
    second_review_percent: int | None = None


class TableOut(RecordOut):
    name: str
    label: str
    enabled: bool
    built_in: bool
    key: list[str]
    columns: list[FieldOut]

    @classmethod
    def of(cls, table: TypeTable) -> Self:
        return cls.copy_of(table, columns=table.spec.columns)


class TypeOut(TypeIn, RecordOut):
    second_review: SecondReview
    second_review_percent: int
    fields: list[FieldOut]
    removed_fields: list[FieldOut]
    tables: list[TableOut]
    checks: list[RuleOut]

    @classmethod
    def of(cls, doc_type: DocumentType) -> Self:
        return cls.copy_of(
            doc_type,
            fields=[FieldOut.of(each) for each in doc_type.placements.select_related("field")],
            removed_fields=[FieldOut.of(each) for each in doc_type.off_fields],
            tables=[TableOut.of(each) for each in doc_type.tables.prefetch_related("columns")],
            checks=list(doc_type.rules.all()),
        )


class FieldRemovalOut(Schema):
    waiting_documents: int
    entered_values: int
    approved_values: int
    facts: int
    checks: list[RuleOut]
    formulas: list[str]

    @staticmethod
    def resolve_formulas(removal: FieldRemoval) -> list[str]:
        return [field.name for field in removal.formulas]


@router.get("/document-types", auth=Token(), response=Paged[TypeOut])
@paginate(Paging, each=TypeOut.of)
def list_types(request: HttpRequest) -> QuerySet[DocumentType]:
    return DocumentType.objects.all()


@router.get("/document-types/{type}", auth=Token(), response=TypeOut)
def read_type(request: HttpRequest, type: str) -> TypeOut:
    return TypeOut.of(type_named(type))


@router.post("/document-types", response=TypeOut)
def add_type(request: HttpRequest, body: TypeIn) -> TypeOut:
    return TypeOut.of(catalog.add_type(name=body.name, label=body.label, user=caller(request)))


@router.patch("/document-types/{type}", response=TypeOut)
def change_type(request: HttpRequest, type: str, body: TypeChangeIn) -> TypeOut:
    doc_type = type_named(type)
    catalog.update_type(
        doc_type,
        label=doc_type.label if body.label is None else body.label,
        second_review=body.second_review or doc_type.second_review,
        percent=doc_type.second_review_percent if body.second_review_percent is None else body.second_review_percent,
        user=caller(request),
    )
    return TypeOut.of(doc_type)


@router.delete("/document-types/{type}", response=TypeOut)
def remove_type(request: HttpRequest, type: str) -> TypeOut:
    """Only a type that an admin added, and that no document, fact or playbook refers to."""
    doc_type = type_named(type)
    removed = TypeOut.of(doc_type)
    catalog.remove_type(doc_type, user=caller(request))
    return removed


@router.post("/document-types/{type}/fields", response=FieldOut)
def add_field(request: HttpRequest, type: str, body: FieldIn) -> FieldOut:
    """One name has one type of value, and on each type its own label and description. A removed field comes back."""
    field = catalog.add_field(
        type_named(type),
        name=body.name,
        label=body.label,
        field_type=body.type,
        description=body.description,
        group=body.group,
        choices=body.choices,
        formula=body.formula,
        user=caller(request),
    )
    return FieldOut.of(field.placements.get(doc_type=type))


@router.patch("/document-types/{type}/fields/{name}", response=FieldOut)
def change_field(request: HttpRequest, type: str, name: str, body: FieldChangeIn) -> FieldOut:
    """Changes the field on this type only. Its name stays, and its facts take the new label."""
    doc_type = type_named(type)
    field = _field(doc_type, name)
    catalog.update_field(doc_type, field, **body.model_dump(), user=caller(request))
    return FieldOut.of(field.placements.get(doc_type=doc_type))


@router.put("/document-types/{type}/field-order", response=TypeOut)
def set_field_order(request: HttpRequest, type: str, body: FieldOrderIn) -> TypeOut:
    """Lists every field once. One with no `group` keeps its own. Fields of no group come first."""
    doc_type = type_named(type)
    arrange_fields(doc_type, [(each.name, each.group) for each in body.fields], user=caller(request))
    return TypeOut.of(doc_type)


@router.get("/document-types/{type}/fields/{name}/removal", response=FieldRemovalOut)
def preview_field_removal(request: HttpRequest, type: str, name: str) -> FieldRemoval:
    """What removing the field would touch. It changes nothing. Its checks and formulas must go first."""
    doc_type = type_named(type)
    return removal_of(doc_type, _field(doc_type, name))


@router.delete("/document-types/{type}/fields/{name}", response=TypeOut)
def remove_field(request: HttpRequest, type: str, name: str) -> TypeOut:
    """Its values are kept and its facts rest, until a field of that name is added again."""
    doc_type = type_named(type)
    catalog.remove_field(doc_type, _field(doc_type, name), user=caller(request))
    return TypeOut.of(doc_type)


@router.post("/document-types/{type}/checks", response=RuleOut)
def add_check(request: HttpRequest, type: str, body: RuleIn) -> RuleOut:
    """A comparison between fields, such as `cash <= total_assets`."""
    return RuleOut.model_validate(catalog.add_rule(type_named(type), body.expression, user=caller(request)))


@router.delete("/document-types/{type}/checks/{id}", response=TypeOut)
def remove_check(request: HttpRequest, type: str, id: int) -> TypeOut:
    doc_type = type_named(type)
    catalog.remove_rule(get_object_or_404(doc_type.rules, pk=id), user=caller(request))
    return TypeOut.of(doc_type)


def type_named(name: str) -> DocumentType:
    with reraise(InvalidInputError, as_refusal=NotFoundError):
        return document_type_named(name)


def _field(doc_type: DocumentType, name: str) -> Field:
    return get_object_or_404(Field, name=storable(name), placements__doc_type=doc_type)
