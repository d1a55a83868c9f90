"""What the queue's dialogs and bars send."""

from typing import Any

from django import forms

from reviewapp.accounts.models import User
from reviewapp.base.errors import InvalidInputError
from reviewapp.documents.models import Priority


class _SchedulingForm(forms.Form):
    priority = forms.ChoiceField(choices=Priority.choices, required=False)
    due_on = forms.DateField(required=False, label="Due date")

    def clean_priority(self) -> Priority | None:
        return Priority(int(self.cleaned_data["priority"])) if self.cleaned_data["priority"] else None

    def chosen(self) -> dict[str, Any]:
        if not self.is_valid():
            raise InvalidInputError(" ".join(f"{field.label}: {error}" for field in self for error in field.errors))
        return self.cleaned_data


class UploadForm(_SchedulingForm):
    # An empty file is accepted here, so that it fails with the same reason as through the API or the command line.
    file = forms.FileField(allow_empty_file=True)
    doc_type = forms.CharField(required=False, label="Type")
    issuer = forms.CharField(required=False)


class ChangeForm(_SchedulingForm):
    change = forms.ChoiceField(choices=[(name, name) for name in ("assignee", "priority", "due_on")])
    assignee = forms.ModelChoiceField(User.objects.all(), required=False)
    everything = forms.BooleanField(required=False)
