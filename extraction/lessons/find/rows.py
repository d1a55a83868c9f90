"""Finding a remembered row: by its label, else by last period's figure, else by the nearest wording."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.filing_index import CellPosition, FilingIndex, Grid, row_name
from extraction.lessons.find.columns import UNSURE_COLUMN, choose_column, current_columns_for
from extraction.lessons.find.decimal_mark import as_whole_number
from extraction.lessons.find.periods import OTHER_PERIOD, is_for_earlier_period, is_other_period
from extraction.lessons.find.prior_period import PriorPeriodMatch, approved_amounts, is_contradicted, prior_period_match
from extraction.lessons.find.resemblance import neighbour_fits, resemblance
from extraction.lessons.find.row_match import SAME_TABLE, RowMatch
from extraction.lessons.find.scales import apply_scale, scaled_by_prior
from extraction.lessons.find.signs import CONVENTION_CHANGED, UNSURE_SIGN, negation
from extraction.lessons.find.tables import PAGES_TO_LAY_OUT, likeliest_rows, tables_for
from extraction.lessons.kinds import Place, RowDescription
from extraction.lessons.result import LessonResult
from extraction.lessons.wordings import wording_key
from extraction.statements.columns import AMBIGUOUS_COLUMN
from extraction.text.labels import label_key
from extraction.text.likeness import likeness, share_a_subject

_ALIKE = 0.5
_MUCH_ALIKE = 0.65
_VERY_TABLE = 0.9
_NOTES_SEARCHED = 4
_PAGES_FOR_ANOTHERS_NOTE = 2
_PAGES_BY_FIGURE = 6
_RUNNERS_UP = 2
_OTHER_PERIOD_PENALTY = 0.5
_LEADING_WORDINGS = 3
_OF_EITHER_SIGN = {"operating_income", "net_income", "eps_diluted", "total_equity", "operating_cash_flow"}


class RowSearch:
    """`own` says that the lesson is this issuer's, so that its surroundings and its scale can be trusted."""

    def __init__(self, filing: FilingIndex, spec: FieldSpec, *, own: bool, use_history: bool = True) -> None:
        self.filing, self.spec, self.own = filing, spec, own
        self.approved = approved_amounts(filing, spec) if use_history else []
        self._current_columns = cache(lambda grid: current_columns_for(filing, spec, grid.table))
        self._is_earlier = cache(partial(is_for_earlier_period, filing))
        self._priors: dict[tuple[Grid, int, int], PriorPeriodMatch | None] = {}

    def find(self, descriptions: Sequence[RowDescription]) -> LessonResult | None:
        ranked = self.ranked(descriptions)
        if not ranked:
            return None
        # A row that has left its table is looked for by the first wording, a little changed.
        wording = ranked[0].description if ranked[0].description in descriptions else descriptions[0]
        result = replace(self.result(ranked[0]), wording=wording_key(wording))
        others = [(match, self.result(match).value) for match in ranked[1 : 1 + _RUNNERS_UP]]
        others = [(match, value) for match, value in others if value.text != result.value.text]
        value = result.value.with_runners_up(value for _, value in others)
        is_repeated = any(amount == value.amount for _, amount in self.approved[:1])
        doubt = next(_rivalries(ranked[0], [match for match, _ in others], is_repeated=is_repeated), None)
        return replace(result, value=value.doubted(doubt), sure=False) if doubt else replace(result, value=value)

    def ranked(self, descriptions: Sequence[RowDescription]) -> list[RowMatch]:
        """The rows that could be meant, best first. Notes are laid out only when the statements do not settle it."""
        matches = [match for each in descriptions if each.place.is_primary for match in self._in_place(each)]
        notes = [each for each in descriptions if not each.place.is_primary]
        for description in likeliest_rows(self.filing, notes, _NOTES_SEARCHED):
            leads = description is descriptions[0] and self.own
            current = (each for each in matches if not each.other_period)
            if leads or not any(m.is_exact or m.confirmed or m.likeness.name > 0.75 for m in current):
                matches += self._in_place(description)
        if self.own and not any(map(self._settles_it, matches)):
            matches += self._elsewhere(descriptions[0])
        if any(match.confirmed and match.likeness.exact for match in matches):
            # The label and last period's figure together beat a table that only looks like the taught one.
            matches = [match for match in matches if match.prior or match.fit >= _VERY_TABLE]
        return self._best_first(matches, descriptions)

    def result(self, match: RowMatch) -> LessonResult:
        position, description = match.position, match.description
        per_share = description.per_share_figures and self.spec.type == FieldType.MONEY
        field_type = FieldType.PER_SHARE if per_share else self.spec.type
        value, prior = self.filing.value_at(position, field_type), match.prior
        if self.own and description.whole_number:
            value, prior = as_whole_number(position, value, prior)
        scaled = description.scale and apply_scale(self.filing, description.scale, value, prior, own=self.own)
        value = scaled.value if scaled else scaled_by_prior(value, prior)
        reverse, founded = negation(description, position, prior, either_sign=self.spec.name in _OF_EITHER_SIGN)
        value = value.with_negation(reverse)
        if self.own and reverse != description.negated:
            value = value.doubted(CONVENTION_CHANGED)
        elif not founded:
            value = value.doubted(UNSURE_SIGN)
        doubts = list(self._doubts(match))
        for doubt in doubts:
            value = value.doubted(doubt, confidence=0.85 if match.confirmed else 0.6)
        contradicted = not match.prior and is_contradicted(value, self.filing.reading.doc_type, self.approved)
        return LessonResult(value, not doubts, match.confirmed, contradicted, match.score)

    def _settles_it(self, match: RowMatch) -> bool:
        """A note's row does not if its comparative is not what was approved, since other notes may look the same."""
        if match.confirmed or not match.is_exact:
            return match.confirmed
        return match.description.place.is_primary or not self.result(match).contradicted

    def _matches_in(self, description: RowDescription, grid: Grid, fit: float) -> Iterator[RowMatch]:
        chosen = choose_column(self.filing, grid.table, description.column) if description.column else None
        current = self._current_columns(grid)
        if not chosen and not current:
            return
        column, is_sure = chosen or (current[0], not description.column)
        wanted = row_name(description.label, description.section)
        other_period = is_other_period(description, earlier=self._is_earlier(grid))
        fit -= _OTHER_PERIOD_PENALTY * other_period
        for position in grid.figures_in(column):
            prior, index = None if other_period else self._prior_of(position), position.index
            # Most rows fail these quick tests.
            is_candidate = prior or likeness(wanted, position.name) > 0
            if is_candidate or (self.own and min(neighbour_fits(description, grid, index)) > 0.5):
                alike = resemblance(description, grid, index)
                yield RowMatch(description, position, alike, fit, is_sure, prior, other_period)

    def _prior_of(self, position: CellPosition) -> PriorPeriodMatch | None:
        key = (position.grid, position.index, position.column.index)
        if key not in self._priors:
            self._priors[key] = prior_period_match(position, self.spec, self.approved) if self.approved else None
        return self._priors[key]

    def _in_place(self, description: RowDescription) -> Iterator[RowMatch]:
        """The plausible rows in the table that the description names."""
        pages = PAGES_TO_LAY_OUT if self.own else _PAGES_FOR_ANOTHERS_NOTE
        for grid, fit in tables_for(self.filing, description.place, description.label, pages=pages):
            yield from filter(self._is_plausible, self._matches_in(description, grid, fit))

    def _elsewhere(self, description: RowDescription) -> list[RowMatch]:
        """The row has left its table: look in the statements, and wherever last period's figure is printed."""
        grids = self.filing.primaries()
        for _, amount in self.approved[:1]:
            pages = self.filing.pages_printing(amount, in_tables=True)[-_PAGES_BY_FIGURE:]
            grids += [grid for page in pages for grid in self.filing.grids_on(page)]
        grids += [grid for grid, _ in tables_for(self.filing, Place(landmarks=(description.label,)), description.label)]
        found = [
            match
            for grid in dict.fromkeys(grids)
            for match in self._matches_in(replace(description, column=None), grid, 0.4 * self.filing.is_primary(grid))
        ]
        # Outside its table a row must match the prior period too, since a balance and its change often share a label.
        return [each for each in found if each.confirmed and each.likeness.name > 0.2]

    def _is_plausible(self, match: RowMatch) -> bool:
        name, context = match.likeness.name, match.likeness.context
        if match.confirmed and (name > 0.2 or match.fit >= SAME_TABLE):
            return self.own or not match.likeness.is_look_alike
        if match.likeness.is_look_alike or match.fit < 0.2:
            return False
        if match.fit < SAME_TABLE and name < _MUCH_ALIKE:
            return False
        if self.own:
            return name >= _ALIKE or context > 0.95 or (context >= 0.7 and (name >= 0.3 or match.prior is not None))
        # For another issuer's lesson the label itself must fit, since this issuer may not report the figure at all.
        wanted = row_name(match.description.label, match.description.section)
        if not match.position.number or not share_a_subject(wanted, match.position.name):
            return match.is_exact
        return name >= (0.85 if match.description.tentative else _ALIKE if context < 0.7 else 0.4)

    def _best_first(self, matches: Sequence[RowMatch], descriptions: Sequence[RowDescription]) -> list[RowMatch]:
        """The best match for each row. In a shared lesson, a row that is like many issuers' wordings ranks higher."""
        by_row: dict[tuple[Grid, int], list[RowMatch]] = {}
        for match in matches:
            by_row.setdefault((match.position.grid, match.position.index), []).append(match)

        order = {id(each): min(index, _LEADING_WORDINGS) for index, each in enumerate(descriptions)}

        def merit(match: RowMatch) -> float:
            return match.score - 0.01 * order.get(id(match.description), 0)

        def row_merit(same: list[RowMatch]) -> float:
            backing = 0.0 if self.own else sum(each.likeness.name for each in same) / len(descriptions)
            return max(map(merit, same)) + 0.6 * backing

        return [max(same, key=merit) for same in sorted(by_row.values(), key=row_merit, reverse=True)]

    def _doubts(self, match: RowMatch) -> Iterator[str]:
        position, wanted = match.position, row_name(match.description.label, match.description.section)
        if match.other_period:
            yield OTHER_PERIOD
        elif not match.is_exact and label_key(position.name) == label_key(wanted):
            tie = " Its comparative is last period's approved value." if match.confirmed else ""
            yield f"“{position.name}” was found in a different place from the one that was taught.{tie}"
        elif not match.is_exact and match.confirmed:
            yield f"“{position.name}” was taken for “{wanted}”: its comparative is last period's approved value."
        elif not match.is_exact:
            yield f"“{position.name}” was taken as the nearest thing to “{wanted}”."
        elif match.description.tentative:
            yield f"Only one issuer is known to call this “{position.name}”."
        if not match.column_is_sure:
            yield UNSURE_COLUMN
        elif not match.description.column and not match.prior and self._columns_disagree(position):
            yield AMBIGUOUS_COLUMN

    def _columns_disagree(self, position: CellPosition) -> bool:
        cells = (position.row.cell(column) for column in self._current_columns(position.grid))
        return len({cell.number for cell in cells if cell}) > 1


def _rivalries(best: RowMatch, rivals: Sequence[RowMatch], *, is_repeated: bool) -> Iterator[str]:
    """Reasons to think that another row was meant. `is_repeated` says that the figure is last period's again."""
    if best.prior:
        return
    for rival in rivals:
        if rival.confirmed:
            yield f"Last period's approved value is now printed in another row, “{rival.position.name}”."
        elif rival.is_exact and best.score - rival.score < 0.1:
            yield f"“{rival.position.name}” fits the lesson about as well."
    twins = (each for each in rivals if each.likeness.exact and not each.other_period)
    has_twin = any(each.position.grid is not best.position.grid for each in twins)
    if is_repeated and (has_twin or best.description.earlier_period):
        yield "This figure was approved last period too, so its table may be an old one that is printed again."
