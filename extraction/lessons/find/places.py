"""Finding a table again after it has moved to another page, or has been retitled."""

import math
from collections.abc import Sequence

from extraction.lessons.filing_index import FilingIndex, Grid
from extraction.lessons.kinds import Place
from extraction.tables.model import StatementKind
from extraction.text.dates import parse_period
from extraction.text.labels import label_key, letters, relative_years
from extraction.text.likeness import is_running_head, likeness, stems

_LANDMARKS = 10
_TITLE_LENGTH = 120
# Laying a page out costs far more than searching its text.
PAGES_TO_LAY_OUT = 5
_ALIKE = 0.02
_TWIN_BONUS = 0.12


def place_of(view: FilingIndex, grid: Grid, label: str) -> Place:
    table = grid.table
    if view.is_primary(grid):
        return Place(table.kind)
    names = list(dict.fromkeys(name for name in grid.labels if label_key(name)))
    step = max(len(names) / _LANDMARKS, 1)
    landmarks = tuple(names[int(index * step)] for index in range(min(len(names), _LANDMARKS)))
    title = next(iter(_titles(view, grid)), "")
    place = Place(table.kind, title, landmarks or (label,), round(table.pages[0] / view.document.page_count, 3))
    twins = _twins(_fitted(view, place, label, PAGES_TO_LAY_OUT))
    return Place(place.statement, title, place.landmarks, place.depth, twins.index(grid) if grid in twins else 0)


def tables_for(
    view: FilingIndex, place: Place, label: str, *, pages: int = PAGES_TO_LAY_OUT
) -> list[tuple[Grid, float]]:
    """The tables that may be this place, each with its fit: about 1 for the same table."""
    if place.is_primary:
        found = view.primaries(place.statement)
        if not found and place.statement == StatementKind.COMPREHENSIVE_INCOME:
            found = view.primaries(StatementKind.INCOME)
        return [(grid, 1.0) for grid in found]
    fitted = _fitted(view, place, label, pages)
    twins = _twins(fitted)
    meant = twins[min(place.occurrence, len(twins) - 1)] if twins else None
    return [(grid, fit if grid is meant else fit - _TWIN_BONUS) for grid, fit in fitted]


def _fitted(view: FilingIndex, place: Place, label: str, most_pages: int) -> list[tuple[Grid, float]]:
    pages = sorted(_likely_pages(view, place, label)[:most_pages])
    grids = dict.fromkeys(grid for page in pages for grid in view.grids_on(page))
    return [(grid, _fit(view, grid, place)) for grid in grids]


def _twins(fitted: Sequence[tuple[Grid, float]]) -> list[Grid]:
    """The tables that fit best, in the order of the filing."""
    best = max((fit for _, fit in fitted), default=0.0)
    return [grid for grid, fit in fitted if best - fit <= _ALIKE]


def _fit(view: FilingIndex, grid: Grid, place: Place) -> float:
    titled = max((_title_fit(place.title, title) for title in _titles(view, grid)), default=0.0)
    if not place.landmarks:
        return titled
    present = sum(max((likeness(mark, name) for name in grid.names), default=0.0) ** 2 for mark in place.landmarks)
    size = min(len(set(grid.keys) - {""}), _LANDMARKS)
    rows = present / (0.75 * len(place.landmarks) + 0.25 * max(size, len(place.landmarks)))
    fit = 0.7 * rows + 0.3 * titled if place.title else rows
    # Had the primary statement been meant, the lesson would have said so.
    return fit - (0.25 if view.is_primary(grid) else 0.0)


def _title_fit(wanted: str, title: str) -> float:
    return max(likeness(wanted, title), 0.9 if label_key(wanted) and label_key(wanted) in label_key(title) else 0.0)


def _titles(view: FilingIndex, grid: Grid) -> list[str]:
    """The table's title, then the lines above it, the nearest first."""
    table = grid.table
    note = table.scale_note.spot.text if table.scale_note else ""
    lines = [spot.text for spot in (*filter(None, [table.title]), *reversed(table.caption))]
    worded = [text for text in lines if _is_a_name(text) and (text != note or len(text) > 45)]
    return [relative_years(text, view.year)[:_TITLE_LENGTH] for text in worded]


def _is_a_name(text: str) -> bool:
    """Neither the tail of a sentence nor a heading that only gives the period."""
    only_a_period = parse_period(text).month is not None and len(stems(text)) <= 3
    return len(letters(text)) > 3 and not text[0].islower() and not only_a_period and not is_running_head(text)


def _likely_pages(view: FilingIndex, place: Place, label: str) -> list[int]:
    """By whole labels, and by their words in case they have been reworded. Rare ones count most."""
    clues = {letters(text): 1.0 for text in (*place.landmarks, place.title)} | {letters(label): 2.0}
    for text, weight in ((" ".join((*place.landmarks, place.title)), 0.15), (label, 0.5)):
        clues = dict.fromkeys(stems(text), weight) | clues
    pages = view.tabular_letters
    scores: dict[int, float] = {}
    for clue, weight in clues.items():
        having = [number for number, text in pages.items() if clue and clue in text]
        for number in having:
            scores[number] = scores.get(number, 0.0) + weight * math.log(1 + len(pages) / len(having))
    best = max(scores.values(), default=0.0)
    ranked = sorted(scores, key=lambda number: abs(number / view.document.page_count - place.depth) - scores[number])
    return [number for number in ranked if scores[number] > best / 2]
