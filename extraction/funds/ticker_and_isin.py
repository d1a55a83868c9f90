"""A share class's ticker and ISIN."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from extraction.funds.fee_table import FeeTable
from extraction.funds.found_values import NOT_REPORTED, found, missing
from extraction.funds.phrases import FundPage
from extraction.geometry import Box
from extraction.layout.running_text import RunningText
from extraction.pages import Document
from extraction.text.folding import spaced
from extraction.text.labels import is_a
from extraction.values import Value

_CAPITALS = re.compile(r"(?<![A-Za-z0-9.&])[A-Z]{2,5}(?![A-Za-z0-9&-])")
_ISIN = re.compile(r"(?:(?<=ISIN)|(?<![A-Z0-9]))[A-Z]{2}[A-Z0-9]{9}[0-9OIl](?![A-Z0-9])")
_MISREAD_DIGITS = str.maketrans("OIl", "011")
_CUE_REACH = 8


def read_isin(prose: RunningText) -> Value:
    values = sorted(_isins(prose), key=lambda value: _reading_order(prose, value))
    if values:
        return values[0].with_runners_up(values[1:])
    named = any("ISIN" in word.text for word in prose.words)
    return missing("An ISIN is mentioned, but none with a valid check digit was found.") if named else NOT_REPORTED


def read_key_ticker(prose: RunningText) -> Value:
    for cue in prose.find("fund_cue.key_ticker"):
        span = prose.clipped(cue.stop, cue.stop + 1)
        if prose.words[cue.start].page == 1 and (match := re.match(r"[A-Z][A-Z0-9]{1,5}\b", prose.text(span))):
            return found(match[0], prose.spot(span), prose.spot(cue)).doubted(
                "This may be an index's ticker, not the fund's."
            )
    return NOT_REPORTED


def read_ticker(document: Document, prose: RunningText, name: Value, table: FeeTable | None) -> Value:
    """The ticker of the fee table's first class, which is nearly always the first after the fund's name."""
    tickers = _tickers(prose, name.text or "")
    if not tickers:
        cued = any(prose.find("fund_cue.key_ticker"))
        return missing("A ticker is mentioned, but none was found.") if cued else NOT_REPORTED
    values = {index: found(symbol, prose.spot(range(index, index + 1))) for index, symbol in tickers}
    ordered = sorted(
        values, key=lambda index: (_precedes(prose, values[index], name), _reading_order(prose, values[index]))
    )
    share_class = _first_class(table) if table else None
    classes = _classes(document, prose, sorted(values))
    own = [index for index in ordered if share_class and f" {share_class} " in f" {classes[index]} "]
    best = (own or ordered)[0]
    value = values[best].with_runners_up(values[index] for index in ordered)
    if value.text != values[ordered[0]].text:
        return value.doubted(
            "The cover lists another share class first; this is the fee table's first.", confidence=0.8
        )
    return value


def _tickers(prose: RunningText, name: str) -> list[tuple[int, str]]:
    """Possible tickers, by word. A mutual fund's is five letters ending in X; an ETF's is like any abbreviation."""
    capitals = [
        (index, match[0])
        for index, word in enumerate(prose.words)
        for match in _CAPITALS.finditer(word.text)
        if not is_a("fund_name.not_a_ticker", match[0]) and match[0] not in name.upper().split()
    ]
    mutual = [(index, symbol) for index, symbol in capitals if len(symbol) == 5 and symbol.endswith("X")]
    is_traded = "etf" in spaced(name).split()
    if mutual and not is_traded:
        return mutual
    signs = {index: _signs_of_ticker(prose, index, name) for index, _ in capitals}
    # Ask for more signs unless the fund is traded: one sold inside insurance contracts has no ticker at all.
    needed = max(1 if is_traded else 2 if any(prose.find("fund_cue.listed")) else 3, *signs.values(), 0)
    return [(index, symbol) for index, symbol in capitals if signs[index] >= min(needed, 3)] or mutual


def _signs_of_ticker(prose: RunningText, index: int, name: str) -> int:
    word, before = prose.words[index], prose.text(prose.clipped(index - 3, index))
    announced = prose.leads_to("fund_cue.ticker", index) or any(prose.find("fund_cue.ticker", range(index, index + 1)))
    if announced:
        return 3
    if '"' in word.text or "“" in word.text:  # A defined term.
        return 0
    apart = not any(
        _adjoins(prose.box(index), prose.box(each)) for each in prose.clipped(index - 1, index + 2) if each != index
    )
    if before.isupper() and word.text.isalpha() and not apart:  # A heading in capitals.
        return 0
    near_cue = any(prose.find("fund_cue.ticker", prose.clipped(index - _CUE_REACH, index + 4)))
    after_name = any(last in spaced(before).split() for last in ("etf", "shares", *spaced(name).split()[-1:]))
    return near_cue + after_name + 2 * apart + word.text.startswith("(")


def _adjoins(one: Box, other: Box) -> bool:
    return other.top < one.centre[1] < other.bottom and max(other.left - one.right, one.left - other.right) < 0.015


def _first_class(table: FeeTable) -> str | None:
    start = table.start
    if start.transposed:
        return None
    above = start.sheet.above(start.first.token, lines=4)
    heading = list(takewhile(lambda phrase: len(phrase.tokens) <= 3 and not phrase.cells, above))
    words = spaced(" ".join(phrase.whole.text for phrase in reversed(heading))).split()
    return " ".join(word for word in words if not is_a("fund_name.class_word", word)) or None


def _classes(document: Document, prose: RunningText, indexes: list[int]) -> dict[int, str]:
    """The words that name each ticker's class. A cover puts them all before, all after or all above their tickers."""
    bounds = [-1, *indexes, len(prose.words)]
    before = {
        index: _on_line(prose, index, range(max(last + 1, index - 5), index + 1))
        for last, index in pairwise(bounds[:-1])
    }
    after = {
        index: _on_line(prose, index, range(index, min(following, index + 4)))
        for index, following in pairwise(bounds[1:])
    }
    for classes in (before, after):
        if " " in classes[indexes[0]]:
            return classes
    sheets = {page: FundPage(document.page(page)) for page in {prose.words[index].page for index in indexes}}
    return {index: _over(sheets[prose.words[index].page], prose.words[index].box) for index in indexes}


