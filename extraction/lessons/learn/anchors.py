"""Finding a corrected value in running text, and describing it by the words that would find it again."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import islice

from extraction.fields import FieldSpec
from extraction.layout.running_text import printings, spans_of
from extraction.lessons.anchor_text import AnchorText
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.anchor_context import CLOSING_WORDS, OPENING_WORDS
from extraction.lessons.kinds import Anchor
from extraction.lessons.learn.explanation import Pointer
from extraction.locate import pages_printing
from extraction.text.labels import context_key, letters
from extraction.text.likeness import stems
from extraction.text.numbers import TELLING_DIGITS, PrintedNumber, Unit, significant_digits
from extraction.text.scales import ONE

_PAGES_TO_LAY_OUT = 6
_WORDS_AFTER = 4
_SHORTEST_CAPTION = 5


def find_anchors(filing: FilingIndex, spec: FieldSpec, text: str, pointer: Pointer) -> list[Anchor]:
    """Best first: where the reviewer pointed, then after a label, then early in the document."""
    ranked = []
    others = (page for page in pages_printing(filing.document, spec.handler, text) if page != pointer.page)
    for page in (*filter(None, [pointer.page]), *islice(others, _PAGES_TO_LAY_OUT)):
        words = filing.anchor_text(page)
        found = list(_occurrences(words, spec, text, pointed=page == pointer.page))
        if text == "0" and len(found) > 1:
            # Any "None" on the page would do, so only a click or the field's own name can choose.
            clicked = [each for each in found if pointer.hits(words.spot(each[0]))]
            found = clicked or [each for each in found if stems(spec.label) & stems(words.label_before(each[0].start))]
        for span, how in found:
            for anchor, labelled in _anchors(words, spec, span, how):
                if context_key(anchor.before + anchor.after).strip("#"):
                    missed = not pointer.hits(words.spot(span))
                    ranked.append(((missed, page != pointer.page, not labelled, page, span.start), anchor))
        if any(not rank[0] for rank, _ in ranked) and spec.type.is_numeric:
            # A figure that was clicked needs no rivals, while a name or a date is often safer to read elsewhere.
            break
    return [anchor for _, anchor in sorted(ranked, key=lambda pair: pair[0])]


def _occurrences(words: AnchorText, spec: FieldSpec, text: str, *, pointed: bool) -> Iterator[tuple[range, Anchor]]:
    """The words of each printing of the value, and how they must be read."""
    handler = spec.handler
    if (amount := handler.amount(text)) is None:
        for span in spans_of(words, handler, text):
            for day_first in (False, True):
                printed = handler.read(words.texts[: span.stop], span.start, words.conventions(day_first=day_first))
                if printed and handler.same(printed.text, text):
                    yield span, Anchor("", day_first=day_first)
                    break
        return
    for start, printed in printings(words, handler, words.conventions()):
        number = printed.number
        if number and (scale := _scale_giving(number, amount, spec, pointed=pointed)):
            # A word such as "million" is read anew in each filing. Any other scale, cents too, stays in the anchor.
            is_named = scale == number.scale and scale > 1
            how = Anchor(
                "",
                scale=ONE if is_named else scale,
                negated=number.amount * scale != amount,
                magnitude=amount.adjusted() if amount else None,
            )
            yield range(start, printed.end if is_named else start + 1), how


def _scale_giving(number: PrintedNumber, amount: Decimal, spec: FieldSpec, *, pointed: bool) -> Decimal | None:
    """The scale that makes the number the amount. A zero, or a scale or sign that is not printed, needs a pointer."""
    scales = [number.scale or ONE, *([ONE] if number.has(Unit.CENTS) else [])]
    if not pointed:
        return next((scale for scale in scales if amount and number.amount * scale == amount), None)
    scales += spec.handler.scales if len(significant_digits(amount)) >= TELLING_DIGITS else []
    return next((scale for scale in scales if abs(number.amount * scale) == abs(amount)), None)


def _anchors(words: AnchorText, spec: FieldSpec, span: range, how: Anchor) -> Iterator[tuple[Anchor, bool]]:
    """Each way to find the words again, and whether it goes by a label, which is steadier than a sentence."""
    start, end = span.start, span.stop
    first, last = words.words[start], words.words[end - 1]
    numeric = spec.type.is_numeric
    anchor = replace(
        how,
        before=words.label_before(start),
        after=words.between(end, end + _WORDS_AFTER),
        opening=words.opening(start, OPENING_WORDS),
        closing=words.closing(end, CLOSING_WORDS),
        shape=words.shape(start, end, numeric=numeric) if numeric or not spec.handler.has_own_form else "",
        page=words.page.number,
        length=end - start,
        lines=last.line - first.line + 1,
        starts_line=first.starts_phrase,
        ends_line=last.ends_phrase,
    )
    beside = words.on_same_line(start) and bool(letters(anchor.before))
    if anchor.before.endswith(":") and words.on_same_line(start):
        yield anchor, True
        return
    caption, heading = _labels_under_and_over(words, start) if anchor.starts_line and anchor.ends_line else ("", "")
    after_words = words.on_same_line(start) and bool(letters(words.texts[start - 1]))
    if caption and not anchor.before.endswith(":"):
        yield replace(anchor, caption=caption), True
    elif heading and numeric and not after_words and not anchor.before.endswith(":"):
        yield replace(anchor, heading=heading), beside
    elif heading and heading != anchor.before and not numeric:
        # The value may go by the words beside it or by those over it. A colon decides, or else later documents do.
        by_heading = replace(anchor, heading=heading), heading.endswith(":")
        by_neighbours = anchor, (beside or anchor.before.endswith(":")) and not heading.endswith(":")
        yield from (by_neighbours, by_heading)
    else:
        yield anchor, anchor.before.endswith(":") or (anchor.starts_line and beside)


def _labels_under_and_over(words: AnchorText, start: int) -> tuple[str, str]:
    """A form's caption in brackets under the phrase, and a short heading over it. Either may be empty."""
    below, above = (words.stacked(start, below=side) for side in (True, False))
    caption, heading = ("" if each is None else words.phrases[each].whole.text for each in (below, above))
    is_caption = caption.startswith("(") and len(letters(caption)) > _SHORTEST_CAPTION
    return caption if is_caption else "", heading if letters(heading) and len(heading.split()) <= _WORDS_AFTER else ""
