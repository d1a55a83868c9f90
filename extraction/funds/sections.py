"""Which pages of a fund document are about which rows of `share_classes`."""

from dataclasses import dataclass

from extraction.funds.fee_table import opens_summary
from extraction.funds.forms import Form, form_of, key_pages
from extraction.funds.prospectus import funds_of
from extraction.geometry import Spot
from extraction.pages import Document


@dataclass(frozen=True, slots=True)
class Section:
    """One fund's. `rows` has each row's class, or None. `pages` are its own, and then a cover that it shares."""

    fund: str
    rows: tuple[str | None, ...]
    pages: tuple[int, ...]
    is_european: bool
    # The figures of its built-in columns.
    figures: frozenset[Spot] = frozenset()

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(filter(None, self.rows))


def sections_of(document: Document) -> list[Section]:
    """Their rows, one after another, are those of the table."""
    if form_of(document) is Form.KEY_INFORMATION:
        return [Section("", (None,), tuple(key_pages(document)), is_european=True)]
    funds = list(funds_of(document))
    if not funds:
        return []
    starts = [fund.opening.start for fund in funds]
    first = next((page for page in reversed(funds[0].opening) if opens_summary(document, page)), starts[0])
    # What follows the last fund's section is about all the funds.
    longest = max((end - start for start, end in zip([first, *starts[1:]], starts[1:], strict=False)), default=None)
    last = document.page_count + 1 if longest is None or funds[-1].has_own_cover else starts[-1] + longest + 1
    return [
        Section(
            fund.name.text or "",
            tuple(row["share_class"].text for row in fund.rows),
            (*range(start, min(end, document.page_count + 1)), *(() if fund.has_own_cover else range(1, first))),
            fund.is_umbrella,
            frozenset(cell.evidence.figure for row in fund.rows for cell in row.values() if cell.evidence),
        )
        for fund, start, end in zip(funds, starts, [*starts[1:], last], strict=True)
    ]