def _on_line(prose: RunningText, index: int, span: range) -> str:
    box = prose.box(index)
    return spaced(" ".join(prose.words[each].text for each in span if box.top < prose.box(each).centre[1] < box.bottom))


def _over(sheet: FundPage, box: Box) -> str:
    tokens = (token for phrase in sheet.phrases for token in phrase.tokens if token.box == box)
    return spaced(" ".join(phrase.whole.text for token in tokens for phrase in sheet.above(token, lines=1)))


def _precedes(prose: RunningText, value: Value, name: Value) -> bool:
    """On a cover that lists several funds, the tickers above this one's name are the others'."""
    if not (value.evidence and name.evidence):
        return False
    ticker, title = value.evidence.figure, name.evidence.figure
    ticker_box, title_box = prose.upright(ticker.page, ticker.box), prose.upright(title.page, title.box)
    return (ticker.page, ticker_box.bottom) < (title.page, title_box.top)


def _reading_order(prose: RunningText, value: Value) -> tuple[int, int, float]:
    assert value.evidence
    spot = value.evidence.figure
    box = prose.upright(spot.page, spot.box)
    return spot.page, round(box.centre[1] * 100), box.left


def _isins(prose: RunningText) -> Iterator[Value]:
    for index, word in enumerate(prose.words):
        # An ISIN is sometimes set in groups: "FR 0010 135 103".
        spaced_out = index > 0 and "ISIN" in prose.words[index - 1].text and len(word.text) < 12
        for length in range(1, 6 if spaced_out else 2):
            span = prose.clipped(index, index + length)
            for printed in _ISIN.findall(prose.text(span).replace(" ", "")):
                spellings = (printed[:2] + printed[2:].translate(_MISREAD_DIGITS), printed)
                if isin := next(filter(_has_valid_check_digit, spellings), None):
                    yield found(isin, prose.spot(span))


def _has_valid_check_digit(isin: str) -> bool:
    """ISO 6166: letters become two digits each, and the whole passes the Luhn test."""
    digits = "".join(str(int(character, 36)) for character in isin)
    total = sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return total % 10 == 0 and sum(map(str.isdigit, isin)) >= 3
