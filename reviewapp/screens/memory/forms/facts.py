"""What a fact is about, and where it holds."""

from typing import Any

from django import forms
from django.urls import reverse_lazy

from extraction.lessons.kinds import FOR_FORMS, Kind, Lesson
from memory.models import Issuer, Layout
from memory.models.issuers import NAME_LENGTH
from reviewapp.base.errors import InvalidInputError
from reviewapp.memory_admin.fact_editing import issuer_named
from reviewapp.screens.memory.forms import box_rules, column_rules, phrase_rules, table_rules, text_rules
from reviewapp.screens.memory.forms.choices import field_choices, layout_choices, type_choices
from reviewapp.screens.memory.forms.rule_form import RuleForm

RULE_FORMS: dict[str, tuple[str, type[RuleForm[Any]]]] = {
    Kind.ROW: ("Which row to read", table_rules.RowForm),
    Kind.FORMULA: ("Which rows to add up", table_rules.FormulaForm),
    Kind.PLACE: ("Which table to read", table_rules.PlaceForm),
    Kind.COLUMN: ("Which column to read", table_rules.ColumnForm),
    Kind.SCALE: ("What scale the figures are in", table_rules.ScaleForm),
    Kind.SIGN: ("Which sign to record", table_rules.SignForm),
    Kind.ABSENT: ("That it is not reported", text_rules.AbsentForm),
    Kind.ANCHOR: ("Which words the value follows", text_rules.AnchorForm),
    Kind.LABEL: ("Which label it has on a form", box_rules.LabelForm),
    Kind.PHRASE: ("Which phrase decides a yes/no or a choice", phrase_rules.PhraseForm),
    Kind.IDENTITY: ("What a name or title on the cover means", text_rules.IdentityForm),
    Kind.GUIDANCE: ("A note for reviewers", text_rules.GuidanceForm),
}
# These kinds are only ever taught, and then edited.
_TAUGHT_FORMS: dict[str, type[RuleForm[Any]]] = {
    Kind.REGION: box_rules.RegionForm,
    Kind.TABLE: column_rules.TableForm,
    Kind.STATEMENT: column_rules.StatementForm,
    Kind.CLASS: column_rules.ClassForm,
}
# Attributes of an input that suggests issuers' names. The page must have a <datalist id="issuer-names">.
SUGGESTING_ISSUERS = {
    "list": "issuer-names",
    "autocomplete": "off",
    "hx-get": reverse_lazy("issuers:issuer_names"),
    "hx-trigger": "input changed delay:200ms, focus once",
    "hx-target": "#issuer-names",
}


def form_to_edit(lesson: Lesson, data: Any) -> RuleForm[Any]:
    by_kind = {kind: form for kind, (_, form) in RULE_FORMS.items()} | _TAUGHT_FORMS
    return by_kind[lesson.kind](data, base=lesson)


class SubjectForm(forms.Form):
    kind = forms.ChoiceField(
        label="The fact says",
        choices=[(kind, label) for kind, (label, _) in RULE_FORMS.items()],
        widget=forms.Select(
            {
                "hx-post": reverse_lazy("memory:write"),
                "hx-target": "#draft",
                "hx-select": "#draft",
                "hx-swap": "outerHTML",
            }
        ),
    )
    field = forms.ChoiceField(choices=lambda: field_choices("Choose a field"))


class ScopeForm(forms.Form):
    issuer = forms.CharField(
        required=False,
        max_length=NAME_LENGTH,
        widget=forms.TextInput(SUGGESTING_ISSUERS | {"placeholder": "Every issuer"}),
    )
    doc_type = forms.ChoiceField(label="Document type", required=False, choices=lambda: type_choices("Every type"))
    layout = forms.ChoiceField(required=False, choices=lambda: layout_choices("Every layout"))

    def __init__(self, data: Any = None, *, initial: dict[str, Any] | None = None, kind: str = "") -> None:
        """It has only the dimensions that a fact of that kind can have."""
        super().__init__(data, initial=initial)
        if kind == Kind.IDENTITY:
            del self.fields["doc_type"]
        if kind not in FOR_FORMS:
            del self.fields["layout"]

    def clean_layout(self) -> Layout | None:
        return Layout.objects.filter(pk=self.cleaned_data["layout"] or 0).first()

    def clean_issuer(self) -> Issuer | None:
        name = self.cleaned_data["issuer"]
        try:
            return issuer_named(name) if name else None
        except InvalidInputError as error:
            raise forms.ValidationError(f"{error} Choose one of the names offered.") from error
