"""From the words that a person or a model points at, or from a field's label, to the evidence for an answer."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from extraction.field_types import YES
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Box, Spot
from extraction.lessons.anchor_text import AnchorText
from extraction.lessons.answers.hits import Hit, answered, hits_of, pages_asking, pages_with_options
from extraction.lessons.answers.passages import clause_of
from extraction.lessons.answers.questions import Question, printed_options, questions_on
from extraction.lessons.answers.reading import apply_phrases
from extraction.lessons.answers.ticks import is_box, read_ticks
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import PhraseLesson, PhraseWording
from extraction.text.labels import letters
from extraction.text.likeness import topic_stems
from extraction.values import Evidence, Value

LONGEST_PHRASE = 60
_WORDS_ROUND_A_CLICK = 8
# As a share of the page's width: how far from its words a drawn box may be.
_BESIDE = 0.05
_OF_THE_LABEL, _OF_THE_DESCRIPTION = 0.66, 0.5
_GUESS = 0.5


def marked_answer(filing: FilingIndex, spec: FieldSpec, page: int, boxes: Sequence[Box], answer: str | None) -> Value:
    """The answer with the marked words as its evidence. Raises ValueError in plain words.

    With no `answer`, it is the option that was marked or is ticked there. Its text is None if the words do not tell.
    """
    text = filing.anchor_text(page)
    span = _words_at(text, boxes)
    is_click = len(boxes) == 1 and boxes[0].left == boxes[0].right
    if question := question_at(text, spec, span):
        marked = [each for each in question.options if overlap(each.span, span)]
        read = answered(filing, question, PhraseWording()).answer
        answer = answer or (marked[0].answer if len(marked) == 1 else read)
        option = next((each for each in question.options if each.answer == answer), None)
        is_part = not is_click and overlap(span, question.asking) == len(span) and len(topic_stems(text.text(span))) > 1
        evidence = question.evidence(option, span if is_part else None) if option else Evidence(text.spot(span))
        return Value(answer, evidence=evidence)
    own = [each for each in printed_options(text, spec) if overlap(each.span, span)] if spec.choices else []
    if is_click:
        span = own[0].span if own else clause_of(text, span, _WORDS_ROUND_A_CLICK, _WORDS_ROUND_A_CLICK)
    span = _without_boxes(text, span)
    if not letters(text.text(span)) and not own:
        raise ValueError("Mark the words that decide the answer. A figure or a sign alone cannot.")
    if len(span) > LONGEST_PHRASE:
        raise ValueError(f"That is {len(span)} words. Mark only the phrase that decides the answer.")
    ticks = read_ticks(filing.document, text, [span]) if spec.type == FieldType.BOOLEAN and not answer else None
    read = spec.handler.answers[not ticks.ticked] if ticks else own[0].answer if len(own) == 1 else None
    return Value(answer or read, evidence=Evidence(text.spot(span)))


def evidence_for(filing: FilingIndex, spec: FieldSpec, answer: str, page: int | None = None) -> Evidence | None:
    """For an answer that was given without a mark: where the field's label, or the answer's own text, explains it."""
    found = (hit for hit in (*_by_label(filing, spec), *_by_own_text(filing, spec)) if page in (None, hit.page))
    places = (each for hit in found for each in (Value(hit.answer, evidence=hit.evidence), *_if_unread(hit)))
    if evidence := next((each.evidence for each in places if each.text == answer), None):
        return evidence
    named = PhraseWording(spec.label, YES) if spec.type == FieldType.BOOLEAN else PhraseWording()
    result = apply_phrases(filing, spec, PhraseLesson((named,)))
    evidence = result.value.evidence if result and result.sure and result.value.text == answer else None
    return evidence if evidence and page in (None, evidence.figure.page) else None


def guessed_answer(filing: FilingIndex, spec: FieldSpec) -> Value | None:
    """For a field that has no lesson: what is ticked or printed beside its label, or the one choice that is ticked."""
    hits = [hit for hit in _by_label(filing, spec) if hit.answer][:1]
    doubt = "Errata took the answer that stands beside words like this field's label."
    if not hits:
        hits = [hit for hit in _by_own_text(filing, spec) if hit.answer]
        doubt = "Errata took the one choice that is ticked."
    if len({hit.answer for hit in hits}) != 1:
        return None
    value = Value(hits[0].answer, evidence=hits[0].evidence, confidence=_GUESS).doubted(doubt)
    return (value.doubted(hits[0].doubt) if hits[0].doubt else value).with_runners_up(hits[0].others)


def ticked_at(filing: FilingIndex, spec: FieldSpec, spot: Spot) -> str | None:
    """The answer of the question at these words, if there is one and it is in no doubt."""
    text = filing.anchor_text(spot.page)
    question = (span := span_of(text, spot)) and question_at(text, spec, span)
    hit = answered(filing, question, PhraseWording()) if question else None
    return hit.answer if hit and not hit.doubt else None


def question_at(text: AnchorText, spec: FieldSpec, span: range) -> Question | None:
    """The one that has the most of these words among its options or its own words."""

    def shared(question: Question) -> int:
        whole = range(question.options[0].span.start, question.options[-1].span.stop)
        return overlap(span, question.asking) + overlap(span, whole)

    best = max(questions_on(text, spec), key=shared, default=None)
    return best if best and 2 * shared(best) >= len(_without_boxes(text, span)) and shared(best) else None


def span_of(text: AnchorText, spot: Spot) -> range | None:
    """The words of some evidence. Its box alone would take in the whole of each line that it runs over."""
    return next((span for span in text.spelling(spot.text) if text.spot(span).box.hits(spot.box)), None) or next(
        (range(at, at + 1) for at, word in enumerate(text.words) if word.box == spot.box), None
    )


def overlap(one: range, other: range) -> int:
    return len(range(max(one.start, other.start), min(one.stop, other.stop)))


def _words_at(text: AnchorText, boxes: Sequence[Box]) -> range:
    """From the first word in the boxes to the last. A tick box alone stands for the nearest words on its line."""
    inside = [at for at, word in enumerate(text.words) if any(word.box.hits(box) for box in boxes)]
    if any(not is_box(text.texts[at]) for at in inside):
        return range(inside[0], inside[-1] + 1)
    x, y = boxes[0].centre
    level = (at for at, word in enumerate(text.words) if word.box.top <= y <= word.box.bottom)
    gaps = {
        at: max(text.words[at].box.left - x, x - text.words[at].box.right) for at in level if not is_box(text.texts[at])
    }
    nearest = min(gaps, key=gaps.__getitem__, default=None)
    if inside and (nearest is None or gaps[nearest] > _BESIDE):
        return range(max(inside[0] - text.on_same_line(inside[0]), 0), inside[0] + 1)
    if nearest is None or gaps[nearest] > _BESIDE:
        raise ValueError("There is no text at that place on the page.")
    phrase = clause_of(text, range(nearest, nearest + 1), _WORDS_ROUND_A_CLICK, _WORDS_ROUND_A_CLICK)
    return _without_boxes(text, phrase, round_word=nearest)


def _without_boxes(text: AnchorText, span: range, round_word: int | None = None) -> range:
    """The longest stretch between tick boxes, or the one that has this word."""
    cuts = [span.start - 1, *(at for at in span if is_box(text.texts[at]) and text.texts[at] != "o"), span.stop]
    stretches = [range(start + 1, stop) for start, stop in pairwise(cuts)]
    best = max(stretches, key=lambda each: (round_word in each, len(each)))
    return best[:-1] if len(best) > 1 and text.texts[best[-1]] == "o" else best


def _by_label(filing: FilingIndex, spec: FieldSpec) -> Iterator[Hit]:
    """The questions that have most of the words of the field's label or description, and then its label's tick box."""
    for words, least in ((spec.label, _OF_THE_LABEL), (spec.description, _OF_THE_DESCRIPTION)):
        stems, scored = topic_stems(words), []
        for text in pages_asking(filing, words) if stems else ():
            for question in questions_on(text, spec):
                own = topic_stems(text.text(question.asking))
                if len(stems & own) >= least * len(stems):
                    scored.append((len(stems & own), -len(own), question))
        if scored:
            yield answered(filing, max(scored, key=lambda each: each[:2])[2], PhraseWording())
    if spec.type == FieldType.BOOLEAN and letters(spec.label):
        yield from (hit for hit in hits_of(filing, spec, PhraseWording(spec.label, YES, boxed=True)) if hit.answer)


def _by_own_text(filing: FilingIndex, spec: FieldSpec) -> Iterator[Hit]:
    """The choices that are ticked anywhere."""
    for text in pages_with_options(filing, spec) if spec.choices else ():
        for question in (each for each in questions_on(text, spec) if len(each.options) > 1):
            yield answered(filing, question, PhraseWording(boxed=True))


def _if_unread(hit: Hit) -> tuple[Value, ...]:
    """Where the tick is in doubt, the person's answer says which option it is."""
    return hit.others if hit.doubt else ()
