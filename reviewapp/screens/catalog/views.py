"""Document types, their fields and their checks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from django.contrib import messages
from django.db.models import Case, Count, When
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from extraction.fields import FieldType
from memory.models import Fact
from memory.models.facts import IN_USE
from reviewapp.accounts.roles import Permission
from reviewapp.administration import catalog, naming
from reviewapp.administration.field_removal import removal_of
from reviewapp.administration.tables import takes_columns
from reviewapp.base.errors import RefusedError
from reviewapp.catalog.built_in import built_in_types
from reviewapp.catalog.lookup import fields_of
from reviewapp.catalog.models import OTHER, DocumentType, Field, TypeTable
from reviewapp.screens.catalog import forms
from reviewapp.screens.catalog.table_forms import NewColumnForm, NewTableForm, TableForm
from reviewapp.web.form_handling import refusal_as_form_error, refusal_as_message
from reviewapp.web.permissions import requires, signed_in


@requires(Permission.ADMINISTER, "GET")
def fields(request: HttpRequest, name: str | None = None) -> HttpResponse:
    return page(request, type_named(name) if name else DocumentType.objects.earliest("label"))


@requires(Permission.ADMINISTER, "POST")
def add_type(request: HttpRequest) -> HttpResponse:
    form = forms.NewTypeForm(request.POST, prefix="new-type")
    if form.is_valid():
        with refusal_as_form_error(form, "label"):
            added = catalog.add_type_called(form.cleaned_data["label"], user=signed_in(request))
            return redirect("onboarding:guide", added.name)
    return page(request, DocumentType.objects.earliest("label"), form)


@requires(Permission.ADMINISTER, "POST")
def change_type(request: HttpRequest, name: str) -> HttpResponse:
    doc_type, form = type_named(name), forms.TypeForm(request.POST, prefix="type")
    if form.is_valid():
        with refusal_as_form_error(form):
            catalog.update_type(doc_type, **form.cleaned_data, user=signed_in(request))
            return done(request, doc_type, "Saved.")
    return page(request, doc_type, form)


@requires(Permission.ADMINISTER, "POST")
def remove_type(request: HttpRequest, name: str) -> HttpResponse:
    doc_type = type_named(name)
    with refusal_as_message(request):
        catalog.remove_type(doc_type, user=signed_in(request))
        messages.success(request, f"“{doc_type}” is removed.")
    return redirect("catalog:fields")


@requires(Permission.ADMINISTER, "POST")
def add_field(request: HttpRequest, name: str) -> HttpResponse:
    doc_type, form = type_named(name), forms.NewFieldForm(request.POST, prefix="new-field")
    if form.is_valid():
        with refusal_as_form_error(form), _naming_fields_by_label(name):
            given, removed = form.cleaned_data, {each.field_id for each in doc_type.off_fields}
            label, field_type = given["label"], FieldType(given["type"])
            field = catalog.add_field(
                doc_type,
                name=naming.field_name_for(label, doc_type, field_type),
                label=label,
                field_type=field_type,
                **{part: given[part] or None for part in ("description", "group", "choices", "formula")},
                user=signed_in(request),
            )
            return done(request, doc_type, _added(label, is_back=field.name in removed, is_read=not given["formula"]))
    return page(request, doc_type, form)


@requires(Permission.ADMINISTER, "POST")
def bring_back_field(request: HttpRequest, name: str, field_name: str) -> HttpResponse:
    doc_type = type_named(name)
    spec = get_object_or_404(doc_type.off_fields, field=field_name).spec
    with refusal_as_message(request), _naming_fields_by_label(name):
        catalog.add_field(doc_type, name=spec.name, label=spec.label, field_type=spec.type, user=signed_in(request))
        messages.success(request, _added(spec.label, is_back=True))
    return redirect("catalog:type", name)


@requires(Permission.ADMINISTER, "POST")
def change_field(request: HttpRequest, name: str, field_name: str) -> HttpResponse:
    doc_type = type_named(name)
    placement = get_object_or_404(doc_type.placements, field=field_name)
    form = forms.ChangeFieldForm(placement, fields_of(name), request.POST)
    if form.is_valid():
        with refusal_as_form_error(form), _naming_fields_by_label(name):
            catalog.update_field(doc_type, placement.field, **form.changes, user=signed_in(request))
            return done(request, doc_type, "Saved.")
    return page(request, doc_type, form)


@requires(Permission.ADMINISTER, "GET", "POST")
def remove_field(request: HttpRequest, name: str, field_name: str) -> HttpResponse:
    """A GET asks first."""
    doc_type = type_named(name)
    field = get_object_or_404(Field, name=field_name, placements__doc_type=doc_type)
    spec = field.spec_on(doc_type)
    if request.method != "POST":
        return page(request, doc_type, removing=spec, removal=removal_of(doc_type, field))
    with refusal_as_message(request), _naming_fields_by_label(name):
        catalog.remove_field(doc_type, field, user=signed_in(request))
        messages.success(request, f"“{spec.label}” is removed from this type. Its values are kept, and its facts rest.")
    return redirect("catalog:type", name)


@requires(Permission.ADMINISTER, "POST")
def add_check(request: HttpRequest, name: str) -> HttpResponse:
    doc_type, form = type_named(name), forms.CheckForm(request.POST, prefix="check")
    if form.is_valid():
        with refusal_as_form_error(form), _naming_fields_by_label(name):
            expression = naming.with_names(form.cleaned_data["expression"], fields_of(name))
            catalog.add_rule(doc_type, expression, user=signed_in(request))
            return done(request, doc_type, "The check is added.")
    return page(request, doc_type, form)


@requires(Permission.ADMINISTER, "POST")
def remove_check(request: HttpRequest, name: str, check_id: int) -> HttpResponse:
    catalog.remove_rule(get_object_or_404(type_named(name).rules, pk=check_id), user=signed_in(request))
    messages.success(request, "The check is removed.")
    return redirect("catalog:type", name)


def type_named(name: str) -> DocumentType:
    return get_object_or_404(DocumentType, name=name)


@contextmanager
def _naming_fields_by_label(doc_type: str) -> Iterator[None]:
    """A refusal of a check or a formula has the fields' names, as the API writes them."""
    try:
        yield
    except RefusedError as refusal:
        raise type(refusal)(naming.with_labels(str(refusal), fields_of(doc_type))) from refusal


