"""The fund's name, among a cover's other headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import median

from extraction.funds.brand import with_brand
from extraction.funds.class_names import MARKS
from extraction.funds.found_values import found, missing
from extraction.funds.phrases import FundPage, FundPhrase, fund_page
from extraction.layout.lines import Token, joined
from extraction.layout.running_text import RunningText
from extraction.pages import Document, pages_from
from extraction.text.dates import find_dates
from extraction.text.equality import same_text
from extraction.text.folding import spaced, squashed
from extraction.text.labels import is_a
from extraction.text.vocabulary import mentions, word_pattern
from extraction.values import Value

_LONGEST_NAME = 16
_ENDINGS = ("fund_name.ending", "fund_name.weak_ending")
_EDGES = " ,;:|–—-•·/"
_CODE = re.compile(r"\W*[A-Z]{2}[A-Z0-9]{9}\d\W*")
_CLASS_SUFFIX = re.compile(r"(?:\s*\([A-Z]{1,3}\d?\)|\s+[-–]\s+[A-Z]{1,3}\d?(?:\s+\(?[A-Za-z]{1,4}\)?)*)+$")
# The lead over the next candidate below which a person should look.
_CLEAR_LEAD = 0.75


@dataclass(frozen=True, slots=True)
class CandidateName:
    tokens: tuple[Token, ...]
    page: int
    score: float

    @property
    def text(self) -> str:
        words = MARKS.sub("", " ".join(each.text for each in self.tokens if each.text != "|")).split()
        # A line may end at a hyphen.
        return re.sub(r"(?<=\w-) ", "", " ".join(words)).strip(_EDGES)

    @property
    def value(self) -> Value:
        return found(self.text, joined(self.tokens).spot(self.page))


def read_prospectus_name(document: Document, pages: range) -> Value:
    """`pages` end at the first fee table. Where the cover lists several funds, that table's own heading decides."""
    layouts = [fund_page(document.page(number)) for number in pages]
    text = squashed(" ".join(document.text(number) for number in pages))
    candidates = [
        candidate for layout in layouts for candidate in _candidates(layout, text, is_cover=layout is layouts[0])
    ]
    if not candidates:
        return _largest_title(layouts[0])
    heading = heading_of_summary(layouts, candidates)
    # A summary's heading may leave out the family.
    headed = [each for each in candidates if heading and squashed(heading.text) in squashed(each.text)]
    name = best_name([replace(each, score=each.score + 3) if each in headed else each for each in candidates])
    first = next(each for each in candidates if same_text(each.text, name.text))
    around = dict.fromkeys((*pages, *pages_from(document, pages.stop, 1), document.page_count))
    cover = layouts[pages.index(first.page)]
    return with_brand(name, first.tokens[0], cover, " ".join(map(document.text, around)))


def read_key_name(document: Document, words: RunningText) -> Value:
    layout = fund_page(document.page(1))
    stop = next((p.line for p in layout.phrases if p.line > 3 and is_a("fund_cue.key_objective", p.whole.text)), 25)
    top = [phrase for phrase in layout.phrases if phrase.line < stop]
    text = squashed(" ".join(words.texts))
    body = _body_height(layout)
    codes = [phrase.line for phrase in top if any(_CODE.fullmatch(t.text) or "ISIN" in t.text for t in phrase.tokens)]
    # Text above the prescribed notice scores less, since it is more likely a logo.
    notice = next((phrase.line for phrase in top if mentions("fund_document.key_notice", phrase.whole.text)), 0)
    candidates = []
    for previous, phrase in zip([None, *top], top, strict=False):
        tokens, labelled = _after_product_label(_with_wrapped_line(layout, phrase, body), previous)
        tokens = _before_name_end(tokens)
        if tokens and _could_name_a_fund(tokens) and not mentions("fund_name.boilerplate", phrase.whole.text):
            score = 3 * labelled + 3 * min(1.0, tokens[0].height / body - 1) + 1.5 * tokens[0].bold
            score += min(2, text.count(squashed(joined(tokens).text)) - 1) * 0.5 * (len(tokens) > 1)
            score += 1.5 * bool(codes and 0 <= codes[0] - phrase.line <= 1) - 0.05 * phrase.line
            score -= 2 * (phrase.line < notice)
            candidates.append(CandidateName(tuple(tokens), 1, score))
    return _without_share_class(best_name(candidates))


