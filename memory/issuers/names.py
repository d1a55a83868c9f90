"""Reducing a company's name to what stays the same however it is printed."""

import re
import unicodedata
from dataclasses import dataclass

_SHORT_FORMS = {
    "aktiebolaget": "ab",
    "aktiengesellschaft": "ag",
    "company": "co",
    "corporation": "corp",
    "incorporated": "inc",
    "limited": "ltd",
}
_LEGAL_FORMS = frozenset(
    {*_SHORT_FORMS.values(), "as", "asa", "bhd", "bv", "gmbh", "kgaa", "kk", "llc", "llp", "lp", "nv", "oy", "oyj"}
    | {"plc", "pty", "publ", "pvt", "sa", "sarl", "sas", "se", "sl", "spa"}
)
# Swedish names may open with their legal form.
_LEADING_FORMS = frozenset({"ab"})
_LONGEST_NAME = 7
_FILLERS = frozenset({"the", "and"})


@dataclass(frozen=True, slots=True)
class NameKey:
    stem: str
    legal_form: str

    @property
    def key(self) -> str:
        return f"{self.stem}|{self.legal_form}"

    def compatible_with(self, other: "NameKey") -> bool:
        """A legal form may be left off, but two different ones are two companies (a plc and its twin Limited)."""
        mine, theirs = set(self.legal_form.split()), set(other.legal_form.split())
        return mine <= theirs or theirs <= mine


def stems_in(text: str) -> set[str]:
    """The `NameKey.stem` of every name that may be printed in a line."""
    words = _words(text) + (_words(text.replace("/", " ")) if "/" in text else [])
    spans = ((start, stop) for start in range(len(words)) for stop in range(start + 1, start + _LONGEST_NAME + 1))
    return {"".join(words[start:stop]) for start, stop in spans}


def _words(name: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", re.sub("[®™℠.'’/]", "", name)).casefold()
    bare = "".join(character for character in decomposed if not unicodedata.combining(character))
    words = [_SHORT_FORMS.get(word, word) for word in re.findall(r"[^\W_]+", bare)]
    return [word for word in words if word not in _FILLERS] or words


def name_key(name: str) -> NameKey:
    words = _words(name)
    forms = set()
    while len(words) > 1 and words[-1] in _LEGAL_FORMS:
        forms.add(words.pop())
    if len(words) > 1 and words[0] in _LEADING_FORMS:
        forms.add(words.pop(0))
    return NameKey("".join(words), " ".join(sorted(forms - {"publ"})))