def _added(label: str, *, is_back: bool, is_read: bool = True) -> str:
    if is_back:
        return f"“{label}” is back, with its values and facts."
    if not is_read:
        return f"“{label}” is added."
    return f"“{label}” is added. Enter its value on a document or two, and Errata learns where to find it."


def done(request: HttpRequest, doc_type: DocumentType, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("catalog:type", doc_type.name)


def page(request: HttpRequest, doc_type: DocumentType, refused: Form | None = None, **more: object) -> HttpResponse:
    """A refused form is shown again as it was typed, in place of the blank form with the same prefix."""

    def form(blank: Form) -> Form:
        return refused if refused is not None and refused.prefix == blank.prefix else blank

    placements = list(doc_type.placements.select_related("field"))
    specs = [each.spec for each in placements]
    facts = Fact.objects.filter(status__in=IN_USE, doc_type__in=["", doc_type.name])
    learned = dict(facts.values_list("field").annotate(Count("pk")))
    details = {
        "label": doc_type.label,
        "second_review": doc_type.second_review,
        "percent": doc_type.second_review_percent,
    }
    context = {
        "types": DocumentType.objects.annotate(field_count=Count("placements")).order_by(
            Case(When(name=OTHER, then=1), default=0), "label"
        ),
        "doc_type": doc_type,
        "takes_fields": doc_type.name != OTHER,
        "has_guide": doc_type.name not in built_in_types(),
        "is_removable": catalog.is_removable(doc_type),
        "value_types": forms.VALUE_TYPES,
        "fields": [
            {
                "spec": each.spec,
                "group": each.group,
                "formula": naming.with_labels(each.formula, specs),
                "facts": learned.get(each.field_id, 0),
                "form": form(forms.ChangeFieldForm(each, specs)),
            }
            for each in placements
        ],
        "tables": [_with_forms(table, form) for table in doc_type.tables.prefetch_related("columns")],
        "new_table_form": form(NewTableForm(prefix="new-table")),
        "removed_fields": doc_type.off_fields,
        "checks": [(rule, naming.with_labels(rule.expression, specs)) for rule in doc_type.rules.all()],
        "type_form": form(forms.TypeForm(initial=details, prefix="type")),
        "new_type_form": form(forms.NewTypeForm(prefix="new-type")),
        "new_field_form": form(forms.NewFieldForm(prefix="new-field")),
        "check_form": form(forms.CheckForm(prefix="check")),
    }
    return render(request, "catalog/fields.html", context | more, status=200 if refused is None else 422)


def _with_forms(table: TypeTable, form: Callable[[Form], Form]) -> dict[str, object]:
    return {
        "table": table,
        "form": form(TableForm(initial={"label": table.label}, prefix=f"table-{table.name}")),
        "new_column_form": form(NewColumnForm(prefix=f"new-column-{table.name}")) if takes_columns(table) else None,
        "columns": [
            (column, form(forms.FieldForm(initial=asdict(column), prefix=f"column-{table.name}-{column.name}")))
            for column in table.spec.columns
        ],
    }
