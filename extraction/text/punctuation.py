"""Where sentences end."""

import re


def with_full_stop(text: str) -> str:
    """A name such as "Acme Inc." brings its own."""
    return text if text.endswith(".") else f"{text}."


def last_sentence(text: str) -> str:
    return re.split(r"(?<=[^A-Z]\.) (?=[A-Z])", text)[-1]
