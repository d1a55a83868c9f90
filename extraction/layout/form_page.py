"""A page as a form: phrases that label a box, and the boxes beside, under and over them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from operator import itemgetter
from statistics import median, mode

from rapidfuzz import fuzz

from extraction.geometry import Box
from extraction.layout.lines import Line, Token, at_usual_size, joined, lines_of, upright_tokens
from extraction.layout.number_style import NumberStyle, number_style
from extraction.layout.page import PageLayout, Phrase
from extraction.layout.running_text import GLUED_LABEL
from extraction.pages import Page, TextSource
from extraction.text.folding import squashed

# A label this long is still known if OCR has misread a letter or two of it.
_LONG_LABEL, _MISREAD = 6, 82
# Widths that differ by less than the first are the same, and by more than the second are of another typeface.
_SAME_SIZE, _OTHER_TYPE = 0.05, 0.3
# In the heights of a line.
_WIDEST_BOX = 10


def form_key(text: str) -> str:
    """Equal for printings of one label. "Order #" is another label than "Order"."""
    return squashed(text.replace("#", "no"))


def part_of(phrase: Phrase, start: int, stop: int | None = None) -> Phrase:
    tokens = phrase.tokens[start:stop]
    return replace(phrase, tokens=tokens, whole=joined(tokens))


class FormPage(PageLayout[Phrase]):
    """Its lines run across the whole page, since a form's columns are not read one after the other."""

    def place(self, phrase: Phrase) -> Box:
        """Where it is on the upright page."""
        return phrase.whole.box.turned(self._turn) if self._turn else phrase.whole.box

    @cached_property
    def titles(self) -> list[str]:
        """The phrases in larger type than most."""
        usual = median([each.whole.height for each in self.phrases] or [0])
        return [each.whole.text for each in self.phrases if each.whole.height > 1.25 * usual]

    @cached_property
    def number_style(self) -> NumberStyle:
        return number_style(
            [each for each in self.tokens if each.is_number], [Line(tuple(self.tokens))] if self.tokens else []
        )

    def whole_of(self, part: Phrase) -> Phrase:
        return next(each for each in self.lines[part.line] if part.tokens[0] in each.tokens)

    def starts_phrase(self, part: Phrase) -> bool:
        return self.whole_of(part).tokens[0] is part.tokens[0]

    def rest_after(self, part: Phrase) -> Phrase | None:
        """What follows it in its own phrase."""
        whole = self.whole_of(part)
        after = whole.tokens.index(part.tokens[-1]) + 1
        return part_of(whole, after) if after < len(whole.tokens) else None

    def printings(self, label: str, *, misread: bool = False) -> Iterator[Phrase]:
        """From the top down, each with any punctuation that follows it."""
        key, marks = form_key(label), (":", ".", "-", "–", *label.split()[-1:])
        for phrase, keys in self.keys if key else ():
            for start in range(len(keys)):
                if keys[start] and (stop := _end_of(key, keys, start, misread=misread)):
                    while stop < len(keys) and not keys[stop] and phrase.tokens[stop].text in marks:
                        stop += 1
                    yield part_of(phrase, start, stop)

    def right_of(self, part: Phrase) -> list[Phrase]:
        """The nearest first. The rest of its own phrase counts as one."""
        rest = self.rest_after(part)
        others = [each for each in self._level_with(part) if each.whole.left >= self.whole_of(part).whole.right - 1]
        return [*filter(None, [rest]), *others]

    def left_of(self, part: Phrase) -> list[Phrase]:
        """The nearest first. The start of its own phrase counts as one."""
        whole = self.whole_of(part)
        before = whole.tokens.index(part.tokens[0])
        others = [each for each in self._level_with(part) if each.whole.right <= whole.whole.left + 1]
        return [*([part_of(whole, 0, before)] if before else []), *reversed(others)]

    def column(self, part: Phrase, left: float, right: float, *, down: bool = True) -> Iterator[Phrase]:
        """The phrases under or over it that reach between two edges of the page, the nearest first."""
        for line in self.lines[part.line + 1 :] if down else reversed(self.lines[: part.line]):
            places = zip(map(self.place, line), line, strict=True)
            width, best = max(
                ((min(at.right, right) - max(at.left, left), each) for at, each in places), key=itemgetter(0)
            )
            if width > 0 and abs(best.whole.middle - part.whole.middle) > part.whole.height / 2:
                yield best

    def stacked(self, part: Phrase, *, down: bool = True) -> Iterator[Phrase]:
        return self.column(part, self.place(part).left, self.place(part).right, down=down)

    def over(self, box: Phrase) -> Phrase | None:
        """The nearest. A box may have its label in the left corner and its amount at the right edge."""
        stacked = next(self.stacked(box, down=False), None)
        if not box.is_figure or (stacked and gap_between(stacked, box) < 1 and stacked.whole.is_wordy):
            return stacked
        near = (each for line in self._near(box, -2, -1) for each in line if -0.5 < gap_between(each, box) < 1)
        corners = [each for each in near if 0 <= box.whole.left - each.whole.right < _WIDEST_BOX * box.whole.height]
        is_first_in_box = not any(each.whole.overlap(c.whole) > 0 for each in self.left_of(box) for c in corners[-1:])
        return corners[-1] if corners and corners[-1].whole.is_wordy and is_first_in_box else stacked

    def _level_with(self, part: Phrase) -> list[Phrase]:
        near = (each for line in self._near(part) for each in line)
        level = (each for each in near if abs(each.whole.middle - part.whole.middle) < 0.55 * part.whole.height)
        return sorted(level, key=lambda each: each.whole.left)

    @cached_property
    def keys(self) -> list[tuple[Phrase, list[str]]]:
        """Each phrase, with the `form_key` of each of its words."""
        return [(phrase, [form_key(token.text) for token in phrase.tokens]) for phrase in self.phrases]

    @cached_property
    def _turn(self) -> int:
        return mode(word.turn for word in self.page.words)


