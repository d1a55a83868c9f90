"""Making people's text safe to store, and replacing words in it."""

import re
from collections.abc import Mapping

from reviewapp.base.errors import InvalidInputError

MAX_NOTE_LENGTH = 4000


def storable(text: str) -> str:
    """PostgreSQL holds neither NUL nor half a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()


def optional_text(text: str | None, *, what: str, limit: int = MAX_NOTE_LENGTH) -> str:
    tidy = storable(text or "").strip()
    if len(tidy) > limit:
        raise InvalidInputError(f"The {what} is longer than {limit:,} characters.")
    return tidy


def required_text(text: str | None, *, what: str, limit: int = MAX_NOTE_LENGTH) -> str:
    if tidy := optional_text(text, what=what, limit=limit):
        return tidy
    raise InvalidInputError(f"The {what} is missing.")


def replace_words(text: str, words: Mapping[str, str]) -> str:
    """With each whole word or phrase that is a key of `words`, in any case, replaced."""
    if not words:
        return text
    longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)", re.IGNORECASE)
    return pattern.sub(lambda match: words.get(match[0].lower(), match[0]), " ".join(text.split()))
