"""Checks the figures of a text layer that cannot be trusted against OCR's own reading of the page."""

import re
from collections.abc import Sequence
from dataclasses import replace

from extraction.geometry import Box
from extraction.pages import Page, TextSource, Word
from extraction.pdf.child.characters import LOST_DIGIT, UNKNOWN

_SURE = 0.9
# Below `Word.is_uncertain`'s threshold.
DISPUTED = 0.5
_DIGIT = re.compile(rf"[\d{LOST_DIGIT}]")
_AFTER_UNKNOWN_SIGN = re.compile(rf"[(-]?{LOST_DIGIT}[^{LOST_DIGIT}]+")
_THOUSANDS_MARK = re.compile(r"(?<=\d)[,'’](?=\d{3}(?!\d))")
_DECIMALS = re.compile(r"[.,]\w{1,2}$")
_SPECKS = "“”‘’'\"`_|~:;·°"
_MINUS = re.compile(r"(?<!\w)[-–−(][$£€]?\d|\d\)|\d[-–−]$")


def is_figure(word: Word) -> bool:
    """Allows for a letter or two in place of digits."""
    return len(_DIGIT.findall(word.text)) >= max(1, sum(map(str.isalpha, word.text)))


def overlap(one: Box, other: Box) -> bool:
    """Whether they share a good part of the smaller one, across and down."""
    across = min(one.right, other.right) - max(one.left, other.left)
    down = min(one.bottom, other.bottom) - max(one.top, other.top)
    narrower = min(one.right - one.left, other.right - other.left)
    lower = min(one.bottom - one.top, other.bottom - other.top)
    return across > 0.4 * narrower and down > 0.4 * lower


def proofread(page: Page, seen: Sequence[Word], *, with_labels: bool = False) -> Page:
    """Where the two differ, a sure reading replaces the layer's figure. Otherwise the figure is marked uncertain.

    `with_labels` takes the other words from `seen` too, which leaves out the specks that the layer took for letters.
    """
    words: list[Word] = []
    settled: set[Word] = set()
    for word in page.words:
        if word in settled:
            continue
        read = [other for other in seen if overlap(word.box, other.box)]
        if not is_figure(word) and not any(map(is_figure, read)):
            if not with_labels or (word.text in "-–−()" and not read):
                words.append(word)
            continue
        # The two may part their words at different places.
        given = [each for each in page.words if each is word or any(overlap(each.box, other.box) for other in read)]
        given = [each for each in given if each not in settled]
        read = [other for other in seen if any(overlap(each.box, other.box) for each in given)]
        settled.update(given)
        words += _settled(given, read)
    rest = [word for word in seen if not any(overlap(word.box, other.box) for other in words)]
    words += [word for word in rest if with_labels or (is_figure(word) and word.confidence >= _SURE and word.text[2:])]
    source = page.source if tuple(words) == page.words else TextSource.OCR
    return Page(page.number, page.width, page.height, tuple(words), source)


def _settled(given: list[Word], read: list[Word]) -> list[Word]:
    said, shown = ("".join(word.text for word in words) for words in (given, read))
    if _gist(shown) in (_gist(said), _gist(_THOUSANDS_MARK.sub("", said))):
        return [replace(word, text=_without_specks(word.text, shown)) for word in given]
    if not any(map(is_figure, read)):
        return [replace(word, text=word.text.replace(LOST_DIGIT, UNKNOWN), confidence=DISPUTED) for word in given]
    is_sure = min(word.confidence for word in read) >= _SURE and not any(word.raised for word in given)
    if is_sure and not _may_be_misread(said, shown):
        return [replace(word, bold=given[0].bold) for word in read]
    return [replace(word, confidence=DISPUTED) for word in (read if LOST_DIGIT in said else given)]


def _without_specks(text: str, shown: str) -> str:
    return text.strip("".join(mark for mark in _SPECKS if mark not in shown)) or text


def _may_be_misread(said: str, shown: str) -> bool:
    """OCR overlooks a sign, a point or the rest of a figure more often than a layer invents one."""
    (all_said, said_negative), (all_shown, shown_negative) = _gist(said), _gist(shown)
    # "000" is not the end of a figure, but a heading such as £'000 that the layer took for one.
    is_part = all_shown != all_said and all_shown in all_said and all_shown != "000"
    lacks_point = bool(_DECIMALS.search(all_said)) and not _DECIMALS.search(all_shown)
    # One unknown glyph before sound digits may be a currency's sign, which OCR does not know and takes for a digit.
    may_be_currency = bool(_AFTER_UNKNOWN_SIGN.fullmatch(said)) and not re.search("[$£€¥]", shown)
    return said_negative > shown_negative or is_part or lacks_point or may_be_currency


def _gist(text: str) -> tuple[str, bool]:
    """A figure's digits with what stands between them, and whether it is negative."""
    digits = re.search(rf"[\w{LOST_DIGIT}](?:.*[\w{LOST_DIGIT}])?", text.strip(_SPECKS))
    return re.sub("[–−]", "-", digits[0]) if digits else "", bool(_MINUS.search(text))
