from typing import Any

from django import forms

from extraction.agent.driver.model_tools import MODEL_TOOLS
from extraction.agent.playbook_syntax import CAPS, MOST_PROCEDURE, PlaybookError, read_steps, validate, write_steps
from extraction.playbook import Instruction, ModelFields, ModelPlan, Plan, Playbook
from reviewapp.base.text import MAX_NOTE_LENGTH
from reviewapp.web.playbook_comparison import MODEL_FIELDS
from reviewapp.web.playbook_wording import model_tool_in_words


def _cap(name: str, label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=CAPS[name][0], max_value=CAPS[name][1])


class PlaybookForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    steps = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 10, "class": "mono", "spellcheck": "false"}),
        help_text="One a line, in order. Every playbook ends with apply_memory and check. Leave it empty to inherit.",
    )
    procedure = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 3, "maxlength": MOST_PROCEDURE}),
        help_text="How the team reads these documents, in words. A model gets it with every request.",
    )
    escalate_below = forms.FloatField(
        label="Escalate below (% confidence)",
        required=False,
        min_value=0,
        max_value=100,
        help_text="A less certain value goes to the model, if there is one, and is flagged for the reviewer.",
    )
    model_fields = forms.ChoiceField(label="The model takes", choices=MODEL_FIELDS)
    tools = forms.MultipleChoiceField(
        label="The model's tools",
        required=False,
        choices={name: model_tool_in_words(name) for name in MODEL_TOOLS},
        widget=forms.CheckboxSelectMultiple,
    )
    max_steps = _cap("max_steps", "Steps for a group of fields")
    max_tokens = _cap("max_tokens", "Tokens for a document")
    max_seconds = _cap("max_seconds", "Seconds for a document")
    reason = forms.CharField(label="Why? (optional)", required=False, max_length=MAX_NOTE_LENGTH)

    def clean_steps(self) -> tuple[Instruction, ...]:
        try:
            steps = read_steps(self.cleaned_data["steps"])
            validate(Playbook(steps))
        except PlaybookError as error:
            raise forms.ValidationError(str(error)) from error
        return steps

    @property
    def content(self) -> Playbook:
        given = self.cleaned_data
        model = ModelPlan(
            ModelFields(given["model_fields"]), tuple(given["tools"]), **{cap: given[cap] for cap in CAPS}
        )
        threshold = round((given["escalate_below"] or 0) / 100, 6)
        return Playbook(given["steps"], procedure=given["procedure"], escalate_below=threshold, model=model)


def initial_values(plan: Plan, own: Playbook, version: int) -> dict[str, Any]:
    """A procedure is added to the inherited one, so only the playbook's own is edited."""
    return {
        "version": version,
        "steps": write_steps(plan.steps),
        "procedure": own.procedure,
        "escalate_below": f"{plan.escalate_below * 100:g}",
        "model_fields": plan.model.fields,
        "tools": plan.model.tools,
        **{cap: getattr(plan.model, cap) for cap in CAPS},
    }
