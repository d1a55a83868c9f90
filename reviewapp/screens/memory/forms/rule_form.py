"""What the forms for all kinds of lesson share. An edit keeps whatever its form does not show."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, Generic, TypeVar

from django import forms

from extraction.lessons import kinds
from extraction.text.scales import SCALE_NAMES
from extraction.values import plain

LessonT = TypeVar("LessonT", bound=kinds.Lesson)


def text_field(label: str, help_text: str = "", *, required: bool = False, rows: int = 0) -> forms.CharField:
    """It sets no limit, since it may hold hundreds of learned wordings. The lesson's validation limits each."""
    widget = forms.Textarea({"rows": rows}) if rows else None
    return forms.CharField(label=label, help_text=help_text, required=required, widget=widget)


def scale_field(label: str, blank: str = "", help_text: str = "") -> forms.TypedChoiceField:
    scales = [(plain(scale), name.capitalize()) for scale, name in SCALE_NAMES.items()]
    choices = [("", blank or "Choose a scale"), *scales]
    return forms.TypedChoiceField(
        label=label, help_text=help_text, choices=choices, coerce=Decimal, empty_value=None, required=not blank
    )


def scale_choice(scale: Decimal | None) -> str:
    return plain(scale) if scale else ""


def lines_of(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


class RuleForm(forms.Form, Generic[LessonT]):
    prefix = "rule"
    # Needed unless the form has a `build` of its own.
    lesson_type: Callable[..., LessonT]

    def __init__(self, data: Any = None, *, base: LessonT | None = None) -> None:
        super().__init__(data, initial=self.initial_from(base) if base else None)
        self.base = base
        for name, value in self.initial.items():
            field = self.fields[name]
            # A learned rule may hold a choice that is not offered for new ones.
            if isinstance(field, forms.ChoiceField) and value and not field.valid_value(value):
                field.choices = [*field.choices, (value, str(value))]  # type: ignore[misc]

    def lesson(self) -> LessonT:
        """Once the form is valid."""
        return self.base if self.base and not self.was_edited(*self.fields) else self.build(self.cleaned_data)

    def was_edited(self, *names: str) -> bool:
        """Compared line by line, because a browser sends CRLF, which Django would count as a change."""
        return not self.base or any(
            lines_of(str(self[name].data)) != lines_of(str(self[name].initial))
            for name in names
            if name in self.changed_data
        )

    def initial_from(self, lesson: LessonT) -> dict[str, Any]:
        """By default, each of the form's fields is the lesson's attribute of the same name."""
        return {name: getattr(lesson, name) for name in self.base_fields}

    def build(self, given: dict[str, Any]) -> LessonT:
        return self.lesson_type(**given)
