"""From a corrected value on a form to the label and region lessons that may give it, the likeliest first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice, takewhile

from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Spot
from extraction.layout.form_page import FormPage, form_key, form_page, gap_between, part_of
from extraction.layout.page import Phrase
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.forms.boxes import (
    ASIDE,
    PIECES,
    day_first_on,
    is_label,
    is_near_label,
    lines_under,
    read_box,
    shape_of,
    with_range,
)
from extraction.lessons.forms.guessing import label_likeness, piece_named_by
from extraction.lessons.forms.labels import pages_with, row_label, whole_printings
from extraction.lessons.kinds import Filling, LabelLesson, Landmark, Piece, RegionLesson, Side
from extraction.lessons.learn.explanation import Pointer
from extraction.locate import pages_printing
from extraction.text.dates import find_dates
from extraction.text.labels import letters
from extraction.text.numbers import TELLING_DIGITS, significant_digits
from extraction.text.vocabulary import has_word

_MOST_PAGES, _LANDMARKS = 3, 6
# A label has at most so many words, and a phrase with more besides the value is a sentence.
_LONGEST_LABEL, _LONGEST_HEADING = 8, 14
# In the heights of a line.
_BOX_HEIGHT = 3.5
# A lesson that scores less than the best by this much is no rival to it.
_RIVALS_WITHIN = 2.0
_IN_A_LIST = 3
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_NUMBERING = re.compile(r"\(?\d{1,2}[.)](?:\(?[a-z]\))?|\d:?")
_Scored = tuple[float, LabelLesson | RegionLesson]


def form_lessons(filing: FilingIndex, spec: FieldSpec, text: str, pointer: Pointer) -> list[LabelLesson | RegionLesson]:
    """Empty if the value is printed only in sentences, or in a statement. They have not been proved."""
    others = (number for number in pages_printing(filing.document, spec.handler, text) if number != pointer.page)
    scored: list[_Scored] = []
    for number in (*filter(None, [pointer.page or 1]), *islice(others, _MOST_PAGES)):
        page = form_page(filing.document.page(number))
        for box, how in _printings(filing, page, spec, text, pointed=number == pointer.page):
            if spec.type.is_numeric and _is_in_a_statement(filing, box.whole.spot(number)):
                return []
            is_pointed_at = any(each.page == number and _touches(each.box, box) for each in pointer.spots)
            bonus = 3 * is_pointed_at + 0.5 * (number == pointer.page) - 0.3 * page.place(box).top
            bonus += 0.5 * (how.piece != Piece.WHOLE and how.piece == piece_named_by(spec))
            scored += [(score + bonus, each) for score, each in _lessons_for(filing, page, box, spec, how)]
    scored.sort(key=lambda pair: -pair[0])
    rivals = [lesson for score, lesson in scored if score > scored[0][0] - _RIVALS_WITHIN]
    # A place, or a label that heads each of a list's items, fits a value by chance too easily to be a rival.
    return rivals[:1] + [each for each in rivals[1:] if isinstance(each, LabelLesson) and each.of < _IN_A_LIST]


def _is_in_a_statement(filing: FilingIndex, figure: Spot) -> bool:
    """Whether its table has a column for each period, which a row lesson follows better."""
    if len(set(_YEAR.findall(filing.document.text(figure.page)))) < 2 or not (cell := filing.position_of(figure)):
        return False
    years = {column.year for column in cell.table.columns if cell.row.cell(column)}
    return bool(cell.table.kind) or (cell.column.year is not None and cell.column.year - 1 in years)


def _touches(pointed: Sequence[float], box: Phrase) -> bool:
    left, top, right, bottom = box.whole.box
    return pointed[0] < right and pointed[2] > left and pointed[1] < (top + bottom) / 2 < pointed[3]


def _printings(
    filing: FilingIndex, page: FormPage, spec: FieldSpec, text: str, *, pointed: bool
) -> Iterator[tuple[Phrase, Filling]]:
    """Each phrase, or end of one, that gives the value, and how it must be read."""
    for phrase in page.phrases:
        for start in range(len(phrase.tokens)):
            box = part_of(phrase, start)
            for how in _fillings(filing, page, box, spec, text, pointed=pointed):
                value = read_box(filing, page, box, spec, how)
                if value and value.evidence and spec.handler.same(value.text, text):
                    shape = shape_of(value.evidence.figure.text if spec.type.is_numeric else text, spec)
                    yield box, replace(how, shape=shape)
                    # A range of one day is its own first part and its last.
                    if spec.type != FieldType.DATE:
                        break


def _fillings(
    filing: FilingIndex, page: FormPage, box: Phrase, spec: FieldSpec, text: str, *, pointed: bool
) -> Iterator[Filling]:
    first = box.tokens[0].text
    if (amount := spec.handler.amount(text)) is not None:
        digits = significant_digits(amount)
        if digits in form_key(first) if amount else pointed and (not letters(first) or len(box.tokens) == 1):
            # A scale or a sign that is not printed needs a pointer.
            scales = spec.handler.scales if pointed and len(digits) >= TELLING_DIGITS else (Decimal(1),)
            yield from (Filling(scale=each, negated=sign) for each in scales for sign in (False, pointed))
    elif spec.type == FieldType.DATE:
        if any(map(str.isdigit, "".join(token.text for token in box.tokens[:2]))):
            yield from _of_dates(filing, page, box, text)
    elif form_key(first) and (form_key(text).startswith(form_key(first)) or form_key(text) in form_key(first)):
        yield from _of_texts(filing, page, box, text)


def _of_dates(filing: FilingIndex, page: FormPage, box: Phrase, text: str) -> Iterator[Filling]:
    """Only for a box that starts with a date, and not with the end of a label or of a range."""
    printed = " ".join(each.whole.text for each in with_range(page, box))
    before = next(iter(page.left_of(box)), None)
    if before and PIECES.fullmatch(before.tokens[-1].text) and any(map(str.isdigit, before.whole.text)):
        return
    orders = {order: find_dates(printed, day_first=order) for order in (False, True)}
    if not orders[False] or orders[False][0].start:
        return
    for piece, at in {Piece.FIRST: 0, Piece.LAST: -1}.items() if len(orders[False]) > 1 else [(Piece.WHOLE, 0)]:
        if right := [order for order, dates in orders.items() if dates[at].day.isoformat() == text]:
            yield Filling(piece, day_first=right[0] if len(right) == 1 else day_first_on(filing, page.page.number))


def _of_texts(filing: FilingIndex, page: FormPage, box: Phrase, text: str) -> Iterator[Filling]:
    has_more = any(lines_under(filing, page, box))
    below = next((each.whole.text for each in page.stacked(box)[:1] if not _has_figure(each)), "")
    yield Filling(wraps=False if has_more else None, next_line=below)
    yield from [Filling(wraps=True)] if has_more else ()
    for length in range(1, len(box.tokens)):
        if form_key(part_of(box, 0, length).whole.text) == form_key(text):
            following = takewhile(lambda word: not any(map(str.isdigit, word)), box.whole.text.split()[length:])
            stop = ASIDE if box.tokens[length].text.startswith(ASIDE) else " ".join(islice(following, 2))
            yield Filling(stop=stop, length=length, shape="digits" * (length == 1))
    yield from (Filling(piece, wraps=False if has_more else None) for piece in (Piece.FIRST, Piece.LAST))


def _lessons_for(filing: FilingIndex, page: FormPage, box: Phrase, spec: FieldSpec, how: Filling) -> Iterator[_Scored]:
    whole = page.whole_of(box)
    before, after = whole.tokens.index(box.tokens[0]), len(box.tokens) - (how.length or 1)
    is_labelled = before > 0 and whole.tokens[before - 1].text.endswith((":", "#"))
    if not is_labelled and (before > _LONGEST_LABEL or (before and after > _LONGEST_LABEL // 2)):
        return
    scored: list[_Scored] = [] if before else [(0.7, _region(filing, page, box, how))]
    for score, label, draft in _labels_of(filing, page, box, spec):
        lesson = _placed(filing, page, label, box, replace(draft, filling=how))
        named = label_likeness(spec.label, f"{lesson.heading} {lesson.label}")
        repeated = 0.8 if lesson.of >= _IN_A_LIST and named < 0.9 else 0.1 * (lesson.of > 1)
        scored.append((score + 1.5 * named + 0.3 * is_label(filing, label) - repeated, lesson))
    # One box has one label, so a second is kept only if it is as likely, or tells a table's column from its row.
    best = max((score for score, _ in scored), default=0)
    yield from (pair for pair in scored if pair[0] > best - 0.2 or getattr(pair[1], "further", False))


def _labels_of(
    filing: FilingIndex, page: FormPage, box: Phrase, spec: FieldSpec
) -> Iterator[tuple[float, Phrase, LabelLesson]]:
    """The phrases that may be its label, each with how much it looks like one."""
    beside = page.left_of(box)
    if beside and (label := _as_label(beside[0], _LONGEST_LABEL)):
        is_marked = label.whole.text.endswith((":", "#")) or label.whole.bold != box.whole.bold
        is_total = spec.type.is_numeric and has_word("form.total", label.whole.text)
        score = 0.3 + 0.7 * (is_near_label(label, box) or is_total) + 0.4 * is_marked
        yield score, label, LabelLesson(label.whole.text, joined=not page.starts_phrase(box))
    if not page.starts_phrase(box) and beside[0].tokens[-1].text[-1] in ":#":
        return
    row = next((each for each in beside if each.whole.is_wordy), None) if spec.type.is_numeric else None
    row = row and _as_label(row, _LONGEST_LABEL)
    is_total = bool(row and has_word("form.total", row.whole.text))
    if row and is_total and row.tokens[-1] is not beside[0].tokens[-1]:
        yield 0.9, row, LabelLesson(row.whole.text, further=True)
    above = page.stacked(box, down=False)
    if row and is_total and (over := next((each for each in above if not each.is_figure), None)):
        if heading := _as_heading(page, over, box):
            yield 1.1, heading, LabelLesson(heading.whole.text, Side.BELOW, row=row.whole.text)
    elif above and gap_between(above[0], box) < _BOX_HEIGHT and (heading := _as_heading(page, above[0], box)):
        is_aligned = abs(heading.whole.left - box.whole.left) < 2 * box.whole.height
        is_marked = heading.whole.text.endswith((":", "#")) or heading.whole.bold != box.whole.bold
        score = 0.55 + 0.25 * is_aligned + 0.25 * is_marked + 0.2 * _has_no_value_beside(page, heading, box)
        yield score, heading, LabelLesson(heading.whole.text, Side.BELOW, gap=round(gap_between(heading, box), 1))
    for below in page.stacked(box)[:1]:
        if gap_between(below, box) < 1.5 and (caption := _as_heading(page, below, box)):
            score = 1.3 if caption.whole.text.startswith("(") else 0.35
            yield score, caption, LabelLesson(caption.whole.text, Side.ABOVE, gap=round(gap_between(caption, box), 1))


def _as_label(phrase: Phrase, longest: int) -> Phrase | None:
    """Its last words, as far back as an earlier value. An item's number is part of its label."""
    texts = [token.text for token in phrase.tokens]
    is_value = [any(map(str.isdigit, text)) and not _NUMBERING.fullmatch(text) for text in texts]
    after_colon = (at + 1 for at, text in enumerate(texts[:-1]) if text.endswith(":") and letters(texts[at + 1]))
    start = max(len(texts) - longest, 0, *(at + 1 for at in range(len(texts)) if is_value[at]))
    if (colon := max(after_colon, default=0)) > start:
        # What stands between two colons is a value and then this label, which has its own type or two words.
        types = (at for at in range(colon + 1, len(texts)) if phrase.tokens[at].bold != phrase.tokens[at - 1].bold)
        start = max(types, default=max(len(texts) - 2, colon))
    return part_of(phrase, start) if len(letters("".join(texts[start:]))) > 1 else None


