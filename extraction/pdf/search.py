"""Finding printed text, whatever its case, accents, spacing and line breaks."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from itertools import accumulate

from extraction.geometry import Spot, enclosing
from extraction.pages import Page

_IGNORED = re.compile(r"[\s\u0300-\u036f]+")
_LOOKALIKES = str.maketrans("‘’“”–—−", "''\"\"---")


def folded(text: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_LOOKALIKES)


def matches_on(page: Page, query: str) -> list[Spot]:
    """`query` is folded. Each match is widened to whole words."""
    texts = [folded(word.text) for word in page.words]
    ends = list(accumulate(map(len, texts)))
    spans = dict.fromkeys(
        (bisect_right(ends, match.start()), bisect_left(ends, match.end()) + 1)
        for match in re.finditer(re.escape(query), "".join(texts))
    )
    runs = (page.words[first:last] for first, last in spans)
    return [Spot(page.number, enclosing(w.box for w in run), " ".join(w.text for w in run)) for run in runs]
