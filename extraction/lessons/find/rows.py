"""Finding a remembered row: by its label, else by last period's figure, else by the nearest wording."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.filing_index import FilingIndex, Grid, Position, row_name
from extraction.lessons.find.columns import UNSURE_COLUMN, choose_column
from extraction.lessons.find.places import PAGES_TO_LAY_OUT, tables_for
from extraction.lessons.find.prior_period import PriorPeriodMatch, approved_amounts, is_at_odds, prior_period_match
from extraction.lessons.find.resemblance import Resemblance, between_neighbours, resemblance, shares_words
from extraction.lessons.find.result import LessonResult
from extraction.lessons.find.scales import apply_scale, scaled_by_tie
from extraction.lessons.find.signs import CONVENTION_CHANGED, UNSURE_SIGN, negation
from extraction.lessons.kinds import Place, RowDescription
from extraction.statements.columns import AMBIGUOUS_COLUMN
from extraction.text.likeness import share_a_subject
from extraction.values import ApprovedFiling

_ALIKE = 0.5
_MUCH_ALIKE = 0.65
_SAME_TABLE = 0.6
_NOTES_SEARCHED = 4
_PAGES_FOR_ANOTHERS_NOTE = 2
_PAGES_BY_FIGURE = 6
_RUNNERS_UP = 2
_STALE = timedelta(days=45)


@dataclass(frozen=True, slots=True)
class Match:
    sighting: RowDescription
    position: Position
    likeness: Resemblance
    fit: float
    column_is_sure: bool
    tie: PriorPeriodMatch | None

    @property
    def tied(self) -> bool:
        return self.tie is not None and self.tie.telling

    @property
    def is_exact(self) -> bool:
        return self.likeness.exact and self.fit >= _SAME_TABLE

    @property
    def score(self) -> float:
        """The label that was taught beats a tie, or a rule could never be changed; a tie beats any other wording."""
        words = self.likeness.name * (0.4 if self.likeness.decoy else 1) * (0.9 if self.sighting.tentative else 1)
        tie = 1.0 if self.tied and not self.likeness.decoy else 0.25 if self.tie else 0.0
        exact = (0.1 if self.sighting.tentative else 1.3) * self.is_exact
        return words + 0.4 * self.likeness.context + 0.6 * self.fit + tie + exact


class RowSearch:
    """`own` says that the lesson is this issuer's, so that its surroundings and its scale can be trusted."""

    def __init__(self, view: FilingIndex, spec: FieldSpec, *, own: bool, use_history: bool = True) -> None:
        self.view, self.spec, self.own = view, spec, own
        self.approved: list[tuple[ApprovedFiling, Decimal]] = approved_amounts(view, spec) if use_history else []
        self._ties: dict[tuple[Grid, int, int], PriorPeriodMatch | None] = {}

    def find(self, sightings: Sequence[RowDescription]) -> LessonResult | None:
        ranked = self.ranked(sightings)
        if not ranked:
            return None
        outcome = self.outcome(ranked[0])
        others = [(match, self.outcome(match).value) for match in ranked[1 : 1 + _RUNNERS_UP]]
        others = [(match, value) for match, value in others if value.text != outcome.value.text]
        value = outcome.value.with_runners_up(value for _, value in others)
        for rival, _ in others:
            if rival.tied and not ranked[0].tie:
                doubt = f"Last period's approved value is now printed in another row, “{rival.position.name}”."
            elif rival.is_exact and not ranked[0].tie and ranked[0].score - rival.score < 0.1:
                doubt = f"“{rival.position.name}” fits the lesson about as well."
            else:
                continue
            return replace(outcome, value=value.doubted(doubt), sure=False)
        return replace(outcome, value=value)

    def ranked(self, sightings: Sequence[RowDescription]) -> list[Match]:
        """The rows that could be meant, best first. Notes are laid out only when the statements do not settle it."""
        matches = self._plausible(self._in_place(each) for each in sightings if each.place.is_primary)
        notes = [each for each in sightings if not each.place.is_primary][:_NOTES_SEARCHED]
        for sighting in notes:
            leads = sighting is sightings[0] and self.own
            if leads or not any(m.is_exact or m.tied or m.likeness.name > 0.75 for m in matches):
                matches += self._plausible([self._in_place(sighting)])
        if self.own and not any(match.is_exact or match.tied for match in matches):
            matches += [each for each in self._elsewhere(sightings[0]) if each.tied or not matches]
        return self._best_first(matches, sightings)

    def outcome(self, match: Match) -> LessonResult:
        position, sighting = match.position, match.sighting
        per_share = sighting.per_share_figures and self.spec.type == FieldType.MONEY
        field_type = FieldType.PER_SHARE if per_share else self.spec.type
        value = self.view.reading.value_at(position.table, position.row, position.column, field_type)
        scaled = sighting.scale and apply_scale(self.view, sighting.scale, value, match.tie, own=self.own)
        value = scaled.value if scaled else scaled_by_tie(value, match.tie)
        reverse, founded = negation(sighting, position, match.tie)
        value = value.with_negation(reverse)
        if self.own and reverse != sighting.negated:
            value = value.doubted(CONVENTION_CHANGED)
        elif not founded:
            value = value.doubted(UNSURE_SIGN)
        doubts = list(self._doubts(match))
        for doubt in doubts:
            value = value.doubted(doubt, confidence=0.85 if match.tied else 0.6)
        at_odds = not match.tie and is_at_odds(value, self.view.reading.doc_type, self.approved)
        return LessonResult(value, not doubts, match.tied, at_odds, match.score)

    def matches_in(self, sighting: RowDescription, grid: Grid, fit: float) -> Iterator[Match]:
        chosen = choose_column(self.view, grid.table, sighting.column) if sighting.column else None
        current = self.view.reading.current_columns(grid.table)
        if not chosen and not current:
            return
        column, is_sure = chosen or (current[0], not sighting.column)
        for index in range(len(grid.names)):
            position = Position(grid, index, column)
            if position.number is not None:
                tie = self._tie_of(position)
                if (
                    tie
                    or shares_words(sighting, grid, index)
                    or (self.own and between_neighbours(sighting, grid, index))
                ):
                    yield Match(sighting, position, resemblance(sighting, grid, index), fit, is_sure, tie)

    def _tie_of(self, position: Position) -> PriorPeriodMatch | None:
        key = (position.grid, position.index, position.column.index)
        if key not in self._ties:
            self._ties[key] = prior_period_match(position, self.spec, self.approved) if self.approved else None
        return self._ties[key]

    def _in_place(self, sighting: RowDescription) -> Iterator[Match]:
        pages = PAGES_TO_LAY_OUT if self.own else _PAGES_FOR_ANOTHERS_NOTE
        for grid, fit in tables_for(self.view, sighting.place, sighting.label, pages=pages):
            for match in self.matches_in(sighting, grid, fit):
                yield replace(match, fit=fit - 0.5) if self._is_stale(match) else match

    def _elsewhere(self, sighting: RowDescription) -> list[Match]:
        """The row has left its table: look in the statements, and wherever last period's figure is printed."""
        grids = self.view.primaries()
        for _, amount in self.approved[:1]:
            pages = self.view.pages_printing(amount, in_tables=True)[-_PAGES_BY_FIGURE:]
            grids += [grid for page in pages for grid in self.view.grids_on(page)]
        grids += [grid for grid, _ in tables_for(self.view, Place(landmarks=(sighting.label,)), sighting.label)]
        found = [
            match
            for grid in dict.fromkeys(grids)
            for match in self.matches_in(replace(sighting, column=None), grid, 0.4 * self.view.is_primary(grid))
        ]
        # A label alone is not enough out here: a balance and its change in the year often share one.
        return [each for each in found if each.tied and each.likeness.name > 0.2 and not self._is_stale(each)]

    def _plausible(self, groups: Iterable[Iterable[Match]]) -> list[Match]:
        return [match for group in groups for match in group if self._is_plausible(match)]

    def _is_plausible(self, match: Match) -> bool:
        name, context = match.likeness.name, match.likeness.context
        if match.tied and (name > 0.2 or match.fit >= _SAME_TABLE):
            return self.own or not match.likeness.decoy
        if match.likeness.decoy or match.fit < 0.2:
            return False
        if match.fit < _SAME_TABLE and name < _MUCH_ALIKE:
            return False
        if self.own:
            return name >= _ALIKE or context > 0.95 or (context >= 0.7 and (name >= 0.3 or match.tie is not None))
        # Another issuer's neighbours prove little, and this one may simply not report the figure.
        wanted = row_name(match.sighting.label, match.sighting.section)
        if not match.position.number or not share_a_subject(wanted, match.position.name):
            return match.is_exact
        return name >= (0.85 if match.sighting.tentative else _ALIKE if context < 0.7 else 0.4)

    def _is_stale(self, match: Match) -> bool:
        """A note often repeats its table for the year before."""
        position, end = match.position, self.view.reading.period_end
        if match.sighting.column or not end or self.view.is_primary(position.grid):
            return False
        column = position.column
        return end - column.period_end > _STALE if column.period_end else end.year - (column.year or end.year) > 1

    def _best_first(self, matches: Sequence[Match], sightings: Sequence[RowDescription]) -> list[Match]:
        """One match a row. Among issuers' wordings, a row that resembles many beats one that resembles a single one."""
        by_row: dict[tuple[Grid, int], list[Match]] = {}
        for match in matches:
            by_row.setdefault((match.position.grid, match.position.index), []).append(match)

        def merit(match: Match) -> float:
            return match.score - 0.01 * min(sightings.index(match.sighting) if match.sighting in sightings else 0, 3)

        def standing(same: list[Match]) -> float:
            backing = 0.0 if self.own else sum(each.likeness.name for each in same) / len(sightings)
            return max(map(merit, same)) + 0.6 * backing

        return [max(same, key=merit) for same in sorted(by_row.values(), key=standing, reverse=True)]

    def _doubts(self, match: Match) -> Iterator[str]:
        position, wanted = match.position, row_name(match.sighting.label, match.sighting.section)
        if not match.is_exact and match.tied:
            yield f"“{position.name}” was taken for “{wanted}”: its comparative is last period's approved value."
        elif not match.is_exact:
            yield f"“{position.name}” was taken as the nearest thing to “{wanted}”."
        elif match.sighting.tentative:
            yield f"Only one issuer is known to call this “{position.name}”."
        if not match.column_is_sure:
            yield UNSURE_COLUMN
        elif not match.sighting.column and not match.tie and self._columns_disagree(position):
            yield AMBIGUOUS_COLUMN

    def _columns_disagree(self, position: Position) -> bool:
        cells = (position.row.cell(column) for column in self.view.reading.current_columns(position.table))
        return len({cell.number for cell in cells if cell}) > 1
