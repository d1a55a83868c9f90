"""Putting right what OCR typically gets wrong in figures."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from extraction.pages import Word

_LOOKALIKES = str.maketrans("OoIl|{[}]", "00111(())")
_FIGURE = re.compile(r"[$£€]?\(?[-–−]?[$£€]?\d[\d.,]*\)?%?\)?")
_MISREAD_DOLLAR = re.compile(r"^[Ss](?=\(?\d{1,3}([.,]\d{2,3})+\)?$)")
_STRAY_MARKS = re.compile(r"^[.,'`·:]+(?=[($]?\d{1,3}[.,]\d{3}|(?:19|20)\d\d$)|(?<=[\d)])['`·]+$|(?<=\d[.,]\d{3})[.:]$")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[.,]\d{3})+(?![\d.,])")
_FRACTION = re.compile(r"(?<![\d.,])(\d{1,3})[.,](\d\d)(?![\d.,])")
# How many grouped figures, and what share of them, show a page's separator.
_FEWEST_WITNESSES, _CLEAR_MAJORITY = 6, 0.75
# Below `Word.is_uncertain`'s threshold, so that a person looks at a guess.
_GUESSED = 0.7


def repaired(words: Sequence[Word]) -> tuple[Word, ...]:
    words = [_with_digits(word) for word in words]
    marks = Counter(
        mark
        for word in words
        if _FIGURE.fullmatch(word.text)
        for found in _GROUPED.findall(word.text)
        for mark in re.findall("[.,]", found)
    )
    for separator, count in marks.most_common(1):
        if count >= max(_FEWEST_WITNESSES, _CLEAR_MAJORITY * marks.total()):
            words = [_with_separator(word, separator) for word in words]
    return tuple(words)


def _with_digits(word: Word) -> Word:
    text = _STRAY_MARKS.sub("", _MISREAD_DOLLAR.sub("$", word.text))
    digits = sum(map(str.isdigit, text))
    guess = text.translate(_LOOKALIKES)
    if not _FIGURE.fullmatch(guess) or 2 * digits <= sum(map(str.isdigit, guess)):
        return word
    # A bar or an I at a figure's edge may as well be a piece of a rule.
    at_edge = re.search(r"^[Il|]|[Il|]$", text) is not None
    if guess.endswith(")") and "(" not in guess and digits > 2 and re.search("[.,]", guess):
        guess, at_edge = f"({guess}", True
    return replace(word, text=guess, confidence=min(word.confidence, _GUESSED) if at_edge else word.confidence)


def _with_separator(word: Word, separator: str) -> Word:
    """A blurred comma looks like a point. The page's other figures say which it must be."""
    if not _FIGURE.fullmatch(word.text):
        return word
    decimal_mark = "." if separator == "," else ","
    text = _GROUPED.sub(lambda figure: figure[0].replace(decimal_mark, separator), word.text)
    # 1.125 could really be a price, but 21.125.300 or 421.125 hardly.
    could_be_fraction = text != word.text and sum(map(str.isdigit, text)) == 4
    text = _FRACTION.sub(rf"\1{decimal_mark}\2", text)
    return replace(word, text=text, confidence=min(word.confidence, _GUESSED) if could_be_fraction else word.confidence)
