"""Choose one language's labels in a table that prints each label twice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from extraction.layout.lines import Token, joined
from extraction.pages import printed_lines
from extraction.tables.model import StatementKind
from extraction.tables.rows import DraftRow
from extraction.tables.titles import kind_of_title
from extraction.text.labels import is_a

# The rows whose labels show that a language is understood.
_KNOWN_ROWS = (
    *("revenue.total", "revenue.plain", "operating_income.exact", "net_income.plain", "net_income.attributed"),
    *("total_assets.exact", "total_liabilities.exact", "total_equity.total", "total_equity.parent", "cash.exact"),
    *("operating_cash_flow.net", "capital_expenditure.exact"),
)
# Chinese, Arabic, Cyrillic and the like, with the spaces and marks among their letters.
_OTHER_SCRIPT = r"[^\W\d\x00-\u036f\u1e00-\u2e7f][^A-Za-z]*"
_TWO_LANGUAGES = tuple(
    map(
        re.compile,
        (
            r"(.+?)(?: ?[/|] | [/|])(.+)",
            rf"([\x00-\u036f\u2000-\u206f]+?) ?({_OTHER_SCRIPT})",
            rf"({_OTHER_SCRIPT}?) ?([A-Z].*)",
            r"([^(]+) \(([A-Z].*)\)",
        ),
    )
)
_MOST_ROWS = 0.7


def in_one_language(drafts: list[DraftRow]) -> list[DraftRow]:
    """The drafts with the labels that the vocabulary knows best, and as they are unless others are known better."""
    readings = [*_side_by_side(drafts), *_stacked(drafts)]
    return max([drafts, *readings], key=_known_rows) if readings else drafts


def halves_of(text: Token) -> list[Token]:
    """The two languages of "Bilanz / Balance sheet", or of a text in two scripts. Both keep the place of the whole."""
    match = next(filter(None, (pattern.fullmatch(text.text) for pattern in _TWO_LANGUAGES)), None)
    return [replace(text, text=half) for half in match.groups()] if match else []


def titles_beside_translation(text: str) -> Iterator[tuple[StatementKind, str]]:
    """The titles that start or end a line of plain text, where the rest of the line starts with a capital too."""
    for words in map(str.split, printed_lines(text)):
        for cut in (index for index in range(1, len(words)) if _starts_label(words[index])):
            halves = " ".join(words[:cut]), " ".join(words[cut:])
            yield from ((kind, half) for half in halves if (kind := kind_of_title(half)))


def _starts_label(text: str) -> bool:
    """Whether it starts with a capital, or in a script that has none."""
    return text[0].isalpha() and not text[0].islower()


def _known_rows(drafts: Sequence[DraftRow]) -> int:
    labels = (draft.text for draft in drafts if draft.cells and draft.label)
    return sum(any(is_a(key, label) for key in _KNOWN_ROWS) for label in labels)


def _side_by_side(drafts: Sequence[DraftRow]) -> Iterator[list[DraftRow]]:
    """Labels on both sides of the figures, in two columns, or on either side of a slash."""
    pairs = [_pair(draft) for draft in drafts]
    rows = [pair for pair, draft in zip(pairs, drafts, strict=True) if draft.cells and draft.label]
    # A translation differs from row to row, as a column of segments or of kinds does not.
    distinct = min(len({pair[side].text for pair in rows if pair}) for side in (0, 1))
    if distinct < max(_MOST_ROWS * len(rows), 2):
        return
    edge = median(pair[1].left for pair in pairs if pair)
    cut = (edge + median(pair[0].left for pair in pairs if pair)) / 2
    for side in (0, 1):
        reading = []
        for draft, pair in zip(drafts, pairs, strict=True):
            # A line with one phrase holds the rest of a wrapped label, in the language of its side.
            own = [each for each in draft.phrases if edge == cut or (each.left > cut) == side]
            label = [pair[side]] if pair else [joined(own)] if own else []
            if label or draft.cells:
                reading.append(replace(draft, label=label))
        yield reading


def _pair(draft: DraftRow) -> list[Token]:
    if len(draft.phrases) > 1:
        return [draft.phrases[0], draft.phrases[-1]]
    return halves_of(draft.label[0]) if draft.label else []


def _stacked(drafts: Sequence[DraftRow]) -> Iterator[list[DraftRow]]:
    """Labels one over the other, with the figures level with the upper, the lower or the space between."""
    rows = [index for index, draft in enumerate(drafts) if draft.cells]
    gaps = {step: [_gap(drafts, index, step) for index in rows] for step in (-1, 1)}
    found = {step: [gap for gap in own if gap] for step, own in gaps.items()}
    if len(rows) < 3 or max(map(len, found.values())) < _MOST_ROWS * len(rows):
        return
    if sum(not drafts[index].label for index in rows) >= _MOST_ROWS * len(rows):
        steps = (-1, 1)
    else:
        above, below = (median(found[step] or [0]) for step in (-1, 1))
        # The other language is the nearer line. If the lines are evenly spaced, the last row shows which it is.
        is_below = below < above if above and below and abs(above - below) > 0.5 else bool(gaps[1][-1])
        steps = (0, 1 if is_below else -1)
    taken = {index + step for index in rows for step in steps if step and _gap(drafts, index, step)}
    # The second lines of wrapped labels start in lower case.
    starts = [_starts_label(drafts[index].text) for index in (*taken, *rows) if drafts[index].label]
    for step in steps if sum(starts) >= _MOST_ROWS * len(starts) else ():
        yield [
            replace(draft, label=drafts[index + step].label) if draft.cells and index + step in taken else draft
            for index, draft in enumerate(drafts)
            if index not in taken
        ]


def _gap(drafts: Sequence[DraftRow], index: int, step: int) -> float | None:
    """How far the next or the last line is, if it is close and has words alone."""
    if not 0 <= index + step < len(drafts) or (other := drafts[index + step]).cells:
        return None
    gap = abs(other.middle - drafts[index].middle)
    return gap if gap < 1.8 * other.label[0].height else None
