"""Each fund's fee table in a prospectus, and the share classes that it lists."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from extraction.funds.cells import FeeCell
from extraction.funds.class_names import names_in_heading
from extraction.funds.fee_rows import FeeRow, kind_of, rows_on
from extraction.funds.forms import Form, every_fee_page, form_of
from extraction.funds.headings import Headings, headings_of, spot_over
from extraction.funds.phrases import TIGHT_GAP, USUAL_GAP, FundPage, FundPhrase, fund_page
from extraction.geometry import Spot
from extraction.pages import Document, pages_from, printed_lines
from extraction.text.labels import is_a
from extraction.text.vocabulary import mentions

_KINDS = (
    "net",
    "gross",
    "management_total",
    "management",
    "deferred",
    "sales_charge",
    "entry",
    "no_shareholder_fees",
    "distribution",
    "ongoing",
    "other",
    "waiver",
)
_HIGHEST_RATE = 60
_SECTION_PAGES = 4


@dataclass(frozen=True, eq=False)
class Block:
    """The operating expenses of some classes. A wide table is printed in several. `start` is its first fee."""

    start: FeeRow
    rows: list[FeeRow]

    def row(self, *kinds: str) -> FeeRow | None:
        return next((row for kind in kinds for row in self.rows if row.kind == kind), None)

    @property
    def widest(self) -> FeeRow:
        return max(self.start, self.row("gross") or self.start, key=lambda row: len(row.cells))

    @property
    def is_whole(self) -> bool:
        """Whether it was read from its first fee to its total. Only then does it show that a row is not printed."""
        return bool(self.row("management") and self.row("gross"))


@dataclass(frozen=True, eq=False)
class ShareClass:
    """`index` is its place among the figures of its block's widest row."""

    name: str | None
    heading: Spot | None
    block: Block
    index: int


@dataclass(frozen=True)
class FeeTable:
    """One fund's. `layouts` and `rows` run from the page before its operating expenses to before the next fund's."""

    document: Document
    classes: list[ShareClass]
    rows: list[FeeRow]
    layouts: list[FundPage]
    # Another fee table begins on its last page, and is not of more classes of this fund.
    has_more: bool = False

    @property
    def start(self) -> FeeRow:
        return self.classes[0].block.start

    @property
    def last_page(self) -> int:
        return (self.classes[-1].block.row("net", "gross") or self.classes[-1].block.start).page

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.classes if each.name)

    def cells(self) -> Iterator[tuple[FundPage, FeeCell]]:
        """Every figure, labelled or not, from the table's page on."""
        for layout in self.layouts:
            if layout.page.number >= self.start.page:
                yield from ((layout, cell) for phrase in _in_tables(layout) for cell in phrase.cells)

    def headings(self, layout: FundPage, cell: FeeCell) -> Headings:
        if cell not in self._headings:
            self._headings[cell] = headings_of(self.document, layout, cell.token)
        return self._headings[cell]

    def own_cell(self, row: FeeRow, share_class: ShareClass) -> FeeCell | None:
        """In a row of the class's own block."""
        if len(row.cells) == len(share_class.block.widest.cells):
            return row.cells[share_class.index]
        return self.named_cell(row, share_class) if self.names else row.cells[0] if not share_class.index else None

    def named_cell(self, row: FeeRow, share_class: ShareClass) -> FeeCell | None:
        """The cell whose heading names the class, or else the one that is for all other classes."""
        headed = [(cell, self.headings(row.layout, cell)) for cell in row.cells]
        own = (cell for cell, headings in headed if share_class.name in headings.classes(self.names))
        return next(own, None) or next((cell for cell, headings in headed if headings.is_for_every_class), None)

    @cached_property
    def _headings(self) -> dict[FeeCell, Headings]:
        return {}


def fee_tables(document: Document) -> Iterator[FeeTable]:
    """In printed order. Pages are laid out only as tables are asked for."""
    done, is_umbrella = 0, form_of(document) is Form.UMBRELLA
    for page in every_fee_page(document):
        if page <= done or not (table := _best_table(document, page, done)):
            continue
        # After the summaries, a prospectus lists its funds' advisory fees and expense limits in tables of their own.
        is_in_summary = any(opens_summary(document, near) for near in pages_from(document, page - 1, 2))
        if table.classes[0].block.is_whole or is_in_summary or is_umbrella or not done:
            done = table.last_page
            yield table


def _best_table(document: Document, page: int, done: int) -> FeeTable | None:
    """Headings that stand close together are parted only if the table is not read without that."""
    partial, is_umbrella = None, form_of(document) is Form.UMBRELLA
    for table in filter(None, (_table_from(document, page, done, gap) for gap in (USUAL_GAP, TIGHT_GAP))):
        block = table.classes[0].block
        if block.is_whole or (is_umbrella and block.row("entry") and block.row("distribution")):
            return table
        partial = partial or table
    return partial