def _as_heading(page: FormPage, phrase: Phrase, box: Phrase) -> Phrase | None:
    """Of headings that touch each other, the one that starts over this value."""
    slack, edges = box.whole.height / 3, [each.whole.left for each in page.right_of(page.whole_of(box))]
    start = next((at for at, token in enumerate(phrase.tokens) if abs(token.left - box.whole.left) < slack), 0)
    stops = (at for at, token in enumerate(phrase.tokens) if any(abs(token.left - edge) < slack for edge in edges))
    heading = part_of(phrase, start, next((at for at in stops if at > start), start + _LONGEST_HEADING))
    has_value = any(token.text.endswith(":") for token in heading.tokens[:-1])
    return heading if not has_value and _as_label(heading, _LONGEST_HEADING) and not _has_figure(heading) else None


def _has_figure(phrase: Phrase) -> bool:
    return any(any(map(str.isdigit, each.text)) and not _NUMBERING.fullmatch(each.text) for each in phrase.tokens)


def _has_no_value_beside(page: FormPage, heading: Phrase, box: Phrase) -> bool:
    """False where the two are neighbouring values, each with a label on its left."""
    one, other = (next(iter(page.left_of(each)), None) for each in (heading, box))
    if not (one and other and is_near_label(other, box)) or abs(one.whole.left - other.whole.left) > 2:
        return True
    return _has_figure(other) or one.whole.bold != other.whole.bold


