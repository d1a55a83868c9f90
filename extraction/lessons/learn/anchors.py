"""Finding a corrected value in running text, and the words that would find it again."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import islice

from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Spot
from extraction.lessons.filing_index import FilingIndex, significant_digits
from extraction.lessons.find.anchor_context import CLOSING_WORDS, OPENING_WORDS
from extraction.lessons.find.result import scales_of
from extraction.lessons.kinds import Anchor
from extraction.lessons.learn.explanation import Pointer
from extraction.lessons.prose import Prose, context_key
from extraction.text.dates import find_dates
from extraction.text.likeness import alphanumerics, letters, stems

_PAGES_TO_LAY_OUT = 6
_WORDS_BEFORE, _WORDS_AFTER = 6, 4
_TELLING_DIGITS = 3
_SHORTEST_CAPTION = 5


def find_anchors(view: FilingIndex, spec: FieldSpec, text: str, pointer: Pointer) -> list[Anchor]:
    """Best first: where the reviewer pointed, then after a label, then early in the document."""
    ranked = []
    for page in _pages(view, spec, text, pointer):
        prose = view.prose(page)
        found = list(_occurrences(prose, spec, text, pointed=page == pointer.page))
        if text == "0" and len(found) > 1:
            # Any "None" on the page would do, so only a click or the field's own name can choose.
            clicked = [each for each in found if pointer.hits(prose.spot(*each[:2]))]
            found = clicked or [each for each in found if stems(spec.label) & stems(_before(prose, each[0]))]
        for start, end, how in found:
            anchor = _anchor(prose, spec, start, end, how)
            if context_key(anchor.before + anchor.after).strip("#"):
                beside_label = anchor.starts_line and _on_same_line(prose, start) and bool(letters(anchor.before))
                labelled = anchor.before.endswith(":") or beside_label or bool(anchor.caption)
                rank = (not pointer.hits(prose.spot(start, end)), page != pointer.page, not labelled, page, start)
                ranked.append((rank, anchor))
        if any(not rank[0] for rank, _ in ranked) and spec.type.is_numeric:
            # A figure that was clicked needs no rivals, while a name or a date is often safer to read elsewhere.
            break
    return [anchor for _, anchor in sorted(ranked, key=lambda pair: pair[0])]


def words_before(view: FilingIndex, figure: Spot) -> str:
    prose = view.prose(figure.page)
    start = next((index for index, item in enumerate(prose.items) if figure.box.contains(*item.box.centre)), None)
    return "" if start is None else _before(prose, start)


def _pages(view: FilingIndex, spec: FieldSpec, text: str, pointer: Pointer) -> Iterator[int]:
    if pointer.page:
        yield pointer.page
    if spec.type == FieldType.TEXT:
        numbers = view.pages_having(letters(text))
        found = (number for number in numbers if alphanumerics(text) in alphanumerics(view.document.text(number)))
    elif spec.type == FieldType.DATE:
        found = (number for number in range(1, view.document.page_count + 1) if _prints_date(view, number, text))
    else:
        found = (number for number in view.pages_printing(Decimal(text)))
    yield from islice((number for number in found if number != pointer.page), _PAGES_TO_LAY_OUT)


def _prints_date(view: FilingIndex, page: int, text: str) -> bool:
    content, day = view.document.text(page), date.fromisoformat(text)
    if f"{day:%y}" not in content:
        return False
    return any(each.day == day for order in (True, False) for each in find_dates(content, day_first=order))


def _occurrences(prose: Prose, spec: FieldSpec, text: str, *, pointed: bool) -> Iterator[tuple[int, int, Anchor]]:
    """Where the value starts and ends, and how it must be read."""
    blank, wanted = Anchor(""), alphanumerics(text)
    for index in range(len(prose.items)):
        if spec.type == FieldType.TEXT:
            if end := _end_of(prose, index, wanted):
                yield index, end, blank
        elif spec.type == FieldType.DATE:
            for day_first in (False, True):
                if (read := prose.date_at(index, day_first=day_first)) and read[0].isoformat() == text:
                    yield index, read[1], replace(blank, day_first=day_first)
                    break
        elif (number := prose.number_at(index)) and (how := _reading(*number, Decimal(text), spec, pointed=pointed)):
            magnitude = Decimal(text).adjusted() if number[0] else None
            yield index, index + 1 + bool(number[1]), replace(how, magnitude=magnitude)


def _reading(
    number: Decimal, scale: Decimal | None, amount: Decimal, spec: FieldSpec, *, pointed: bool
) -> Anchor | None:
    """A short number is on every page at some scale or other, so it counts only as printed."""
    if not amount:
        return Anchor("") if pointed and not number else None
    may_rescale = pointed and len(significant_digits(amount)) >= _TELLING_DIGITS
    for each in [scale] if scale else scales_of(spec.type) if may_rescale else [Decimal(1)]:
        if abs(number * each) == abs(amount) and (pointed or number * each == amount):
            return Anchor("", scale=Decimal(1) if scale else each, negated=number * each != amount)
    return None


def _end_of(prose: Prose, start: int, wanted: str) -> int | None:
    seen = ""
    for end in range(start, len(prose.items)):
        seen += alphanumerics(prose.items[end].text)
        if not seen or not wanted.startswith(seen):
            break
        if seen == wanted:
            return end + 1
    return None


def _anchor(prose: Prose, spec: FieldSpec, start: int, end: int, how: Anchor) -> Anchor:
    first, last = prose.items[start], prose.items[end - 1]
    before = _before(prose, start)
    caption, heading = _stacked_labels(prose, start, before) if first.starts_phrase and last.ends_phrase else ("", "")
    return replace(
        how,
        before=before,
        after=prose.words(end, end + _WORDS_AFTER),
        opening=prose.opening(start, OPENING_WORDS),
        closing=prose.closing(end, CLOSING_WORDS),
        caption=caption,
        heading=heading,
        shape="" if spec.type == FieldType.DATE else prose.shape(start, end, numeric=spec.type.is_numeric),
        page=prose.page,
        length=end - start,
        lines=last.line - first.line + 1,
        starts_line=first.starts_phrase,
        ends_line=last.ends_phrase,
    )


def _stacked_labels(prose: Prose, start: int, before: str) -> tuple[str, str]:
    """A form's caption in brackets under the value, or else the heading over a value that has no label beside it."""
    below, above = (prose.stacked(start, below=side) for side in (True, False))
    caption, heading = ("" if each is None else prose.phrases[each].text for each in (below, above))
    if before.endswith(":"):
        return "", ""
    if caption.startswith("(") and len(letters(caption)) > _SHORTEST_CAPTION:
        return caption, ""
    among_figures = not letters(prose.words(start - 1, start)) or not _on_same_line(prose, start)
    is_heading = letters(heading) and len(heading.split()) <= _WORDS_AFTER
    return "", heading if among_figures and is_heading and prose.number_at(start) else ""


def _before(prose: Prose, start: int) -> str:
    """A label on the value's own line stands alone; a sentence runs back over the line break."""
    window = prose.items[max(start - _WORDS_BEFORE, 0) : start]
    if not window:
        return ""
    nearest = [item for item in window if item.line == window[-1].line]
    opens = max((at for at, item in enumerate(nearest) if item.starts_phrase and letters(item.text)), default=0)
    is_label = window[-1].text.endswith(":") or prose.items[start].starts_phrase
    return " ".join(item.text for item in (nearest[opens:] if is_label or len(nearest) >= 3 else window))


def _on_same_line(prose: Prose, start: int) -> bool:
    return start > 0 and prose.items[start - 1].line == prose.items[start].line
