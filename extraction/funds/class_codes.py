"""Giving the tickers or ISINs that a cover lists to their funds and share classes."""

from collections.abc import Callable
from dataclasses import dataclass

from extraction.funds.class_names import mention_in, names_in_heading
from extraction.funds.fee_table import FeeTable
from extraction.funds.found_values import missing
from extraction.funds.fund_name import CandidateName, names_on
from extraction.funds.headings import headings_of
from extraction.funds.phrases import fund_page
from extraction.funds.ticker_and_isin import Codes, reading_order
from extraction.layout.running_text import RunningText
from extraction.pages import Document
from extraction.text.folding import squashed
from extraction.values import Value

_REACH = 8
_NOT_NAMED = "The cover gives none to this share class."


@dataclass(frozen=True, slots=True)
class Listing:
    """A code, the fund that it stands under, and the words before, after and over it, one of which names its class."""

    code: Value
    fund: str
    labels: tuple[str, str, str]


def listings_in(document: Document, words: RunningText, codes: Codes) -> list[Listing]:
    pages = {words.words[index].page for index in codes}
    names = {page: names_on(fund_page(document.page(page))) for page in pages}
    indexes, listings = sorted(codes), {}
    for last, index, following in zip([-1, *indexes], indexes, [*indexes[1:], len(words.words)], strict=False):
        head, _, tail = words.texts[index].partition(codes[index].text or "")
        before = _on_lines(words, range(max(last + 1, index - _REACH), index), index, last)
        after = _on_lines(words, range(index + 1, min(following, index + _REACH)), index, following)
        layout = fund_page(document.page(words.words[index].page))
        token = next((each for each in layout.tokens if each.box.hits(words.words[index].box)), None)
        over = headings_of(document, layout, token).column_text if token else ""
        fund = _fund_over(names[layout.page.number], token.middle, token.right) if token else ""
        listings[index] = Listing(codes[index], fund, (f"{before} {head}", f"{tail} {after}", over))
    return [listings[index] for index in sorted(indexes, key=lambda index: reading_order(words, index))]


def listings_of(fund: str, listings: list[Listing], *, or_only: bool) -> list[Listing]:
    """With `or_only`, the cover is known to be this fund's, however it words the name beside the codes."""
    key = squashed(fund)
    tests: tuple[Callable[[str], bool], ...] = (key.__eq__, lambda name: name.endswith(key) or key.endswith(name))
    for test in tests:
        own = [each for each in listings if each.fund and key and test(squashed(each.fund))]
        if len({squashed(each.fund) for each in own}) == 1:
            return own
    if not or_only:
        return []
    if len({squashed(each.fund) for each in listings}) <= 1:
        return listings
    doubt = "The cover lists several funds, and does not show which of them this belongs to."
    first = [each for each in listings if each.fund == listings[0].fund]
    return [Listing(each.code.doubted(doubt), each.fund, each.labels) for each in first]


def codes_by_class(table: FeeTable, fund: str, listings: list[Listing]) -> list[Value]:
    """One for each class of the fee table. A cover puts all its classes before, all after or all above their codes."""
    codes = list({each.code.text: each.code for each in reversed(listings)}.values())[::-1]
    ways = [_named(table, fund, listings, way) for way in range(3)]
    named = max(ways, key=len)
    if not named:
        return _in_order(table, listings, codes)
    # With both a class and a code left over, each code may have gone to its neighbour's class.
    slack = 2 * (len(named) < min(len(table.classes), len(codes)))
    values = []
    for share_class in table.classes:
        if code := named.get(share_class.name or ""):
            rivals = (way.get(share_class.name or "", code) for way in ways if len(way) + slack >= len(named))
            is_open = any(rival.text != code.text for rival in rivals)
            values.append(code.doubted("The cover does not show plainly which class has this.") if is_open else code)
        else:
            values.append(missing(_NOT_NAMED))
    return [value.with_runners_up(codes) for value in values]


def class_on_cover(listings: list[Listing]) -> str | None:
    """For a fund whose fee table has one column and no heading."""
    labels = (label.strip(" (:/–—-") for each in listings[:1] for label in each.labels)
    names = (names_in_heading(label) for label in labels if "class" in label.lower().split())
    return next((each[0] for each in names if len(each) == 1), None)


def _named(table: FeeTable, fund: str, listings: list[Listing], way: int) -> dict[str, Value]:
    named: dict[str, Value] = {}
    for each in listings:
        if names := mention_in(each.labels[way], table.names, fund).names:
            named.setdefault(names[0 if way else -1], each.code)
    return named


def _in_order(table: FeeTable, listings: list[Listing], codes: list[Value]) -> list[Value]:
    if len(table.classes) == len(codes) == 1:
        is_another_s = table.names and class_on_cover(listings)
        if not is_another_s:
            return codes
    doubt = "The cover does not give this to the share class by name."
    values = [code.with_runners_up(codes).doubted(doubt) for code in codes[: len(table.classes)]]
    return values + [missing(_NOT_NAMED)] * (len(table.classes) - len(values))


def _on_lines(words: RunningText, span: range, index: int, neighbour: int) -> str:
    """The words on the code's line. A list that wraps may leave some on the line of the neighbouring code."""
    box = words.box(index)
    if abs(neighbour - index) <= _REACH and 0 <= neighbour < len(words.words):
        other = words.box(neighbour)
        first, second = (other, box) if neighbour < index else (box, other)
        if second.left < first.left and 0 < second.top - first.top < 2 * (box.bottom - box.top):
            return " ".join(words.texts[each] for each in span)
    return " ".join(words.texts[each] for each in span if box.top < words.box(each).centre[1] < box.bottom)


def _fund_over(names: list[CandidateName], middle: float, right: float) -> str:
    """The nearest name that begins above or to the left. On a cover of two columns, that is in the code's own."""
    earlier = [each for each in names if each.tokens[0].top < middle and each.tokens[0].left < right] or [
        each for each in names if each.tokens[0].top < middle
    ]
    if not earlier:
        return ""
    lowest = max(each.tokens[-1].middle for each in earlier)
    level = [each for each in earlier if lowest - each.tokens[-1].middle < each.tokens[-1].height / 2]
    return max(level, key=lambda each: (round(each.tokens[0].left / 100), each.score)).text
