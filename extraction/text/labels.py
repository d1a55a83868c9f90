"""The one comparison of labels: what in a label names the thing, and what changes from one filing to the next."""

import re
from functools import lru_cache

from extraction.text.folding import fold, has_digit, squashed
from extraction.text.scales import scale_named
from extraction.text.vocabulary import alternatives, has_word, squashed_pattern, words_of

FILLERS = words_of("label.fillers")
CONNECTIVES = words_of("label.connectives")
YEAR_MARK = re.compile(r"\[year(?:[+-]\d)?\]")

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_MONTH = re.compile("|".join(alternatives(f"month.{number}") for number in range(1, 13)))
_NOT_A_LETTER = re.compile(r"[\W\d_]+")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NEGATION = re.compile(rf"\b{alternatives('label.negation')}[\s\-‐–]+(?=[^\W\d])")
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[-–.,]\d+)*")
_NOTE = rf"(?:{alternatives('label.see')}\.? )?{alternatives('label.note')}\.?\s*"
_SPAN = rf"\d{{1,3}}(?: ?(?:[-–]|{alternatives('label.up_to')}) ?\d{{1,3}})?[ -]?{alternatives('label.span')}\b"

# "IV.", "a)", "5.2" or "Note 12 –" at the start. The number of "10 Years" and the letter of "I Shares" are none.
_NUMBERING = re.compile(
    rf"^\s*(?!{_SPAN}|[a-z][.)]? (?:{alternatives('scale.shares')}|{alternatives('label.numbered')})$)"
    rf"(?:\(?(?:[ivx]{{1,5}}|[a-z](?:[.-]\d\d?(?=\)))?|\d\d0|\d{{1,2}}(?:\.\d{{1,2}})*)[.)](?!\d|[a-z]\.)|[ivx]{{1,5}}[-–]?\s"
    rf"|(?:{_NOTE})?\d{{1,2}}(?:\.\d{{1,2}})*(?:[\s:–—-]+|\.\s+)(?=[^\W\d]{{2}}))"
)
# "(1)", "(a)", "(note 12)" or ", see Note 5".
_REFERENCE = re.compile(
    rf"\((?:[a-z]|\d{{1,2}}(?:, ?\d{{1,2}})*|{_NOTE}(?:[a-z]?\d|[a-z]\b)[^)]*)\)"
    rf"|[,\s—–-]+{_NOTE}(?:\d{{1,2}}(?:[.,\s]+\d{{1,2}})*[a-z]?|\b[a-z])[\s.]*$"
)
# What sets one of several like things apart: the "2" of "Tier 2", the "R6" of "Class R6", or "10 Years".
_IDENTIFIER = re.compile(
    rf"\b{alternatives('label.numbered')}(?:[ .#:-]*(?:no\.? ?)?(?P<number>(?:[a-z]{{1,2}}-?)?\d+[a-z]?(?:[-/.]\d\d?)*)"
    rf"(?![.,]?\d)|[ -](?P<letter>[a-z]|[ivx]{{2,4}})\b(?!['’]))|(?<![\d.,])(?<!the )(?P<span>{_SPAN})"
)
# Other numbers that are part of a name: a code such as "CO2" or "12b-1", a leading rate, or a number between words.
_PART_OF_NAME = re.compile(
    r"\b(?![fch]y|r[ms])[a-z]{1,2}-?\d{1,3} (?=[a-z])(?![^(]*\))|\b\d{1,3}[a-z]-\d\b|^\d+(?:[.,]\d+)? ?%"
    r"|\b(?P<before>[a-z]{3,}) \d{1,4}(?= (?P<after>[a-z]{3,}.*))"
)
# A note's number or a footnote's mark at the end.
_TRAILING_NUMBER = re.compile(r"(?<=[^\W\d]{3})[\s,\d.)*]+$")
_PERIOD = re.compile(
    rf"(?<=\b[qht]) ?[1-4]\b|\b[1-4] ?(?=[qht]\b)|(?<=[a-z])\d\d\b|\b\d\d?(?= ?{alternatives('period.month')}\b)"
    rf"|\b(?:{_MONTH.pattern})\b"
)


@lru_cache(maxsize=20_000)
def label_key(label: str) -> str:
    """Equal for labels that differ only in case, spacing, punctuation, numbering, note references, amounts and dates.

    Facts are stored under a hash of this, so a change here needs a migration that works their keys out again.
    """
    return "".join(label_words(label)) + "".join(YEAR_MARK.findall(label))


