"""A filing's tables and text, indexed for lessons. Results are cached, since many lessons ask the same things."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from extraction.fields import WITH_READERS, FieldSpec, FieldType
from extraction.funds.sections import Section, sections_of
from extraction.geometry import Spot
from extraction.layout.marks import first_page_marks, is_form
from extraction.lessons.anchor_text import AnchorText
from extraction.lessons.kinds import Anchor
from extraction.lessons.printed.pages import PrintedPages
from extraction.lessons.result import LessonResult
from extraction.statements.candidate_pages import MAIN_KINDS
from extraction.statements.reading import Reading
from extraction.tables.model import Cell, Column, Row, StatementKind, Table
from extraction.text.labels import label_key, letters, relative_years
from extraction.text.likeness import names_amount_per_share, terms
from extraction.text.numbers import Unit, digits_in
from extraction.values import ApprovedFiling, Value

_LABEL_LENGTH = 200
_PER_SHARE_BELOW = 1000
_ENDS_IN_FIGURE = re.compile(r"[\d)%—–-] ?\r?$", re.M)
_YEAR = re.compile(r"(?:19|20)\d\d")
_WORD_FOLLOWS = re.compile(r"[,.]? [a-z]{2}")


def row_name(label: str, section: Sequence[str]) -> str:
    """The label or, for an unlabelled total, "Total" and the section that it closes."""
    return label or (f"Total {section[-1]}" if section else "")


class Grid:
    """A table with the name and key of each row. Years in them are relative, as lessons store them."""

    def __init__(self, table: Table, year: int | None) -> None:
        self.table = table
        self.labels = [relative_years(row.text, year)[:_LABEL_LENGTH] for row in table.rows]
        self.sections = [tuple(relative_years(each, year)[:_LABEL_LENGTH] for each in r.section) for r in table.rows]
        self.names = [row_name(label, section) for label, section in zip(self.labels, self.sections, strict=True)]
        self.keys = [label_key(name) for name in self.names]

    @cached_property
    def weights(self) -> dict[str, float]:
        """How much each word counts in a match. It is less for a word that many of the table's rows share."""
        counts = Counter(term for name in self.names for term in terms(name))
        return {term: 1 / math.sqrt(1 + math.log(count)) for term, count in counts.items()}

    def figures_in(self, column: Column) -> list["CellPosition"]:
        """The column's cells from the top down, without the blank ones."""
        return [CellPosition(self, index, column) for index, row in enumerate(self.table.rows) if row.cell(column)]

    def cells(self) -> Iterator[tuple["CellPosition", Cell]]:
        """Every printed figure, row by row."""
        columns = {column.index: column for column in self.table.columns}
        for index, row in enumerate(self.table.rows):
            for cell in row.cells:
                yield CellPosition(self, index, columns[cell.column]), cell

    def neighbour(self, index: int) -> str:
        return self.names[index] if 0 <= index < len(self.names) else ""

    def is_per_share(self, index: int) -> bool:
        cells = self.table.rows[index].cells
        if any(cell.unit == Unit.CENTS for cell in cells) or names_amount_per_share(self.names[index]):
            return True
        numbers = [cell.number for cell in cells if cell.number]
        return bool(numbers) and all(n.as_tuple().exponent == -2 and abs(n) < _PER_SHARE_BELOW for n in numbers)


@dataclass(frozen=True, slots=True)
class CellPosition:
    grid: Grid
    index: int
    column: Column

    @property
    def table(self) -> Table:
        return self.grid.table

    @property
    def row(self) -> Row:
        return self.table.rows[self.index]

    @property
    def name(self) -> str:
        return self.grid.names[self.index]

    @property
    def cell(self) -> Cell | None:
        return self.row.cell(self.column)

    @property
    def number(self) -> Decimal | None:
        return self.cell.number if self.cell else None

    def type_for(self, spec: FieldSpec, amount: Decimal) -> FieldType:
        """The type to read the cell as. An amount per share takes no scale, even in a field of plain money."""
        unscaled = self.grid.is_per_share(self.index) and abs(amount) <= abs(self.number or Decimal(0))
        return FieldType.PER_SHARE if unscaled and spec.type == FieldType.MONEY else spec.type