def best_name(candidates: list[CandidateName]) -> Value:
    if not candidates:
        return missing("The fund's name was not found on the cover.")
    best, *others = sorted(candidates, key=lambda candidate: -candidate.score)
    # Prefer a spelling that is not all in capitals.
    same = (each.text for each in (best, *others) if same_text(each.text, best.text))
    value = replace(best.value, text=next((text for text in same if not text.isupper()), best.text))
    value = value.with_runners_up(other.value for other in others if not same_text(other.text, best.text))
    rivals = (other for other in others if squashed(other.text).removeprefix("the") not in squashed(best.text))
    if any(best.score - rival.score < _CLEAR_LEAD for rival in rivals):
        return value.doubted("Another heading on the cover could be the fund's name.")
    return value


def _candidates(layout: FundPage, text: str = "", *, is_cover: bool = False) -> Iterator[CandidateName]:
    body = _body_height(layout)
    for phrase in (each for each in layout.phrases if not is_a("fund_cue.objective", each.whole.text)):
        if _is_prose(phrase):
            continue
        stack = _stack(layout, phrase)
        for lines in range(1, len(stack) + 1):
            tokens = _name_within(_before_separator([token for each in stack[:lines] for token in each.tokens]))
            last_line = [token.box for token in stack[lines - 1].tokens]
            if not tokens or tokens[0] not in phrase.tokens or tokens[-1].box not in last_line:
                continue
            name = joined(tokens).text
            size = max(token.height for token in tokens) / body
            even = all(token.height / body > 0.8 * size for token in tokens if token.text.isalpha())
            repeats = text.count(squashed(name)) - 1
            score = min(size, 3.0) + 0.3 * tokens[0].bold + 0.4 * min(repeats, 2) + 1.5 * is_cover
            score += 1.5 * _ends_with("fund_name.ending", name)
            # Lines belong together if they are set alike, or if the text repeats them as one name.
            score += (lines > 1) * (1.0 if even or repeats else -1.0)
            yield CandidateName(tuple(tokens), layout.page.number, score)
            if _ends_with("fund_name.ending", name):
                break


def _is_prose(phrase: FundPhrase) -> bool:
    """A quick test, which spares most lines of a page the search for a name."""
    opening = [token.text for token in phrase.tokens[:2]]
    is_lower = len(opening) == 2 and opening[1].islower() and len(opening[1]) > 3
    return is_lower and not any(is_a("fund_name.heading", text) for text in (opening[0], " ".join(opening)))


@lru_cache(maxsize=32)
def names_on(layout: FundPage) -> list[CandidateName]:
    """Each fund of a file asks for those of the cover."""
    return list(_candidates(layout))


def _largest_title(cover: FundPage) -> Value:
    titles = (phrase for phrase in cover.phrases if len(phrase.tokens) > 1 and _is_title(phrase.tokens))
    value = best_name([CandidateName(phrase.tokens, cover.page.number, phrase.whole.height) for phrase in titles])
    return value.doubted("No heading ends as a fund's name does; this is the cover's largest.") if value.text else value


def _stack(layout: FundPage, phrase: FundPhrase) -> list[FundPhrase]:
    """The phrase, and the lines close under it that could be the rest of a name."""
    stack = [phrase]
    while len(stack) < 4 and len(stack[-1].tokens) < _LONGEST_NAME and (under := layout.below(stack[-1])):
        last = stack[-1].whole
        if under.whole.top - last.bottom > 0.8 * under.whole.height or _ends_with("fund_name.trust", last.text):
            break
        if squashed(under.tokens[0].text) == squashed(phrase.tokens[0].text):  # A logo over the whole name.
            break
        stack.append(under)
    return stack


def _before_separator(tokens: list[Token]) -> list[Token]:
    """Cuts off what a slash, bar or dash joins to the name's last word, as in "Income Fund—Class A"."""
    for index, token in enumerate(tokens):
        last, *joined_on = re.split("[/|–—]", token.text)
        if joined_on and _ends_with("fund_name.ending", last):
            return [*tokens[:index], replace(token, text=last)]
    return tokens


