"""What a field's list of choices may be."""

import unicodedata
from collections.abc import Iterable

from extraction.errors import NotUnderstoodError
from extraction.fields import FieldType
from extraction.text.equality import text_key
from extraction.text.folding import squashed

MOST_CHOICES = 300
LONGEST_CHOICE = 120


def checked_choices(field_type: FieldType, typed: Iterable[str]) -> list[str]:
    """The list to store, tidied and without blank entries. Raises `NotUnderstoodError`, which names the cause."""
    choices = [unicodedata.normalize("NFC", " ".join(each.split())) for each in typed if each.strip()]
    if field_type != FieldType.CHOICE:
        if choices:
            raise NotUnderstoodError("Only a field of the type “Choice” has choices.")
        return []
    if not 2 <= len(choices) <= MOST_CHOICES:
        raise NotUnderstoodError(f"A choice field needs from 2 to {MOST_CHOICES} choices, not {len(choices)}.")
    seen: dict[str, str] = {}
    for choice in choices:
        if len(choice) > LONGEST_CHOICE:
            raise NotUnderstoodError(f"The choice “{choice[:40]}…” is longer than {LONGEST_CHOICE} characters.")
        if any(unicodedata.category(each) in ("Cc", "Cs") for each in choice):
            raise NotUnderstoodError("A choice holds a character that cannot be shown.")
        if not squashed(choice):
            raise NotUnderstoodError(f"The choice “{choice}” needs a letter or a digit.")
        if same := seen.get(text_key(choice)):
            raise NotUnderstoodError(
                f"“{same}” and “{choice}” are one choice: case, accents and punctuation do not count."
            )
        seen[text_key(choice)] = choice
    return choices
