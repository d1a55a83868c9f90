"""A document type's tables and their columns."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from extraction.fields import FieldSpec, FieldType
from reviewapp.accounts.roles import Permission
from reviewapp.administration import tables
from reviewapp.catalog.models import TypeTable
from reviewapp.screens.catalog.forms import FieldForm
from reviewapp.screens.catalog.table_forms import NewColumnForm, NewTableForm, TableForm, column_named, table_name_for
from reviewapp.screens.catalog.views import done, page, type_named
from reviewapp.web.form_handling import refusal_as_form_error
from reviewapp.web.permissions import requires, signed_in


@requires(Permission.ADMINISTER, "POST")
def add_table(request: HttpRequest, name: str) -> HttpResponse:
    doc_type, form = type_named(name), NewTableForm(request.POST, prefix="new-table")
    if form.is_valid():
        with refusal_as_form_error(form):
            label = form.cleaned_data["label"]
            table_name, columns, key = table_name_for(label, doc_type), list[FieldSpec](), []
            for column, kind, is_key in form.columns():
                columns.append(column_named(column, kind, table_name, [each.name for each in columns]))
                key += [columns[-1].name] * is_key
            tables.add_table(doc_type, name=table_name, label=label, columns=columns, key=key, user=signed_in(request))
            how = "Drag a box round it on a document, or fill it in, and Errata learns where to find it."
            return done(request, doc_type, f"“{label}” is added. {how}")
    return page(request, doc_type, form)


@requires(Permission.ADMINISTER, "POST")
def rename_table(request: HttpRequest, name: str, table_name: str) -> HttpResponse:
    table, form = _table(name, table_name), TableForm(request.POST, prefix=f"table-{table_name}")
    if form.is_valid():
        with refusal_as_form_error(form):
            tables.update_table(table, **form.cleaned_data, enabled=table.enabled, user=signed_in(request))
            return done(request, table.doc_type, "Saved.")
    return page(request, table.doc_type, form)


@requires(Permission.ADMINISTER, "POST")
def switch_table(request: HttpRequest, name: str, table_name: str, on: bool) -> HttpResponse:
    table = _table(name, table_name)
    tables.update_table(table, label=table.label, enabled=on, user=signed_in(request))
    effect = "on. Documents in review get it too" if on else "off. Nothing is deleted"
    return done(request, table.doc_type, f"“{table}” is switched {effect}.")


@requires(Permission.ADMINISTER, "POST")
def add_column(request: HttpRequest, name: str, table_name: str) -> HttpResponse:
    table, form = _table(name, table_name), NewColumnForm(request.POST, prefix=f"new-column-{table_name}")
    if form.is_valid():
        with refusal_as_form_error(form):
            given, taken = form.cleaned_data, [each.name for each in table.columns.all()]
            column = column_named(given["label"], FieldType(given["type"]), table.name, taken, given["description"])
            tables.add_column(table, column, user=signed_in(request))
            how = "Fill it in on a document or two, and Errata learns where to find it."
            return done(request, table.doc_type, f"“{column.label}” is added. {how}")
    return page(request, table.doc_type, form)


@requires(Permission.ADMINISTER, "POST")
def change_column(request: HttpRequest, name: str, table_name: str, column_name: str) -> HttpResponse:
    table, form = _table(name, table_name), FieldForm(request.POST, prefix=f"column-{table_name}-{column_name}")
    column = get_object_or_404(table.columns, name=column_name)
    if form.is_valid():
        with refusal_as_form_error(form):
            tables.update_column(column, **form.cleaned_data, user=signed_in(request))
            return done(request, table.doc_type, "Saved.")
    return page(request, table.doc_type, form)


def _table(doc_type: str, name: str) -> TypeTable:
    return get_object_or_404(type_named(doc_type).tables, name=name)
