"""The labelled figure of a prospectus that a field names, such as a fee table's row."""

from extraction.fields import FieldSpec, FieldType
from extraction.funds.cells import CellKind
from extraction.funds.fee_rows import FeeRow, possible_rows
from extraction.funds.found_values import value_of
from extraction.funds.phrases import FundPage
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.guess.names import Printed
from extraction.lessons.guess.wanted import Wanted
from extraction.text.likeness import stems
from extraction.values import Value

_PAGES_TO_LAY_OUT = 3
_LINES_OF_A_LABEL = 2


def guess_fee(filing: FilingIndex, spec: FieldSpec, wanted: Wanted) -> Value | None:
    """The first share class's, on the first page that has such a row."""
    clues = [stems(each) for each in wanted.wordings if stems(each)]
    pages = [page for page, text in filing.page_letters.items() if any(_has_most(text, clue) for clue in clues)]
    likely = (page for page in pages if _has_label(filing.document.text(page), wanted, clues))
    for _, page in zip(range(_PAGES_TO_LAY_OUT), likely, strict=False):
        rows = (row for row in possible_rows(FundPage(filing.document.page(page))) if _is_of_type(row, spec))
        if found := [(fit, row) for row in rows if (fit := wanted.fit_of(Printed(row.label.text)))]:
            fit, row = max(found, key=lambda pair: pair[0].score)
            return value_of(row).doubted(fit.reason(row.label.text, f"on page {page}"))
    return None


def _has_most(text: str, clue: frozenset[str]) -> bool:
    return 2 * sum(stem in text for stem in clue) > len(clue)


def _has_label(text: str, wanted: Wanted, clues: list[frozenset[str]]) -> bool:
    """Whether some line of the plain text, alone or with the next, could be the label. It spares laying pages out."""
    lines = text.splitlines()
    runs = (" ".join(lines[at : at + n]) for at in range(len(lines)) for n in range(1, _LINES_OF_A_LABEL + 1))
    return any(wanted.fit_of(Printed(run)) for run in runs if any(_has_most(run.lower(), clue) for clue in clues))


def _is_of_type(row: FeeRow, spec: FieldSpec) -> bool:
    cell = row.first
    return cell.bare and (cell.is_rate if spec.type == FieldType.PERCENT else cell.kind is not CellKind.PERCENT)
