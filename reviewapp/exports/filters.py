"""An export's filters, however they are given: by form, API or command line. All but the dates take several values."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from datetime import date
from typing import Any

from django import forms
from django.utils.datastructures import MultiValueDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from memory.models import Issuer
from reviewapp.accounts.models import User
from reviewapp.base.errors import InvalidInputError
from reviewapp.base.text import storable
from reviewapp.catalog.models import DocumentType, Field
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
        else:
            further.widget.attrs["placeholder"] = "Or…"
        controls = [self.each.widget.render(name, first, attrs)]
        controls += [further.widget.render(name, text, {"aria-label": f"Another {self.label}"}) for text in others]
        return format_html('<div class="row">{}</div>', format_html_join("", "{}", zip(controls, strict=True)))


class _AnyOf(forms.Field):
    def __init__(self, name: str, label: str = "") -> None:
        self.each = SelectionForm.base_fields[name]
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


def export_filters(given: Mapping[str, object]) -> ExportFilters:
    """Each is a value or a list of them. Raises `InvalidInputError`, which names each filter that is wrong."""
    lists = {name: each if isinstance(each, list) else [each] for name, each in given.items() if each}
    form = ExportForm(MultiValueDict({name: [storable(str(each)) for each in lists[name]] for name in lists}))
    if not form.is_valid():
        raise InvalidInputError(" ".join(f"{name}: {errors[0]!s}" for name, errors in form.errors.items()))
    return ExportFilters(**form.cleaned_data)
