"""A share class's ticker and ISIN."""

import re
from collections.abc import Iterator

from extraction.funds.found_values import NOT_FOUND, found, missing
from extraction.geometry import Box
from extraction.layout.running_text import RunningText
from extraction.text.folding import spaced
from extraction.text.isin import is_isin
from extraction.text.labels import is_a
from extraction.values import Value

# A mutual fund's ticker is known by its form, even with a footnote's mark or its class joined on.
_CAPITALS = re.compile(r"(?<![A-Za-z0-9.&])[A-Z]{2,5}(?![A-Za-z0-9&-])|(?<![A-Za-z0-9])[A-Z]{4}X(?![A-Za-z])")
MUTUAL = re.compile(r"\b[A-Z]{4}X\b")
_SYMBOL = re.compile(r"\W*([A-Z]{1,5})\W*")
_ISIN = re.compile(r"(?:(?<=ISIN)|(?<![A-Z0-9]))[A-Z]{2}[A-Z0-9]{9}[0-9OIl](?![A-Z0-9])")
_MISREAD_DIGITS = str.maketrans("OIl", "011")
_CUE_REACH = 8
_UNUSUAL = "This stands where a ticker would, but does not look like one."
# Tickers or ISINs, by the index of their word.
Codes = dict[int, Value]


def read_isin(words: RunningText) -> Value:
    isins = sorted(_isins(words), key=lambda isin: reading_order(words, isin[0].start))
    if values := [found(isin, words.spot(span)) for span, isin in isins]:
        return values[0].with_runners_up(values[1:])
    named = any("ISIN" in text for text in words.texts)
    return missing("An ISIN is mentioned, but none with a valid check digit was found.") if named else NOT_FOUND


def read_key_ticker(words: RunningText) -> Value:
    for cue in words.find("fund_cue.key_ticker"):
        span = words.clipped(cue.stop, cue.stop + 1)
        if words.words[cue.start].page == 1 and (match := re.match(r"[A-Z][A-Z0-9]{1,5}\b", words.text(span))):
            return found(match[0], words.spot(span), words.spot(cue)).doubted(
                "This may be an index's ticker, not the fund's."
            )
    return NOT_FOUND


def tickers_in(words: RunningText, name: str) -> Codes:
    """`name` is the fund's."""
    usual = {index: found(symbol, words.spot(range(index, index + 1))) for index, symbol in _tickers(words, name)}
    return usual or _unusual_ticker(words, name)


def isins_in(words: RunningText) -> Codes:
    return {span.start: found(isin, words.spot(span)) for span, isin in _isins(words)}


def tickers_on_back_cover(words: RunningText) -> Codes:
    doubt = "The cover gives no ticker; this one is on the last page."
    mutual = {index: value for index, value in tickers_in(words, "").items() if MUTUAL.fullmatch(value.text or "")}
    return {index: value.doubted(doubt, confidence=0.8) for index, value in mutual.items()}


def no_ticker(words: RunningText) -> Value:
    cued = any(words.find("fund_cue.key_ticker"))
    return missing("A ticker is mentioned, but none was found.") if cued else NOT_FOUND


def _unusual_ticker(words: RunningText, name: str) -> Codes:
    """One that is also a word, after "Ticker:". Or capitals in brackets after the name or a class, which may be one."""
    for index, text in enumerate(words.texts):
        if not (index and (symbol := _SYMBOL.fullmatch(text))) or is_a("fund_cue.ticker", symbol[1]):
            continue
        value = found(symbol[1], words.spot(range(index, index + 1)))
        before = spaced(words.text(words.clipped(index - 2, index))).split()
        if words.texts[index - 1].endswith(":") and words.leads_to("fund_cue.key_ticker", index):
            return {index: value if symbol[1] in name.upper().split() else value.doubted(_UNUSUAL, confidence=0.8)}
        is_word = len(symbol[1]) < 3 or is_a("fund_name.not_a_ticker", symbol[1])
        if text[0] == "(" and not is_word and ("class" in before or before == spaced(name).split()[-2:]):
            return {index: value.doubted(_UNUSUAL, confidence=0.8)}
    return {}


def _tickers(words: RunningText, name: str) -> list[tuple[int, str]]:
    """Possible tickers, by word. A mutual fund's is five letters ending in X; an ETF's is like any abbreviation."""
    capitals = [
        (index, match[0])
        for index, word in enumerate(words.words)
        for match in _CAPITALS.finditer(word.text)
        if not is_a("fund_name.not_a_ticker", match[0]) and match[0] not in name.upper().split()
    ]
    mutual = [(index, symbol) for index, symbol in capitals if len(symbol) == 5 and symbol.endswith("X")]
    is_traded = "etf" in spaced(name).split()
    if mutual and not is_traded:
        return mutual
    signs = {index: _signs_of_ticker(words, index, name) for index, _ in capitals}
    # Ask for more signs unless the fund is traded: one sold inside insurance contracts has no ticker at all.
    needed = max(1 if is_traded else 2 if any(words.find("fund_cue.listed")) else 3, *signs.values(), 0)
    return [(index, symbol) for index, symbol in capitals if signs[index] >= min(needed, 3)] or mutual


def _signs_of_ticker(words: RunningText, index: int, name: str) -> int:
    word, before = words.words[index], words.text(words.clipped(index - 3, index))
    announced = words.leads_to("fund_cue.ticker", index) or any(words.find("fund_cue.ticker", range(index, index + 1)))
    if announced:
        return 3
    if '"' in word.text or "“" in word.text:  # A defined term.
        return 0
    neighbours = (words.box(each) for each in words.clipped(index - 1, index + 2) if each != index)
    apart = not any(_adjoins(words.box(index), box) for box in neighbours)
    if before.isupper() and word.text.isalpha() and not apart:  # A heading in capitals.
        return 0
    near_cue = any(words.find("fund_cue.ticker", words.clipped(index - _CUE_REACH, index + 4)))
    after_name = any(last in spaced(before).split() for last in ("etf", "shares", *spaced(name).split()[-1:]))
    return near_cue + after_name + 2 * apart + word.text.startswith("(")


def _adjoins(one: Box, other: Box) -> bool:
    return other.top < one.centre[1] < other.bottom and max(other.left - one.right, one.left - other.right) < 0.015


def reading_order(words: RunningText, index: int) -> tuple[int, int, float]:
    box = words.box(index)
    return words.words[index].page, round(box.centre[1] * 100), box.left


def _isins(words: RunningText) -> Iterator[tuple[range, str]]:
    for index, word in enumerate(words.words):
        # An ISIN is sometimes set in groups: "FR 0010 135 103".
        spaced_out = index > 0 and "ISIN" in words.texts[index - 1] and len(word.text) < 12
        for length in range(1, 6 if spaced_out else 2):
            span = words.clipped(index, index + length)
            for printed in _ISIN.findall(words.text(span).replace(" ", "")):
                spellings = (printed[:2] + printed[2:].translate(_MISREAD_DIGITS), printed)
                if isin := next(filter(is_isin, spellings), None):
                    yield span, isin
