"""Recognise the title of a primary statement."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from extraction.pages import printed_lines
from extraction.tables.model import StatementKind
from extraction.text.folding import fold
from extraction.text.labels import core_key
from extraction.text.vocabulary import alternatives, has_word, mentions, squashed_pattern, words_of

_LONGEST_TITLE = 150
_STEMS = words_of("title.stem")


@lru_cache(maxsize=4096)
def kind_of_title(text: str) -> StatementKind | None:
    """The statement that the text names, if it is a title and not a sentence that mentions one."""
    if len(text) > _LONGEST_TITLE or text.rstrip().endswith((";", ",")):
        return None
    if text[:1].islower() and (text.endswith(".") or not has_word("entity.group", text)):
        return None  # the end of a sentence, or of a column's heading
    key = core_key(text)
    match = squashed_pattern("title.stem").search(key) and _title().fullmatch(key)
    return next(kind for kind in StatementKind if match[kind]) if match else None


def titles_in(text: str) -> list[tuple[StatementKind, str]]:
    """The titles that take one or two whole lines of a page's text. Only lines with a title's key word are tried."""
    lines = printed_lines(text)
    letters = fold("\n".join(lines)).replace(" ", "")
    # Looking for each stem in turn is several times quicker than a pattern of them all.
    stems = [stem for stem in _STEMS if stem in letters]
    likely = {index for index, line in enumerate(letters.split("\n")) for stem in stems if stem in line}
    texts = [lines[index] for index in sorted(likely)]
    for upper in sorted({index + step for index in likely for step in (-1, 0)} & set(range(len(lines) - 1))):
        halves = lines[upper : upper + 2]
        if max(map(len, halves)) < 45 and halves[0][-1].isalpha() and halves[1][0].isalpha():
            texts.append(" ".join(halves))
    return [(kind, text) for text in texts if (kind := kind_of_title(text))]


def titles_run_into(text: str) -> Iterator[tuple[StatementKind, str]]:
    """A capitalised title among other words, for the top of a page whose text has lost its line breaks."""
    if not mentions("title.stem", text):
        return
    words = text.split()
    for start, word in enumerate(words):
        if word[0].isupper() and not (start and words[start - 1].islower()):
            for end in range(min(start + 7, len(words)), start + 1, -1):
                title = " ".join(words[start:end])
                if words[end - 1][0].isupper() and mentions("title.stem", title) and (kind := kind_of_title(title)):
                    yield kind, title
                    return


@cache
def _title() -> re.Pattern[str]:
    kinds = "|".join(f"(?P<{kind}>{alternatives(f'title.{kind}')})" for kind in StatementKind)
    before, after = alternatives("title.before"), alternatives("title.after")
    return re.compile(rf"(?:\d*{before}){{0,6}}\d*(?:{kinds})(?:{after}){{0,4}}\d*".replace(" ", ""))
