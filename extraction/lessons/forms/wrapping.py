"""Whether the lines under a box's text are part of it."""

from collections.abc import Iterator
from itertools import takewhile

from extraction.layout.form_labels import has_figure, head_of, is_numbered
from extraction.layout.form_page import FormPage, form_key, gap_between
from extraction.layout.page import Phrase
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import Filling
from extraction.text.equality import text_key
from extraction.text.folding import has_digit

# As a `Filling.next_line`: any line with a figure, such as the street under a name.
WITH_A_FIGURE = "0"
_MOST_LINES = 5
# In characters. A box's own edge is not seen, so a line this long may have reached it.
_LONG_LINE = 24


def is_label(filing: FilingIndex, phrase: Phrase) -> bool:
    text = phrase.whole.text
    return text.endswith((":", "#")) or text_key(text.partition(":")[0]) in filing.labels


def is_near_label(label: Phrase, box: Phrase) -> bool:
    """A label and its box are seldom further apart than this."""
    return box.whole.left - label.whole.right < 14 * box.whole.height


def lines_under(filing: FilingIndex, page: FormPage, box: Phrase) -> Iterator[Phrase]:
    """The lines that may carry a text on: close under it, aligned with it, and with no label of their own."""
    label = next(iter(page.left_of(box)), None)
    for _ in range(_MOST_LINES):
        below = next(page.stacked(box), None)
        if not below or gap_between(box, below) > 0.6 or not _are_aligned(box, below):
            return
        beside = next(iter(page.left_of(below)), None)
        has_label = label and beside and beside.whole.overlap(label.whole) > 0 and is_near_label(label, box)
        is_same_type = below.whole.bold == box.whole.bold and abs(below.whole.height / box.whole.height - 1) < 0.25
        is_next_box = is_numbered(below.whole.text) or any(each.text.endswith(":") for each in below.tokens[:2])
        if has_label or is_next_box or is_label(filing, below) or not is_same_type:
            return
        yield (box := below)


def wrappings(filing: FilingIndex, page: FormPage, box: Phrase) -> Iterator[Filling]:
    """One for each line at which the text may end, the first line first."""
    under = list(lines_under(filing, page, box))
    if not under:
        below = next(page.stacked(box), None)
        yield Filling(next_line=head_of(below).whole.text if below and not has_figure(below) else "")
    for taken, following in enumerate(under):
        is_first_figure = has_digit(following.whole.text) and not any(has_digit(e.whole.text) for e in under[:taken])
        yield Filling(wraps=taken > 0, next_line=WITH_A_FIGURE if is_first_figure else head_of(following).whole.text)
    yield from [Filling(wraps=True)] if under else ()


def wrapped_lines(filing: FilingIndex, page: FormPage, box: Phrase, how: Filling) -> tuple[list[Phrase], bool]:
    """The lines under the box that belong to its text, and whether that is sure."""
    lines, ends_at_figure = list(lines_under(filing, page, box)), how.next_line == WITH_A_FIGURE

    def is_next_line(line: Phrase) -> bool:
        text = head_of(line).whole.text
        return text[0].isdigit() if ends_at_figure else form_key(text) == form_key(how.next_line)

    if not (under := list(takewhile(lambda line: not is_next_line(line), lines))):
        return [], True
    is_full = _is_full(page, box, under[0])
    if ends_at_figure:
        words = list(takewhile(lambda line: not has_digit(line.whole.text), under))
        if how.wraps and words:
            return words, is_full and len(words) < len(lines)
        return words if is_full else [], not is_full
    if how.wraps:
        return under, not how.next_line or len(under) < len(lines)
    return under[:1] if how.wraps is None and is_full else [], how.wraps is not None and not is_full


def _are_aligned(one: Phrase, other: Phrase) -> bool:
    """At the left, or else exactly at the right or the centre."""
    upper, lower = one.whole, other.whole
    otherwise = min(abs(upper.right - lower.right), abs(upper.centre - lower.centre))
    return abs(upper.left - lower.left) <= upper.height / 2 or otherwise < upper.height / 20


def _is_full(page: FormPage, box: Phrase, following: Phrase) -> bool:
    """Whether the next line's first word may not have fitted after it."""
    word = following.tokens[0]
    reach = box.whole.right + word.right - word.left
    near = (each for line in page.lines[max(box.line - 3, 0) : box.line + 4] for each in line)
    edges = (each.whole.left for each in near if gap_between(each, box) < 1 and each.whole.left > box.whole.right)
    is_long = len(box.whole.text) >= _LONG_LINE and reach > following.whole.right
    return is_long or any(reach + 3 * word.height > edge for edge in edges)