class FilingIndex:
    def __init__(self, reading: Reading, history: Sequence[ApprovedFiling] = (), labels: Iterable[str] = ()) -> None:
        self.reading = reading
        self.document = reading.document
        self.pages = range(1, self.document.page_count + 1)
        # As in `Brief.labels`.
        self.labels = set(labels)
        # What each anchor finds for a field on a page. A backtest tries the same anchors again and again.
        self.anchor_results: dict[tuple[Anchor, FieldSpec, int], list[LessonResult]] = {}
        self.printed = PrintedPages(self.document)
        # The filing as each fund of a prospectus sees it.
        self.parts: dict[Section, FilingIndex] = {}
        self._history = history
        self._grids: dict[int, Grid] = {}
        self._grids_by_page: dict[int, list[Grid]] = {}
        self._texts: dict[int, AnchorText] = {}
        self._having: dict[str, list[int]] = {}

    @cached_property
    def year(self) -> int | None:
        return self.reading.period_end.year if self.reading.period_end else None

    @cached_property
    def history(self) -> list[ApprovedFiling]:
        """The issuer's filings for earlier periods, the latest first."""
        end = self.reading.period_end or date.max
        earlier = [each for each in self._history if each.period_end and each.period_end < end]
        return sorted(earlier, key=lambda each: each.period_end or end, reverse=True)

    @cached_property
    def page_letters(self) -> dict[int, str]:
        return {number: letters(self.document.text(number)) for number in self.pages}

    @cached_property
    def tabular_letters(self) -> dict[int, str]:
        """Only the pages on which some lines end in a figure, as a table's do."""
        texts = ((number, self.document.text(number)) for number in self.pages)
        return {number: letters(text) for number, text in texts if len(_ENDS_IN_FIGURE.findall(text)) > 1}

    @cached_property
    def is_form(self) -> bool:
        """Reports and prospectuses are none, whatever their covers look like."""
        return self.reading.doc_type not in WITH_READERS and is_form(first_page_marks(self.document))

    @cached_property
    def sections(self) -> list[Section]:
        return sections_of(self.document)

    def pages_having(self, clue: str) -> list[int]:
        """The pages whose `letters` hold these."""
        if clue not in self._having:
            self._having[clue] = [number for number, text in self.page_letters.items() if clue in text]
        return self._having[clue]

    def anchor_text(self, page: int) -> AnchorText:
        if page not in self._texts:
            self._texts[page] = AnchorText.of(self.document.page(page))
        return self._texts[page]

    def without_history(self) -> "FilingIndex":
        twin = copy(self)
        twin.history = []
        return twin

    def grid(self, table: Table) -> Grid:
        if id(table) not in self._grids:
            self._grids[id(table)] = Grid(table, self.year)
        return self._grids[id(table)]

    def primaries(self, kind: StatementKind | None = None) -> list[Grid]:
        tables = (self.reading.primary(each) for each in ([kind] if kind else MAIN_KINDS))
        return [self.grid(table) for table in tables if table]

    def is_primary(self, grid: Grid) -> bool:
        return grid.table.kind is not None and self.reading.primary(grid.table.kind) is grid.table

    def grids_on(self, page: int) -> list[Grid]:
        if page not in self._grids_by_page:
            self._grids_by_page[page] = [self.grid(table) for table in self.reading.tables_on(page)]
        return self._grids_by_page[page]

    def value_at(self, position: CellPosition, field_type: FieldType) -> Value:
        return self.reading.value_at(position.table, position.row, position.column, field_type)

    def position_of(self, figure: Spot) -> CellPosition | None:
        for grid in self.grids_on(figure.page):
            for position, cell in grid.cells():
                if cell.spot.page == figure.page and cell.spot.box.hits(figure.box):
                    return position
        return None

    def pages_printing(self, amount: Decimal, *, in_tables: bool = False) -> list[int]:
        """Pages whose text has the amount's digits, at any scale and however they are grouped."""
        is_wanted = _looks_like_a_cell if in_tables else bool
        return [page for page in self.pages if any(map(is_wanted, digits_in(self.document.text(page), amount)))]


def sign_of(amount: Decimal | None) -> int:
    return 0 if not amount else 1 if amount > 0 else -1


def _looks_like_a_cell(match: re.Match[str]) -> bool:
    """Not a year, and not followed by a word."""
    return not _YEAR.fullmatch(match[0]) and not _WORD_FOLLOWS.match(match.string, match.end())
