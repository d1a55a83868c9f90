"""A page's running text as anchor lessons need it: the words round a value, its sentence, and the label over it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Self

from extraction.field_types import Conventions, Date, Printed, TypeHandler
from extraction.layout.page import PageLayout, Phrase, layout_of, lines_on, number_style_on
from extraction.layout.running_text import RunningText, printings
from extraction.lessons.kinds import Anchor
from extraction.lessons.month_words import WordedDate, worded_spans
from extraction.pages import Page
from extraction.text.currencies import CURRENCY_SIGN
from extraction.text.equality import ABBREVIATION
from extraction.text.labels import context_key, letters

_CURRENCY = re.compile(CURRENCY_SIGN)
_SENTENCE_END = re.compile(r"[.!?][”\")]?$")
# How many line heights may lie between a value and its caption or heading.
_STACKED_WITHIN = 1.6
_LONGEST_HEADING = 4
_LABEL_WORDS = 6


class AnchorText(RunningText):
    """Its methods take a span as `start` and `end`."""

    page: Page
    _printed: dict[tuple[TypeHandler, bool, str, int], dict[int, Printed]]
    _sentences: dict[tuple[int, ...], str]

    @classmethod
    def of(cls, page: Page) -> Self:
        text = cls.of_lines(page.number, lines_on(page))
        text.page, text._printed, text._sentences = page, {}, {}
        return text

    def between(self, start: int, end: int) -> str:
        return self.text(range(start, end))

    def conventions(self, *, day_first: bool = False) -> Conventions:
        return Conventions(self._decimal_mark, day_first)

    def printed(self, handler: TypeHandler, anchor: Anchor) -> dict[int, Printed]:
        """Every number, or every date, by its first word. It is kept, since each of a fact's anchors asks for it."""
        if (key := (handler, anchor.day_first, anchor.month_word, anchor.month)) not in self._printed:
            named = (pair for pair in self.worded_dates if pair[1].names(anchor.month_word)) if anchor.month else ()
            days = ((span, each.in_month(anchor.month)) for span, each in named)
            self._printed[key] = {span.start: Printed(day.isoformat(), span.stop) for span, day in days if day}
            self._printed[key] |= printings(self, handler, self.conventions(day_first=anchor.day_first))
        return self._printed[key]

    @cached_property
    def worded_dates(self) -> list[tuple[range, WordedDate]]:
        return list(worded_spans(self.texts))

    def preceded_by(self, index: int, key: str) -> bool:
        stream, offsets = self._keys
        return stream.endswith(key, 0, offsets[index])

    def followed_by(self, end: int, key: str) -> bool:
        stream, offsets = self._keys
        return stream.startswith(key, offsets[end])

    def indices_after(self, key: str) -> Iterator[int]:
        stream, offsets = self._keys
        for match in re.finditer(re.escape(key), stream):
            yield from range(
                bisect_left(offsets, match.end()), min(bisect_right(offsets, match.end()), len(self.words))
            )

    @cached_property
    def phrases(self) -> dict[int, Phrase]:
        """By the index of their first word."""
        starts = (index for index, word in enumerate(self.words) if word.starts_phrase)
        return dict(zip(starts, self._layout.phrases, strict=True))

    def stacked(self, index: int, *, below: bool) -> int | None:
        """Where the phrase starts that is right under, or right over, the one that starts at this word."""
        own = self.phrases[index]
        over = self._layout.above(own.whole, lines=4, direction=own.direction)
        right_over = (each for each in over if each.whole.overlap(own.whole) > 0)
        other = self._layout.below(own) if below else next(right_over, None)
        if other is None:
            return None
        gap = other.whole.top - own.whole.bottom if below else own.whole.top - other.whole.bottom
        starts = (start for start, phrase in self.phrases.items() if phrase is other)
        return next(starts) if gap < _STACKED_WITHIN * own.whole.height else None

    def is_row_of_labels(self, heading: int, *, over: int) -> bool:
        """Whether the heading's line has one label for each phrase of the line under it, as a form's boxes have."""
        label, value = self.phrases[heading], self.phrases[over]
        labels, values = ([each.whole.text for each in self._layout.lines[own.line]] for own in (label, value))
        if len(labels) != len(values) or re.search(r"\d", "".join(labels)) or any(text[-1] == ":" for text in values):
            return False
        # With two phrases a line, the first may be the label of the second, unless the type shows otherwise.
        is_marked = label.whole.text.endswith(":") or label.whole.bold > value.whole.bold
        return len(labels) > 2 or (len(labels) == 2 and is_marked)

    def on_same_line(self, start: int) -> bool:
        """Whether another word comes before this one on its line."""
        return start > 0 and self.words[start - 1].line == self.words[start].line

    def label_before(self, start: int) -> str:
        """The few words before this one: a label on its own line, or a sentence that may run over a line break."""
        window = self.words[max(start - _LABEL_WORDS, 0) : start]
        if not window:
            return ""
        nearest = [word for word in window if word.line == window[-1].line]
        opens = max((at for at, word in enumerate(nearest) if word.starts_phrase and letters(word.text)), default=0)
        is_label = window[-1].text.endswith(":") or self.words[start].starts_phrase
        return " ".join(word.text for word in (nearest[opens:] if is_label or len(nearest) >= 3 else window))

    def opening(self, start: int, most: int) -> str:
        """The words of this one's sentence that come before it."""
        first = start
        while first > max(start - most, 0) and not self._breaks_after(first - 1, may_be_label=first == start):
            first -= 1
        return self.between(first, start)

    def closing(self, end: int, most: int) -> str:
        """The rest of the sentence, from this word on."""
        last = end
        while last < min(end + most, len(self.words)) and not self._breaks_after(last - 1):
            last += 1
        return self.between(end, last)

    def sentence_letters(self, start: int, end: int, before: int, after: int) -> str:
        """The `letters` of the sentence on both sides. They are kept, like what `printed` finds."""
        if (key := (start, end, before, after)) not in self._sentences:
            self._sentences[key] = letters(f"{self.opening(start, before)} {self.closing(end, after)}")
        return self._sentences[key]

    def shape(self, start: int, end: int, *, numeric: bool) -> str:
        """What the words look like: enough to tell a name from a reference number, or a count from a sum of money."""
        text = self.between(start, end)
        if not numeric:
            return "digits" if sum(map(str.isdigit, text)) > sum(map(str.isalpha, text)) else "words"
        if "%" in text or self.between(end, end + 1).startswith("%"):
            return "percentage"
        if _CURRENCY.match(text.lstrip("(")) or _CURRENCY.fullmatch(self.between(start - 1, start)):
            return "money"
        if re.fullmatch(r"(?:19|20)\d\d\W{0,2}", text):
            return "year"
        dates = (
            Date().read(self.texts, index, Conventions(day_first=True)) for index in self.clipped(start - 1, start + 1)
        )
        return "day" if any(date and date.end > start for date in dates) else "number"

    def _breaks_after(self, index: int, *, may_be_label: bool = False) -> bool:
        """Whether the sentence ends here: at a full stop, or where the next phrase does not carry this one on.

        With `may_be_label`, a gap within the line does not end it, since a label often stands apart from its value.
        """
        word, following = self.words[index], self.words[index + 1]
        if _SENTENCE_END.search(word.text) and not ABBREVIATION.search(word.text):
            return True
        is_long = index >= _LONGEST_HEADING and self.words[index - _LONGEST_HEADING].line == word.line
        runs_on = following.text[0].islower() or word.text.endswith((",", ":")) or (is_long and word.text.islower())
        return word.ends_phrase and not runs_on and not (may_be_label and word.line == following.line)

    @cached_property
    def _keys(self) -> tuple[str, list[int]]:
        """The whole page as one `context_key`, and where in it each word starts."""
        keys = [context_key(text) for text in self.texts]
        return "".join(keys), [0, *accumulate(map(len, keys))]

    @cached_property
    def _layout(self) -> PageLayout[Phrase]:
        return layout_of(self.page)

    @cached_property
    def _decimal_mark(self) -> str:
        return number_style_on(self.page).decimal_mark
