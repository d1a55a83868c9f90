"""Labelled figures of a fee table, whichever way round it is set."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from extraction.funds.cells import FeeCell
from extraction.funds.phrases import FundPage, FundPhrase
from extraction.geometry import Spot
from extraction.layout.lines import joined
from extraction.text.folding import spaced, squashed
from extraction.text.labels import is_a
from extraction.text.vocabulary import squashed_pattern, word_pattern

_LONGEST_LABEL = 220
_LEADING = 1.0  # The widest gap between two lines of one label, in line heights.
UNFINISHED = re.compile(r"(?:\b(?:after|net|gross|and|or|of|on|und|et|en|y)|[/&-])\W?$", re.IGNORECASE)
_OPEN_ASIDE = re.compile(r"\([^)]*$")


@dataclass(frozen=True, slots=True)
class FeeRow:
    """`kind` names an entry of the vocabulary's `fund_row`. `cells` holds a figure for each share class."""

    kind: str
    layout: FundPage
    label: Spot
    cells: tuple[FeeCell, ...]
    transposed: bool

    @property
    def first(self) -> FeeCell:
        return self.cells[0]

    @property
    def page(self) -> int:
        return self.label.page


def rows_on(layout: FundPage, kinds: Sequence[str]) -> list[FeeRow]:
    """From the top down. The first of `kinds` that fits a label names it, and a figure has one label."""
    rows: dict[FeeCell, FeeRow] = {}
    for phrase in layout.phrases:
        if not phrase.cells and (row := _row_from(layout, phrase, kinds)):
            rows.setdefault(row.first, row)
    return list(rows.values())


def possible_rows(layout: FundPage) -> list[FeeRow]:
    """Each run of lines that could be the label of some figures, whatever it says. They have no `kind`."""
    return [row for phrase in layout.phrases if not phrase.cells for row in _readings(layout, phrase, ())]


def _row_from(layout: FundPage, start: FundPhrase, kinds: Sequence[str]) -> FeeRow | None:
    named = ((row, kind_of(row.label.text, kinds)) for row in _readings(layout, start, kinds))
    return next((replace(row, kind=kind) for row, kind in named if kind), None)


def _readings(layout: FundPage, start: FundPhrase, kinds: Sequence[str]) -> Iterator[FeeRow]:
    """The label that starts here with its figures, the longest first."""
    label = [start]
    while not (cells := layout.cells_beside(label[-1])):
        under = layout.below(label[-1])
        if under and under.cells and under.cells[0].bare:
            yield _row(layout, label, _column_under(layout, label[-1], under), transposed=True)
            return
        if not under or not _may_go_on(label, under):
            return
        if opens_row(under.whole.text) and not UNFINISHED.search(_text(label)):
            return
        label.append(under)
    # The figures may stand on the label's first line, or beside its middle.
    whole = list(label)
    while (under := layout.below(whole[-1])) and _runs_on(layout, whole, under, cells, kinds):
        whole.append(under)
    yield from (_row(layout, whole[:end], cells, transposed=False) for end in range(len(whole), len(label) - 1, -1))


def _runs_on(
    layout: FundPage, label: list[FundPhrase], under: FundPhrase, cells: list[FeeCell], kinds: Sequence[str]
) -> bool:
    if under.cells or not _may_go_on(label, under):
        return False
    if layout.cells_beside(under) not in ([], cells) or under.whole.right > cells[0].token.left:
        return False
    if under.whole.text[0].islower() or UNFINISHED.search(_text(label)):
        return True
    return not opens_row(under.whole.text) and kind_of(under.whole.text, kinds) is None


def is_whole_label(text: str) -> bool:
    return text[0].isupper() and text.count("(") == text.count(")")


def opens_row(text: str) -> bool:
    return text[0].isupper() and word_pattern("fund_row.opening").match(spaced(text)) is not None


def _may_go_on(label: list[FundPhrase], under: FundPhrase) -> bool:
    """Whether the line is close enough under a label that has room for it."""
    last = label[-1].whole
    return under.whole.top - last.bottom < _LEADING * last.height and len(_text(label)) <= _LONGEST_LABEL


def _column_under(layout: FundPage, heading: FundPhrase, top: FundPhrase) -> list[FeeCell]:
    cells: list[FeeCell] = []
    under: FundPhrase | None = top
    while under and under.cells:
        # Figures that stand close together are one phrase.
        cells.append(next((cell for cell in under.cells if heading.whole.overlap(cell.token) > 0), under.cells[0]))
        under = layout.below(under)
    return cells


def _row(layout: FundPage, label: list[FundPhrase], cells: list[FeeCell], *, transposed: bool) -> FeeRow:
    whole = joined([phrase.whole for phrase in label])
    return FeeRow("", layout, whole.spot(layout.page.number), tuple(cells), transposed)


def kind_of(label: str, kinds: Sequence[str]) -> str | None:
    whole, closed = squashed(label), _OPEN_ASIDE.sub("", label)
    for kind in kinds:
        if squashed_pattern(f"fund_row.{kind}").fullmatch(whole) or is_a(f"fund_row.{kind}", closed):
            return kind
    return None


def _text(label: list[FundPhrase]) -> str:
    return " ".join(phrase.whole.text for phrase in label)
