"""From a corrected column of `share_classes` to the wordings that would have given it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, product

from extraction.fields import FieldSpec
from extraction.funds.sections import Section
from extraction.lessons.columns.by_class import read_fund, totals_among
from extraction.lessons.columns.class_printings import Printing, cells_on, passages_on
from extraction.lessons.columns.class_search import EXACT, matches_of, within
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.keys import class_wording_key
from extraction.lessons.kinds import ClassLesson, ClassWording, SignRule
from extraction.lessons.learn.anchors import find_anchors
from extraction.lessons.learn.explanation import Pointer
from extraction.table_values import matching_rows
from extraction.text.likeness import stems
from extraction.values import TableRow, Value

_FUNDS_TO_LEARN_FROM = 3
_PAGES_TO_LAY_OUT = 8
_MOST_WORDINGS = 24
# A column of nothing but zeros fits every line of zeros. With more rivals than this it says nothing.
_MOST_RIVALS = 3


@dataclass(frozen=True, slots=True)
class _Fund:
    """`cells` has the corrected cell of each of the section's rows. It is None for a row that the reviewer removed."""

    section: Section
    cells: list[Value | None]

    @property
    def filled(self) -> list[tuple[str | None, Value]]:
        pairs = zip(self.section.rows, self.cells, strict=True)
        return [(name, cell) for name, cell in pairs if cell and cell.text is not None]


def under_read_names(spec: FieldSpec, corrected: Sequence[TableRow], read: Sequence[TableRow]) -> list[TableRow]:
    """The corrected rows that were read, under the names that were read, so that a renamed row still teaches."""
    assert spec.table
    pairs = matching_rows(read, corrected, spec.table.key)
    left = [index for index in range(len(read)) if index not in pairs]
    renamed = [index for index in range(len(corrected)) if index not in pairs.values()]
    if len(left) == len(renamed):
        pairs |= zip(left, renamed, strict=True)
    cells = {own: corrected[other].only([spec.column_name]).cells for own, other in sorted(pairs.items())}
    return [TableRow(read[own].only(spec.table.key).cells | cell) for own, cell in cells.items()]


def class_lessons(
    filing: FilingIndex, spec: FieldSpec, corrected: Sequence[TableRow], read: Sequence[TableRow]
) -> Iterator[ClassLesson]:
    """The likeliest first. Of two that take the same printings, only the likelier is given."""
    funds = _funds(filing, spec, corrected, read)
    teachers = sorted((fund for fund in funds if fund.filled), key=lambda fund: -len(fund.filled))
    wordings = (each for fund in teachers[:_FUNDS_TO_LEARN_FROM] for each in _wordings(filing, spec, fund))
    distinct = {class_wording_key(each): each for each in reversed(list(wordings))}
    ranked = []
    for wording in islice(reversed(distinct.values()), _MOST_WORDINGS):
        tried = [_tried(filing, spec, funds, each) for each in _variants(filing, spec, funds, wording)]
        ranked.append(min(tried, key=lambda each: each[0]))
    ranked.sort(key=lambda each: each[0])
    best: dict[tuple[object, ...], ClassWording] = {}
    for rank, places, wording in ranked:
        if rank == ranked[0][0]:
            best.setdefault(places, wording)
    if len(best) <= _MOST_RIVALS or any(cell.text != "0" for fund in teachers for _, cell in fund.filled):
        yield from (ClassLesson((wording,)) for wording in best.values())


def _funds(
    filing: FilingIndex, spec: FieldSpec, corrected: Sequence[TableRow], read: Sequence[TableRow]
) -> list[_Fund]:
    assert spec.table
    pairs = matching_rows(read, corrected, spec.table.key)
    cells = (corrected[pairs[at]].cells.get(spec.column_name) if at in pairs else None for at in range(len(read)))
    funds = [_Fund(section, list(islice(cells, len(section.rows)))) for section in filing.sections]
    return funds if sum(len(each.section.rows) for each in funds) == len(read) else []


def _wordings(filing: FilingIndex, spec: FieldSpec, fund: _Fund) -> Iterator[ClassWording]:
    """The words at each printing of one of the fund's values. Cells come before sentences."""
    section, pages = fund.section, _pages(filing, spec, fund)
    for page in pages:
        cells = cells_on(filing, spec, section, page)
        for each in (each for each in cells if _is_one_of(spec, each, fund)):
            if each.lines[0] or each.column:
                wording = ClassWording(each.lines[0], each.column, first_line=bool(each.column) and each.on_first_line)
                yield from (replace(wording, line=line) for line in each.lines[:2])
    for printing in chain.from_iterable(passages_on(filing, spec, section, page) for page in pages):
        if printing.classes and _is_one_of(spec, printing, fund) and stems(printing.passage):
            yield ClassWording(passage=printing.passage)
    if len({cell.text for _, cell in fund.filled}) == 1 and (cell := fund.filled[0][1]).text not in (None, "0"):
        anchors = find_anchors(within(filing, section), spec, cell.text or "", Pointer.at(cell.evidence))
        yield from (ClassWording(anchor=anchor) for anchor in anchors[:_MOST_RIVALS])