@lru_cache(maxsize=20_000)
def label_words(label: str) -> tuple[str, ...]:
    """A label's words, and those of its numbers that are part of its name."""
    text = _NEGATION.sub("non", _bare(YEAR_MARK.sub(" ", label)))
    names = [match.span() for match in (*_IDENTIFIER.finditer(text), *_PART_OF_NAME.finditer(text)) if _is_name(match)]
    is_dated = bool(YEAR_MARK.search(label)) or has_digit(text)
    words, after_amount = [], False
    for token in _TOKEN.finditer(text):
        word, is_amount = (
            token[0],
            token[0][0].isdigit() and not any(start <= token.start() < end for start, end in names),
        )
        is_unit = after_amount and (scale_named(word, or_abbreviated=True) or word in ("st", "nd", "rd", "er"))
        if not (is_amount or is_unit or (is_dated and _MONTH.fullmatch(word))):
            words.append(word.replace(",", ".").replace("–", "-"))
        after_amount = is_amount
    return tuple(words)


@lru_cache(maxsize=4096)
def core_key(label: str) -> str:
    """A label without its asides in brackets either, for the vocabulary: "IV. Profit (loss) 3)" is "profit".

    Dates and amounts stay, since the vocabulary's patterns say where those may stand.
    """
    text = _BRACKETED.sub(" ", _BRACKETED.sub(" ", _bare(label))).strip()
    if (number := _TRAILING_NUMBER.search(text)) and all(
        each.end() <= number.start() for each in _IDENTIFIER.finditer(text)
    ):
        text = text[: number.start()]
    return squashed(text) or squashed(label)


def spelling_key(label: str) -> str:
    """With every figure kept, to tell apart two rows of one table whose `label_key` is the same."""
    return squashed(_REFERENCE.sub(" ", fold(label)))


def is_a(key: str, label: str) -> bool:
    """Whether the label is one of a vocabulary entry's phrases."""
    return squashed_pattern(key).fullmatch(core_key(label)) is not None


@lru_cache(maxsize=20_000)
def identifiers(text: str, *, in_sentence: bool = False) -> frozenset[str]:
    """The numbers and letters that say which one is meant: {"2"} for "Tier 2 capital".

    In a sentence, a length of time is left out: there it is a figure that changes.
    """
    found = (each for each in _IDENTIFIER.finditer(fold(text)) if not (in_sentence and each["span"]))
    return frozenset(
        each["letter"] or squashed(each["number"] or "") or "-".join(re.findall(r"\d+", each[0])) for each in found
    )


def name_different_ones(one: str, other: str, *, in_sentence: bool = False) -> bool:
    """True of "Tier 1 capital" and "Tier 2 capital", however alike their words are."""
    mine, theirs = identifiers(one, in_sentence=in_sentence), identifiers(other, in_sentence=in_sentence)
    return bool(mine - theirs and theirs - mine)


def context_key(text: str) -> str:
    """For the words round a value in a sentence: their letters, and "#" for each figure, since those change."""
    words = (word for word in text.split() if not _MONTH.fullmatch(letters(word)) or has_digit(word))
    return "".join("#" if has_digit(word) else letters(word) for word in words)


def letters(text: str) -> str:
    """Letters alone, to look for in a page's text, where words may be broken by stray spaces."""
    return _NOT_A_LETTER.sub("", fold(YEAR_MARK.sub("", text)))


def relative_years(text: str, year: int | None) -> str:
    """Write recent years as [year] or [year-1], so that "Balance at 31 December 2024" still fits a year later."""

    def relative(match: re.Match[str]) -> str:
        offset = int(match[0]) - (year or 0)
        return match[0] if not -3 <= offset <= 1 else f"[year{offset:+d}]" if offset else "[year]"

    return _YEAR.sub(relative, " ".join(text.split()))


def without_period(heading: str) -> str:
    """A column's heading without its month, or the number of its quarter or months, which move on with each report."""
    return _PERIOD.sub("", fold(heading))


def _bare(label: str) -> str:
    """Folded, and without numbering, footnote marks and references to notes."""
    text = fold(re.sub("[¹²³⁰⁴-⁹]", "", label))
    return _REFERENCE.sub(" ", _NUMBERING.sub("", text, count=1))


def _is_name(match: re.Match[str]) -> bool:
    """A number between words is part of the name in "Building 7 rent", but not in "Issued 45 shares"."""
    before, after = match.groupdict().get("before"), match.groupdict().get("after")
    if not (before and after):
        return True
    word = _TOKEN.findall(after)[0]
    is_unit = (
        scale_named(word) or is_a("scale.hundredths", word) or is_a("period.week", word) or is_a("period.month", word)
    )
    is_date = _MONTH.fullmatch(before) or _MONTH.fullmatch(word)
    return not (is_unit or is_date or has_word("scale.shares", after) or {before, word} & (FILLERS | CONNECTIVES))
