"""The row of a report that a field names: in the primary statements, or else in a note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.filing_index import CellPosition, FilingIndex, Grid
from extraction.lessons.find.periods import is_for_earlier_period
from extraction.lessons.find.signs import effect_on_profit
from extraction.lessons.guess.names import SPENDING, Printed, listed_words, telling_words, words_in
from extraction.lessons.guess.printed_rows import is_bracketed, is_movement, printed_rows, type_of_row
from extraction.lessons.guess.wanted import Fit, Wanted
from extraction.statements.field_signs import defined_as_negative
from extraction.tables.model import STATEMENT_NAMES, StatementKind
from extraction.text.likeness import may_be_negative, names_amount_per_share, stems
from extraction.text.vocabulary import has_word
from extraction.values import Value

_INCOME, _CASH_FLOW = StatementKind.INCOME, StatementKind.CASH_FLOW
# A report has hundreds of rows outside its statements, so one of those must fit almost exactly.
_GOOD_FIT_IN_A_NOTE = 0.85
_PAGES_TO_LAY_OUT = 2
_RUNNERS_UP = 2
_ROW_OF_FIGURES = re.compile(r"^([^\d\n]{4,120}?)[ $€£(]*\d[\d,.]*[ $€£()%]+[\d—–-][\d,. $€£()%—–-]*\r?$", re.M)
_EITHER_WAY = listed_words("guess.either_way")


@dataclass(frozen=True, slots=True)
class _Found:
    position: CellPosition
    fit: Fit


def guess_row(filing: FilingIndex, spec: FieldSpec, wanted: Wanted) -> Value | None:
    if not (statements := filing.primaries()):
        return None
    if has_word("row.adjustment", wanted.wordings[0]):
        # The income statement may print only the part that is not in other costs.
        statements.sort(key=lambda grid: grid.table.kind != _CASH_FLOW)
    named = [grid for kind in StatementKind if kind in wanted.statements for grid in filing.primaries(kind)]
    grids = [grid for grid in named or statements if grid.table.kind not in wanted.avoided]
    found = _rows_in(filing, spec, wanted, grids)
    if wanted.in_notes or not (found or named):
        in_notes = _rows_in(filing, spec, wanted, _notes_for(filing, wanted))
        found = [each for each in in_notes if each.fit.score >= _GOOD_FIT_IN_A_NOTE] + found
    if not found:
        return None
    value, *others = (_value_at(filing, spec, each.position) for each in found[: 1 + _RUNNERS_UP])
    position = found[0].position
    kind = position.table.kind if filing.is_primary(position.grid) else None
    place = f"in the {STATEMENT_NAMES[kind]}" if kind else "outside the primary statements"
    return value.with_runners_up(others).doubted(found[0].fit.reason(position.row.text or position.name, place))


def _rows_in(filing: FilingIndex, spec: FieldSpec, wanted: Wanted, grids: Sequence[Grid]) -> list[_Found]:
    """Best first. Of rows that fit about as well, the one in the earlier table and then the upper."""
    found = [
        (each.fit.score - 0.03 * rank, each)
        for rank, grid in enumerate(grids)
        for each in _fitting(filing, spec, wanted, grid)
    ]
    return [each for _, each in sorted(found, key=lambda pair: -pair[0])]


def _fitting(filing: FilingIndex, spec: FieldSpec, wanted: Wanted, grid: Grid) -> list[_Found]:
    column, rows = filing.reading.current_column(grid.table), printed_rows(grid)
    labels = [*grid.names, *dict.fromkeys(heading for section in grid.sections for heading in section)]
    # A change in a balance has that balance's label.
    takes_movements = _CASH_FLOW in wanted.statements or any(has_word("guess.movement", w) for w in wanted.wordings)
    found = [
        _Found(position, fit)
        for position in (grid.figures_in(column) if column else ())
        if (fit := wanted.fit_of(rows[position.index], labels))
        and type_of_row(grid, position.index) == _type_of(spec)
        and (takes_movements or not is_movement(grid, position.index))
    ]
    if len(found) > 1 and has_word("row.total", wanted.wordings[0]):
        # Where it is printed in parts, none of those is the total.
        return [each for each in found if rows[each.position.index].is_total or each.fit.by_description]
    return found


def _notes_for(filing: FilingIndex, wanted: Wanted) -> list[Grid]:
    """Only pages whose plain text has such a row are laid out. One word, such as "Inventory", is a row of any note."""
    wordings = [each for each in wanted.wordings if wanted.in_notes or len(telling_words(each)) > 1]
    first = min(grid.table.pages[0] for grid in filing.primaries())
    clues = [stems(each) for each in wordings if stems(each)]
    pages: list[int] = []
    for page in range(first, filing.document.page_count + 1) if clues else ():
        lines = (each for each in _ROW_OF_FIGURES.findall(filing.document.text(page)) if _has_a_clue(each, clues))
        if any((fit := wanted.fit_of(Printed(line))) and fit.score >= _GOOD_FIT_IN_A_NOTE for line in lines):
            pages.append(page)
        if len(pages) == _PAGES_TO_LAY_OUT:
            break
    grids = dict.fromkeys(grid for page in pages for grid in filing.grids_on(page) if not filing.is_primary(grid))
    return [
        grid for grid in grids if is_for_earlier_period(filing, grid) is False and grid.table.kind not in wanted.avoided
    ]


def _has_a_clue(line: str, clues: Sequence[frozenset[str]]) -> bool:
    return any(2 * sum(stem in line.lower() for stem in clue) > len(clue) for clue in clues)


def _type_of(spec: FieldSpec) -> FieldType:
    is_per_share = spec.type == FieldType.MONEY and names_amount_per_share(spec.label)
    return FieldType.PER_SHARE if is_per_share else spec.type


def _value_at(filing: FilingIndex, spec: FieldSpec, position: CellPosition) -> Value:
    """With the sign that the description gives. Else a cost or a payment is positive, and any other as printed."""
    value, words = filing.value_at(position, _type_of(spec)), words_in(spec.label)
    if (negative := defined_as_negative(spec)) is not None:
        return value.with_sign(negative=negative)
    is_cost = words & SPENDING or not may_be_negative(f"{spec.label} {position.name}")
    if not is_cost or words & _EITHER_WAY or position.table.kind not in (_INCOME, _CASH_FLOW):
        return value
    if words & SPENDING and (effect := effect_on_profit(position)):
        return value.with_negation(effect > 0)
    return value.with_negation(is_bracketed(position.row) and not is_movement(position.grid, position.index))