def _pages(filing: FilingIndex, spec: FieldSpec, fund: _Fund) -> list[int]:
    """Those that the cells cite, and those that may print the most of them."""
    cited = {cell.evidence.figure.page for _, cell in fund.filled if cell.evidence}
    texts = {(cell.text or "").lstrip("-") for _, cell in fund.filled}
    counts = {
        page: sum(text == "0" or spec.handler.may_be_in(filing.document.text(page), text) for text in texts)
        for page in fund.section.pages
    }
    likely = sorted(
        (page for page in counts if counts[page] or page in cited), key=lambda n: (-counts[n], n not in cited)
    )
    return [page for page in fund.section.pages if page in likely[:_PAGES_TO_LAY_OUT]]


def _is_one_of(spec: FieldSpec, printing: Printing, fund: _Fund) -> bool:
    text, is_shared = (printing.value.text or "").lstrip("-"), len({cell.text for _, cell in fund.filled}) == 1
    return any(
        spec.handler.same(text, (cell.text or "").lstrip("-")) and (is_shared or name in printing.classes)
        for name, cell in fund.filled
    )


def _variants(
    filing: FilingIndex, spec: FieldSpec, funds: list[_Fund], wording: ClassWording
) -> Iterator[ClassWording]:
    """With what the pages show of it, and each way of reading it. The plainest is first."""
    zeros, blanks, has_total, most = set[str](), set[str](), False, 1
    for fund in funds:
        matches = matches_of(filing, spec, fund.section, wording)
        has_total |= bool(totals_among(matches, wording)) and any(each.fit == EXACT for each in matches)
        for name, cell in zip(fund.section.rows, fund.cells, strict=True):
            exact = [each.printing for each in matches if each.fit == EXACT]
            own = [each for each in exact if name in each.classes] or [each for each in exact if not each.classes]
            most = max(most, len(own))
            if cell and own and own[0].nil:
                (blanks if cell.text is None else zeros).add(own[0].nil)
    has_blanks = any(fund.filled and len(fund.filled) < len(list(filter(None, fund.cells))) for fund in funds)
    wording = replace(wording, zeros=tuple(sorted(zeros - blanks)), blanks=tuple(sorted(blanks - zeros)))
    wording = replace(wording, beside_total=has_total, repeated=most > 1, for_some=has_blanks)
    signs = (SignRule.AS_PRINTED, SignRule.POSITIVE, SignRule.NEGATIVE) if spec.type.is_numeric else (wording.sign,)
    owners = ((False, False), (True, False), *[(False, True)] * has_blanks)
    for occurrence, sign, (for_all, for_one) in product(range(min(most, 4)), signs, owners):
        yield replace(wording, occurrence=occurrence, sign=sign, for_all=for_all, for_one=for_one)


def _tried(
    filing: FilingIndex, spec: FieldSpec, funds: list[_Fund], wording: ClassWording
) -> tuple[tuple[int, ...], tuple[object, ...], ClassWording]:
    """Its rank, the lowest best, and the places that it reads. A typed value's evidence is only a guess."""
    pairs: list[tuple[Value, Value]] = []
    for fund in funds:
        found = read_fund(filing, spec, fund.section, wording)
        cells = found.cells if found else [Value()] * len(fund.cells)
        pairs += [(cell, wanted) for cell, wanted in zip(cells, fund.cells, strict=True) if wanted]
    places = [(cell.evidence.figure, wanted.evidence) for cell, wanted in pairs if cell.evidence]
    cited = [(figure, evidence.figure) for figure, evidence in places if evidence]
    is_telling = any(wanted.text not in (None, "0") for _, wanted in pairs)
    rank = (
        sum(not spec.handler.same(cell.text, wanted.text) for cell, wanted in pairs),
        -sum(figure.page == other.page for figure, other in cited),
        -len(stems(spec.label.rpartition(": ")[2]) & stems(f"{wording.line} {wording.column}")),
        bool(wording.anchor or wording.passage),
        # An added column is seldom a copy of a built-in one.
        any(figure in fund.section.figures for fund in funds for figure, _ in places),
        sum(cell.needs_attention for cell, _ in pairs),
        -sum(figure.box.hits(other.box) for figure, other in cited) * is_telling,
    )
    return rank, tuple(figure for figure, _ in places), wording
