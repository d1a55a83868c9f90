"""Which of some printed options are ticked. A box may stand before its option or after it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.lessons.anchor_text import AnchorText
from extraction.lessons.answers.drawn_boxes import drawn_box
from extraction.pages import Document, TextSource

BEFORE, AFTER = -1, 1
_TICKED_SIGNS, _EMPTY_SIGNS = "☒☑⊠⌧✓✔✗✘✕✖🗹🗷", "☐□◻❏❐❑❒○◯"
SIGNS = _TICKED_SIGNS + _EMPTY_SIGNS
# The letters are what the boxes of the Wingdings font are read as.
_TICKED = re.compile(rf"[{_TICKED_SIGNS}ýþ]|_*[xX]_*|[\[(][xX{_TICKED_SIGNS}][\])]")
_EMPTY = re.compile(rf"[{_EMPTY_SIGNS}¨o]|\[_*\]|\(_*\)")
_CLEARLY_NEARER = 2.0


@dataclass(frozen=True, slots=True)
class Ticks:
    # Positions among the options.
    ticked: tuple[int, ...]
    sure: bool = True
    # Set where it took more than the page to tell whose a box is.
    side: int = 0


@dataclass(frozen=True, slots=True)
class _TickBox:
    is_ticked: bool
    # From its option, in line heights.
    gap: float


_Sides = dict[int, list[_TickBox | None]]


def box_state(text: str) -> bool | None:
    """Whether a printed box is ticked. None if the text is no box."""
    return True if _TICKED.fullmatch(text) else False if _EMPTY.fullmatch(text) else None


def is_box(text: str) -> bool:
    """Or a piece of one, such as the first half of "[ ]"."""
    return box_state(text) is not None or text in ("[", "]")


def has_printed_box(text: AnchorText, option: range, side: int) -> bool:
    return _printed_box(text, option, side) is not None


def read_ticks(
    document: Document, text: AnchorText, options: Sequence[range], taught_side: int = 0, *, drawn: bool = True
) -> Ticks | None:
    """None if no option has a box. With `drawn`, the page's picture is looked at where its words do not tell."""
    printed: _Sides = {side: [_printed_box(text, each, side) for each in options] for side in (BEFORE, AFTER)}
    # What OCR makes of a box is a guess.
    is_scan = text.page.source is TextSource.OCR
    ticks = _of_whole_side(text, options, printed, taught_side)
    if drawn and (is_scan or not ticks):
        seen: _Sides = {side: [_drawn_box(document, text, each, side) for each in options] for side in printed}
        if pictured := _of_whole_side(text, options, seen, taught_side):
            return pictured
    ticks = ticks or _of_lone_ticks(printed, taught_side)
    return ticks and Ticks(ticks.ticked, ticks.sure and not is_scan, ticks.side)


def _of_whole_side(text: AnchorText, options: Sequence[range], boxes: _Sides, taught_side: int) -> Ticks | None:
    """Where every option has a box on the same side."""
    whole = {side: [each for each in own if each] for side, own in boxes.items() if all(own)}
    if not whole:
        return None
    if len(whole) > 1:
        side, sure = _side_of_line(text, options[-1], {side: sum(box.gap for box in whole[side]) for side in whole})
    else:
        side = next(iter(whole))
        sure = len(options) > 1 or taught_side in (0, side)
    ticked = tuple(position for position, box in enumerate(whole[side]) if box.is_ticked)
    return Ticks(ticked, sure, side if len(options) == len(whole) == 1 else 0)


def _side_of_line(text: AnchorText, option: range, gaps: dict[int, float]) -> tuple[int, bool]:
    """For options between boxes. A line of them starts with a box or ends with one; else the nearer are theirs."""
    line = [word.text for word in text.words if word.line == text.words[option.start].line]
    starts, ends = is_box(line[0]) or line[0][0] in SIGNS, is_box(line[-1]) or line[-1][-1] in SIGNS
    if starts != ends:
        return (BEFORE if starts else AFTER), True
    near, far = sorted(gaps, key=gaps.__getitem__)
    return near, gaps[far] > _CLEARLY_NEARER * gaps[near]


def _of_lone_ticks(boxes: _Sides, taught_side: int) -> Ticks | None:
    """Where the empty boxes are not among the words, a tick between two options may be either's."""
    if not any(box for own in boxes.values() for box in own):
        return None
    ticks = {side: {at: box.gap for at, box in enumerate(own) if box and box.is_ticked} for side, own in boxes.items()}
    gaps = {side: min(own.values()) for side, own in ticks.items() if own}
    if not gaps:
        return Ticks((), sure=False)
    side = taught_side if taught_side in gaps else min(gaps, key=gaps.__getitem__)
    sure = side == taught_side and gaps[side] <= _CLEARLY_NEARER * min(gaps.values())
    return Ticks(tuple(ticks[side]), sure, side)


def _printed_box(text: AnchorText, option: range, side: int) -> _TickBox | None:
    end = option[-1] if side == AFTER else option[0]
    if (sign := text.texts[end][-1 if side == AFTER else 0]) in SIGNS:
        return _TickBox(sign in _TICKED_SIGNS, 0.0)
    for count in (1, 2, 3):
        span = text.clipped(end + 1, end + 1 + count) if side == AFTER else text.clipped(end - count, end)
        if not span or any(text.words[index].line != text.words[end].line for index in span):
            return None
        if (state := box_state("".join(text.texts[span.start : span.stop]))) is not None:
            own, other = text.words[end].box, text.words[end + side].box
            gap = max(other.left - own.right, own.left - other.right, 0) * text.page.width
            return _TickBox(state, gap / max((own.bottom - own.top) * text.page.height, 1))
    return None


def _drawn_box(document: Document, text: AnchorText, option: range, side: int) -> _TickBox | None:
    found = drawn_box(document, text.page.number, text.words[option[-1] if side == AFTER else option[0]].box, side)
    return found and _TickBox(*found)
