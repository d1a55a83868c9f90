"""Finding a corrected value in running text, and describing it by the words that would find it again."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import islice

from extraction.field_types import Money
from extraction.fields import FieldSpec, FieldType
from extraction.funds.forms import fee_pages
from extraction.layout.running_text import printings, spans_of
from extraction.lessons.anchor_text import AnchorText
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.anchor_context import CLOSING_WORDS, OPENING_WORDS
from extraction.lessons.find.fee_rows import fee_row_anchors, is_another_fee
from extraction.lessons.kinds import Anchor
from extraction.lessons.learn.explanation import Pointer
from extraction.lessons.month_words import worded_dates
from extraction.locate import pages_printing
from extraction.text.dates import find_dates
from extraction.text.folding import has_digit
from extraction.text.labels import context_key, letters
from extraction.text.likeness import stems
from extraction.text.numbers import TELLING_DIGITS, PrintedNumber, Unit, significant_digits
from extraction.text.scales import ONE

_PAGES_TO_LAY_OUT = 6
_WORDS_AFTER = 4
_SHORTEST_CAPTION = 5
_CODE = re.compile(r"\b[A-Z]{4,5}\b")


def find_anchors(filing: FilingIndex, spec: FieldSpec, text: str, pointer: Pointer) -> list[Anchor]:
    """Best first: where the reviewer pointed, then after a label, then early in the document."""
    ranked = []
    others = (page for page in _pages(filing, spec, text) if page != pointer.page)
    for page in (*filter(None, [pointer.page]), *islice(others, _PAGES_TO_LAY_OUT)):
        words = filing.anchor_text(page)
        found = list(_occurrences(words, spec, text, pointed=page == pointer.page))
        if text == "0" and len(found) > 1:
            # Any "None" on the page would do, so only a click or the field's own name can choose.
            clicked = [each for each in found if pointer.hits(words.spot(each[0]))]
            found = clicked or [each for each in found if stems(spec.label) & stems(words.label_before(each[0].start))]
        if spec.type == FieldType.PERCENT and not pointer.boxes:
            # A typed 3% is not the 3 of a street or a scale from 1 to 7, if the page prints it as a rate.
            found = [each for each in found if "%" in words.between(each[0].start, each[0].stop + 1)] or found
        for span, how in found:
            anchor = _anchor(words, spec, span, how)
            if context_key(anchor.before + anchor.after).strip("#"):
                beside_label = anchor.starts_line and words.on_same_line(span.start) and bool(letters(anchor.before))
                labelled = anchor.before.endswith(":") or beside_label or bool(anchor.caption)
                rank = (not pointer.hits(words.spot(span)), page != pointer.page, not labelled, page, span.start)
                ranked.append((rank, anchor))
        if any(not rank[0] for rank, _ in ranked) and spec.type.is_numeric:
            # A figure that was clicked needs no rivals, while a name or a date is often safer to read elsewhere.
            break
    return [anchor for _, anchor in sorted(ranked, key=lambda pair: pair[0])]


def find_fee_anchors(filing: FilingIndex, spec: FieldSpec, amount: Decimal, pointer: Pointer) -> list[Anchor]:
    """The fee table's row that was clicked; else the only one that fits, or the one named most like the field."""
    pages = [pointer.page] if pointer.page else fee_pages(filing.document)[:1]
    rows = [pair for page in pages for pair in fee_row_anchors(filing, page, amount)]
    if pointer.boxes:
        return [anchor for anchor, row in rows if pointer.hits(row.first.token.spot(row.page))][:1]
    # A class's heading stands over figures too, so a label beside them is likelier.
    rows = [(anchor, row) for anchor, row in rows if not row.transposed] or rows
    anchors = [anchor for anchor, row in rows if not is_another_fee(row)]
    named = {anchor: len(stems(spec.label) & stems(anchor.before)) for anchor in anchors}
    return [max(anchors, key=named.__getitem__)] if len(anchors) == 1 or any(named.values()) else []


def _pages(filing: FilingIndex, spec: FieldSpec, text: str) -> Iterator[int]:
    """The pages that print the value and then, for a date, those that may print it with an unknown month."""
    printing = []
    for page in pages_printing(filing.document, spec.handler, text):
        printing.append(page)
        yield page
    if spec.type == FieldType.DATE and not printing:
        day = date.fromisoformat(text)
        yield from (n for n in filing.pages if any(each.may_be(day) for each in worded_dates(filing.document.text(n))))


def _with_unknown_month(words: AnchorText, day: date) -> Iterator[tuple[range, Anchor]]:
    """The dates that have the right day and year. Of several words for the month, the commonest is meant."""
    fitting = [(span, each.word) for span, each in words.worded_dates if each.may_be(day)]
    fitting = [(span, word) for span, word in fitting if not find_dates(words.text(span))]
    for meant, _ in Counter(word for _, word in fitting).most_common(1):
        yield from ((span, Anchor("", month_word=word, month=day.month)) for span, word in fitting if word == meant)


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
        if spec.type == FieldType.DATE:
            yield from _with_unknown_month(words, date.fromisoformat(text))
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


def _anchor(words: AnchorText, spec: FieldSpec, span: range, how: Anchor) -> Anchor:
    start, end = span.start, span.stop
    first, last = words.words[start], words.words[end - 1]
    numeric = spec.type.is_numeric
    before, opening = words.label_before(start), words.opening(start, OPENING_WORDS)
    if spec.name == "ticker" and _CODE.fullmatch(words.between(start, end)):
        # In a list of tickers, the one before changes with the fund as well.
        before, opening = (_CODE.split(each)[-1].strip() or each for each in (before, opening))
    stands_alone = first.starts_phrase and last.ends_phrase and not (before.endswith(":") and words.on_same_line(start))
    caption, heading = _caption_or_heading(words, start, before) if stands_alone else ("", "")
    return replace(
        how,
        before=before,
        caption=caption,
        heading=heading,
        after=words.between(end, end + _WORDS_AFTER),
        opening=opening,
        closing=words.closing(end, CLOSING_WORDS),
        shape=words.shape(start, end, numeric=numeric) if numeric or not spec.handler.has_own_form else "",
        page=words.page.number,
        length=end - start,
        lines=last.line - first.line + 1,
        starts_line=first.starts_phrase,
        ends_line=last.ends_phrase,
    )


def _caption_or_heading(words: AnchorText, start: int, before: str) -> tuple[str, str]:
    """A form's caption in brackets under the value, or else the heading over a value that has no label beside it."""
    below, above = (words.stacked(start, below=side) for side in (True, False))
    caption, heading = ("" if each is None else words.phrases[each].whole.text for each in (below, above))
    if caption.startswith("(") and len(letters(caption)) > _SHORTEST_CAPTION and not before.endswith(":"):
        return caption, ""
    if above is None or not letters(heading) or len(heading.split()) > _WORDS_AFTER:
        return "", ""
    has_label = before.endswith(":") or (words.on_same_line(start) and letters(words.texts[start - 1]))
    is_figure = Money().read(words.texts, start, words.conventions()) is not None
    # Anything else goes by its heading only in a form's row of boxes, which has no more figures under it.
    is_box = words.is_row_of_labels(above, over=start) and not has_digit(caption)
    return "", heading if (is_figure and not has_label) or is_box else ""
