"""Reading a column of `share_classes` as a class lesson says: each row's value is found by the name of its class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from extraction.fields import FieldSpec
from extraction.funds.class_names import mention_in
from extraction.funds.currency import fund_currency
from extraction.funds.found_values import NOT_REPORTED, missing
from extraction.funds.sections import Section
from extraction.lessons.columns.class_search import EXACT, Match, matches_of
from extraction.lessons.columns.result import ColumnResult
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.keys import heading_key
from extraction.lessons.kinds import ClassLesson, ClassWording, SignRule
from extraction.lessons.wordings import wording_key
from extraction.text.folding import spaced
from extraction.text.vocabulary import word_pattern
from extraction.values import TableRow, Value

_OTHER_WORDS = "Its line and column are not worded quite as Errata expected."
_NOT_EVERY_FUND = "Errata learned this on other documents, and not all funds here word it so."
_ONE_ISSUER = "Only one other issuer is known to word it so."
_NOT_FOR_CLASS = "This was not found for this share class."
_ONCE_FOR_ALL = "This is printed once, and may not hold for every share class."
_REPEATED = "The same words lead to another value for this share class too."
_A_TOTAL = "The line that Errata expected is part of this total here."
# A shared lesson may have many wordings, and only the first are tried once one has fitted.
_MOST_GUESSES = 12


@dataclass(frozen=True, slots=True)
class FundCells:
    """A cell for each of one fund's rows."""

    cells: list[Value]
    wording: ClassWording
    fit: float

    @property
    def is_sure(self) -> bool:
        return self.fit == EXACT and not any(cell.doubts for cell in self.cells)


def read_by_class(
    filing: FilingIndex, spec: FieldSpec, lesson: ClassLesson, baseline: Value, *, own: bool
) -> ColumnResult | None:
    """The rows are the baseline's. Where a built-in cell is in no doubt, only a sure reading replaces it."""
    assert spec.table
    sections, name = filing.sections if baseline.rows else [], spec.column_name
    if name in spec.table.key or sum(len(each.rows) for each in sections) != len(baseline.rows):
        return None
    funds = [_best(filing, spec, section, lesson.wordings) for section in sections]
    if not (found := [each for each in funds if each]):
        return None
    cells = [
        cell
        for section, fund in zip(sections, funds, strict=True)
        for cell in (fund.cells if fund else [missing(_NOT_FOR_CLASS)] * len(section.rows))
    ]
    # The record that spares another issuer's cell its flag is one wording's, and is asked only of a sure reading.
    sure = all(each.fit == EXACT and each.wording == found[0].wording and not each.wording.tentative for each in found)
    cells = [cell if sure or own or cell.doubts else cell.doubted(_NOT_EVERY_FUND) for cell in cells]
    rows = tuple(_with_cell(filing, spec, *pair) for pair in zip(baseline.rows, cells, strict=True))
    score = sum(each.fit for each in found) / len(funds)
    return ColumnResult(rows, sure=sure, score=score, wording=wording_key(found[0].wording))


def read_fund(filing: FilingIndex, spec: FieldSpec, section: Section, wording: ClassWording) -> FundCells | None:
    matches = matches_of(filing, spec, section, wording)
    # A line that has been broken down is printed as its total.
    totals = [] if wording.beside_total else totals_among(matches, wording)
    is_beside_part = bool(totals) and any(each.fit == EXACT for each in matches)
    matches = [replace(each, fit=EXACT) for each in totals] or matches
    if not matches:
        return None
    if wording.for_one:
        matches = [_for_class_named_before(filing, section, each) for each in matches]
    fit = max(each.fit for each in matches)
    own = [_own(matches, name, section, wording, fit) for name in section.rows]
    if not any(own):
        return None
    is_plain = fit == EXACT and all(each.printing.classes for each in matches if each.fit == EXACT)
    blank = NOT_REPORTED if wording.for_some and is_plain else missing(_NOT_FOR_CLASS)
    cells = [_cell(spec, each, section, wording) if each else blank for each in own]
    if is_beside_part:
        cells = [cell.doubted(_A_TOTAL) for cell in cells]
    return FundCells(cells, wording, max(each.fit for found in own for each in found))


def totals_among(matches: Sequence[Match], wording: ClassWording) -> list[Match]:
    """Those whose label is the wording's with a word for a total before it."""
    wanted = heading_key(wording.line or wording.column)
    labels = ((each, spaced(label)) for each in matches for label in (*each.printing.lines[:1], each.printing.column))
    totals = ((each, label, word_pattern("fund_cue.total").match(label)) for each, label in labels)
    return [each for each, label, word in totals if word and heading_key(label[word.end() :]) == wanted]


