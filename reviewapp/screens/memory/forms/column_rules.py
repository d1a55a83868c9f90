"""The forms for a lesson about a table's column. Such a lesson is only ever taught, and then edited."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from django import forms

from extraction.lessons import kinds
from extraction.lessons.table_parts import Direction, LineChange, TaughtRow
from extraction.text.labels import label_key
from reviewapp.screens.memory.forms.rule_form import RuleForm, lines_of, scale_choice, scale_field, text_field
from reviewapp.screens.memory.forms.table_rules import SignForm

_LINE_CHANGES = ("left_out", "negated")


class TableForm(RuleForm[kinds.TableLesson]):
    title = text_field("The table's title", "As printed. The table is also known by its rows and its other columns.")
    line = text_field("The line that has the values")
    heading = text_field("The heading of the printed column", "Without its period or scale.")
    left_out = text_field("Rows to leave out", "As printed, one to a line. Totals are left out anyway.", rows=3)
    skips_empty_rows = forms.BooleanField(label="Leave out a row that has a dash or nothing here", required=False)
    scale = scale_field("The figures are in", "Whatever the page says")
    sign = forms.ChoiceField(label="Record the values", choices=SignForm.base_fields["rule"].choices)  # type: ignore[attr-defined]

    def __init__(self, data: Any = None, *, base: kinds.TableLesson | None = None) -> None:
        super().__init__(data, base=base)
        if base and base.direction in (Direction.DOWN, Direction.FIGURES):
            del self.fields["line"]

    def initial_from(self, lesson: kinds.TableLesson) -> dict[str, Any]:
        return {
            "title": lesson.place.title,
            "line": lesson.column.line,
            "heading": lesson.column.heading,
            "left_out": "\n".join(dict.fromkeys(row.label for row in lesson.rows if _is_left_out(row))),
            "skips_empty_rows": lesson.skips_empty_rows,
            "scale": scale_choice(lesson.scale.scale if lesson.scale else None),
            "sign": lesson.sign,
        }

    def build(self, given: dict[str, Any]) -> kinds.TableLesson:
        assert self.base is not None
        base = self.base
        return replace(
            base,
            place=replace(base.place, title=given["title"]),
            column=replace(base.column, heading=given["heading"], line=given.get("line", base.column.line)),
            rows=_leaving_out(base.rows, lines_of(given["left_out"])) if self.was_edited("left_out") else base.rows,
            skips_empty_rows=given["skips_empty_rows"],
            scale=_rescaled(base.scale, given["scale"]) if self.was_edited("scale") else base.scale,
            sign=kinds.SignRule(given["sign"]),
        )


class StatementForm(RuleForm[kinds.StatementLesson]):
    left_out = text_field("Lines to leave out", "As printed, one to a line.", rows=3)
    negated = text_field("Lines to record with the opposite of their printed sign", rows=3)
    scale = scale_field("The amounts are in", "Whatever the page says")

    def initial_from(self, lesson: kinds.StatementLesson) -> dict[str, Any]:
        listed = {
            name: "\n".join(dict.fromkeys(each.label for each in lesson.lines if each.label and getattr(each, name)))
            for name in _LINE_CHANGES
        }
        return listed | {"scale": scale_choice(lesson.scale.scale if lesson.scale else None)}

    def build(self, given: dict[str, Any]) -> kinds.StatementLesson:
        assert self.base is not None
        lines = self.base.lines
        for name in filter(self.was_edited, _LINE_CHANGES):
            lines = _changing(lines, name, lines_of(given[name]))
        scale = _rescaled(self.base.scale, given["scale"]) if self.was_edited("scale") else self.base.scale
        return replace(self.base, lines=lines, scale=scale)


class ClassForm(RuleForm[kinds.ClassLesson]):
    cells = text_field(
        "The line and the column that have each class's value",
        "As printed, without the class's name, and parted by |. Other wordings go on further lines.",
        rows=3,
    )
    sign = forms.ChoiceField(
        label="Record the values",
        choices=[each for each in SignForm.base_fields["rule"].choices if each[0] != kinds.SignRule.REVERSED],  # type: ignore[attr-defined]
    )

    def initial_from(self, lesson: kinds.ClassLesson) -> dict[str, Any]:
        cells = dict.fromkeys(filter(None, map(_cell_of, lesson.wordings)))
        return {"cells": "\n".join(cells), "sign": lesson.wordings[0].sign}

    def build(self, given: dict[str, Any]) -> kinds.ClassLesson:
        """Wordings in running text stay as they are."""
        assert self.base is not None
        known, lines, sign = self.base.wordings, lines_of(given["cells"]), kinds.SignRule(given["sign"])
        wordings = [each for each in known if _cell_of(each) in ("", *lines)]
        for line, _, column in (each.partition("|") for each in lines if each not in map(_cell_of, known)):
            wordings.append(kinds.ClassWording(line.strip(), column.strip(), sign=sign))
        return kinds.ClassLesson(
            tuple(replace(each, sign=sign) if self.was_edited("sign") else each for each in wordings)
        )


def _rescaled(known: kinds.ScaleLesson | None, scale: Decimal | None) -> kinds.ScaleLesson | None:
    return kinds.ScaleLesson(scale, known.misread if known else None) if scale else None


def _changing(lines: tuple[LineChange, ...], change: str, labels: list[str]) -> tuple[LineChange, ...]:
    """Only the lines with these labels have that change. One with no label keeps what it has."""
    wanted, known = {label_key(each): each for each in labels}, {label_key(each.label) for each in lines}
    changed = []
    for line in (*lines, *(LineChange(label) for key, label in wanted.items() if key not in known)):
        setting: dict[str, Any] = {change: label_key(line.label) in wanted} if line.label else {}
        changed.append(replace(line, **setting))
    return tuple(each for each in changed if each != LineChange(each.label, each.section))


def _cell_of(wording: kinds.ClassWording) -> str:
    return f"{wording.line} | {wording.column}".strip() if wording.column else wording.line


def _is_left_out(row: TaughtRow) -> bool:
    return bool(row.label) and not (row.taken or row.total)


def _leaving_out(rows: tuple[TaughtRow, ...], labels: list[str]) -> tuple[TaughtRow, ...]:
    """A row that is no longer listed is taken."""
    wanted, known = {label_key(each): each for each in labels}, {label_key(row.label) for row in rows}
    kept = (replace(row, taken=label_key(row.label) not in wanted and (row.taken or _is_left_out(row))) for row in rows)
    return (*kept, *(TaughtRow(label, taken=False) for key, label in wanted.items() if key not in known))