def _name_within(tokens: list[Token]) -> list[Token]:
    """The tokens without the headings before the name and the classes, tickers or dates after it."""
    for count in range(min(4, len(tokens) - 1), 0, -1):
        if is_a("fund_name.heading", joined(tokens[:count]).text):
            tokens = tokens[count:]
            break
    for index, token in enumerate(tokens[1:], 1):
        if token.text[0] in "(|" and any(_ends_with(key, joined(tokens[:index]).text) for key in _ENDINGS):
            tokens = tokens[:index]
            break
    lengths = range(2, min(len(tokens), _LONGEST_NAME) + 1)
    for key in _ENDINGS:
        if ends := [end for end in lengths if _ends_with(key, joined(tokens[:end]).text)]:
            # A name may go on from its first ending ("Fund, Inc."), but a word before "Shares" names a share class.
            classes = [index for index, token in enumerate(tokens) if spaced(token.text).startswith("shares")]
            reach = ends[0] + (3 if any(each.text.lower() in ("of", "for") for each in tokens[ends[0] :][:1]) else 2)
            end = max(end for end in ends if end == ends[0] or (end <= reach and end not in classes))
            end += end < len(tokens) and is_a("fund_name.holder", tokens[end].text)
            name, lower_case = tokens[:end], sum(token.text.islower() for token in tokens[end:])
            is_prose = lower_case > 2 or name[-1].text.endswith(("d.", "o.", "'s", "’s"))
            return name if _is_title(name) and not is_prose else []
    return []


def _ends_with(key: str, text: str) -> bool:
    words = spaced(MARKS.sub("", text)).split()
    return any(word_pattern(key).fullmatch(" ".join(words[-count:])) for count in (1, 2, 3, 4))


def _is_title(tokens: Sequence[Token]) -> bool:
    text = joined(tokens).text
    lower = [token for token in tokens[1:] if token.text.islower() and len(token.text) > 3]
    if lower or ":" in text or find_dates(text) or mentions("fund_document.prospectus", text):
        return False
    return not word_pattern("fund_name.not_a_name").fullmatch(spaced(text))


def heading_of_summary(layouts: list[FundPage], candidates: list[CandidateName]) -> CandidateName | None:
    """The name just above the last "Investment objective" before the fee table."""
    for layout in reversed(layouts):
        for phrase in layout.phrases:
            if is_a("fund_cue.objective", phrase.whole.text):
                above = [c for c in candidates if c.page == layout.page.number and c.tokens[0].top < phrase.whole.top]
                if above:
                    return max(above, key=lambda candidate: candidate.score)
    return None


def _body_height(layout: FundPage) -> float:
    return min(median(token.height for token in layout.tokens), 11) if layout.tokens else 10


def _with_wrapped_line(layout: FundPage, phrase: FundPhrase, body: float) -> list[Token]:
    under, first = layout.below(phrase), phrase.tokens[0]
    if under and first.height > 1.25 * body and abs(under.whole.height - first.height) < 0.05 * first.height:
        wraps = phrase.whole.right - phrase.whole.left > 0.55 * layout.page.width or phrase.whole.text[-1] in "-–"
        if wraps and under.whole.top - phrase.whole.bottom < 0.6 * first.height:
            return [*phrase.tokens, *under.tokens]
    return list(phrase.tokens)


def _after_product_label(tokens: list[Token], previous: FundPhrase | None) -> tuple[list[Token], bool]:
    """A KID names its product after a label, or under a heading."""
    for count in range(1, min(5, len(tokens))):
        if ":" in tokens[count - 1].text and is_a("fund_cue.product", joined(tokens[:count]).text):
            return tokens[count:], True
    return tokens, previous is not None and is_a("fund_cue.product", previous.whole.text)


def _before_name_end(tokens: list[Token]) -> list[Token]:
    for index, token in enumerate(tokens):
        rest = joined(tokens[index:]).text
        aside = rest.partition(")")[0] if token.text.startswith("(") else rest.partition(",")[0]
        if _CODE.fullmatch(token.text) or word_pattern("fund_name.name_end").match(spaced(aside)):
            return tokens[:index]
    return tokens


def _could_name_a_fund(tokens: Sequence[Token]) -> bool:
    text = joined(tokens).text.strip(_EDGES)
    if len(tokens) > _LONGEST_NAME or ":" in text or "www." in text or find_dates(text) or len(squashed(text)) < 3:
        return False
    is_sentence = sum(token.text.islower() for token in tokens) > max(1, len(tokens) / 3) or text.endswith("?")
    return not (is_sentence or is_a("fund_cue.product", text) or _ends_with("fund_site.legal_form", text))


def _without_share_class(value: Value) -> Value:
    if not (value.text and value.evidence and (name := _CLASS_SUFFIX.sub("", value.text)) != value.text):
        return value
    shorter = found(name, value.evidence.figure).with_runners_up([value, *value.runners_up])
    return shorter.doubted(
        "The heading goes on with what looks like a share class, which was left out.", confidence=0.75
    )
