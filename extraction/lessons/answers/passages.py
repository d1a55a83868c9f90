"""Finding a phrase in a document, what its sentence does to it, and passages that come close to it."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from extraction.lessons.anchor_text import AnchorText
from extraction.lessons.filing_index import FilingIndex
from extraction.text.folding import spaced
from extraction.text.labels import letters
from extraction.text.likeness import topic_stems
from extraction.text.vocabulary import word_pattern

_WORDS_BEFORE, _WORDS_AFTER, _WORDS_QUOTED = 45, 10, 2
# Laying out a page costs far more than searching its text.
_SHORT_DOCUMENT, _MOST_PAGES = 6, 6
_CLOSE = 0.65
_LETTERS_AT_EDGE = 200
_CLAUSE_END = (",", ";")


@dataclass(frozen=True, slots=True)
class Context:
    """What a phrase's sentence says that could undo it."""

    # As `PhraseWording.despite`.
    words: str = ""
    # A negation, or a condition such as "if", in the phrase's own clause.
    negated: bool = False
    conditional: bool = False


def printings_of(filing: FilingIndex, phrase: str) -> Iterator[tuple[AnchorText, range]]:
    """In page order. A short document is searched by its lines too, which its plain text may keep apart."""
    spelt = re.compile(rf"(?<!\S){' ?'.join(map(re.escape, spaced(phrase).replace(' ', '')))}(?!\S)")
    is_short = len(filing.pages) <= _SHORT_DOCUMENT
    for page in filing.pages_having(letters(max(phrase.split(), key=len, default="") if is_short else phrase)):
        if is_short or spelt.search(spaced(filing.document.text(page))):
            text = filing.anchor_text(page)
            yield from ((text, span) for span in text.spelling(phrase))


def sentence_of(text: AnchorText, span: range, before: int = _WORDS_BEFORE, after: int = _WORDS_AFTER) -> range:
    opening, closing = text.opening(span.start, before), text.closing(span.stop, after)
    return text.clipped(span.start - len(opening.split()), span.stop + len(closing.split()))


def clause_of(text: AnchorText, span: range, before: int = _WORDS_BEFORE, after: int = _WORDS_AFTER) -> range:
    sentence = sentence_of(text, span, before, after)
    ends = [index + 1 for index in sentence if text.texts[index].endswith(_CLAUSE_END)]
    start = max((end for end in ends if end <= span.start), default=sentence.start)
    return range(start, min((end for end in ends if end >= span.stop), default=sentence.stop))


def context_of(text: AnchorText, span: range) -> Context:
    clause = clause_of(text, span)
    sides = range(sentence_of(text, span).start, span.start), range(span.stop, clause.stop)
    negations, conditions = (
        [(each, side) for side in sides for each in text.find(f"answer.{key}", side) if _is_a_word(text, each)]
        for key in ("negation", "condition")
    )
    found = sorted(negations + conditions, key=lambda pair: pair[0].start)
    quoted = (text.between(each.start, min(each.stop + _WORDS_QUOTED, side.stop)) for each, side in found)
    return Context(
        " … ".join(quoted),
        negated=any(each.start in clause for each, _ in negations),
        conditional=any(each.start in clause for each, _ in conditions),
    )


def count_negations(words: str) -> int:
    return len(word_pattern("answer.negation").findall(spaced(words)))


def close_passages(
    filing: FilingIndex, phrase: str, taken: Container[tuple[int, int]]
) -> Iterator[tuple[AnchorText, range, float]]:
    """Passages that have most of the phrase's words, each with that share. `taken` are pages and words to pass over."""
    stems, width = tuple(sorted(topic_stems(phrase))), len(phrase.split()) * 3 // 2 + 2
    if len(stems) > 1:
        having = [page for stem in stems for page in filing.pages_having(stem)]
        pages = (page for page in sorted(set(having)) if having.count(page) >= _CLOSE * len(stems))
        shares = {page: _densest(spaced(filing.document.text(page)).split(), stems, width)[1] for page in pages}
        for page in sorted((each for each in shares if shares[each] >= _CLOSE), key=lambda each: -shares[each])[
            :_MOST_PAGES
        ]:
            text = filing.anchor_text(page)
            words = ["" if (page, at) in taken else spaced(word) for at, word in enumerate(text.texts)]
            span, share = _densest(words, stems, width)
            if share >= _CLOSE:
                yield text, span, share
    yield from _over_a_page_break(filing, phrase.split())


def _is_a_word(text: AnchorText, span: range) -> bool:
    """The "non" of "non-current" negates only its own word."""
    return "-" not in text.text(span)


def _densest(words: Sequence[str], stems: tuple[str, ...], width: int) -> tuple[range, float]:
    """The stretch of at most `width` words that has the greatest share of the stems."""
    found = [(at, word) for at, word in enumerate(words) if word.startswith(stems)]
    best = range(0), 0.0
    for position, (start, _) in enumerate(found):
        near = [(at, word) for at, word in found[position : position + width] if at < start + width]
        places = [next((at for at, word in near if word.startswith(stem)), None) for stem in stems]
        present = [at for at in places if at is not None]
        span, share = range(start, max(present) + 1), len(present) / len(stems)
        if (share, -len(span)) > (best[1], -len(best[0])):
            best = span, share
    return best


def _over_a_page_break(filing: FilingIndex, words: Sequence[str]) -> Iterator[tuple[AnchorText, range, float]]:
    """The longer half of a phrase that a footer and a header cut in two."""
    for cut in range(1, len(words)):
        halves = " ".join(words[:cut]), " ".join(words[cut:])
        head, tail = map(letters, halves)
        for page in filing.pages[:-1] if head and tail else ():
            foot, top = filing.page_letters[page][-_LETTERS_AT_EDGE:], filing.page_letters[page + 1][:_LETTERS_AT_EDGE]
            if head in foot and tail in top:
                ending, starting = filing.anchor_text(page), filing.anchor_text(page + 1)
                heads, tails = list(ending.spelling(halves[0])), list(starting.spelling(halves[1]))
                if heads and tails:
                    yield (ending, heads[-1], 1.0) if len(head) > len(tail) else (starting, tails[0], 1.0)
