"""An export's filters, however they are given: by form, API or command line. All but the dates take several values."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django import forms
from django.utils.datastructures import MultiValueDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from extraction.fields import FieldSpec, TableSpec
from memory.models import Issuer
from reviewapp.accounts.models import User
from reviewapp.base.errors import InvalidInputError, NotFoundError
from reviewapp.base.text import storable
from reviewapp.catalog.models import DocumentType, Field, TypeTable
from reviewapp.exports.selection import DaysForm, SelectionForm, issuers_meant_by


@dataclass(frozen=True, slots=True, kw_only=True)
class ExportFilters:
    """A value must fit every filter, and fits one by fitting any of its values. An empty filter takes all."""

    since: date | None = None
    until: date | None = None
    doc_type: tuple[DocumentType, ...] = ()
    issuer: tuple[Issuer, ...] = ()
    field: tuple[Field, ...] = ()
    reviewer: tuple[User, ...] = ()
    # Set for an export of a table's rows. It has only the columns that are wanted.
    table: TableSpec | None = None


class _Repeated(forms.Widget):
    """The field's own control for each value, and an empty one for the next."""

    def __init__(self, each: forms.Field, label: str) -> None:
        super().__init__()
        self.each, self.label = each, label

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return list(dict.fromkeys(text for text in data.getlist(name) if text.strip()))

    def render(self, name: str, value: list[str], attrs: Any = None, renderer: Any = None) -> SafeString:
        first, *others = [*value, ""]
        # Among several, an empty control adds nothing, so it must not say "All".
        further = deepcopy(self.each)
        if isinstance(further, forms.ModelChoiceField):
            further.empty_label = "Or…"
        elif isinstance(further.widget, forms.Select):
            further.widget.choices = [("", "Or…"), *list(further.widget.choices)[1:]]
        else:
            further.widget.attrs["placeholder"] = "Or…"
        controls = [self.each.widget.render(name, first, attrs)]
        controls += [further.widget.render(name, text, {"aria-label": f"Another {self.label}"}) for text in others]
        return format_html('<div class="row">{}</div>', format_html_join("", "{}", zip(controls, strict=True)))


class _AnyOf(forms.Field):
    def __init__(self, name: str, label: str = "", each: forms.Field | None = None) -> None:
        self.each = each or SelectionForm.base_fields[name]
        noun = name if label else str(self.each.label or name).lower()
        super().__init__(label=label or noun.capitalize(), required=False, widget=_Repeated(self.each, noun))

    def clean(self, value: list[str]) -> tuple[object, ...]:
        return tuple(filter(None, map(self.each.clean, value)))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(data)


class _AnyIssuer(_AnyOf):
    def clean(self, value: list[str]) -> tuple[object, ...]:
        return tuple(dict.fromkeys(issuer for text in value for issuer in issuers_meant_by(text)))


class ExportForm(DaysForm):
    doc_type = _AnyOf("doc_type")
    issuer = _AnyIssuer("issuer")
    field = _AnyOf("field")
    reviewer = _AnyOf("reviewer", label="Approved by")

    def __init__(self, data: MultiValueDict[str, Any], table: TableSpec | None = None) -> None:
        """Given a table, `field` chooses among its columns."""
        super().__init__(data)
        self.table = table
        if table:
            choices = [("", "All"), *((column.name, column.label) for column in table.columns)]
            unknown = {"invalid_choice": "The table has no column “%(value)s”."}
            each = forms.ChoiceField(label="Column", choices=choices, required=False, error_messages=unknown)
            self.fields["field"] = _AnyOf("field", each=each)

    def filters(self) -> ExportFilters:
        """For a valid form. The columns that name a row are always exported."""
        filters, table, chosen = ExportFilters(**self.cleaned_data), self.table, self.cleaned_data["field"]
        if table is None:
            return filters
        columns = tuple(each for each in table.columns if not chosen or each.name in (*table.key, *chosen))
        return replace(filters, field=(), table=replace(table, columns=columns))


def exportable_tables() -> dict[str, TableSpec]:
    """Those that are switched on, by name, each with the columns of all the types that have it on."""
    tables: dict[str, TableSpec] = {}
    for spec in (each.spec for each in TypeTable.objects.filter(enabled=True).prefetch_related("columns")):
        first, columns = tables.get(spec.name, spec), dict[str, FieldSpec]()
        for column in (*first.columns, *spec.columns):
            columns.setdefault(column.name, column)
        tables[spec.name] = replace(first, columns=tuple(columns.values()))
    return tables


def exportable_table(name: str) -> TableSpec:
    if name in (tables := exportable_tables()):
        return tables[name]
    others = f" The tables are {', '.join(tables)}." if tables else ""
    raise NotFoundError(f"No table “{storable(name)[:80]}” is switched on.{others}")


def export_filters(given: Mapping[str, object], table: str | None = None) -> ExportFilters:
    """Each is a value or a list of them. Raises `InvalidInputError`, which names each filter that is wrong."""
    lists = {name: each if isinstance(each, list) else [each] for name, each in given.items() if each}
    data = MultiValueDict({name: [storable(str(each)) for each in lists[name]] for name in lists})
    form = ExportForm(data, None if table is None else exportable_table(table))
    if not form.is_valid():
        raise InvalidInputError(" ".join(f"{name}: {errors[0]!s}" for name, errors in form.errors.items()))
    return form.filters()
