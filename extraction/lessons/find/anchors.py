"""Values in running text, found by the words around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.anchor_context import Context
from extraction.lessons.find.result import LessonResult
from extraction.lessons.kinds import Anchor, AnchorLesson
from extraction.lessons.prose import ABBREVIATION, Prose
from extraction.text.likeness import alphanumerics, same_text
from extraction.values import Evidence, Value, as_amount, plain

_PAGES_TO_LAY_OUT = 5
_EXTRA_WORDS = 8
# Shares of a sentence's subject: enough to be sure, to guess with the very words beside the value, and without them.
_SAME_SUBJECT, _RELATED, _ALIKE = 0.7, 0.3, 0.5
_AS_PROMISING = 0.1
_ORDERS_APART = 2


def apply_anchor(
    view: FilingIndex, spec: FieldSpec, lesson: AnchorLesson, unaided: Value, *, own: bool
) -> LessonResult | None:
    if lesson.means:
        printed = unaided.evidence.figure.text if unaided.evidence else ""
        fits = currency_marks(printed) == currency_marks(lesson.printed)
        return LessonResult(replace(unaided, text=lesson.means, doubts=(), runners_up=())) if fits else None
    found = sorted(_search(view, spec, lesson.anchors), key=lambda each: (each.sure, each.score), reverse=True)
    if not found:
        return None
    best = found[0]
    rival = next((each for each in found if not same_text(each.value.text, best.value.text)), None)
    if not best.sure:
        best = replace(best, value=best.value.doubted("The words around it are not quite those that memory expects."))
    elif rival and rival.sure and (not own or best.score - rival.score < _AS_PROMISING / 10):
        best = replace(best, value=best.value.doubted("The same words lead to another value too."), sure=False)
    return replace(best, value=best.value.with_runners_up([rival.value] if rival else []))


def currency_marks(printed: str) -> str:
    """The signs and codes in a note such as "(in $ thousands)", which are all that bears on the currency."""
    return "".join(sorted(set(re.findall(r"[A-Z]{0,2}[$£€¥₹]|\b[A-Z]{3}\b|\bRs\b|\bkr\b", printed))))


def _search(view: FilingIndex, spec: FieldSpec, anchors: Sequence[Anchor]) -> list[LessonResult]:
    """The most promising pages first, and no worse ones once the value is sure."""
    contexts = {context: context.pages() for context in (Context(view, anchor) for anchor in anchors)}
    promise: dict[int, float] = {}
    for pages in contexts.values():
        promise |= {page: max(score, promise.get(page, 0.0)) for page, score in pages.items()}
    found: list[LessonResult] = []
    enough = _RELATED
    for page in sorted(promise, key=lambda page: (-promise[page], page))[:_PAGES_TO_LAY_OUT]:
        if promise[page] < enough:
            break
        for context, pages in contexts.items():
            if pages.get(page, 0.0) >= _RELATED:
                match = _by_stacked_label if context.stacked else _by_neighbours
                distance = 0.2 * context.distance(page)
                found += [replace(each, score=each.score - distance) for each in match(view.prose(page), spec, context)]
        if any(each.sure for each in found):
            enough = max(enough, promise[page] - _AS_PROMISING)
    return found


def _by_stacked_label(prose: Prose, spec: FieldSpec, context: Context) -> Iterator[LessonResult]:
    anchor = context.anchor
    for start, phrase in prose.phrases.items():
        index = prose.stacked(start, below=not anchor.caption) if context.is_stacked_label(phrase.text) else None
        if index is not None and (read := _read(prose, index, spec, anchor, ())):
            yield LessonResult(
                read[0], sure=not anchor.tentative and _has_shape(prose, index, read[1], spec, anchor), score=2
            )


def _by_neighbours(prose: Prose, spec: FieldSpec, context: Context) -> Iterator[LessonResult]:
    anchor, before, after = context.anchor, context.before, context.after
    for index in _starts(prose, spec, context):
        if not (read := _read(prose, index, spec, anchor, after)):
            continue
        value, end = read
        behind = [key for key in before if prose.preceded_by(index, key)]
        ahead = [key for key in after if prose.followed_by(end, key)]
        if spec.type == FieldType.TEXT and not (behind or ahead):
            continue
        whole = len(behind) >= min(3, len(before)) if before else bool(ahead) and ahead == after
        share, shaped = context.share_around(prose, index, end), _has_shape(prose, index, end, spec, anchor)
        is_plausible = shaped and _has_size(value, anchor) and share >= (_RELATED if behind or ahead else _ALIKE)
        if is_plausible or (whole and share >= _RELATED):
            beside = (len("".join(behind[-1:])) + len("".join(ahead[-1:])) / 2) / 50
            placed = 0.04 * (prose.items[index].starts_phrase == anchor.starts_line)
            sure = whole and shaped and share >= _SAME_SUBJECT and not anchor.tentative
            yield LessonResult(value, sure, score=share + beside + placed)


def _starts(prose: Prose, spec: FieldSpec, context: Context) -> list[int]:
    labelled = [index for key in context.before[:1] for index in prose.indices_after(key)]
    if spec.type != FieldType.TEXT:
        return sorted({*labelled, *prose.figures})
    # Text has no form of its own, so with no label before it only its place in a line says where it begins.
    opening = context.anchor.opening.split()
    lines = (
        start + len(opening) for start in prose.phrases if prose.words(start, start + len(opening)).split() == opening
    )
    return sorted({*labelled, *(index for index in lines if context.after and index < len(prose.items))})


def _has_size(value: Value, anchor: Anchor) -> bool:
    amount = as_amount(value.text)
    return anchor.magnitude is None or amount is None or abs(amount.adjusted() - anchor.magnitude) <= _ORDERS_APART


def _has_shape(prose: Prose, start: int, end: int, spec: FieldSpec, anchor: Anchor) -> bool:
    is_none = spec.type.is_numeric and not any(map(str.isdigit, prose.words(start, end)))
    if not anchor.shape or is_none:
        return True
    if spec.type == FieldType.TEXT and anchor.starts_line and not prose.items[start].starts_phrase:
        return prose.words(start - 1, start).endswith(":")
    return (
        anchor.shape == prose.shape(start, end, numeric=spec.type.is_numeric) and end - start <= 2 * anchor.length + 2
    )


def _read(prose: Prose, index: int, spec: FieldSpec, anchor: Anchor, after: Sequence[str]) -> tuple[Value, int] | None:
    scale, end = anchor.scale, index + 1
    if spec.type == FieldType.TEXT:
        end = _end_of_text(prose, index, anchor, after)
        text = tidied(prose.words(index, end)) if alphanumerics(prose.items[index].text) else ""
    elif spec.type == FieldType.DATE:
        day, end = prose.date_at(index, day_first=anchor.day_first) or (None, end)
        text = day.isoformat() if day else ""
    elif number := prose.number_at(index):
        scale, end = (number[1], end + 1) if number[1] else (scale, end)
        text = plain(number[0] * scale * (-1 if anchor.negated else 1))
    else:
        return None
    evidence = Evidence(prose.spot(index, end))
    return (Value(text, evidence=evidence, scale=scale, negated=anchor.negated, confidence=0.9), end) if text else None


def _end_of_text(prose: Prose, start: int, anchor: Anchor, after: Sequence[str]) -> int:
    """Where the words that followed it begin; else at the end of its line, clause or usual length."""
    items = prose.items
    ends = range(start + 1, min(start + 2 * anchor.length + _EXTRA_WORDS, len(items)) + 1)
    followed = next((end for end in ends if after and prose.followed_by(end, after[0])), None)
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


def tidied(text: str) -> str:
    """Without the punctuation of the sentence around it."""
    text = text.strip(' ,;:“”"')
    if not ABBREVIATION.search(text):
        text = text.rstrip(".").rstrip('”"')
    if text.count(")") > text.count("(") or (text.startswith("(") and text.endswith(")")):
        text = text.removesuffix(")")
    return text.removeprefix("(") if text.count("(") > text.count(")") else text
