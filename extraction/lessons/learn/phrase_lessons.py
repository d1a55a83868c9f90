"""From an answer and its marked words to a phrase lesson, and from many of those to one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from extraction.fields import FieldSpec
from extraction.lessons.anchor_text import AnchorText
from extraction.lessons.answers.hits import opposite
from extraction.lessons.answers.marking import evidence_for, marked_answer, overlap, question_at, span_of
from extraction.lessons.answers.passages import clause_of, context_of, count_negations
from extraction.lessons.answers.questions import printed_options, yes_or_no
from extraction.lessons.answers.reading import apply_phrases, pooled
from extraction.lessons.answers.ticks import SIGNS, read_ticks
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import Kind, PhraseLesson, PhraseWording
from extraction.lessons.learn.explanation import Diagnosis, Explanation, Pointer
from extraction.lessons.validation import is_valid
from extraction.text.equality import without_punctuation
from extraction.values import Evidence, Value

_MOST_WORDINGS = 24
_SHORT_PHRASE, _TELLING_PHRASE, _NEGATED_WITHIN, _WORDS_ROUND_A_CHOICE = 2, 4, 3, 4


def diagnose_answer(filing: FilingIndex, spec: FieldSpec, right: Value, pointer: Pointer) -> Diagnosis:
    """An answer that nobody pointed at, and that nothing printed explains, is the one for when nothing is."""
    answer, evidence = right.text or "", right.evidence
    if not evidence and pointer.boxes and pointer.page and pointer.page in filing.pages:
        with suppress(ValueError):
            evidence = marked_answer(filing, spec, pointer.page, pointer.boxes, answer).evidence
    elif not evidence and not right.searched:
        evidence = evidence_for(filing, spec, answer, pointer.page)
    if not evidence:
        is_printed = spec.choices and not right.searched and _is_printed(filing, spec, answer)
        absent = Explanation.of([PhraseLesson(otherwise=answer)])
        return Diagnosis() if pointer.page or is_printed else Diagnosis(Kind.ANCHOR, (absent,))
    lessons = (PhraseLesson((each,)) for each in _wordings(filing, spec, answer, evidence))
    results = [(each, apply_phrases(filing, spec, each)) for each in lessons if is_valid(each, spec.type)]
    right_ones = [(each, result) for each, result in results if result and result.value.text == answer]
    # A phrase holds even if another page puts it in doubt. Options that are read in doubt teach nothing.
    kept = (pair for pair in right_ones if pair[1].sure or (pair[0].wordings[0].answer and pair[1].value.evidence))
    best = min(kept, key=lambda pair: not pair[1].sure, default=None)
    return Diagnosis(Kind.ANCHOR, (Explanation.of([best[0]], best[1].value.evidence),)) if best else Diagnosis()


def merged_phrases(lessons: Sequence[PhraseLesson]) -> PhraseLesson:
    """The lessons come newest first. Of the answers that were given for no phrase, the commonest holds."""
    counts = Counter(each.otherwise for each in lessons if each.otherwise)
    wordings = PhraseLesson(tuple(wording for each in lessons for wording in each.wordings))
    whole = pooled([wordings, *(PhraseLesson(otherwise=answer) for answer, _ in counts.most_common())])
    return replace(whole, wordings=whole.wordings[:_MOST_WORDINGS])


def shared_phrases(
    taught: Sequence[tuple[int, PhraseLesson]], needed: int
) -> tuple[PhraseLesson, tuple[int, ...]] | None:
    """One lesson of all the issuers' wordings, with the positions of those that it stands on.

    One issuer's yes and another's no bear out the same lesson.
    """
    users: dict[str, set[int]] = defaultdict(set)
    for issuer, lesson in taught:
        users[lesson_key(lesson)].add(issuer)
    commonest_first = sorted((each for _, each in taught), key=lambda each: -len(users[lesson_key(each)]))
    whole = merged_phrases(commonest_first)
    keys = {wording: lesson_key(PhraseLesson((wording,))) for wording in whole.wordings}
    kept = {*keys.values(), lesson_key(PhraseLesson(otherwise=whole.otherwise))}
    behind = tuple(index for index, (_, each) in enumerate(taught) if lesson_key(each) in kept)
    if not keys or len({taught[index][0] for index in behind}) < needed:
        return None
    wordings = tuple(replace(each, tentative=len(users[key]) < needed) for each, key in keys.items())
    return replace(whole, wordings=wordings), behind


def _is_printed(filing: FilingIndex, spec: FieldSpec, answer: str) -> bool:
    result = apply_phrases(filing, spec, PhraseLesson((PhraseWording(),)))
    return result is not None and answer in (each.text for each in (result.value, *result.value.runners_up))


def _wordings(filing: FilingIndex, spec: FieldSpec, answer: str, evidence: Evidence) -> Iterator[PhraseWording]:
    """What the evidence could teach, the most general first."""
    text = filing.anchor_text(evidence.figure.page)
    if not (span := span_of(text, evidence.figure)):
        return
    question = question_at(text, spec, span)
    ticks = question.ticks(filing.document) if question else None
    if question and (ticks or len(question.options) > 1 or any(each.answer == answer for each in question.options)):
        asked = dict.fromkeys(filter(None, (evidence.row.text if evidence.row else "", text.text(question.asking))))
        # The choices themselves are worded alike in more documents than the question over them is.
        labels = [""] * bool(spec.choices and ticks) + list(asked) + [""] * bool(spec.choices and not ticks)
        sides = (ticks.side, -ticks.side) if ticks and ticks.side else (0,)
        yield from (PhraseWording(words, boxed=bool(ticks), side=side) for words in labels for side in sides)
    elif any(overlap(each.span, span) == len(span) and each.answer == answer for each in printed_options(text, spec)):
        if spec.choices:
            yield PhraseWording()
            yield _phrase(text, clause_of(text, span, _WORDS_ROUND_A_CHOICE, _WORDS_ROUND_A_CHOICE), answer)
    elif ticks := read_ticks(filing.document, text, [span]):
        meant = answer if ticks.ticked else opposite(spec, answer) or answer
        yield PhraseWording(_tidied(text, span), meant, boxed=True, side=ticks.side)
    elif not yes_or_no(text.text(span)):
        yield _phrase(text, _without_figures(text, span), answer)
        yield _phrase(text, span, answer)


def _phrase(text: AnchorText, span: range, answer: str) -> PhraseWording:
    """It takes in a negation that comes just before it, without which it would mean the opposite."""
    near = range(clause_of(text, span, _NEGATED_WITHIN).start, span.start)
    span = range(next((index for index in near if count_negations(text.texts[index])), span.start), span.stop)
    alone = len(span) <= _SHORT_PHRASE and text.words[span[0]].starts_phrase and text.words[span[-1]].ends_phrase
    return PhraseWording(_tidied(text, span), answer, despite=context_of(text, span).words, alone=alone)


def _tidied(text: AnchorText, span: range) -> str:
    return without_punctuation(text.text(span).strip(SIGNS))


def _without_figures(text: AnchorText, span: range) -> range:
    """Most of a long phrase, without the dates and amounts that the next document will not repeat."""
    runs = groupby(span, key=lambda index: any(map(str.isdigit, text.texts[index])))
    longest = max((list(run) for is_figure, run in runs if not is_figure), key=len, default=[])
    is_telling = len(longest) >= max(_TELLING_PHRASE, len(span) / 2)
    return range(longest[0], longest[-1] + 1) if is_telling else span
