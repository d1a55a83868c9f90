"""The scale of a figure, weighed against what the rest of the filing shows. A scale without evidence is a guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, cached_property, partial

from extraction.fields import FieldType
from extraction.geometry import Spot
from extraction.pages import Document
from extraction.statements.abbreviations import Abbreviations
from extraction.statements.cell_values import GUESS, NOTE_ON_MONEY, CellScale, noted_scale
from extraction.statements.report_note import report_note
from extraction.statements.scale_exceptions import price_scale
from extraction.statements.section_notes import section_note
from extraction.tables.model import Cell, Column, Row, ScaleNote, Table
from extraction.tables.scale_notes import names_currency
from extraction.text.numbers import significant_digits
from extraction.text.scales import AMOUNT_SCALES, ONE, is_used_with, scale_name
from extraction.text.vocabulary import has_word
from extraction.values import Value

_DISAGREEMENT = "Check the scale"
NO_SCALE = f"{GUESS}: no note such as “in thousands” was found, so the figure is taken as printed."
BORROWED_SCALE = f"{GUESS}: this table has no scale note, so that of the primary statements is assumed."
_CENTS = re.compile(r"\d[.,]\d\d(?!\d)")
# The statements have a few hundred figures, so a short one often has a twin there by chance. One of four digits
# proves a scale only together with others, and one of five digits does alone.
_FEWEST_DIGITS, _PROVING_DIGITS = 4, 5
_PROVING_SHARE = 0.25
_Figures = Sequence[tuple[Spot, Decimal]]


def is_scale_doubt(doubt: str) -> bool:
    return doubt.startswith((GUESS, _DISAGREEMENT))


def has_guessed_scale(value: Value) -> bool:
    return any(doubt.startswith(GUESS) for doubt in value.doubts)


def without_scale_doubts(value: Value) -> Value:
    return value.without_doubts(*filter(is_scale_doubt, value.doubts))


@dataclass(frozen=True, slots=True)
class _Twin:
    """A figure in a primary statement, whose note gives its scale."""

    figure: Spot
    amount: Decimal
    note: Spot | None


class ScaleEvidence:
    """`statements` gives the filing's primary statements with their current columns. It is called only if need be."""

    def __init__(self, document: Document, statements: Callable[[], Sequence[tuple[Table, Column | None]]]) -> None:
        self._document = document
        self._statements = statements
        self.as_meant = Abbreviations(document, statements).as_meant
        self._section_note = cache(partial(section_note, document))

    def of_cell(self, table: Table, row: Row, column: Column, cell: Cell, field_type: FieldType) -> CellScale:
        noted = noted_scale(table, row, column, cell, field_type)
        noted = noted and self.as_meant(noted)
        if field_type == FieldType.COUNT:
            return self._of_count(noted)
        if field_type == FieldType.MONEY and (price := price_scale(table, row, column, cell, noted)):
            return price
        if noted and (field_type != FieldType.MONEY or self._is_primary(table)):
            return noted
        if not noted and self._is_primary(table) and (note := self._report_note) and self._agrees(note, cell):
            return CellScale(note.money, note.spot)
        others = (each for other in table.rows for each in other.cells if other is row or each.column == cell.column)
        figure, neighbours = (cell.spot, cell.number), [(each.spot, each.number) for each in others if not each.unit]
        if noted and not noted.distant:
            return self.checked(noted, *figure, neighbours)
        # A note elsewhere on the page, or at the head of the section, needs the statements to agree with it.
        section, usual = None if noted else self._section_note(cell.spot.page), self._usual_note
        if farther := noted or (section and CellScale(section.money, section.spot, stated=False)):
            if usual is None or usual.money == farther.factor:
                return self.checked(farther, *figure, neighbours)
            guess = _guessed_from(farther.factor, farther.note or cell.spot)
        elif usual:
            guess = CellScale(usual.money, usual.spot, BORROWED_SCALE, stated=False)
        else:
            guess = self._as_printed(cell.spot)
        return self._shown_by_twins(guess, *figure, neighbours)

    def of_bare_figure(self, figure: Spot, number: Decimal, neighbours: _Figures, *, others_named: bool) -> CellScale:
        """For money in a sentence. With `others_named`, amounts on its page carry words such as "million"."""
        section, in_units = self._section_note(figure.page), CellScale(ONE, stated=False)
        if section and section.money != 1 and not _CENTS.search(figure.text):
            guess = _guessed_from(section.money, section.spot)
            guess = replace(in_units, doubt=NO_SCALE) if others_named else guess
        elif names_currency(figure.text) and (others_named or _CENTS.search(figure.text)):
            return self.checked(in_units, figure, number)
        else:
            guess = self._as_printed(figure)
        # The other figures of a page speak for this one only if a note or its own twin says the same.
        has_lead = guess.note or self._twins_of(figure, number)
        return self._shown_by_twins(guess, figure, number, neighbours) if has_lead else guess

    def checked(self, scale: CellScale, figure: Spot, number: Decimal, neighbours: _Figures = ()) -> CellScale:
        """The scale, doubted if the statements print the same digits at another one and nothing bears this one out."""
        twins = self._twins_of(figure, number)
        if not twins or scale.factor in twins:
            return scale
        shown = self._shown_by(neighbours)
        if shown and not shown.doubt and shown.factor == scale.factor:
            return scale
        # A note that is not the table's own gives way to the table's figures.
        if shown and not shown.doubt and shown.factor in twins and (scale.distant or not scale.stated):
            return shown
        factor, twin = next(iter(twins.items()))
        doubt = (
            f"{_DISAGREEMENT}: this is read in {scale_name(scale.factor)}, but the statement on page "
            f"{twin.figure.page} has “{twin.figure.text}”, which would make it {scale_name(factor)}."
        )
        return replace(scale, doubt=doubt)

    def _is_primary(self, table: Table) -> bool:
        return any(table is each for each, _ in self._statements())

    def _agrees(self, note: ScaleNote, cell: Cell) -> bool:
        """Whether the other statements and the section's own note leave the report's note standing."""
        return all(each.money == note.money for each in (self._usual_note, self._section_note(cell.spot.page)) if each)

    def _shown_by_twins(self, guess: CellScale, figure: Spot, number: Decimal, neighbours: _Figures) -> CellScale:
        """The scale at which the statements print this figure or those round it, or else the guess."""
        twins, shown = self._twins_of(figure, number), self._shown_by(neighbours)
        if guess.note and guess.factor in twins:
            return replace(guess, doubt=None)
        if twins and not (shown and not shown.doubt and shown.factor in twins):
            shown = self._shown_by([(figure, number)])
            return replace(shown, doubt=None) if shown and _length(number) >= _PROVING_DIGITS else shown or guess
        return guess if shown is None or (shown.doubt and shown.factor == guess.factor) else shown

    def _shown_by(self, figures: _Figures) -> CellScale | None:
        """The scale at which most of the figures have twins. It is a guess unless they are too many for chance."""
        long = {abs(number): figure for figure, number in figures if _length(number) >= _FEWEST_DIGITS}
        found = [pair for number, figure in long.items() for pair in self._twins_of(figure, number).items()]
        if not found:
            return None
        [(factor, count)] = Counter(factor for factor, _ in found).most_common(1)
        twin = dict(found)[factor]
        if count > 1 and count >= _PROVING_SHARE * len(long):
            return CellScale(factor, twin.note, stated=False)
        doubt = f"{GUESS}: it rests only on the statement on page {twin.figure.page} having “{twin.figure.text}” too."
        return CellScale(factor, twin.note, doubt, stated=False)

    def _as_printed(self, figure: Spot) -> CellScale:
        """An invoice or a form has no notes, and writes money out in full."""
        is_in_full = not self._statements() and (names_currency(figure.text) or _CENTS.search(figure.text))
        return CellScale(ONE, None, None if is_in_full else NO_SCALE, stated=False)

    def _of_count(self, noted: CellScale | None) -> CellScale:
        if noted:
            return noted if noted.stated or noted.factor == 1 else replace(noted, doubt=NOTE_ON_MONEY)
        if usual := self._usual_note:
            return CellScale(usual.count, usual.spot, BORROWED_SCALE, stated=False)
        return CellScale(ONE, None, NO_SCALE if self._statements() else None, stated=False)

    def _twins_of(self, figure: Spot, number: Decimal) -> dict[Decimal, _Twin]:
        """Each scale at which the number is an amount that a statement prints elsewhere."""
        if _length(number) < _FEWEST_DIGITS:
            return {}
        twins = (each for each in self._twins.get(significant_digits(number), ()) if each.figure != figure)
        found = {twin.amount / abs(number): twin for twin in twins}
        return {scale: found[scale] for scale in AMOUNT_SCALES if scale in found and self._is_likely(scale)}

    def _is_likely(self, scale: Decimal) -> bool:
        return is_used_with(scale, "") or (self._usual_note is not None and scale == self._usual_note.money)

    @cached_property
    def _twins(self) -> dict[str, list[_Twin]]:
        """By their significant digits."""
        twins = defaultdict(list)
        rows = [(table, row) for table, _ in self._statements() for row in table.rows if not _is_about_shares(row)]
        for table, row in rows:
            for cell in row.cells:
                scale = noted_scale(table, row, table.columns[cell.column], cell, FieldType.MONEY)
                if scale and not cell.unit:
                    twin = _Twin(cell.spot, abs(cell.number) * self.as_meant(scale).factor, scale.note)
                    twins[significant_digits(cell.number)].append(twin)
        return twins

    @cached_property
    def _usual_note(self) -> ScaleNote | None:
        notes = ((column and column.scale_note) or table.scale_note for table, column in self._statements())
        return next((note for note in notes if note and note.money_stated), None) or self._report_note

    @cached_property
    def _report_note(self) -> ScaleNote | None:
        pages = [page for table, _ in self._statements() for page in table.pages]
        return report_note(self._document, pages) if pages else None


def _length(number: Decimal) -> int:
    """How many digits set it apart. The zeros of a round number count as one."""
    return min(len(number.as_tuple().digits), len(significant_digits(number)) + 1)


def _guessed_from(factor: Decimal, note: Spot) -> CellScale:
    doubt = f"{GUESS}: it is taken from a note on page {note.page}, which may not hold for this figure."
    return CellScale(factor, note, doubt, stated=False)


def _is_about_shares(row: Row) -> bool:
    """Amounts per share and counts of shares do not follow their statement's note."""
    return any(has_word("scale.shares", text) for text in (row.text, row.heading))
