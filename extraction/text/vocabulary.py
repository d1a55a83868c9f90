"""Look printed text up in the vocabulary of every language at once.

Each entry is a list of regular expressions over lower-case text without accents or punctuation.
`<name>` stands for one of the same file's `[terms]`.
"""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from extraction.text.folding import spaced, squashed

_FOLDER = Path(__file__).parent.parent / "vocabulary"
_TERM = re.compile(r"<([a-z_]+)>")
_squashed = lru_cache(maxsize=4096)(squashed)
_NOTHING = "(?!)"
_switched_off: set[str] = set()


def switch_off(*languages: str) -> None:
    """For tests and benchmarks: this process knows no word of these languages. Other modules keep what they look up,
    so call it before importing them.
    """
    if _entries.cache_info().currsize:
        raise RuntimeError("The vocabulary is already in use.")
    if unknown := set(languages) - {path.stem for path in _FOLDER.glob("*/*.toml")}:
        raise ValueError(f"There is no vocabulary for {', '.join(sorted(unknown))}.")
    _switched_off.update(languages)


def mentions(key: str, text: str) -> bool:
    """Whether the text holds one of the entry's phrases, however it is spaced. For long phrases."""
    return squashed_pattern(key).search(_squashed(text)) is not None


def has_word(key: str, text: str) -> bool:
    """Whether the text holds one of the entry's phrases as whole words. For short words."""
    return word_pattern(key).search(spaced(text)) is not None


@cache
def squashed_pattern(key: str) -> re.Pattern[str]:
    return re.compile(alternatives(key).replace(" ", ""))


@cache
def word_pattern(key: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S){alternatives(key)}(?!\S)")


@cache
def whole_pattern(key: str) -> re.Pattern[str]:
    """For `fullmatch` on spaced text."""
    return re.compile(alternatives(key))


def alternatives(key: str) -> str:
    return f"(?:{'|'.join(phrases(key)) or _NOTHING})"


def words_of(key: str) -> frozenset[str]:
    """For an entry that holds plain words."""
    return frozenset(word for phrase in phrases(key) for word in phrase.split())


@cache
def known_words() -> frozenset[str]:
    """Every word that some entry spells out."""
    return frozenset(re.findall(r"[a-z]{3,}", " ".join(phrase for each in _entries().values() for phrase in each)))


def language_of(text: str) -> str:
    """The name of the language's file. A text that has English beside another language is in the other."""
    words = Counter(spaced(text).split())
    counts = {language: sum(words[word] for word in telling) for language, telling in _telling_words().items()}
    english = counts.pop("en", 0)
    best = max(counts, key=lambda language: counts[language])
    return best if counts[best] > max(english / 3, 2) else "en"


def has_entry(key: str) -> bool:
    return key in _entries()


def phrases(key: str) -> list[str]:
    return _entries()[key]


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _telling_words() -> dict[str, list[str]]:
    names = (path.stem for path in sorted(_FOLDER.glob("languages/*.toml")) if path.stem not in _switched_off)
    return {name: " ".join(data_file(f"languages/{name}")["language"]["telling"]).split() for name in names}


@cache
def _entries() -> dict[str, list[str]]:
    entries: dict[str, list[str]] = defaultdict(list)
    for path in sorted(_FOLDER.glob("*/*.toml")):
        language = data_file(f"{path.parent.name}/{path.stem}")
        terms = language.get("terms", {})
        for group, lists in language.items():
            if group != "terms":
                for name, patterns in lists.items():
                    known = () if path.stem in _switched_off else patterns
                    entries[f"{group}.{name}"] += [_expanded(pattern, terms) for pattern in known]
    return dict(entries)


def _expanded(pattern: str, terms: Mapping[str, str]) -> str:
    return _TERM.sub(lambda term: f"(?:{_expanded(terms[term[1]], terms)})", pattern)
