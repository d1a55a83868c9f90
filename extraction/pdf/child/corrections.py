"""Figures that were added to a page beside their cell, and how far it is to the cell that they are read in."""

from extraction.pdf.child.glyphs import Run

# In points, to the right and down.
Shift = tuple[float, float]

# All in ems. Lines of type are more than one apart.
_SAME_LINE, _NEXT_LINE = 0.3, 0.9
# How far above or below a struck-out word its correction may stand, and how far to its side.
_BETWEEN_LINES, _BESIDE = 1.5, 2


def shifts_of(runs: list[Run], struck: list[Run], *, filled_in: bool) -> dict[Run, Shift]:
    shifts = _off_their_line(runs) if filled_in else {}
    between, replaced = _between_lines(runs, struck)
    return shifts | _beside(runs, struck, replaced) | between | _in_margin(runs, struck, replaced)


def _between_lines(runs: list[Run], struck: list[Run]) -> tuple[dict[Run, Shift], set[Run]]:
    """The corrections over or under struck-out words, and the words that they replace."""
    shifts: dict[Run, Shift] = {}
    replaced: set[Run] = set()
    pairs = [
        (old.baseline - new.baseline, old, new)
        for old in struck
        for new in runs
        if _SAME_LINE < abs(old.baseline - new.baseline) / old.style.size <= _BETWEEN_LINES and _is_near(new, old, 0)
    ]
    for drop, old, new in sorted(pairs, key=lambda pair: (round(abs(pair[0])), -pair[0])):
        if old in replaced or new in shifts:
            continue
        olds, news = _row_of(old, struck), _row_of(new, runs)
        # A row of the table has a label, or a figure in a column where nothing is struck.
        if all(any(_is_near(each, other, _BESIDE) for other in olds) for each in news):
            shifts |= dict.fromkeys(news, (0, drop))
            replaced.update(other for other in olds if any(_is_near(each, other, 0) for each in news))
    return shifts, replaced


def _beside(runs: list[Run], struck: list[Run], replaced: set[Run]) -> dict[Run, Shift]:
    """Figures next to a struck-out one on its line, and in no column of their own."""
    shifts: dict[Run, Shift] = {}
    olds = [old for old in struck if _is_figure(old) and old not in replaced]
    marked = {run for old in olds for run in _row_of(old, runs)}
    others = [run for run in runs if run not in marked and _is_figure(run)] if olds else []

    def is_in_column(run: Run) -> bool:
        return sum(abs(other.end - run.end) < run.style.size / 2 for other in others) > 1

    for old in filter(is_in_column, olds):
        news = [run for run in _row_of(old, runs) if _is_figure(run) and _is_near(run, old, _BESIDE)]
        if len(news := [run for run in news if not is_in_column(run)]) == 1:
            shifts[news[0]] = (old.end - news[0].end, 0)
    return shifts


def _in_margin(runs: list[Run], struck: list[Run], replaced: set[Run]) -> dict[Run, Shift]:
    """Figures to the right of the whole table, in rows where just one figure is struck out."""
    olds = [old for old in struck if _is_figure(old) and old not in replaced]
    marked = {run for old in olds for run in _row_of(old, runs)}
    ends = [run.end for run in runs if run not in marked and _is_figure(run)] if olds else []
    shifts: dict[Run, Shift] = {}
    for old in olds if ends else []:
        row = _row_of(old, runs)
        news = [run for run in row if run.start > max(*ends, old.end) and _is_figure(run)]
        if len(news) == len(_row_of(old, olds)) == 1 and not any(_is_near(run, old, 0) for run in row):
            shifts[news[0]] = (old.end - news[0].end, 0)
    return shifts


def _off_their_line(runs: list[Run]) -> dict[Run, Shift]:
    """A field or a text box sets its figure by its own frame, and so a little above or below the label."""
    shifts: dict[Run, Shift] = {}
    labels = [run for run in runs if run.text.isalpha()]
    for run in filter(_is_figure, runs):
        before = [label for label in labels if label.style.turn == run.style.turn and label.end < run.start]
        if label := min(before, key=lambda label: abs(label.baseline - run.baseline), default=None):
            drop = label.baseline - run.baseline
            if _SAME_LINE < abs(drop) / label.style.size <= _NEXT_LINE:
                is_free = not any(_is_near(run, other, 0) for other in _row_of(label, runs))
                shifts |= {each: (0, drop) for each in _row_of(run, runs) if is_free and _is_near(each, run, 1)}
    return shifts


def _is_figure(run: Run) -> bool:
    return any(map(str.isdigit, run.text)) and not any(map(str.isalpha, run.text))


def _row_of(run: Run, runs: list[Run]) -> list[Run]:
    reach = _SAME_LINE * run.style.size
    return [each for each in runs if each.style.turn == run.style.turn and abs(each.baseline - run.baseline) <= reach]


def _is_near(new: Run, old: Run, ems: float) -> bool:
    """Across the page, whatever their lines."""
    gap = max(new.start, old.start) - min(new.end, old.end)
    return new.style.turn == old.style.turn and gap < ems * old.style.size