def _placed(filing: FilingIndex, page: FormPage, label: Phrase, box: Phrase, draft: LabelLesson) -> LabelLesson:
    """With what tells this printing of the label from the others."""
    same = [each.tokens[0] for each in whole_printings(page, draft.label, joined=draft.joined)]
    rank = same.index(label.tokens[0]) if label.tokens[0] in same else 0
    heading = row_label(page, label) if len(same) > 1 else ""
    pages, at, value = pages_with(filing, draft.label), page.place(label), page.place(box)
    return replace(
        draft,
        occurrence=-1 if 0 < rank == len(same) - 1 else rank,
        of=len(same),
        heading="" if any(map(str.isdigit, heading)) else heading,
        last_page=page.page.number > pages[0] if len(pages) > 1 else None,
        at=(round(at.left, 3), round(at.top, 3)),
        span=(round(value.left - at.left, 3), round(value.right - at.left, 3)),
    )


def _region(filing: FilingIndex, page: FormPage, box: Phrase, how: Filling) -> RegionLesson:
    """Its landmarks are the nearest phrases that are printed once and have no figures. Known labels come first."""
    here, texts = page.place(box), Counter(form_key(each.whole.text) for each in page.phrases)

    def distance(phrase: Phrase) -> float:
        there = page.place(phrase)
        return (abs(there.left - here.left) / 2 + abs(there.top - here.top)) / (4 if is_label(filing, phrase) else 1)

    labels = (part_of(each, 0, _label_length(each)) for each in page.phrases if each is not page.whole_of(box))
    fixed = (each for each in labels if each.whole.is_wordy and not _has_figure(each))
    nearest = sorted((each for each in fixed if texts[form_key(each.whole.text)] <= 1), key=distance)[:_LANDMARKS]
    landmarks = (Landmark(each.whole.text, *(round(edge, 3) for edge in page.place(each)[:2])) for each in nearest)
    number, left, top, right, bottom = page.page.number, *(round(edge, 3) for edge in here)
    return RegionLesson(
        -1 if 1 < number == filing.pages[-1] else number, (left, top, right, bottom), tuple(landmarks), how
    )


def _label_length(phrase: Phrase) -> int:
    return next((at + 1 for at, token in enumerate(phrase.tokens) if token.text.endswith(":")), _LONGEST_LABEL)
