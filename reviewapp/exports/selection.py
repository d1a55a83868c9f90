"""The filters that exports and dashboards share, however they are given: by form, API or command line."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator

from memory.issuers.registry import find_issuer
from memory.models import Issuer
from reviewapp.accounts.models import User
from reviewapp.base.errors import InvalidInputError
from reviewapp.base.text import storable
from reviewapp.catalog.models import DocumentType, Field

FIRST_DAY, LAST_DAY = date(1970, 1, 1), date(2199, 12, 31)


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
    since = _day_field("From")
    until = _day_field("To")

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", "The last day is before the first.")


class SelectionForm(DaysForm):
    doc_type = forms.ModelChoiceField(
        DocumentType.objects.all(),
        label="Type",
        required=False,
        empty_label="All",
        error_messages=_unknown("document type"),
    )
    issuer = forms.CharField(required=False, max_length=300)
    field = forms.ModelChoiceField(
        Field.objects.order_by("label"), required=False, empty_label="All", error_messages=_unknown("field")
    )
    reviewer = forms.ModelChoiceField(
        User.objects.all(), to_field_name="username", required=False, empty_label="All", error_messages=_unknown("user")
    )

    def clean_issuer(self) -> Issuer | None:
        name = storable(self.cleaned_data["issuer"])
        issuer = find_issuer(name) if name else None
        if name and issuer is None:
            raise forms.ValidationError(f"No issuer is called “{name}”.")
        return issuer

    def selection(self) -> Selection:
        """Raises `InvalidInputError`, which names each filter that is wrong."""
        if not self.is_valid():
            raise InvalidInputError(" ".join(f"{name}: {errors[0]!s}" for name, errors in self.errors.items()))
        return Selection(**self.cleaned_data)


def select(filters: Mapping[str, Any]) -> Selection:
    return SelectionForm({name: storable(str(text)) for name, text in filters.items() if text}).selection()
