"""Which of a phrase's words may be a label on a form."""

import re

from extraction.layout.form_page import part_of
from extraction.layout.page import Phrase
from extraction.text.currencies import is_currency_word
from extraction.text.folding import has_digit
from extraction.text.labels import letters

# In words: of a label that is counted back from its value, and of one that is counted from its own start.
LONGEST_LABEL, LONGEST_HEADING = 8, 14
_ITEM_NUMBER = re.compile(r"\(?\d{1,2}[a-z]?[.)](?:\(?[a-z]\))?|\(?[a-z]\)")
# It stands before a typed signature.
_SIGNED = "/s/"
_SMALL_NUMBER = re.compile(r"\d{1,2}[a-z]?:?")


def is_numbered(text: str) -> bool:
    """As "5a. Vessel" and "(b) Address" are."""
    number, _, words = text.partition(" ")
    return bool(words) and _ITEM_NUMBER.fullmatch(number) is not None


def is_question(text: str) -> bool:
    """However long it is, it asks for an answer."""
    return is_numbered(text) or text.endswith((":", "?"))


def has_figure(phrase: Phrase) -> bool:
    """An item's number is none."""
    return any(_is_figure(each.text) for each in phrase.tokens)


def is_currency_sign(phrase: Phrase) -> bool:
    return len(phrase.tokens) == 1 and is_currency_word(phrase.whole.text)


def is_filler(phrase: Phrase) -> bool:
    """A currency's sign or a line's number, which may stand between a label and its amount."""
    texts = (each.text for each in phrase.tokens)
    return all(
        is_currency_word(text) or _SMALL_NUMBER.fullmatch(text) or _ITEM_NUMBER.fullmatch(text) for text in texts
    )


def head_of(phrase: Phrase) -> Phrase:
    """Its words as far as a colon or a figure. What follows may vary, as the rate in "Sales tax (7.5%)" does."""
    texts, stop = [token.text for token in phrase.tokens], LONGEST_HEADING
    for at, text in enumerate(texts[:LONGEST_HEADING]):
        # A number is part of the name in "Box 12" and "Holder no. 2:".
        is_in_name = at == 0 or (_SMALL_NUMBER.fullmatch(text) and (at in (1, len(texts) - 1) or text.endswith(":")))
        if has_digit(text) and not is_in_name:
            stop = next(
                (each for each in range(1, at) if texts[each][0] == "(" and ")" not in "".join(texts[each:at])), at
            )
            break
        if text.endswith(":"):
            stop = at + 1
            break
    return phrase if stop >= len(texts) else part_of(phrase, 0, stop)


def tail_of(phrase: Phrase) -> Phrase | None:
    """Its last words, as far back as an earlier value."""
    texts = [token.text for token in phrase.tokens]
    after_colon = (at + 1 for at, text in enumerate(texts[:-1]) if text.endswith(":") and letters(texts[at + 1]))
    start = max(len(texts) - LONGEST_LABEL, 0, *(at + 1 for at, text in enumerate(texts) if _is_figure(text)))
    if (colon := max(after_colon, default=0)) > start:
        # What stands between two colons is a value and then this label, which has its own type or two words.
        types = (at for at in range(colon + 1, len(texts)) if phrase.tokens[at].bold != phrase.tokens[at - 1].bold)
        start = max(types, default=max(len(texts) - 2, min(colon + 1, len(texts) - 1)))
    return part_of(phrase, start) if len(letters("".join(texts[start:]))) > 1 or texts[start:] == [_SIGNED] else None


def label_in(phrase: Phrase) -> Phrase | None:
    """The label that a whole phrase gives to the box on its right."""
    head = head_of(phrase)
    follows_a_value = _is_figure(first := head.tokens[0].text) and not _SMALL_NUMBER.fullmatch(first)
    if (follows_a_value or ":" in phrase.whole.text) and (tail := tail_of(phrase)):
        return tail
    is_labelled = head.whole.text.endswith(":")
    return head if not (follows_a_value or is_labelled) and len(letters(head.whole.text)) > 1 else None


def _is_figure(text: str) -> bool:
    return has_digit(text) and not _ITEM_NUMBER.fullmatch(text) and not re.fullmatch(r"\d[a-z]?:?", text)
