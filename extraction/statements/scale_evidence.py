"""The scale of a figure, weighed against what the rest of the filing shows. A scale without evidence is a guess."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, cached_property, partial

from extraction.fields import FieldType
from extraction.geometry import Spot
from extraction.pages import Document
from extraction.statements.cell_values import CellScale, noted_scale
from extraction.statements.section_notes import section_note
from extraction.tables.model import Cell, Column, Row, ScaleNote, Table
from extraction.tables.scale_notes import names_currency
from extraction.text.numbers import TELLING_DIGITS, significant_digits
from extraction.text.scales import AMOUNT_SCALES, ONE, is_used_with, scale_name
from extraction.text.vocabulary import has_word
from extraction.values import Value

_GUESS = "The scale is a guess"
_DISAGREEMENT = "Check the scale"
NO_SCALE = f"{_GUESS}: no note such as “in thousands” was found, so the figure is taken as printed."
BORROWED_SCALE = f"{_GUESS}: this table has no scale note, so that of the primary statements is assumed."
_NOTE_ON_MONEY = f"{_GUESS}: the table's note does not say whether it holds for counts as well as for money."
_CENTS = re.compile(r"\d[.,]\d\d(?!\d)")
# Among the statements' few hundred figures, a shorter one has a twin by chance too often to prove anything alone.
_PROVING_DIGITS = 5


def is_scale_doubt(doubt: str) -> bool:
    return doubt.startswith((_GUESS, _DISAGREEMENT))


def has_guessed_scale(value: Value) -> bool:
    return any(doubt.startswith(_GUESS) for doubt in value.doubts)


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
        self._statements = statements
        self._section_note = cache(partial(section_note, document))

    def of_cell(self, table: Table, row: Row, column: Column, cell: Cell, field_type: FieldType) -> CellScale:
        noted = noted_scale(table, row, column, cell, field_type)
        if field_type == FieldType.COUNT:
            return self._of_count(noted)
        if noted and (field_type != FieldType.MONEY or any(table is each for each, _ in self._statements())):
            return noted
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

    def of_bare_figure(
        self, figure: Spot, number: Decimal, neighbours: Sequence[tuple[Spot, Decimal]], *, others_named: bool
    ) -> CellScale:
        """For money in a sentence. With `others_named`, amounts on its page carry words such as "million"."""
        section, in_units = self._section_note(figure.page), CellScale(ONE, stated=False)
        if section and section.money != 1 and not _CENTS.search(figure.text):
            guess = _guessed_from(section.money, section.spot)
            guess = replace(in_units, doubt=NO_SCALE) if others_named else guess
        elif names_currency(figure.text) and (others_named or _CENTS.search(figure.text)):
            return self.checked(in_units, figure, number)
        else:
            guess = self._as_printed(figure)
        return self._shown_by_twins(guess, figure, number, neighbours)

    def checked(
        self, scale: CellScale, figure: Spot, number: Decimal, neighbours: Iterable[tuple[Spot, Decimal]] = ()
    ) -> CellScale:
        """The scale, doubted if the statements print the same digits at another one and nothing bears this one out."""
        twins = self._twins_of(figure, number)
        if not twins or scale.factor in twins or len(significant_digits(number)) <= TELLING_DIGITS:
            return scale
        support = self._support(neighbours)
        if len(support[scale.factor]) > max(len(support[factor]) for factor in twins):
            return scale
        factor, twin = next(iter(twins.items()))
        # A note that is not the table's own gives way to two of its figures.
        if (scale.distant or not scale.stated) and len(support[factor]) > 1:
            return CellScale(factor, twin.note, stated=False)
        doubt = (
            f"{_DISAGREEMENT}: this is read in {scale_name(scale.factor)}, but the statement on page "
            f"{twin.figure.page} has “{twin.figure.text}”, which would make it {scale_name(factor)}."
        )
        return replace(scale, doubt=doubt)

    def _shown_by_twins(
        self, guess: CellScale, figure: Spot, number: Decimal, neighbours: Iterable[tuple[Spot, Decimal]]
    ) -> CellScale:
        """The scale at which the statements print this figure or those round it, or else the guess."""
        twins, support = self._twins_of(figure, number), self._support(neighbours)
        for factor, twin in sorted(twins.items(), key=lambda pair: pair[0] != guess.factor):
            is_expected = factor == guess.factor and guess.note is not None
            if is_expected or len(support[factor]) > 1 or len(significant_digits(number)) >= _PROVING_DIGITS:
                return CellScale(factor, guess.note if is_expected else twin.note, stated=False)
        if guess.note and len(support[guess.factor]) > 1 and not twins:
            return replace(guess, doubt=None)
        if twins and len(significant_digits(number)) > TELLING_DIGITS:
            factor, twin = next(iter(twins.items()))
            doubt = f"{_GUESS}: the statement on page {twin.figure.page} has the same digits, in {scale_name(factor)}."
            return CellScale(factor, twin.note, doubt, stated=False)
        return guess

    def _as_printed(self, figure: Spot) -> CellScale:
        """An invoice or a form has no notes, and writes money out in full."""
        is_in_full = not self._statements() and (names_currency(figure.text) or _CENTS.search(figure.text))
        return CellScale(ONE, None, None if is_in_full else NO_SCALE, stated=False)

    def _of_count(self, noted: CellScale | None) -> CellScale:
        if noted:
            return noted if noted.stated or noted.factor == 1 else replace(noted, doubt=_NOTE_ON_MONEY)
        if usual := self._usual_note:
            return CellScale(usual.count, usual.spot, BORROWED_SCALE, stated=False)
        return CellScale(ONE, None, NO_SCALE if self._statements() else None, stated=False)

    def _twins_of(self, figure: Spot, number: Decimal) -> dict[Decimal, _Twin]:
        """Each scale at which the number is an amount that a statement prints elsewhere."""
        twins = (each for each in self._twins.get(significant_digits(number), ()) if each.figure != figure)
        found = {twin.amount / abs(number): twin for twin in twins}
        return {scale: found[scale] for scale in AMOUNT_SCALES if scale in found and self._is_likely(scale)}

    def _support(self, figures: Iterable[tuple[Spot, Decimal]]) -> dict[Decimal, set[Decimal]]:
        """For each scale, those of the numbers that have a twin at it."""
        support: dict[Decimal, set[Decimal]] = defaultdict(set)
        for figure, number in figures:
            for factor in self._twins_of(figure, number):
                support[factor].add(abs(number))
        return support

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
                digits = significant_digits(cell.number)
                if scale and not cell.unit and len(digits) >= TELLING_DIGITS:
                    twins[digits].append(_Twin(cell.spot, abs(cell.number) * scale.factor, scale.note))
        return twins

    @cached_property
    def _usual_note(self) -> ScaleNote | None:
        notes = ((column and column.scale_note) or table.scale_note for table, column in self._statements())
        return next((note for note in notes if note and note.money_stated), None)


def _guessed_from(factor: Decimal, note: Spot) -> CellScale:
    doubt = f"{_GUESS}: it is taken from a note on page {note.page}, which may not hold for this figure."
    return CellScale(factor, note, doubt, stated=False)


def _is_about_shares(row: Row) -> bool:
    """Amounts per share and counts of shares do not follow their statement's note."""
    return any(has_word("scale.shares", text) for text in (row.text, row.heading))
