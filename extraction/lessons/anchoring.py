"""Finding a corrected value in running text, and the words that would find it again."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal

from extraction.dates import find_dates
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Spot
from extraction.lessons.explanation import Pointer
from extraction.lessons.kinds import Anchor
from extraction.lessons.outcome import scales_of
from extraction.lessons.prose import Prose, context_key, prose_of
from extraction.lessons.view import View, significant_digits
from extraction.lessons.wording import alphanumerics, letters

_PAGES_TO_LAY_OUT = 6
_WORDS_BEFORE, _WORDS_AFTER = 6, 4
_TELLING_DIGITS = 3


def find_anchors(view: View, spec: FieldSpec, text: str, pointer: Pointer) -> list[Anchor]:
    """Best first: where the reviewer pointed, then after a label, then early in the document."""
    ranked = []
    for page in _pages(view, spec, text, pointer):
        prose = prose_of(view.document.page(page))
        for start, end, how in _occurrences(prose, spec, text, pointed=page == pointer.page):
            anchor = _anchor(prose, start, end, how)
            if context_key(anchor.before + anchor.after).strip("#"):
                labelled = anchor.before.endswith(":") or (anchor.starts_line and _on_same_line(prose, start))
                rank = (not pointer.hits(prose.spot(start, end)), page != pointer.page, not labelled, page, start)
                ranked.append((rank, anchor))
    return [anchor for _, anchor in sorted(ranked, key=lambda pair: pair[0])]


def words_before(view: View, figure: Spot) -> str:
    prose = prose_of(view.document.page(figure.page))
    start = next((index for index, item in enumerate(prose.items) if figure.box.contains(*item.box.centre)), None)
    return "" if start is None else _before(prose, start)


def _pages(view: View, spec: FieldSpec, text: str, pointer: Pointer) -> list[int]:
    if spec.type == FieldType.TEXT:
        numbers = [number for number, page in view.page_letters.items() if letters(text) in page]
        found = (number for number in numbers if alphanumerics(text) in alphanumerics(view.document.text(number)))
    elif spec.type == FieldType.DATE:
        found = (number for number in range(1, view.document.page_count + 1) if _prints_date(view, number, text))
    else:
        found = (number for number in view.pages_printing(Decimal(text)))
    first = [number for number, _ in zip(found, range(_PAGES_TO_LAY_OUT), strict=False)]
    return list(dict.fromkeys([*([pointer.page] if pointer.page else []), *first]))


def _prints_date(view: View, page: int, text: str) -> bool:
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
            yield index, index + 1, how


def _reading(
    number: Decimal, scale: Decimal | None, amount: Decimal, spec: FieldSpec, *, pointed: bool
) -> Anchor | None:
    """A short number is on every page at some scale or other, so it counts only as printed."""
    if not amount:
        return Anchor("") if pointed and not number else None
    may_rescale = pointed and len(significant_digits(amount)) >= _TELLING_DIGITS
    for each in [scale] if scale else scales_of(spec.type) if may_rescale else [Decimal(1)]:
        if abs(number * each) == abs(amount) and (pointed or number * each == amount):
            return Anchor("", scale=each, negated=number * each != amount)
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


def _anchor(prose: Prose, start: int, end: int, how: Anchor) -> Anchor:
    first, last = prose.items[start], prose.items[end - 1]
    return replace(
        how,
        before=_before(prose, start),
        after=prose.words(end, end + _WORDS_AFTER),
        page=prose.page,
        length=end - start,
        lines=last.line - first.line + 1,
        starts_line=first.starts_phrase,
        ends_line=last.ends_phrase,
    )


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
