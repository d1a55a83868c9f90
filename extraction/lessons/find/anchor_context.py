"""What an anchor looks for in one filing, and the pages on which to look."""

import math
import re
from collections.abc import Iterator, Sequence

from extraction.lessons.anchor_text import AnchorText
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import Anchor
from extraction.text.labels import context_key, label_key, letters, name_different_ones
from extraction.text.likeness import topic_stems

OPENING_WORDS, CLOSING_WORDS = 12, 7
# Fewer letters than this on one side say too little about where a value is.
_ENOUGH_LETTERS = 7
_LETTERS_AROUND = 90
_RARE_WORDS = 3
_SAME_CAPTION = 12


class AnchorSearch:
    """Finds a value by the exact words beside it, and checks its subject by the rarer words of its sentence."""

    def __init__(self, filing: FilingIndex, anchor: Anchor) -> None:
        self.filing, self.anchor = filing, anchor
        self.stacked = anchor.caption or anchor.heading
        self.before = _keys(anchor.before.split()[::-1], backwards=True)
        self.after = _keys(anchor.after.split(), backwards=False)
        self._in_sentence = bool(_sentence_stems(anchor))
        pages = filing.document.page_count
        self._subjects = [
            {stem: math.log(1 + pages / max(len(filing.pages_having(stem)), 1)) ** 2 for stem in sorted(subject)}
            for subject in _subjects(anchor)
        ]

    def share_around(self, text: AnchorText, start: int, end: int) -> float:
        """How much of what the sentence was about is said here too, from 0 to 1."""
        if self._in_sentence:
            return self._share_in(text.sentence_letters(start, end, OPENING_WORDS + 4, CLOSING_WORDS + 4))
        words = text.between(start - len(self.anchor.before.split()) - 1, end + len(self.anchor.after.split()) + 1)
        return self._share_in(letters(words))

    def names_another(self, text: AnchorText, start: int, end: int) -> bool:
        """Whether the sentence here is about, say, Tier 1, where the anchor's was about Tier 2."""
        anchor = self.anchor
        here = f"{text.opening(start, OPENING_WORDS)} … {text.closing(end, CLOSING_WORDS)}"
        return name_different_ones(f"{anchor.opening} … {anchor.closing}", here, in_sentence=True)

    def distance(self, page: int) -> float:
        """How far the page is from the anchor's, as a ratio: ten pages count more at the front than at the back."""
        return abs(math.log((page + 2) / (self.anchor.page + 2)))

    def is_stacked_label(self, text: str) -> bool:
        """Whether the text is the anchor's caption or heading. A long one may now wrap at another word."""
        wanted, found = label_key(self.stacked), label_key(text)
        short, long = sorted((wanted, found), key=len)
        return wanted == found or (
            len(short) >= _SAME_CAPTION and long.startswith(short) and not name_different_ones(self.stacked, text)
        )

    def pages(self) -> dict[int, float]:
        """How likely each page is to hold the value, judged from its plain text, which is cheap."""
        filing = self.filing
        likelihood: dict[int, float] = {}
        for stem in self._rarest():
            for page in filing.pages_having(stem):
                text = filing.page_letters[page]
                for match in re.finditer(stem, text):
                    around = text[max(match.start() - _LETTERS_AROUND, 0) : match.end() + _LETTERS_AROUND]
                    likelihood[page] = max(likelihood.get(page, 0.0), self._share_in(around))
        keys = [letters(self.stacked)] if self.stacked else [*self.before, *self.after]
        for key in keys:
            for page in filing.pages_having(max(key.split("#"), key=len)):
                likelihood[page] = likelihood.get(page, 0.0) + 0.5 / len(keys)
        return {page: score + 0.4 / (1 + 3 * self.distance(page)) for page, score in likelihood.items()}

    def _rarest(self) -> Iterator[str]:
        for weights in self._subjects:
            yield from sorted(filter(self.filing.pages_having, weights), key=weights.__getitem__)[-_RARE_WORDS:]

    def _share_in(self, text: str) -> float:
        shares = (
            sum(weight for stem, weight in weights.items() if stem in text) / sum(weights.values())
            for weights in self._subjects
        )
        return max(shares, default=1.0)


def subject_of(anchor: Anchor) -> frozenset[str]:
    """The stems of the words that say what the value is."""
    return frozenset().union(*_subjects(anchor))


def _subjects(anchor: Anchor) -> list[frozenset[str]]:
    """The words of its label or sentence. A value with neither, such as a signature, has the words on each side."""
    own = topic_stems(anchor.caption or anchor.heading) or _sentence_stems(anchor)
    return [own] if own else [each for each in (topic_stems(anchor.before), topic_stems(anchor.after)) if each]


def _sentence_stems(anchor: Anchor) -> frozenset[str]:
    return topic_stems(f"{anchor.opening} {anchor.closing}")


def _keys(words: Sequence[str], *, backwards: bool) -> list[str]:
    """Ever longer stretches of the context, from the shortest that tells anything. A short label counts whole."""
    stretches = [" ".join(words[:count][:: -1 if backwards else 1]) for count in range(1, len(words) + 1)]
    keys = list(dict.fromkeys(map(context_key, stretches)))
    is_strong = [key for key in keys if len(key.replace("#", "")) >= _ENOUGH_LETTERS]
    return is_strong or [key for key in keys[-1:] if key.strip("#")]
