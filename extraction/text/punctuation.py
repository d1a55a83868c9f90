"""Ending a sentence whose last words are somebody's name."""


def with_full_stop(text: str) -> str:
    """A name such as "Acme Inc." brings its own."""
    return text if text.endswith(".") else f"{text}."
