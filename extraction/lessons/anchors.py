"""Values in running text, found by the words around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.kinds import Anchor, AnchorLesson
from extraction.lessons.outcome import Outcome
from extraction.lessons.prose import Prose, context_key, prose_of
from extraction.lessons.view import View
from extraction.lessons.wording import alphanumerics, same_text
from extraction.values import Evidence, Value, plain

_PAGES_TO_LAY_OUT = 6
# Fewer letters than this on one side say too little about where a value is.
_TELLING_LETTERS = 7
_EXTRA_WORDS = 8
_ABBREVIATION = re.compile(r"(?:\b(?:Inc|Ltd|Co|Corp|Jr|Sr)|\.\w)\.$")


def apply_anchor(view: View, spec: FieldSpec, lesson: AnchorLesson, unaided: Value) -> Outcome | None:
    if lesson.means:
        printed = unaided.evidence.figure.text if unaided.evidence else ""
        fits = currency_marks(printed) == currency_marks(lesson.printed)
        return Outcome(replace(unaided, text=lesson.means, doubts=(), runners_up=())) if fits else None
    found = [outcome for anchor in lesson.anchors for outcome in _outcomes(view, spec, anchor)]
    found.sort(key=lambda outcome: (outcome.sure, outcome.score), reverse=True)
    if not found:
        return None
    best = found[0]
    rival = next((each for each in found if not same_text(each.value.text, best.value.text)), None)
    if not best.sure:
        best = replace(best, value=best.value.doubted("The words around it are not quite those that memory expects."))
    elif rival and rival.sure and rival.score == best.score:
        best = replace(best, value=best.value.doubted("The same words lead to another value too."), sure=False)
    return replace(best, value=replace(best.value, runners_up=(rival.value,) if rival else ()))


def currency_marks(printed: str) -> str:
    """The signs and codes in a note such as "(in $ thousands)", which are all that bears on the currency."""
    return "".join(sorted(set(re.findall(r"[A-Z]{0,2}[$£€¥₹]|\b[A-Z]{3}\b|\bRs\b|\bkr\b", printed))))


def _outcomes(view: View, spec: FieldSpec, anchor: Anchor) -> Iterator[Outcome]:
    before, after = _keys(anchor.before.split()[::-1], backwards=True), _keys(anchor.after.split(), backwards=False)
    for rank, page in enumerate(_pages(view, anchor, before, after)):
        prose = prose_of(view.document.page(page))
        for index, item in enumerate(prose.items):
            behind = max((len(key) for key in before if prose.preceded_by(index, key)), default=0)
            # Text has no shape of its own, so with no label before it only the start of a line says where it begins.
            recognisable = spec.type != FieldType.TEXT or (anchor.starts_line and item.starts_phrase)
            if not (behind or (after and recognisable)) or not (read := _read(prose, index, spec, anchor, after)):
                continue
            value, end = read
            ahead = max((len(key) for key in after if prose.followed_by(end, key)), default=0)
            if behind or ahead:
                whole = behind >= len(before[min(2, len(before) - 1)]) if before else ahead == len(after[-1])
                # Of equals, the nearest page wins, and on one page the first.
                score = (behind + ahead / 2 + 2 * (item.starts_phrase == anchor.starts_line)) / 100 - rank / 1000
                yield Outcome(value, sure=whole, score=score)


def _keys(words: Sequence[str], *, backwards: bool) -> list[str]:
    """Ever longer stretches of the context, from the shortest that tells anything. A short label counts whole."""
    stretches = [" ".join(words[:count][:: -1 if backwards else 1]) for count in range(1, len(words) + 1)]
    keys = list(dict.fromkeys(map(context_key, stretches)))
    telling = [key for key in keys if len(key.replace("#", "")) >= _TELLING_LETTERS]
    return telling or [key for key in keys[-1:] if key.strip("#")]


def _pages(view: View, anchor: Anchor, before: Sequence[str], after: Sequence[str]) -> list[int]:
    clues = [max(key.split("#"), key=len) for key in (*before, *after)]
    counts = {number: sum(clue in text for clue in clues) for number, text in view.page_letters.items()}
    near = [number for number in counts if counts[number] or (number == anchor.page and clues)]
    best = sorted(near, key=lambda number: (number != anchor.page, -counts[number], abs(number - anchor.page)))
    return sorted(best[:_PAGES_TO_LAY_OUT], key=lambda number: abs(number - anchor.page))


def _read(prose: Prose, index: int, spec: FieldSpec, anchor: Anchor, after: Sequence[str]) -> tuple[Value, int] | None:
    scale, end = anchor.scale, index + 1
    if spec.type == FieldType.TEXT:
        end = _end_of_text(prose, index, anchor, after)
        text = tidied(prose.words(index, end)) if alphanumerics(prose.items[index].text) else ""
    elif spec.type == FieldType.DATE:
        day, end = prose.date_at(index, day_first=anchor.day_first) or (None, end)
        text = day.isoformat() if day else ""
    elif number := prose.number_at(index):
        scale = number[1] or scale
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
    if not _ABBREVIATION.search(text):
        text = text.rstrip(".").rstrip('”"')
    if text.count(")") > text.count("(") or (text.startswith("(") and text.endswith(")")):
        text = text.removesuffix(")")
    return text.removeprefix("(") if text.count("(") > text.count(")") else text
