"""Forms for the lessons that are about words."""

from dataclasses import replace
from typing import Any

from django import forms

from extraction.lessons import kinds
from reviewapp.screens.memory.forms.choices import type_choices
from reviewapp.screens.memory.forms.rule_form import RuleForm, lines_of, text_field


class AbsentForm(RuleForm[kinds.AbsentLesson]):
    lesson_type = kinds.AbsentLesson
    mistaken = text_field("The row that is mistaken for it", "Leave it empty to blank the field whatever is found.")


class AnchorForm(RuleForm[kinds.AnchorLesson]):
    before = text_field("The words just before the value", "As printed; other wordings go on further lines.", rows=3)
    day_first = forms.BooleanField(label="A date in digits gives its day first, as in 31/12/2024", required=False)
    printed = text_field("Or, where the page prints", "For text that stands for a value, such as $ for CAD.")
    means = text_field("the value is")

    def initial_from(self, lesson: kinds.AnchorLesson) -> dict[str, Any]:
        before = "\n".join(dict.fromkeys(" ".join(each.before.split()) for each in lesson.anchors if each.before))
        day_first = any(each.day_first for each in lesson.anchors)
        return {"before": before, "day_first": day_first, "printed": lesson.printed, "means": lesson.means}

    def build(self, given: dict[str, Any]) -> kinds.AnchorLesson:
        known, lines = self.base.anchors if self.base else (), lines_of(given["before"])
        kept = [each for each in known if " ".join(each.before.split()) in ("", *lines)]
        new = [line for line in dict.fromkeys(lines) if all(" ".join(each.before.split()) != line for each in known)]
        model = known[0] if known else kinds.Anchor("")
        anchors = [*kept, *map(model.following, new)]
        if self.was_edited("day_first"):
            anchors = [replace(each, day_first=given["day_first"]) for each in anchors]
        return kinds.AnchorLesson(tuple(anchors), given["printed"], given["means"])


class IdentityForm(RuleForm[kinds.IdentityLesson]):
    lesson_type = kinds.IdentityLesson
    printed = text_field("The name or title on the cover", required=True)
    issuer = text_field("means this issuer")
    doc_type = forms.ChoiceField(label="or this document type", required=False, choices=lambda: type_choices("–"))


class GuidanceForm(RuleForm[kinds.GuidanceLesson]):
    lesson_type = kinds.GuidanceLesson
    text = text_field(
        "The note",
        "Reviewers see it, and so does a model if one is set up. It changes no value.",
        required=True,
        rows=3,
    )