def gap_between(one: Phrase, other: Phrase) -> float:
    """From the upper one's foot to the lower one's top, in the heights of a line."""
    gap = max(one.whole.top - other.whole.bottom, other.whole.top - one.whole.bottom)
    return gap / max(min(one.whole.height, other.whole.height), 1)


def scale_between(width: float, taught: float) -> float:
    """How much larger a page is printed than the one that taught a lesson, going by the width of the same words."""
    return width / taught if taught and _SAME_SIZE < abs(width / taught - 1) < _OTHER_TYPE else 1


@lru_cache(maxsize=64)
def form_page(page: Page) -> FormPage:
    lines = [line for tokens in upright_tokens(page)[:1] for line in lines_of(at_usual_size(tokens))]
    runs = [_runs_of(line, is_scan=page.source == TextSource.OCR) for line in lines]
    return FormPage(page, [[Phrase(run, joined(run), number, 0) for run in line] for number, line in enumerate(runs)])


def _runs_of(line: Line, *, is_scan: bool) -> list[tuple[Token, ...]]:
    """A colon belongs to the words before it, even where a form sets its colons one under the other."""
    runs: list[tuple[Token, ...]] = []
    for run in line.runs:
        first, *rest = (piece for token in run for piece in _unglued(token))
        if runs and first.text.startswith(":"):
            runs[-1] = (*runs[-1][:-1], replace(runs[-1][-1], text=f"{runs[-1][-1].text}:"))
            rest = [replace(first, text=first.text[1:]), *rest] if first.text[1:] else rest
            runs += [tuple(rest)] if rest else []
        elif runs and is_scan and _is_a_typed_space(runs[-1][-1], first):
            runs[-1] += (first, *rest)
        else:
            runs.append((first, *rest))
    return runs


def _is_a_typed_space(last: Token, word: Token) -> bool:
    """OCR's boxes hug the ink, so a typewriter's wide space may look like the gap between two boxes."""
    one, other = ((each.right - each.left) / len(each.text) for each in (last, word))
    is_same_type = last.bold == word.bold and abs(one / other - 1) < 0.2
    return is_same_type and not (last.is_number and word.is_number) and word.left - last.right < 1.6 * min(one, other)


def _unglued(token: Token) -> Iterator[Token]:
    """The label and the value of "Date:3/9/20" share the word's box, and each takes its part of the width."""
    left, unit = token.left, (token.right - token.left) / len(token.text)
    for piece in GLUED_LABEL.split(token.text):
        yield token if piece == token.text else replace(token, text=piece, left=left, right=left + unit * len(piece))
        left += unit * len(piece)


def _end_of(key: str, keys: Sequence[str], start: int, *, misread: bool) -> int | None:
    spelt = ""
    for stop in range(start + 1, len(keys) + 1):
        spelt += keys[stop - 1]
        if spelt == key:
            return stop
        if misread and len(key) >= _LONG_LABEL and abs(len(spelt) - len(key)) < 2 and fuzz.ratio(spelt, key) > _MISREAD:
            return stop
        if len(spelt) > len(key) or not (misread or key.startswith(spelt)):
            break
    return None
