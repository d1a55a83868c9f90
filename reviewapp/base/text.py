"""Making people's text safe to store."""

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
