"""Forms for the lessons that read a figure from a table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms

from extraction.lessons import kinds
from extraction.tables.model import StatementKind
from reviewapp.screens.memory.forms.rule_form import LessonT, RuleForm, lines_of, scale_choice, scale_field, text_field

_UNLABELLED = re.compile(r"\(total (of|below) (.+)\)", re.IGNORECASE)
_OPERATOR = re.compile(r"(?:(?P<minus>[-−–]|minus\b)|\+|plus\b)\s*", re.IGNORECASE)
_TOTALS = "For a total that has no label, write (total of Revenues), with its section's heading."
_STATEMENTS = [
    ("", "Any primary statement"),
    (StatementKind.INCOME, "Income statement"),
    (StatementKind.COMPREHENSIVE_INCOME, "Statement of comprehensive income"),
    (StatementKind.BALANCE, "Balance sheet"),
    (StatementKind.CASH_FLOW, "Cash flow statement"),
    (StatementKind.EQUITY, "Statement of changes in equity"),
]


class _TableRuleForm(RuleForm[LessonT]):
    statement = forms.TypedChoiceField(choices=_STATEMENTS, coerce=StatementKind, empty_value=None, required=False)
    title = text_field("Or the table's title", "For a note, or for another table than the primary statement.")

    def initial_place(self, place: kinds.Place) -> dict[str, Any]:
        return {"statement": place.statement or "", "title": place.title}

    def place(self, present: kinds.Place) -> kinds.Place:
        if self.was_edited("statement", "title"):
            return kinds.Place(self.cleaned_data["statement"], self.cleaned_data["title"])
        return present

    def new_row(self, line: str, shown: kinds.Place) -> kinds.RowDescription:
        place = self.place(shown)
        if total := _UNLABELLED.fullmatch(line):
            if total[1].lower() == "of":
                return kinds.RowDescription("", place, (total[2],))
            return kinds.RowDescription("", place, above=total[2])
        return kinds.RowDescription(line, place)


def _line_of(row: kinds.RowDescription) -> str:
    total = f"(total of {row.section[-1]})" if row.section else f"(total below {row.above})"
    return " ".join((row.label or total).split())


def _shared_place(terms: Sequence[kinds.RowDescription]) -> kinds.Place:
    """The table that all the terms are in, or else any primary statement."""
    tables = {(each.place.statement, each.place.title) for each in terms}
    return terms[0].place if len(tables) == 1 else kinds.Place()


class RowForm(_TableRuleForm[kinds.RowLesson]):
    field_order = ["labels"]
    labels = text_field(
        "The row's label", f"As printed; other wordings go on further lines. {_TOTALS}", required=True, rows=3
    )
    header = text_field("Column heading", "Leave it empty for the current period's column.")
    scale = scale_field("Scale, where the page names none", "As found")
    negated = forms.BooleanField(label="Reverse the printed sign", required=False)

    def initial_from(self, lesson: kinds.RowLesson) -> dict[str, Any]:
        first = lesson.sightings[0]
        return self.initial_place(first.place) | {
            "labels": "\n".join(dict.fromkeys(map(_line_of, lesson.sightings))),
            "header": first.column.header if first.column else "",
            "scale": scale_choice(first.scale.scale if first.scale else None),
            "negated": first.negated,
        }

    def build(self, given: dict[str, Any]) -> kinds.RowLesson:
        known = self.base.sightings if self.base else ()
        entered = {
            "header": ("column", kinds.ColumnLesson(given["header"]) if given["header"] else None),
            "scale": ("scale", kinds.ScaleLesson(given["scale"]) if given["scale"] else None),
            "negated": ("negated", given["negated"]),
        }
        changes = dict(change for name, change in entered.items() if self.was_edited(name))
        # A new wording takes the column, scale and sign of the first one, which are what the form shows.
        shared = {name: getattr(known[0], name) for name, _ in entered.values()} if known else {}
        rows = []
        for line in dict.fromkeys(lines_of(given["labels"])):
            same = [replace(each, place=self.place(each.place)) for each in known if _line_of(each) == line]
            rows += same or [replace(self.new_row(line, known[0].place if known else kinds.Place()), **shared)]
        return kinds.RowLesson(tuple(replace(each, **changes) for each in rows))


class FormulaForm(_TableRuleForm[kinds.FormulaLesson]):
    field_order = ["terms"]
    terms = text_field(
        "The rows to add", f"One on each line. Start a line with − to subtract it. {_TOTALS}", required=True, rows=4
    )

    def initial_from(self, lesson: kinds.FormulaLesson) -> dict[str, Any]:
        lines = [f"{'−' if term.negated else '+'} {_line_of(term)}" for term in lesson.terms]
        return self.initial_place(_shared_place(lesson.terms)) | {"terms": "\n".join(lines)}

    def build(self, given: dict[str, Any]) -> kinds.FormulaLesson:
        unused, terms = list(self.base.terms if self.base else ()), []
        shown = _shared_place(unused)
        for line in lines_of(given["terms"]):
            operator = _OPERATOR.match(line)
            label = line[operator.end() :] if operator else line
            # A known term keeps what was learned about it. Two may share a label, each in its own section or table.
            same = next((each for each in unused if _line_of(each) == label), None)
            if same:
                unused.remove(same)
            term = replace(same, place=self.place(same.place)) if same else self.new_row(label, shown)
            terms.append(replace(term, negated=bool(operator and operator["minus"])))
        return kinds.FormulaLesson(tuple(terms))


class PlaceForm(_TableRuleForm[kinds.PlaceLesson]):
    def initial_from(self, lesson: kinds.PlaceLesson) -> dict[str, Any]:
        return self.initial_place(lesson.place)

    def build(self, given: dict[str, Any]) -> kinds.PlaceLesson:
        return kinds.PlaceLesson(self.place(kinds.Place()))


class ColumnForm(RuleForm[kinds.ColumnLesson]):
    header = text_field("Column heading", "As printed, without its year.")
    position = forms.IntegerField(
        min_value=1, initial=1, help_text="Among the columns of figures. Used where headings read alike."
    )
    months = forms.IntegerField(label="Months that it covers", min_value=0, required=False)

    def build(self, given: dict[str, Any]) -> kinds.ColumnLesson:
        return replace(self.base or kinds.ColumnLesson(), **given)


class ScaleForm(RuleForm[kinds.ScaleLesson]):
    lesson_type = kinds.ScaleLesson
    scale = scale_field("The figures are in")
    misread = scale_field(
        "Although the table says", "The page names no scale", "Any other printed scale overrules the fact."
    )
    phrase = text_field("Words on the page that give the scale", "Optional, such as TSEK.")

    def initial_from(self, lesson: kinds.ScaleLesson) -> dict[str, Any]:
        return {"scale": scale_choice(lesson.scale), "misread": scale_choice(lesson.misread), "phrase": lesson.phrase}


class SignForm(RuleForm[kinds.SignLesson]):
    rule = forms.ChoiceField(
        label="Record the value",
        widget=forms.RadioSelect,
        choices=[
            (kinds.SignRule.NEGATIVE, "Always as negative"),
            (kinds.SignRule.POSITIVE, "Always as positive"),
            (kinds.SignRule.REVERSED, "With the opposite of its printed sign"),
            (kinds.SignRule.AS_PRINTED, "With its printed sign"),
        ],
    )

    def build(self, given: dict[str, Any]) -> kinds.SignLesson:
        return kinds.SignLesson(kinds.SignRule(given["rule"]))
