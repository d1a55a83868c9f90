"""Values in running text, found by the words around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import nlargest

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.anchor_text import AnchorText
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.anchor_context import AnchorSearch
from extraction.lessons.find.column_totals import ONE_OF_SEVERAL, doubted_if_totalled
from extraction.lessons.find.fee_rows import find_fee_row
from extraction.lessons.kinds import Anchor, AnchorLesson
from extraction.lessons.result import LessonResult
from extraction.lessons.wordings import wording_key
from extraction.statements.cell_values import CellScale
from extraction.text.equality import text_key
from extraction.text.folding import squashed
from extraction.text.scales import ONE, scale_named
from extraction.values import Evidence, Value, plain

_PAGES_TO_LAY_OUT = 5
# A shared lesson may have hundreds of anchors, and only the likeliest are tried on a page.
_ANCHORS_A_PAGE = 24
_EXTRA_WORDS = 8
# How much of the anchor's subject a sentence must share: to be sure, to be a guess when the words beside the value
# match, and to be a guess when they do not.
_SAME_SUBJECT, _RELATED, _ALIKE = 0.7, 0.3, 0.5
_AS_LIKELY = 0.1
_ORDERS_APART = 2


def apply_anchor(
    filing: FilingIndex, spec: FieldSpec, lesson: AnchorLesson, baseline: Value, *, own: bool
) -> LessonResult | None:
    if lesson.means:
        printed = baseline.evidence.figure.text if baseline.evidence else ""
        fits = _currency_marks(printed) == _currency_marks(lesson.printed)
        return LessonResult(replace(baseline, text=lesson.means, doubts=(), runners_up=())) if fits else None
    found = _search(filing, spec, [each for each in lesson.anchors if not each.fee_row])
    found += find_fee_row(filing, [each for each in lesson.anchors if each.fee_row])
    found.sort(key=lambda each: (each.sure, each.score), reverse=True)
    if not found:
        return None
    # A form may print the same column twice, and total it only once.
    totalled = (each for each in found if ONE_OF_SEVERAL in each.value.doubts)
    best = next((each for each in totalled if each.value.text == found[0].value.text), found[0])
    rival = next((each for each in found if not spec.handler.same(each.value.text, best.value.text)), None)
    if not best.sure and not best.value.doubts:
        best = replace(best, value=best.value.doubted("The words around it are not quite those that Errata expected."))
    elif rival and rival.sure and (not own or best.score - rival.score < _AS_LIKELY / 10):
        best = replace(best, value=best.value.doubted("The same words lead to another value too."), sure=False)
    value = _checked_against_statements(filing, best.value) if spec.type == FieldType.MONEY else best.value
    return replace(best, value=value.with_runners_up([rival.value] if rival else []))


def _checked_against_statements(filing: FilingIndex, value: Value) -> Value:
    if not (value.evidence and value.amount):
        return value
    scales, figure = filing.reading.scales, value.evidence.figure
    scale = scales.checked(scales.as_meant(CellScale(value.scale, figure)), figure, value.amount / value.scale)
    value = value if scale.note is not figure else value.with_scale(scale.factor)
    return value.doubted(scale.doubt) if scale.doubt else value


def _currency_marks(printed: str) -> str:
    """The signs and codes in a note such as "(in $ thousands)", which are all that bears on the currency."""
    return "".join(sorted(set(re.findall(r"[A-Z]{0,2}[$£€¥₹]|\b[A-Z]{3}\b|\bRs\b|\bkr\b", printed))))


def _search(filing: FilingIndex, spec: FieldSpec, anchors: Sequence[Anchor]) -> list[LessonResult]:
    """Searches the likeliest pages first, and skips less likely ones once a result is sure."""
    searches = {search: search.pages() for search in (AnchorSearch(filing, anchor) for anchor in anchors)}
    likelihood: dict[int, float] = {}
    for pages in searches.values():
        likelihood |= {page: max(score, likelihood.get(page, 0.0)) for page, score in pages.items()}
    found: list[LessonResult] = []
    enough = _RELATED
    for page in sorted(likelihood, key=lambda page: (-likelihood[page], page))[:_PAGES_TO_LAY_OUT]:
        if likelihood[page] < enough:
            break
        likeliest = nlargest(_ANCHORS_A_PAGE, searches, key=lambda search: searches[search].get(page, 0.0))
        for search, pages in searches.items():
            if search in likeliest and pages.get(page, 0.0) >= _RELATED:
                results = _on_page(filing, spec, search, page)
                found += [each for each in results if text_key(each.value.text or "") not in filing.labels]
        if any(each.sure for each in found):
            enough = max(enough, likelihood[page] - _AS_LIKELY)
    return found


def _on_page(filing: FilingIndex, spec: FieldSpec, search: AnchorSearch, page: int) -> list[LessonResult]:
    if (key := (search.anchor, spec, page)) not in filing.anchor_results:
        match = _by_stacked_label if search.stacked else _by_neighbours
        distance, wording = 0.2 * search.distance(page), wording_key(search.anchor)
        results = match(filing.anchor_text(page), spec, search)
        filing.anchor_results[key] = [replace(each, score=each.score - distance, wording=wording) for each in results]
    return filing.anchor_results[key]


def _by_stacked_label(words: AnchorText, spec: FieldSpec, search: AnchorSearch) -> Iterator[LessonResult]:
    anchor = search.anchor
    for start, phrase in words.phrases.items():
        index = words.stacked(start, below=not anchor.caption) if search.is_stacked_label(phrase.whole.text) else None
        if index is not None and (read := _read_at(words, index, spec, anchor, ())):
            value, end = read
            if anchor.heading:
                value = doubted_if_totalled(value, _read_under(words, index, spec, anchor), spec)
            sure = not (anchor.tentative or ONE_OF_SEVERAL in value.doubts)
            yield LessonResult(value, sure and _has_shape(words, index, end, spec, anchor), score=2)


def _read_under(words: AnchorText, index: int, spec: FieldSpec, anchor: Anchor) -> Iterator[Value | None]:
    while (below := words.stacked(index, below=True)) is not None:
        index, read = below, _read_at(words, below, spec, anchor, ())
        yield read[0] if read else None


def _by_neighbours(words: AnchorText, spec: FieldSpec, search: AnchorSearch) -> Iterator[LessonResult]:
    anchor, before, after = search.anchor, search.before, search.after
    for index in _starts(words, spec, search):
        if not (read := _read_at(words, index, spec, anchor, after)):
            continue
        value, end = read
        behind = [key for key in before if words.preceded_by(index, key)]
        ahead = [key for key in after if words.followed_by(end, key)]
        if not spec.handler.has_own_form and not (behind or ahead):
            continue
        whole = len(behind) >= min(3, len(before)) if before else bool(ahead) and ahead == after
        if (share := search.share_around(words, index, end)) < (_RELATED if behind or ahead else _ALIKE):
            continue
        shaped = _has_shape(words, index, end, spec, anchor) and _has_size(value, spec, anchor)
        if shaped or whole:
            beside = (len("".join(behind[-1:])) + len("".join(ahead[-1:])) / 2) / 50
            placed = 0.04 * (words.words[index].starts_phrase == anchor.starts_line)
            another = search.names_another(words, index, end)
            sure = whole and shaped and share >= _SAME_SUBJECT and not (anchor.tentative or another)
            yield LessonResult(value, sure, score=share + beside + placed)


def _starts(words: AnchorText, spec: FieldSpec, search: AnchorSearch) -> list[int]:
    if spec.handler.has_own_form:
        return list(words.printed(spec.handler, search.anchor))
    # Text has no form of its own, so with no label before it only its place in a line says where it begins.
    labelled = [index for key in search.before[:1] for index in words.indices_after(key)]
    opening = search.anchor.opening.split()
    lines = (
        start + len(opening) for start in words.phrases if words.between(start, start + len(opening)).split() == opening
    )
    return sorted({*labelled, *(index for index in lines if search.after and index < len(words.words))})


def _has_size(value: Value, spec: FieldSpec, anchor: Anchor) -> bool:
    amount = spec.handler.amount(value.text)
    return anchor.magnitude is None or not amount or abs(amount.adjusted() - anchor.magnitude) <= _ORDERS_APART


def _has_shape(words: AnchorText, start: int, end: int, spec: FieldSpec, anchor: Anchor) -> bool:
    is_none = spec.type.is_numeric and not any(map(str.isdigit, words.between(start, end)))
    if not anchor.shape or is_none:
        return True
    if not spec.handler.has_own_form and anchor.starts_line and not words.words[start].starts_phrase:
        return words.between(start - 1, start).endswith(":")
    is_too_long = end - start > 2 * anchor.length + 2
    return anchor.shape == words.shape(start, end, numeric=spec.type.is_numeric) and not is_too_long


def _read_at(
    words: AnchorText, index: int, spec: FieldSpec, anchor: Anchor, after: Sequence[str]
) -> tuple[Value, int] | None:
    """The value that starts at this word, read as the anchor says, and the index after its last word."""
    if spec.handler.has_own_form:
        printed = words.printed(spec.handler, anchor).get(index)
    else:
        printed = spec.handler.read(
            words.texts[: _end_of_text(words, index, anchor, after)], index, words.conventions()
        )
    if not printed or not squashed(words.texts[index]):
        return None
    value, end = Value(printed.text, confidence=0.9), printed.end
    if number := printed.number:
        # A word such as "million" gives the scale, unless the anchor was taught on the digits before that word.
        named = number.scale or ONE
        is_named = named > 1 and named != scale_named(anchor.after.partition(" ")[0], or_abbreviated=True)
        value = replace(value, text=plain(number.amount)).with_scale(named if is_named else anchor.scale)
        value, end = value.with_negation(anchor.negated), end if is_named else index + 1
    return replace(value, evidence=Evidence(words.spot(range(index, end)))), end


def _end_of_text(words: AnchorText, start: int, anchor: Anchor, after: Sequence[str]) -> int:
    """Where the words that followed it begin; else at the end of its line, clause or usual length."""
    items = words.words
    ends = range(start + 1, min(start + 2 * anchor.length + _EXTRA_WORDS, len(items)) + 1)
    followed = next((end for end in ends if after and words.followed_by(end, after[0])), None)
    line_end = next((end for end in ends if items[end - 1].ends_phrase), ends[-1])
    if anchor.ends_line and anchor.lines == 1:
        return min(followed or line_end, line_end)
    if followed:
        return followed
    if anchor.ends_line:
        last_line = items[start].line + anchor.lines - 1
        return max(end for end in ends if items[end - 1].line <= last_line)
    clause_end = next((end for end in ends if items[end - 1].text[-1] in ".;)"), line_end)
    return start + 1 if anchor.length == 1 else min(clause_end, line_end)
