"""Putting right what OCR typically gets wrong, where the rest of the page or the vocabulary says what was meant."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import accumulate

from extraction.pages import Word

_LOOKALIKES = str.maketrans("OoIl|{[}]", "00111(())")
_FIGURE = re.compile(r"[$£€]?\(?[-–−]?[$£€]?\d[\d.,]*\)?%?\)?")
_MISREAD_DOLLAR = re.compile(r"^[Ss](?=\(?\d[\d.,]+\)?$)")
_STRAY_MARKS = re.compile(
    r"^[.,'`·:_]+(?=[($]?\d{1,3}[.,]\d{3}|(?:19|20)\d\d$)|(?<=[\d)])['`·_]+$|(?<=\d[.,]\d{3})[.:]$"
)
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[.,]\d{3})+(?![\d.,])")
_FRACTION = re.compile(r"(?<![\d.,])(\d{1,3})[.,](\d\d)(?![\d.,])")
_CONFUSIONS = (("m", "rn"), ("rn", "m"), ("1", "l"), ("I", "l"), ("l", "i"), ("0", "o"), ("c", "e"), ("li", "h"))
# How many grouped figures, and what share of them, show a page's separator.
_FEWEST_GROUPED, _CLEAR_MAJORITY = 6, 0.65
# Below `Word.is_uncertain`'s threshold, so that a person looks at a guess.
_GUESSED = 0.7
_CELL_GAP = 0.015  # of the page's width

Row = list[Word]


def repaired(rows: Sequence[Row]) -> list[Row]:
    rows = [_with_dollars([_with_digits(replace(word, text=respelled(word.text))) for word in row]) for row in rows]
    rows = list(map(_with_brackets, rows))
    figures = " ".join(word.text for row in rows for word in row if _FIGURE.fullmatch(word.text))
    marks = Counter(re.findall("[.,]", "".join(_GROUPED.findall(figures))))
    for separator, count in marks.most_common(1):
        if count >= max(_FEWEST_GROUPED, _CLEAR_MAJORITY * marks.total()):
            return [_with_separator(row, separator) for row in rows]
    return list(rows)


def _with_digits(word: Word) -> Word:
    text = _STRAY_MARKS.sub("", _MISREAD_DOLLAR.sub("$", unicodedata.normalize("NFKC", word.text)))
    digits = sum(map(str.isdigit, text))
    guess = text.translate(_LOOKALIKES)
    if not _FIGURE.fullmatch(guess) or 2 * digits <= sum(map(str.isdigit, guess)):
        return word
    # A bar or an I at a figure's edge may as well be a piece of a rule.
    unsure = re.search(r"^[Il|]|[Il|]$", text) is not None
    return _rewritten(word, guess, unsure=unsure)


def _with_brackets(row: Row) -> Row:
    """Restores the opening bracket of a figure that closes one which nothing opened."""
    depths = accumulate(word.text.count("(") - word.text.count(")") for word in row)
    lost = next((index for index, depth in enumerate(depths) if depth < 0), None)
    if not lost or not _FIGURE.fullmatch(row[lost].text) or row[lost].box.left - row[lost - 1].box.right < _CELL_GAP:
        return row
    return [*row[:lost], _rewritten(row[lost], f"({row[lost].text}", unsure=True), *row[lost + 1 :]]


def _with_dollars(row: Row) -> Row:
    """Reads an S before a figure as $, since blur soon erases the sign's stroke."""
    figure_follows = [bool(_FIGURE.fullmatch(word.text)) or word.text in "-—" for word in row[1:]]
    return [
        replace(word, text="$") if index and word.text in ("S", "s") and before_figure else word
        for index, (word, before_figure) in enumerate(zip(row, [*figure_follows, False], strict=True))
    ]


def _with_separator(row: Row, separator: str) -> Row:
    """Gives figures the page's usual thousands separator, since a blurred comma looks like a point."""
    decimal_mark = "." if separator == "," else ","
    figures = [word.text for word in row if _FIGURE.fullmatch(word.text)]
    # 1.125 is a price beside 0.98 and an amount beside 12,400. Among its like, it is more often an amount.
    of_prices = all(re.fullmatch(rf"\D*\d[{decimal_mark}]\d+\D*", figure) for figure in figures)
    if of_prices and not all(map(_GROUPED.search, figures)):
        return row
    # Beside amounts, 7,34 is a pair of note numbers.
    has_amounts = any(map(_GROUPED.search, figures))
    repaired_row = []
    for word in row:
        if _FIGURE.fullmatch(word.text):
            text = word.text if has_amounts else _FRACTION.sub(rf"\1{decimal_mark}\2", word.text)
            grouped = _GROUPED.sub(lambda figure: figure[0].replace(decimal_mark, separator), text)
            word = _rewritten(word, grouped, unsure=of_prices and grouped != text)
        repaired_row.append(word)
    return repaired_row


def respelled(text: str) -> str:
    """Turns "eamings" into "earnings", but nothing into a word that the vocabulary does not know."""
    return re.sub(r"[A-Za-z01]{4,}", lambda word: _known_spelling(word[0]), text)


def _known_spelling(word: str) -> str:
    if word.isupper() or word.lower() in _known_words():
        return word
    guesses = (
        word[: place.start()] + right + word[place.end() :]
        for wrong, right in _CONFUSIONS
        for place in re.finditer(wrong, word)
    )
    return next((guess for guess in guesses if guess.lower() in _known_words()), word)


def _rewritten(word: Word, text: str, *, unsure: bool) -> Word:
    return replace(word, text=text, confidence=min(word.confidence, _GUESSED) if unsure else word.confidence)


@cache
def _known_words() -> frozenset[str]:
    folders = (files("extraction.vocabulary") / name for name in ("languages", "funds"))
    texts = (path.read_text(encoding="utf-8") for folder in folders for path in folder.iterdir())
    return frozenset(word for text in texts for word in re.findall("[a-z]{4,}", text))
