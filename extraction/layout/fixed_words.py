"""The short phrases of a first page. Two documents that share many of them have one layout."""

from collections.abc import Collection

from extraction.layout.page import layout_of
from extraction.pages import Document
from extraction.text.equality import text_key
from extraction.text.folding import has_digit

_MOST_PHRASES = 120
_MOST_WORDS, _MOST_CHARACTERS = 6, 80
# A page with fewer phrases, such as a glossy cover, says nothing of its layout.
_ENOUGH_PHRASES = 12
_SHARED = 0.65


def first_page_phrases(document: Document) -> tuple[str, ...]:
    """As `text_key`s, from the top down. A label counts without the value that follows its colon."""
    texts = (phrase.whole.text.partition(":")[0] for phrase in layout_of(document.page(1)).phrases)
    short = (text for text in texts if len(text.split()) <= _MOST_WORDS and not has_digit(text))
    keys = (text_key(text[:_MOST_CHARACTERS]) for text in short if any(map(str.isalpha, text)))
    return tuple(dict.fromkeys(keys))[:_MOST_PHRASES]


def same_layout(one: Collection[str], other: Collection[str]) -> bool | None:
    """None if either page has too few phrases to tell."""
    fewest = min(len(one), len(other))
    return len(set(one) & set(other)) >= _SHARED * fewest if fewest >= _ENOUGH_PHRASES else None
