"""Click every printing of every labelled amount, and count the clicks that get the scale wrong without saying so.

    python -m benchmarks.clicks PDFS LABELS [--only REGEX] [--misses]

LABELS is as for `benchmarks.accuracy`. A printing is a figure of five or more characters that is the labelled amount
in units, thousands, millions or billions. It may be another figure with the same digits, which then counts as a miss.
Dates, texts, percentages and amounts per share have no scale, and are left out.
"""

import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from benchmarks.accuracy import Label, chosen_labels, parser_for, share
from extraction.capture import Figure, capture
from extraction.fields import FieldSpec, FieldType
from extraction.locate import figures_printing, pages_printing
from extraction.ocr.select import read_scan
from extraction.pages import Document
from extraction.pdf.document import open_document
from extraction.values import Value, as_amount

_FEWEST_CHARACTERS = 5
_SCALES = tuple(Decimal(1000) ** power for power in range(4))
# The labels give no types, so these are told by name.
_COUNT = re.compile(r"shares")
_UNSCALED = re.compile(r"eps|per_share|fee|ratio|charge|turnover|return|other_expenses|number|date")


@dataclass(frozen=True)
class Click:
    file: str
    field: str
    figure: Figure
    labelled: Decimal
    value: Value

    @property
    def right(self) -> bool:
        """The sign is left aside: a cost is rightly printed with a minus in one table, and without in another."""
        return abs(self.value.amount or 0) == abs(self.labelled)

    def __str__(self) -> str:
        verdict = "right" if self.right else f"WRONG, labelled {self.labelled}"
        place = f"“{self.figure.spot.text}” on page {self.figure.spot.page}"
        return f"{self.file} {self.field}: {place} gives {self.value.text}, {verdict}. {' '.join(self.value.doubts)}"


def _is_printing(figure: Figure, amount: Decimal) -> bool:
    """Its length is that of its digits and the marks between them, as in "8,861"."""
    is_long = len(f"{abs(figure.number):,}") >= _FEWEST_CHARACTERS
    return is_long and "%" not in figure.spot.text and abs(amount / figure.number) in _SCALES


def clicks_in(document: Document, label: Label) -> Iterator[Click]:
    for name, answer in label.fields.items():
        if _UNSCALED.search(name) or not (amount := as_amount(answer.value)):
            continue
        field = FieldSpec(name, name, FieldType.COUNT if _COUNT.search(name) else FieldType.MONEY)
        for page in pages_printing(document, field.handler, str(amount)):
            for figure in (each for each in figures_printing(document, page, amount) if _is_printing(each, amount)):
                try:
                    value = capture(document, page=page, boxes=[figure.spot.box], field=field)
                except ValueError as refusal:
                    value = Value(doubts=(str(refusal),))
                yield Click(label.file, name, figure, amount, value)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--cache", type=Path, help="keep page layouts here between runs")
    options = parser.parse_args()
    clicks: list[Click] = []
    with tempfile.TemporaryDirectory() as temporary:
        for label in chosen_labels(parser, options):
            cache = (options.cache or Path(temporary)) / Path(label.file).stem
            with open_document(options.pdfs / label.file, cache_dir=cache) as document:
                read_scan(document)
                own = list(clicks_in(document, label))
            clicks += own
            if options.misses:
                sys.stdout.writelines(f"{click}\n" for click in own if click.value.doubts or not click.right)
    print(share("right", [click.right for click in clicks]))
    print(share("wrong_without_warning", [not click.right and not click.value.doubts for click in clicks]))
    print(share("right_ones_that_warn", [bool(click.value.doubts) for click in clicks if click.right]))


if __name__ == "__main__":
    main()
