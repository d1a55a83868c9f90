"""The filters of dashboards, each with one value. Those of exports are built on them."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.urls import reverse_lazy
from django.utils.datastructures import MultiValueDict

from memory.issuers.names import name_key
from memory.issuers.registry import find_issuer, search_issuers
from memory.models import Issuer
from reviewapp.accounts.models import User
from reviewapp.base.text import storable
from reviewapp.catalog.models import DocumentType, Field

FIRST_DAY, LAST_DAY = date(1970, 1, 1), date(2199, 12, 31)
_MOST_NAMED = 5
_SUGGESTING_ISSUERS = {
    "placeholder": "All",
    "size": 26,
    "autocomplete": "off",
    "list": "issuer-names",
    "hx-get": reverse_lazy("issuers:issuer_names"),
    "hx-trigger": "focus once, input delay:150ms",
    "hx-target": "#issuer-names",
    "hx-sync": "this:replace",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """Both dates are included, and are days in the instance's time zone."""

    since: date | None = None
    until: date | None = None
    doc_type: DocumentType | None = None
    issuer: Issuer | None = None
    field: Field | None = None
    reviewer: User | None = None


def _day_field(label: str) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}),
        validators=[MinValueValidator(FIRST_DAY), MaxValueValidator(LAST_DAY)],
        error_messages={"invalid": "Write the date as 2025-12-31."},
    )


def _unknown(what: str) -> dict[str, str]:
    return {"invalid_choice": f"There is no {what} “%(value)s”."}


class DaysForm(forms.Form):
    """It refuses a second value for any filter that takes one, where Django would keep the last."""

    since = _day_field("From")
    until = _day_field("To")

    def clean(self) -> None:
        for name, values in self.data.lists() if isinstance(self.data, MultiValueDict) else ():
            if name in self.fields and len(set(values)) > 1 and not isinstance(self[name].data, list):
                self.add_error(name, f"This takes one value, and was given {len(values)}.")
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "The last day is before the first.")


def issuers_meant_by(text: str) -> list[Issuer]:
    """The issuer of that name or, failing one, all that have the text in a name. Raises if there is none."""
    text = storable(text).strip()
    if named := find_issuer(text):
        return [named]
    if name_key(text).stem and (found := list(search_issuers(text).order_by("name"))):
        return found
    raise forms.ValidationError(f"No issuer is called “{text[:80]}”, or has that in its name.")


class _IssuerField(forms.CharField):
    def clean(self, value: Any) -> Issuer | None:
        text = super().clean(value)
        if not text:
            return None
        first, *others = found = issuers_meant_by(text)
        if others:
            names = "; ".join(each.name for each in found[:_MOST_NAMED]) + ("; …" if found[_MOST_NAMED:] else "")
            raise forms.ValidationError(f"{len(found):,} issuers have “{text}” in their names ({names}). Choose one.")
        return first


class SelectionForm(DaysForm):
    doc_type = forms.ModelChoiceField(
        DocumentType.objects.all(),
        label="Type",
        required=False,
        empty_label="All",
        error_messages=_unknown("document type"),
    )
    issuer = _IssuerField(required=False, max_length=300, widget=forms.TextInput(_SUGGESTING_ISSUERS))
    field = forms.ModelChoiceField(
        Field.objects.order_by("label"), required=False, empty_label="All", error_messages=_unknown("field")
    )
    reviewer = forms.ModelChoiceField(
        User.objects.all(),
        label="First reviewer",
        to_field_name="username",
        required=False,
        empty_label="All",
        error_messages=_unknown("user"),
    )

    def clean(self) -> None:
        super().clean()
        if issuer := self.cleaned_data.get("issuer"):
            # The box then shows the whole name, so that nobody has to guess whose figures these are.
            self.data = {**dict(self.data.items()), "issuer": issuer.name}

    def selection(self) -> Selection:
        """For a valid form."""
        return Selection(**self.cleaned_data)
