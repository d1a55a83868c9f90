"""Recognise the title of a primary statement."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from extraction.tables.model import StatementKind
from extraction.vocabulary.lookup import alternatives, squashed_pattern
from extraction.vocabulary.text import label_key, squashed

_LONGEST_TITLE = 150


@lru_cache(maxsize=4096)
def kind_of_title(text: str) -> StatementKind | None:
    """The statement that the text names, if it is a title and not a sentence that mentions one."""
    if len(text) > _LONGEST_TITLE or text.rstrip().endswith((";", ",")):
        return None
    match = _title().fullmatch(label_key(text))
    return next(kind for kind in StatementKind if match[kind]) if match else None


def title_in(line: str) -> StatementKind | None:
    """The same answer as `kind_of_title`, faster for the many lines that are nothing like a title."""
    return kind_of_title(line) if len(line) > 4 and _stems().search(squashed(line)) else None


def titles_run_into(text: str) -> Iterator[tuple[StatementKind, str]]:
    """A capitalised title among other words, for the top of a page whose text has lost its line breaks."""
    if not _stems().search(squashed(text)):
        return
    words = text.split()
    for start, word in enumerate(words):
        if word[0].isupper() and not (start and words[start - 1].islower()):
            for end in range(min(start + 7, len(words)), start + 1, -1):
                title = " ".join(words[start:end])
                if words[end - 1][0].isupper() and (kind := title_in(title)):
                    yield kind, title
                    return


@cache
def _stems() -> re.Pattern[str]:
    return squashed_pattern("title.stem")


@cache
def _title() -> re.Pattern[str]:
    kinds = "|".join(f"(?P<{kind}>{alternatives(f'title.{kind}')})" for kind in StatementKind)
    before, after = alternatives("title.before"), alternatives("title.after")
    return re.compile(rf"(?:\d*{before}){{0,6}}\d*(?:{kinds})(?:{after}){{0,4}}\d*".replace(" ", ""))
