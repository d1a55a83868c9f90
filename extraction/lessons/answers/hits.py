"""What each wording of a phrase lesson finds in a document."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from extraction.field_types import NO, YES
from extraction.fields import FieldSpec
from extraction.lessons.anchor_text import AnchorText
from extraction.lessons.answers.passages import close_passages, context_of, count_negations, printings_of
from extraction.lessons.answers.questions import Question, is_inside, printed_options, questions_on
from extraction.lessons.answers.ticks import read_ticks
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import PhraseWording
from extraction.text.folding import squashed
from extraction.text.labels import label_key, letters
from extraction.text.likeness import topic_stems
from extraction.values import Evidence, Value

UNCLEAR_TICK = "It is not clear which option the tick belongs to."
_MOST_PAGES = 8
_ALIKE = 0.5


@dataclass(frozen=True, slots=True)
class Hit:
    """One place that bears on the answer. `answer` is None if it does not tell which."""

    wording: PhraseWording
    answer: str | None
    evidence: Evidence
    span: range
    doubt: str = ""
    # The other answers that the place could mean.
    others: tuple[Value, ...] = ()
    # It says nothing against a place that is in no doubt, as a sentence with "if" does not.
    is_weak: bool = False
    # For a passage that is only close to the phrase: the share of the phrase's words that it has.
    share: float = 1.0

    @property
    def page(self) -> int:
        return self.evidence.figure.page


def opposite(spec: FieldSpec, answer: str) -> str | None:
    """Only yes and no have one."""
    return {YES: NO, NO: YES}.get(answer) if spec.handler.answers == (YES, NO) else None


def hits_of(filing: FilingIndex, spec: FieldSpec, wording: PhraseWording) -> list[Hit]:
    if wording.answer:
        found = (_of_phrase(filing, spec, wording, *place) for place in printings_of(filing, wording.words))
    elif wording.words:
        return _of_question(filing, spec, wording)
    elif wording.boxed:
        asked = (each for text in pages_with_options(filing, spec) for each in questions_on(text, spec))
        boxed = (each for each in asked if each.ticks(filing.document, wording.side))
        found = (
            replace(hit, is_weak=hit.answer is None) for hit in (answered(filing, each, wording) for each in boxed)
        )
    else:
        options = ((text, each) for text in pages_with_options(filing, spec) for each in printed_options(text, spec))
        own = ((PhraseWording(text.text(each.span), each.answer), text, each.span) for text, each in options)
        found = ((hit := _of_phrase(filing, spec, *each)) and replace(hit, wording=wording) for each in own)
    by_page = groupby(filter(None, found), key=lambda hit: hit.page)
    return [hit for _, on_page in islice(by_page, _MOST_PAGES) for hit in on_page]


def close_hits(
    filing: FilingIndex, spec: FieldSpec, wording: PhraseWording, taken: Container[tuple[int, int]]
) -> Iterator[Hit]:
    for text, span, share in close_passages(filing, wording.words, taken):
        is_negated = context_of(text, span).negated or count_negations(text.text(span)) > 0
        differs = is_negated != bool(count_negations(f"{wording.words} {wording.despite}"))
        answer, evidence = opposite(spec, wording.answer) if differs else wording.answer, Evidence(text.spot(span))
        doubt = f"Page {text.page.number} has words like “{wording.words}”, but not that very phrase."
        others = _either_way(spec, wording.answer, evidence)
        yield Hit(wording, None if wording.boxed else answer, evidence, span, doubt, others, share=share)


def pages_with_options(filing: FilingIndex, spec: FieldSpec) -> Iterator[AnchorText]:
    """Those that print a choice, starting with the pages that print the most."""
    clues = [(letters(answer), squashed(answer)) for answer in spec.handler.answers]
    pages = [
        page
        for clue, whole in clues
        for page in filing.pages_having(clue)
        if clue == whole or whole in squashed(filing.document.text(page))
    ]
    return map(filing.anchor_text, sorted(set(pages), key=lambda page: (-pages.count(page), page))[: 2 * _MOST_PAGES])


def pages_asking(filing: FilingIndex, words: str) -> Iterator[AnchorText]:
    """The few pages that have the most of these words."""
    stems = topic_stems(words)
    having = [page for stem in stems or [letters(words)] for page in filing.pages_having(stem)]
    pages = (page for page in set(having) if having.count(page) >= _ALIKE * len(stems))
    return map(filing.anchor_text, sorted(pages, key=lambda page: (-having.count(page), page))[:_MOST_PAGES])


def answered(filing: FilingIndex, question: Question, wording: PhraseWording, asking: range | None = None) -> Hit:
    """The option that is ticked, or the only one that is printed."""
    options, page = question.options, question.text.page.number
    ticks = question.ticks(filing.document, wording.side)
    chosen = [options[position] for position in ticks.ticked] if ticks else options
    others = tuple(Value(each.answer, evidence=question.evidence(each, asking)) for each in options)
    if len(chosen) != 1:
        fault = "which is ticked cannot be read"
        if ticks and (ticks.sure or chosen):
            fault = "more than one is ticked" if chosen else "none of this field's is ticked"
        doubt = f"Page {page} prints the options, but {fault}."
        return Hit(wording, None, question.evidence(options[0], asking), options[0].span, doubt, others)
    doubt = "" if not ticks or ticks.sure else UNCLEAR_TICK
    if wording.boxed and not ticks:
        doubt = "This was learned from tick boxes, and no box can be read here."
    return Hit(wording, chosen[0].answer, question.evidence(chosen[0], asking), chosen[0].span, doubt, others)


def _of_question(filing: FilingIndex, spec: FieldSpec, wording: PhraseWording) -> list[Hit]:
    """The questions in these very words; else those that hold them; else the one that is most like them."""
    words, stems = wording.words, topic_stems(wording.words)
    asked = [each for text in pages_asking(filing, words) for each in questions_on(text, spec) if each.asking]
    if same := [each for each in asked if label_key(each.text.text(each.asking)) == label_key(words)]:
        return [answered(filing, each, wording) for each in same]
    holding = [
        answered(filing, each, wording, span)
        for each in asked
        for span in each.text.spelling(words)
        if is_inside(span, each.asking) and count_negations(each.text.text(each.asking)) == count_negations(words)
    ]
    if holding and len(stems) > 1:
        return holding
    best = max(asked, key=lambda each: _likeness(stems, each), default=None)
    if not best or _likeness(stems, best) < _ALIKE:
        return []
    hit = answered(filing, best, wording)
    return [
        replace(
            hit,
            doubt=hit.doubt or f"The question is not worded as it was when Errata learned it: “{words}”.",
            is_weak=True,
        )
    ]


def _likeness(stems: frozenset[str], question: Question) -> float:
    own = topic_stems(question.text.text(question.asking))
    return len(stems & own) / max(len(stems | own), 1)


def _of_phrase(
    filing: FilingIndex, spec: FieldSpec, wording: PhraseWording, text: AnchorText, span: range
) -> Hit | None:
    answer, printed, page = wording.answer, text.text(span), text.page.number
    is_alone = text.words[span[0]].starts_phrase and text.words[span[-1]].ends_phrase
    if wording.alone and not is_alone and wording.words not in printed:
        return None
    evidence = Evidence(text.spot(span))
    hit = Hit(wording, answer, evidence, span, others=_either_way(spec, answer, evidence))
    if ticks := read_ticks(filing.document, text, [span], wording.side, drawn=wording.boxed):
        doubt = UNCLEAR_TICK if not ticks.sure else "" if wording.boxed else "These words have a tick box here."
        meant = answer if ticks.ticked else opposite(spec, answer)
        return replace(hit, answer=meant, doubt=doubt) if meant else None
    if wording.boxed:
        doubt = f"Page {page} prints “{wording.words}”, but whether it is ticked cannot be read."
        return replace(hit, answer=None, doubt=doubt, is_weak=True)
    context, has_prefix = context_of(text, span), count_negations(printed) > count_negations(wording.words)
    if squashed(context.words) == squashed(wording.despite) and not has_prefix:
        return hit
    if not (context.words or has_prefix):
        return replace(hit, doubt=f"When Errata learned this phrase, its sentence also said “{wording.despite}”.")
    is_undone = has_prefix or ((context.negated or context.conditional) and not wording.despite)
    return replace(
        hit,
        answer=opposite(spec, answer) if is_undone else answer,
        doubt=f"Page {page} prints “{wording.words}”, but “{context.words or printed}” may undo it.",
        is_weak=not (context.negated or has_prefix) or not opposite(spec, answer),
    )


def _either_way(spec: FieldSpec, answer: str, evidence: Evidence) -> tuple[Value, ...]:
    answers: Sequence[str | None] = (answer, opposite(spec, answer))
    return tuple(Value(each, evidence=evidence) for each in answers if each)