def _for_class_named_before(filing: FilingIndex, section: Section, match: Match) -> Match:
    """If the page names none, the first class is a guess."""
    printing = match.printing
    if printing.classes or not (section.classes and printing.value.evidence):
        return match
    words, figure = filing.anchor_text(printing.page), printing.value.evidence.figure
    before = takewhile(lambda word: not figure.box.hits(word.box), words.words)
    lines = [" ".join(word.text for word in line) for _, line in groupby(before, key=lambda word: word.line)]
    named = next(filter(None, (mention_in(line, section.classes, section.fund).names for line in lines[::-1])), ())
    is_plain = len(named) == 1 or len(section.classes) == 1
    classes = (named or section.classes)[:1]
    return Match(replace(printing, classes=classes), match.fit if is_plain else 0.9 * match.fit)


def _best(filing: FilingIndex, spec: FieldSpec, section: Section, wordings: Sequence[ClassWording]) -> FundCells | None:
    found: list[FundCells] = []
    for rank, wording in enumerate(wordings):
        if found and rank >= _MOST_GUESSES:
            break
        if fund := read_fund(filing, spec, section, wording):
            if fund.is_sure:
                return fund
            found.append(fund)
    return max(found, key=lambda each: (each.fit, sum(cell.text is not None for cell in each.cells)), default=None)


def _own(
    matches: Sequence[Match], name: str | None, section: Section, wording: ClassWording, fit: float
) -> list[Match]:
    """The best printings for one class, in order. A line that is worded far worse than the others is no answer."""
    best = [each for each in matches if each.fit == fit]
    if wording.for_all and len({each.printing.classes for each in best}) == 1:
        return best
    if len(section.rows) == 1:
        return [each for each in best if name in each.printing.classes] or best
    named = [each for each in matches if name in each.printing.classes and each.fit >= 0.65 * fit]
    if not wording.first_line and fit == EXACT:
        named = [each for each in named if each.fit == EXACT]
    if named:
        most = max(each.fit for each in named)
        return [each for each in named if each.fit == most]
    for_all = [each for each in best if each.printing.is_for_every_class]
    return for_all if for_all or any(each.printing.classes for each in best) else best


def _cell(spec: FieldSpec, own: Sequence[Match], section: Section, wording: ClassWording) -> Value:
    match = own[min(wording.occurrence, len(own) - 1)]
    value, others = _as_meant(spec, match, wording), [_as_meant(spec, each, wording) for each in own]
    is_named = match.printing.classes or match.printing.is_for_every_class or len(section.rows) == 1
    doubts = {
        _OTHER_WORDS: match.fit < EXACT,
        _ONE_ISSUER: wording.tentative,
        _ONCE_FOR_ALL: not (is_named or wording.for_all),
        _REPEATED: match.fit == EXACT and not wording.repeated and any(each.text != value.text for each in others),
    }
    for doubt in filter(doubts.__getitem__, doubts):
        value = value.doubted(doubt)
    return value.with_runners_up(each for each in others if each.text is not None)


def _as_meant(spec: FieldSpec, match: Match, wording: ClassWording) -> Value:
    value, nil = match.printing.value, match.printing.nil
    if not nil:
        is_signed = spec.type.is_numeric and wording.sign != SignRule.AS_PRINTED
        return value.with_sign(negative=wording.sign == SignRule.NEGATIVE) if is_signed else value
    if nil in wording.zeros or nil in wording.blanks:
        return value if nil in wording.zeros else NOT_REPORTED
    if spec.type.is_numeric and nil == "none":
        return value
    doubt = f"The table prints “{value.evidence and value.evidence.figure.text}”, which may be a zero or a blank."
    is_zero = spec.type.is_numeric and nil == "-" and not (wording.first_line and wording.column)
    return (value if is_zero else NOT_REPORTED.with_runners_up([value])).doubted(doubt)


def _with_cell(filing: FilingIndex, spec: FieldSpec, row: TableRow, cell: Value) -> TableRow:
    old = row.cells.get(spec.column_name)
    if old and old.confidence:
        is_same = spec.handler.same(old.text, cell.text)
        if (is_same and not old.doubts) or (cell.doubts and (is_same or cell.text is None or not old.doubts)):
            return row
        cell = cell.with_runners_up([old] if old.text else [])
    if spec.handler.has_currency and cell.evidence:
        cell = replace(cell, currency=fund_currency(filing.document, cell.evidence.figure))
    return replace(row, cells=row.cells | {spec.column_name: cell})
