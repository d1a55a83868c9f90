"""Finding a form's items where each has lines of detail under it, which cut an ordinary table to pieces."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from extraction.layout.lines import Token, joined
from extraction.lessons.printed.bodies import Body, CutLine
from extraction.tables.blocks import Band
from extraction.text.folding import has_digit

_FEWEST_CELLS, _FEWEST_TEXTS = 4, 2
_IN_LINE = 0.7
_HEADED = 0.6


def records_in(lines: Sequence[CutLine], bodies: Sequence[Body]) -> Iterator[Body]:
    """Each set of lines that have one shape and a line of headings, unless one of `bodies` has them and no others."""
    shapes: list[list[int]] = []
    for index, line in enumerate(lines):
        if line.figures and len(line.cells) >= _FEWEST_CELLS and len(line.cells) - len(line.figures) >= _FEWEST_TEXTS:
            shape = next((each for each in shapes if _are_alike(lines[each[0]], line)), None)
            if shape is None:
                shapes.append(shape := [])
            shape.append(index)
    for shape in shapes:
        rows = [lines[index] for index in shape]
        headings = [each for each in lines[: shape[0]] if _heads(each, rows[0])]
        if headings and not any(_is_whole_in(body, rows, headings[-1]) for body in bodies):
            yield _under(max(reversed(headings), key=lambda each: _share(rows[0], each)), rows)


def _under(headings: CutLine, rows: Sequence[CutLine]) -> Body:
    """Crowded cells run together in some lines and not in others, so the headings alone decide the columns."""
    bands = [Band(cell.left, cell.right, []) for cell in headings.cells]
    cut = []
    for row in rows:
        cells: dict[int, list[Token]] = defaultdict(list)
        for cell in row.cells:
            touched = [index for index, band in enumerate(bands) if band.overlap(cell) > 0]
            nearest = min(range(len(bands)), key=lambda index: bands[index].distance(cell))
            for token in (each for each in row.line.tokens if cell.left <= each.centre <= cell.right):
                started = [index for index in touched if bands[index].left < token.right]
                cells[max(started, default=nearest)].append(token)
        cut.append(CutLine(row.line, tuple(map(joined, cells.values()))))
        for index, cell in zip(cells, cut[-1].cells, strict=True):
            bands[index].figures.append(cell)
    return Body([headings], cut, cut, [], bands)


def _share(line: CutLine, other: CutLine) -> float:
    """The share of the line's cells that stand under one of the other's."""
    return sum(any(cell.overlap(each) > 0 for each in other.cells) for cell in line.cells) / len(line.cells)


def _are_alike(model: CutLine, line: CutLine) -> bool:
    first, last = model.figures[-1], line.figures[-1]
    starts_alike = abs(model.cells[0].left - line.cells[0].left) < 3 * first.height
    return first.overlap(last) > 0 and starts_alike and min(_share(model, line), _share(line, model)) >= _IN_LINE


def _heads(line: CutLine, row: CutLine) -> bool:
    has_digits = any(has_digit(cell.text) for cell in line.cells)
    return len(line.cells) >= _FEWEST_CELLS and not has_digits and _share(row, line) >= _HEADED


def _is_whole_in(body: Body, rows: Sequence[CutLine], headings: CutLine) -> bool:
    own = [row for row in body.rows if len(row.cells) >= _FEWEST_CELLS]
    return [row.line for row in own] == [row.line for row in rows] and headings.line in [
        e.line for e in body.before[-3:]
    ]
