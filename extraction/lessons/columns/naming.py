"""What names a row: its printed label, or what the reviewer called it or its like."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.errors import NotUnderstoodError
from extraction.field_types import LITERAL
from extraction.fields import FieldSpec
from extraction.lessons.printed.words import SOME_YEAR, YEAR, with_years
from extraction.lessons.table_parts import TaughtRow
from extraction.text.equality import same_text
from extraction.values import Value

NEW_NAME = "This row is new. Reviewers renamed the other rows, so check its name."


def renamed(value: Value, spec: FieldSpec, taught: TaughtRow, label: str, called: str, year: int | None) -> Value:
    """`label` is the row's now. The years in its name move as far as those in its label have."""
    year = year or SOME_YEAR
    then, now = (YEAR.search(with_years(each, year)) for each in (taught.label, label))
    shift = int(now[0]) - int(then[0]) if then and now else 0
    return _with_text(value, spec, YEAR.sub(lambda each: str(int(each[0]) + shift), with_years(called, year)))


def named_as_others(value: Value, spec: FieldSpec, rows: Sequence[TaughtRow], place: int) -> Value:
    """For a new row. `place` is the column's among the key's."""
    taken = [row for row in rows if row.taken]
    pairs = [
        (row.label, row.called[place]) for row in taken if row.called and not same_text(row.label, row.called[place])
    ]
    if not value.evidence or 2 * len(pairs) <= len(taken):
        return value
    changes = {_change(label, called) for label, called in pairs}
    text = value.text or ""
    if len(changes) == 1 and (change := changes.pop()):
        dropped_start, dropped_end, start, end = change
        return _with_text(value, spec, start + text.removeprefix(dropped_start).removesuffix(dropped_end) + end)
    return value.doubted(NEW_NAME)


def _change(label: str, called: str) -> tuple[str, str, str, str] | None:
    """What was dropped before and after a name, and what was added there. None if it was changed in another way."""
    if called in label:
        before, _, after = label.partition(called)
        return before, after, "", ""
    before, kept, after = called.partition(label) if label else ("", "", "")
    return ("", "", before, after) if kept else None


def _with_text(value: Value, spec: FieldSpec, text: str) -> Value:
    try:
        return replace(value, text=spec.handler.parse(text, LITERAL), absent=False) if value.evidence else value
    except NotUnderstoodError:
        return value.doubted(NEW_NAME)