def _table_from(document: Document, page: int, done: int, gap: float) -> FeeTable | None:
    """`done` is the last page of the table before."""
    # Long footnotes may put the shareholder fees two pages before the operating expenses.
    back = 2 if page > 2 and mentions("fund_cue.load", document.text(page - 2)) else 1
    numbers = [number for number in pages_from(document, page - back, _SECTION_PAGES + back) if number > done]
    layouts: list[FundPage] = []
    rows: list[FeeRow] = []
    for number in numbers:
        has_started = any(row.kind in ("management", "gross") and row.page >= page for row in rows)
        if number > page + 1 and not has_started:
            return None
        if has_started and opens_summary(document, number):
            break
        layouts.append(fund_page(document.page(number), gap))
        rows += _rows_on(layouts[-1])
    classes: list[ShareClass] = []
    for block in _blocks([row for row in rows if row.page >= page]):
        more = _classes_of(document, block)
        if classes and not _goes_on(classes, more):
            end = max(block.start.page - 1, classes[-1].block.start.page)
            rows, layouts = [row for row in rows if row.page <= end], [e for e in layouts if e.page.number <= end]
            table = FeeTable(document, classes, rows, layouts)
            return replace(table, has_more=block.start.page <= table.last_page and block.is_whole)
        classes += more
    return FeeTable(document, classes, rows, layouts) if classes else None


def kind_of_row(label: str) -> str | None:
    return kind_of(label, _KINDS)


def opens_summary(document: Document, page: int) -> bool:
    """Whether the page has the heading that a fund's summary begins with."""
    lines = (line.partition(":")[0] for line in printed_lines(document.text(page)))
    return any(len(line) < 50 and line[:1].isupper() and is_a("fund_cue.objective", line) for line in lines)


@lru_cache(maxsize=16)
def _rows_on(layout: FundPage) -> list[FeeRow]:
    """In reading order, on a page of two columns too."""
    rows = [row for row in rows_on(layout, _KINDS) if row.kind == "other" or _is_fee(row.first)]
    middle = 0.45 * layout.page.width
    across = [row for row in rows if not row.transposed]
    is_left = [row.cells[-1].token.right < 1.2 * middle for row in across]
    in_columns = any(is_left) and len(across) == len(rows)
    return sorted(rows, key=lambda row: (in_columns and row.first.token.left > 1.2 * middle, row.first.token.middle))


def _in_tables(layout: FundPage) -> list[FundPhrase]:
    """The page's phrases without its number."""
    lines = [line for line in layout.lines if line]
    is_numbered = bool(lines) and len(lines[-1]) == 1 and lines[-1][0].whole.text.isdigit()
    return layout.phrases[:-1] if is_numbered else layout.phrases


def _is_fee(cell: FeeCell) -> bool:
    return cell.bare and cell.is_rate and cell.amount < _HIGHEST_RATE


def _blocks(rows: list[FeeRow]) -> Iterator[Block]:
    """Each runs up to the next management fee after its total. A transposed table's columns are in no useful order."""
    has_totals = any(row.kind == "gross" for row in rows)
    while start := next((row for row in rows if row.kind in ("management", "gross")), None):
        peers = [row for row in rows if _are_peers(row, start)]
        if start.kind == "gross":
            start = next((row for row in peers if row.kind == "management"), start)
        own, rows = peers or [start], [row for row in rows[rows.index(start) + 1 :] if row not in peers]
        for row in rows:
            is_closed = not has_totals or any(each.kind == "gross" for each in own)
            if is_closed and any(each.kind == "management" for each in rows if each is row or _are_peers(each, row)):
                break
            own.append(row)
        rows = [row for row in rows if row not in own]
        yield Block(start, own)


def _are_peers(one: FeeRow, other: FeeRow) -> bool:
    """Whether both are columns of one transposed table."""
    if not (one.transposed and other.transposed and one.page == other.page):
        return False
    return one.first.token.top < other.cells[-1].token.bottom and other.first.token.top < one.cells[-1].token.bottom


def _classes_of(document: Document, block: Block) -> list[ShareClass]:
    row, classes = block.widest, []
    for index, cell in enumerate(row.cells):
        headings = headings_of(document, row.layout, cell.token)
        names, heading = _names(headings.line[:1] if row.transposed else headings.column, alone=len(row.cells) == 1)
        classes += [ShareClass(name, heading, block, index) for name in names] or [ShareClass(None, None, block, index)]
    return classes


def _names(stack: Sequence[Spot], *, alone: bool) -> tuple[list[str], Spot | None]:
    """From as many lines of a heading as name classes, counted from the nearest."""
    for count in range(len(stack), 0, -1):
        whole = spot_over(stack[:count][::-1])
        if names := names_in_heading(whole.text, alone=alone):
            return names, whole
    return [], None


def _goes_on(classes: list[ShareClass], more: list[ShareClass]) -> bool:
    """Whether the block has more classes of the same fund."""
    names = [each.name for each in (*classes, *more)]
    is_near = more[0].block.start.page - classes[-1].block.start.page <= 1
    return is_near and None not in names and len(set(names)) == len(names)
