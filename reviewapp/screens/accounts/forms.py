from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.validators import UnicodeUsernameValidator

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role

ROLE_CHOICES = [
    (Role.REVIEWER, "Reviewer: uploads, checks, corrects and approves documents"),
    (Role.MANAGER, "Manager: reads everything and assigns work, but changes no value"),
    (Role.ADMIN, "Admin: does all of that, and owns memory, fields and users"),
]


class UserForm(forms.Form):
    name = forms.CharField(label="Full name", max_length=150, required=False)
    email = forms.EmailField(label="E-mail", max_length=254, required=False)
    role = forms.ChoiceField(choices=ROLE_CHOICES, widget=forms.RadioSelect, initial=Role.REVIEWER)
    may_decide_facts = forms.BooleanField(
        label="May decide facts",
        required=False,
        help_text="Lets a reviewer approve, edit and expire what was learned. Admins always may, managers never.",
    )


class NewUserForm(UserForm):
    username = forms.CharField(
        max_length=150,
        validators=[UnicodeUsernameValidator(message="A username has no spaces: only letters, digits and @ . + - _")],
        widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}),
    )

    field_order = ["username"]


class EditUserForm(UserForm):
    is_active = forms.BooleanField(
        label="Active",
        required=False,
        help_text="Deactivating ends their sessions and revokes their tokens for good, and their documents go back to "
        "everyone. Their past work keeps their name.",
    )

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data, initial={name: getattr(user, name) for name in self.base_fields})
        for field in self.fields.values():
            # Only what this admin changed is saved, so a page left open cannot undo another admin's change.
            field.show_hidden_initial = True
        if user.sso_subject:
            for name in ("name", "email", "role"):
                self.fields[name].disabled = True

    def changes(self) -> dict[str, object]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


class TokenForm(forms.Form):
    label = forms.CharField(label="What it is for", max_length=100)


class PasswordForm(auth_forms.PasswordChangeForm):
    error_messages = {
        **auth_forms.PasswordChangeForm.error_messages,
        "password_incorrect": "That is not your current password.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].label = "Current password"
        self.fields["new_password1"].help_text = "At least 12 characters, and not a common password."
        self.fields["new_password2"].label = "New password again"
        self.fields["new_password2"].help_text = ""

    def clean_new_password1(self) -> str:
        password: str = self.cleaned_data["new_password1"]
        # Compared with what was typed. Asking the stored password would let this box be used to guess it.
        if password == self.cleaned_data.get("old_password"):
            raise forms.ValidationError("That is your current password. Choose a different one.")
        return password
