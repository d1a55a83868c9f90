"""A share class's ticker and ISIN."""

import re
from collections.abc import Iterator
from itertools import takewhile

from extraction.funds.fee_table import FeeTable
from extraction.funds.found_values import NOT_FOUND, found, missing
from extraction.funds.phrases import FundPage
from extraction.geometry import Box
from extraction.layout.running_text import RunningText
from extraction.pages import Document
from extraction.text.folding import spaced
from extraction.text.isin import is_isin
from extraction.text.labels import is_a
from extraction.values import Value

# A mutual fund's ticker is known by its form, even with a footnote's mark or its class joined on.
_CAPITALS = re.compile(r"(?<![A-Za-z0-9.&])[A-Z]{2,5}(?![A-Za-z0-9&-])|(?<![A-Za-z0-9])[A-Z]{4}X(?![A-Za-z])")
_MUTUAL = re.compile(r"\b[A-Z]{4}X\b")
_SYMBOL = re.compile(r"\W*([A-Z]{1,5})\W*")
_ISIN = re.compile(r"(?:(?<=ISIN)|(?<![A-Z0-9]))[A-Z]{2}[A-Z0-9]{9}[0-9OIl](?![A-Z0-9])")
_MISREAD_DIGITS = str.maketrans("OIl", "011")
_CUE_REACH = 8
_UNUSUAL = "This stands where a ticker would, but does not look like one."


def read_isin(words: RunningText) -> Value:
    isins = sorted(_isins(words), key=lambda isin: _reading_order(words, isin[0].start))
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


def read_ticker(document: Document, words: RunningText, name: Value, table: FeeTable | None) -> Value:
    """The ticker of the fee table's first class, which is nearly always the first after the fund's name."""
    tickers = _tickers(words, name.text or "")
    if not tickers:
        return _unusual_ticker(words, name.text or "") or _on_back_cover(document) or _no_ticker(words)
    values = {index: found(symbol, words.spot(range(index, index + 1))) for index, symbol in tickers}
    ordered = sorted(values, key=lambda index: (_precedes(words, index, name), _reading_order(words, index)))
    share_class = _first_class(table) if table else None
    classes = _classes(document, words, sorted(values))
    own = [index for index in ordered if share_class and f" {share_class} " in f" {classes[index]} "]
    best = (own or ordered)[0]
    value = values[best].with_runners_up(values[index] for index in ordered)
    if value.text != values[ordered[0]].text:
        return value.doubted(
            "The cover lists another share class first; this is the fee table's first.", confidence=0.8
        )
    if share_class and len(share_class) == 1 and not own and "class" in classes[best].split():
        return value.doubted("The cover does not give this ticker to the fee table's first class.")
    return value


def _unusual_ticker(words: RunningText, name: str) -> Value | None:
    """One that is also a word, after "Ticker:". Or capitals in brackets after the name or a class, which may be one."""
    for index, text in enumerate(words.texts):
        if not (index and (symbol := _SYMBOL.fullmatch(text))) or is_a("fund_cue.ticker", symbol[1]):
            continue
        value = found(symbol[1], words.spot(range(index, index + 1)))
        before = spaced(words.text(words.clipped(index - 2, index))).split()
        if words.texts[index - 1].endswith(":") and words.leads_to("fund_cue.key_ticker", index):
            return value if symbol[1] in name.upper().split() else value.doubted(_UNUSUAL, confidence=0.8)
        is_word = len(symbol[1]) < 3 or is_a("fund_name.not_a_ticker", symbol[1])
        if text[0] == "(" and not is_word and ("class" in before or before == spaced(name).split()[-2:]):
            return value.doubted(_UNUSUAL, confidence=0.8)
    return None


def _on_back_cover(document: Document) -> Value | None:
    if not _MUTUAL.search(document.text(document.page_count)):
        return None
    words = RunningText.as_written(document, [document.page_count])
    symbols = ((index, symbol) for index, symbol in _tickers(words, "") if _MUTUAL.match(symbol))
    values = [found(symbol, words.spot(range(index, index + 1))) for index, symbol in symbols]
    doubt = "The cover gives no ticker; this is the first on the last page."
    return values[0].with_runners_up(values[1:]).doubted(doubt, confidence=0.8) if values else None


def _no_ticker(words: RunningText) -> Value:
    cued = any(words.find("fund_cue.key_ticker"))
    return missing("A ticker is mentioned, but none was found.") if cued else NOT_FOUND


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


def _first_class(table: FeeTable) -> str | None:
    start = table.start
    if start.transposed:
        return None
    above = start.layout.above(start.first.token, lines=4)
    heading = list(takewhile(lambda phrase: len(phrase.tokens) <= 3 and not phrase.cells, above))
    words = spaced(" ".join(phrase.whole.text for phrase in reversed(heading))).split()
    return " ".join(word for word in words if not is_a("fund_name.class_word", word)) or None


def _classes(document: Document, words: RunningText, indexes: list[int]) -> dict[int, str]:
    """The words that name each ticker's class. A cover puts them all before, all after or all above their tickers."""
    before, after = {}, {}
    for last, index, following in zip([-1, *indexes], indexes, [*indexes[1:], len(words.words)], strict=False):
        before[index] = _on_line(words, index, range(max(last + 1, index - 5), index + 1))
        after[index] = _on_line(words, index, range(index, min(following, index + 4)))
    # In "ABCDX-Class A", what follows the ticker is in its own word.
    for classes in (after,) if _MUTUAL.match(before[indexes[0]].upper()) else (before, after):
        if " " in classes[indexes[0]]:
            return classes
    layouts = {page: FundPage(document.page(page)) for page in {words.words[index].page for index in indexes}}
    return {index: _over(layouts[words.words[index].page], words.words[index].box) for index in indexes}


def _on_line(words: RunningText, index: int, span: range) -> str:
    box = words.box(index)
    return spaced(" ".join(words.texts[each] for each in span if box.top < words.box(each).centre[1] < box.bottom))


def _over(layout: FundPage, box: Box) -> str:
    tokens = (token for token in layout.tokens if token.box == box)
    return spaced(" ".join(phrase.whole.text for token in tokens for phrase in layout.above(token, lines=1)))


def _precedes(words: RunningText, index: int, name: Value) -> bool:
    """On a cover that lists several funds, the tickers above this one's name are the others'."""
    if name.evidence is None:
        return False
    title = name.evidence.figure
    return (words.words[index].page, words.box(index).bottom) < (title.page, words.upright(title.page, title.box).top)


def _reading_order(words: RunningText, index: int) -> tuple[int, int, float]:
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
