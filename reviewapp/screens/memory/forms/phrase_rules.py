"""The form for a lesson about a yes/no or a choice field."""

from typing import Any

from django import forms

from extraction.field_types import Boolean
from extraction.lessons.kinds import PhraseLesson, PhraseWording
from reviewapp.screens.memory.forms.rule_form import RuleForm, lines_of, text_field

_MEANS = " = "
_ANYWHERE = [("", "No"), ("ticked", "The one that is ticked"), ("printed", "The one that is printed")]


class PhraseForm(RuleForm[PhraseLesson]):
    phrases = text_field("Phrases and their answers", "One a line, such as: paid in full = Yes", rows=3)
    boxes = text_field("Words beside a tick box, and the answer if it is ticked", "Such as: Urgent = Yes", rows=2)
    questions = text_field("Questions or labels", "The answer is the option that is ticked or printed there.", rows=2)
    anywhere = forms.ChoiceField(label="Take a choice from anywhere in the document", choices=_ANYWHERE, required=False)
    otherwise = text_field("The answer when none of these is printed")

    def initial_from(self, lesson: PhraseLesson) -> dict[str, Any]:
        lines: dict[str, dict[str, None]] = {"phrases": {}, "boxes": {}, "questions": {}, "anywhere": {}}
        for name, line in map(_as_line, lesson.wordings):
            lines[name][line] = None
        shown = {name: "\n".join(own) for name, own in lines.items()}
        return shown | {"anywhere": next(iter(lines["anywhere"]), ""), "otherwise": _shown(lesson.otherwise)}

    def clean_phrases(self) -> str:
        return self._with_answers("phrases")

    def clean_boxes(self) -> str:
        return self._with_answers("boxes")

    def build(self, given: dict[str, Any]) -> PhraseLesson:
        """A line that is unchanged keeps what was learned about it. Answers are respelled when the field is known."""
        known, wordings = self.base.wordings if self.base else (), []
        for name in ("phrases", "boxes", "questions", "anywhere"):
            for line in dict.fromkeys(lines_of(given[name])):
                wordings += [each for each in known if _as_line(each) == (name, line)] or [_from_line(name, line)]
        return PhraseLesson(tuple(wordings), given["otherwise"])

    def _with_answers(self, name: str) -> str:
        for line in lines_of(text := self.cleaned_data[name]):
            if _MEANS not in line:
                raise forms.ValidationError(f"Give the answer that “{line[:60]}” means, after “{_MEANS}”.")
        return str(text)


def _shown(answer: str) -> str:
    return Boolean().show(answer)


def _as_line(wording: PhraseWording) -> tuple[str, str]:
    if wording.answer:
        return "boxes" if wording.boxed else "phrases", f"{wording.words}{_MEANS}{_shown(wording.answer)}"
    return ("questions", wording.words) if wording.words else ("anywhere", "ticked" if wording.boxed else "printed")


def _from_line(name: str, line: str) -> PhraseWording:
    if name == "anywhere":
        return PhraseWording(boxed=line == "ticked")
    if name == "questions":
        return PhraseWording(line)
    words, _, answer = line.rpartition(_MEANS)
    return PhraseWording(words, answer, boxed=name == "boxes")
