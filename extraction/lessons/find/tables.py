"""Finding a table again after it has moved to another page, or has been retitled."""

import math
from collections.abc import Sequence

from extraction.lessons.filing_index import FilingIndex, Grid
from extraction.lessons.kinds import Place, RowDescription
from extraction.tables.model import StatementKind
from extraction.text.dates import parse_period
from extraction.text.labels import label_key, letters, relative_years
from extraction.text.likeness import is_running_head, likeness, stems

_LANDMARKS = 10
_TITLE_LENGTH = 120
# Laying a page out costs far more than searching its text.
PAGES_TO_LAY_OUT = 5
_ALIKE = 0.02
_OTHER_TABLE_PENALTY = 0.12


def place_of(filing: FilingIndex, grid: Grid, label: str) -> Place:
    table = grid.table
    if filing.is_primary(grid):
        return Place(table.kind)
    names = list(dict.fromkeys(name for name in grid.labels if label_key(name)))
    step = max(len(names) / _LANDMARKS, 1)
    landmarks = tuple(names[int(index * step)] for index in range(min(len(names), _LANDMARKS)))
    title = next(iter(_titles(filing, grid)), "")
    place = Place(table.kind, title, landmarks or (label,), round(table.pages[0] / filing.document.page_count, 3))
    twins = _best_fitting(_tables_with_fit(filing, place, label, PAGES_TO_LAY_OUT))
    return Place(place.statement, title, place.landmarks, place.depth, twins.index(grid) if grid in twins else 0)


def tables_for(
    filing: FilingIndex, place: Place, label: str, *, pages: int = PAGES_TO_LAY_OUT
) -> list[tuple[Grid, float]]:
    """The tables that may be this place, each with its fit: about 1 for the same table."""
    if place.is_primary:
        found = filing.primaries(place.statement)
        if not found and place.statement == StatementKind.COMPREHENSIVE_INCOME:
            found = filing.primaries(StatementKind.INCOME)
        return [(grid, 1.0) for grid in found]
    fitted = _tables_with_fit(filing, place, label, pages)
    twins = _best_fitting(fitted)
    meant = twins[min(place.occurrence, len(twins) - 1)] if twins else None
    return [(grid, fit if grid is meant else fit - _OTHER_TABLE_PENALTY) for grid, fit in fitted]


def likeliest_rows(filing: FilingIndex, rows: Sequence[RowDescription], most: int) -> list[RowDescription]:
    """The rows of notes that are worth laying pages out for: the first, and those that the filing's text shows best."""
    if len(rows) <= most:
        return list(rows)
    pages = filing.tabular_letters.values()

    def shown(row: RowDescription) -> tuple[float, int]:
        label = letters(row.label)
        clues = {letters(each) for each in (row.label, row.place.title, *row.place.landmarks)} - {""}
        shares = (sum(clue in text for clue in clues) / len(clues) for text in pages if clues and label in text)
        share = max(shares, default=0.0)
        return share, len(label) if share else 0

    return [rows[0], *sorted(rows[1:], key=shown, reverse=True)[: most - 1]]


def _tables_with_fit(filing: FilingIndex, place: Place, label: str, most_pages: int) -> list[tuple[Grid, float]]:
    pages = sorted(likely_pages(filing, place, label)[:most_pages])
    grids = dict.fromkeys(grid for page in pages for grid in filing.grids_on(page))
    return [(grid, _fit(filing, grid, place)) for grid in grids]


def _best_fitting(fitted: Sequence[tuple[Grid, float]]) -> list[Grid]:
    """The tables that fit best, in the order of the filing."""
    best = max((fit for _, fit in fitted), default=0.0)
    return [grid for grid, fit in fitted if best - fit <= _ALIKE]


def _fit(filing: FilingIndex, grid: Grid, place: Place) -> float:
    titled = max((_title_fit(place.title, title) for title in _titles(filing, grid)), default=0.0)
    if not place.landmarks:
        return titled
    present = sum(max((likeness(mark, name) for name in grid.names), default=0.0) ** 2 for mark in place.landmarks)
    size = min(len(set(grid.keys) - {""}), _LANDMARKS)
    rows = present / (0.75 * len(place.landmarks) + 0.25 * max(size, len(place.landmarks)))
    fit = 0.7 * rows + 0.3 * titled if place.title else rows
    # A primary statement fits worse, since a lesson about one names the statement and no landmarks.
    return fit - (0.25 if filing.is_primary(grid) else 0.0)


def _title_fit(wanted: str, title: str) -> float:
    return max(likeness(wanted, title), 0.9 if label_key(wanted) and label_key(wanted) in label_key(title) else 0.0)


def _titles(filing: FilingIndex, grid: Grid) -> list[str]:
    """The table's title, then the lines above it, the nearest first."""
    table = grid.table
    note = table.scale_note.spot.text if table.scale_note else ""
    lines = [spot.text for spot in (*filter(None, [table.title]), *reversed(table.caption))]
    worded = [text for text in lines if _is_a_name(text) and (text != note or len(text) > 45)]
    return [relative_years(text, filing.year)[:_TITLE_LENGTH] for text in worded]


def _is_a_name(text: str) -> bool:
    """Whether a line could be a title: it is not the end of a sentence, and gives more than the period."""
    only_a_period = parse_period(text).month is not None and len(stems(text)) <= 3
    return len(letters(text)) > 3 and not text[0].islower() and not only_a_period and not is_running_head(text)


def likely_pages(filing: FilingIndex, place: Place, label: str, *, any_page: bool = False) -> list[int]:
    """Pages ranked by the labels that they print, or the words of those labels. Rare ones count most."""
    clues = {letters(text): 1.0 for text in (*place.landmarks, place.title)} | {letters(label): 2.0}
    for text, weight in ((" ".join((*place.landmarks, place.title)), 0.15), (label, 0.5)):
        clues = dict.fromkeys(stems(text), weight) | clues
    pages = filing.page_letters if any_page else filing.tabular_letters
    scores: dict[int, float] = {}
    for clue, weight in clues.items():
        having = [number for number, text in pages.items() if clue and clue in text]
        for number in having:
            scores[number] = scores.get(number, 0.0) + weight * math.log(1 + len(pages) / len(having))
    best = max(scores.values(), default=0.0)
    ranked = sorted(scores, key=lambda number: abs(number / filing.document.page_count - place.depth) - scores[number])
    return [number for number in ranked if scores[number] > best / 2]
