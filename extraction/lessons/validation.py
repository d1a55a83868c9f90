"""Checking that a lesson could run, whether it was written, imported or learned.

Stored lessons pass through here when they are edited or imported, so nothing that was ever learned may be refused.
"""

from decimal import Decimal

from extraction.fields import FieldType
from extraction.lessons import kinds
from extraction.lessons.kinds import Kind
from extraction.text.labels import label_key, letters

MAX_NOTE = 4000
# Other texts are copied from a page, where one word can be very long.
_MAX_PRINTED = 100_000
_SMALLEST_SCALE, _LARGEST_SCALE = Decimal("0.0001"), Decimal(10**12)
_FOR_NUMBERS = {Kind.ROW, Kind.PLACE, Kind.COLUMN, Kind.SCALE, Kind.SIGN, Kind.FORMULA}
_FOR_ANY = {Kind.ABSENT, Kind.GUIDANCE, Kind.IDENTITY}


def validate(lesson: kinds.Lesson, field_type: FieldType | None = None) -> None:
    """Raise `LessonError`, in words for its author, if the lesson could never run."""
    if field_type and not field_type.is_numeric and lesson.kind in _FOR_NUMBERS:
        raise kinds.LessonError(f"A {lesson.kind} lesson needs a numeric field, and this one holds a {field_type}.")
    if field_type and lesson.kind not in _FOR_ANY and (lesson.kind == Kind.PHRASE) != field_type.handler.is_answer:
        raise kinds.LessonError("A phrase lesson is for a yes/no or a choice field, and no other kind finds an answer.")
    longest = MAX_NOTE if lesson.kind == Kind.GUIDANCE else _MAX_PRINTED
    for text in _texts(kinds.lesson_to_json(lesson)):
        if len(text) > longest or "\0" in text:
            raise kinds.LessonError(f"A lesson's text must be plain, and at most {longest:,} characters long.")
    if fault := _fault(lesson):
        raise kinds.LessonError(fault)


def is_valid(lesson: kinds.Lesson, field_type: FieldType) -> bool:
    try:
        validate(lesson, field_type)
    except kinds.LessonError:
        return False
    return True


def _fault(lesson: kinds.Lesson) -> str | None:
    match lesson:
        case kinds.RowLesson(descriptions):
            return _row_fault(descriptions) if descriptions else "Name the row."
        case kinds.FormulaLesson(terms):
            return _row_fault(terms) if len(terms) > 1 else "A formula needs at least two rows."
        case kinds.PlaceLesson(place) if place == kinds.Place():
            return "Name the statement or the table's title."
        case kinds.ColumnLesson(position=position) if position < 1:
            return "Columns count from 1."
        case kinds.ScaleLesson(scale, misread):
            return _scale_fault(scale) or _scale_fault(misread or scale)
        case kinds.AnchorLesson(anchors, _, means) if not means:
            if not anchors or not all(map(_has_words, anchors)):
                return "Give the words that the value follows."
            return next(filter(None, (_scale_fault(each.scale) for each in anchors)), None)
        case kinds.IdentityLesson(printed, issuer, doc_type) if not printed.strip() or bool(issuer) == bool(doc_type):
            return "Give the printed name and its issuer, or the printed title and its document type."
        case kinds.PhraseLesson():
            return _phrase_fault(lesson)
        case kinds.GuidanceLesson(text) if not text.strip():
            return "Write the guidance."
        case kinds.LabelLesson(label, filling=filling):
            return _scale_fault(filling.scale) if letters(label) else "Give the words of the label."
        case kinds.RegionLesson(page, (left, top, right, bottom), filling=filling):
            is_on_a_page = (page >= 1 or page == -1) and -1 < left < right < 2 and -1 < top < bottom < 2
            return _scale_fault(filling.scale) if is_on_a_page else "Give a page, and a box on it."
        case kinds.TableLesson():
            return _table_fault(lesson)
        case kinds.StatementLesson():
            return _statement_fault(lesson)
        case kinds.ClassLesson(wordings):
            return next(filter(None, map(_class_fault, wordings)), None) if wordings else "Name the line or the column."
    return None


def _phrase_fault(lesson: kinds.PhraseLesson) -> str | None:
    if not (lesson.wordings or lesson.otherwise):
        return "Give a phrase and its answer, or a question."
    if any((each.words or each.answer) and not letters(each.words) for each in lesson.wordings):
        return "A phrase or a question needs a word."
    return "A tick's side is -1, 0 or 1." if any(abs(each.side) > 1 for each in lesson.wordings) else None


def _table_fault(lesson: kinds.TableLesson) -> str | None:
    if not lesson.names:
        return "Say where the table prints the names of its rows."
    if any(not 0 <= each.occurrence < each.of for each in (lesson.column, *lesson.names)):
        return "A column's rank must be less than the number of columns like it."
    if any(row.called and len(row.called) != len(lesson.names) for row in lesson.rows):
        return "A row that is renamed needs a name for each of the key's columns."
    return _fault(lesson.scale) if lesson.scale else None


def _statement_fault(lesson: kinds.StatementLesson) -> str | None:
    if lesson == kinds.StatementLesson():
        return "Give a table, a column, a scale or a line to change."
    faults = [_fault(each) for each in (lesson.column, lesson.scale) if each]
    faults += [_scale_fault(each.scale) for each in lesson.lines if each.scale is not None]
    return next(filter(None, faults), None)


def _class_fault(wording: kinds.ClassWording) -> str | None:
    if wording.occurrence < 0:
        return "A cell's rank cannot be negative."
    if wording.sign == kinds.SignRule.REVERSED:
        return "A share class's value is recorded as printed, positive or negative."
    if wording.anchor:
        return _fault(kinds.AnchorLesson((wording.anchor,)))
    return None if letters(wording.line + wording.column + wording.passage) else "Name the line or the column."


def _row_fault(descriptions: tuple[kinds.RowDescription, ...]) -> str | None:
    for each in descriptions:
        if not _can_be_found(each):
            return "Give the row's label or, for an unlabelled total, its section."
        if fault := (each.column and _fault(each.column)) or (each.scale and _fault(each.scale)):
            return fault
    return None


def _can_be_found(row: kinds.RowDescription) -> bool:
    """By its label, even one that is only a date or a number; else by the rows round it, or its place in a table."""
    surroundings = (row.section, row.above, row.below, row.look_alikes, row.place.landmarks, row.value_sign)
    return any(map(str.isalnum, row.label)) or any(surroundings)


def _has_words(anchor: kinds.Anchor) -> bool:
    text = anchor.before + anchor.after + anchor.caption + anchor.heading
    return bool(letters(text) or label_key(text))


def _scale_fault(scale: Decimal) -> str | None:
    if scale.is_finite() and _SMALLEST_SCALE <= scale <= _LARGEST_SCALE:
        return None
    return f"A scale must be between {_SMALLEST_SCALE} and {_LARGEST_SCALE:,}."


def _texts(node: object) -> list[str]:
    if isinstance(node, str):
        return [node]
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return [text for child in children for text in _texts(child)]
