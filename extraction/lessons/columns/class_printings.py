"""Where a fund's pages print values for its share classes: in the cells of tables, and in sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

from extraction.errors import NotUnderstoodError
from extraction.field_types import Conventions
from extraction.fields import FieldSpec, FieldType
from extraction.funds.cells import CellKind, FeeCell
from extraction.funds.class_names import mention_in
from extraction.funds.fee_rows import UNFINISHED, is_whole_label, possible_rows
from extraction.funds.fee_table import kind_of_row
from extraction.funds.found_values import found
from extraction.funds.headings import headings_of, spot_over
from extraction.funds.phrases import FundPage, fund_page
from extraction.funds.sections import Section
from extraction.layout.lines import Token
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import Anchor
from extraction.statements.reading import Reading
from extraction.text.equality import ABBREVIATION
from extraction.text.labels import is_a, letters
from extraction.text.numbers import Unit
from extraction.values import Value, plain

# How a figure is measured, which no two prospectuses word alike.
_EXPLANATION = re.compile(r"\((?:[^()\s]+ ){4,}[^()]*\)?|\bas (?:a )?(?:%|percent).*")
_NIL_WORDS = {CellKind.NONE: "none", CellKind.INAPPLICABLE: "n/a"}
# As shares of the page's width. What starts further left is in another column.
_INDENT, _WIDEST_INDENT = 0.003, 0.05
_LONGEST_TEXT = 8
_LONGEST_PASSAGE = 400


@dataclass(frozen=True, slots=True)
class Printing:
    """One value with its printed sign, and the words that say what it is, without the names of fund and classes."""

    value: Value
    classes: tuple[str, ...]
    # The ways to read the label of its line, which may be wrapped. The likeliest is first.
    lines: tuple[str, ...] = ("",)
    column: str = ""
    passage: str = ""
    # What stands for a figure: "none", "n/a" or "-".
    nil: str = ""
    is_for_every_class: bool = False
    # Whether its line is the first of those that its classes have in the table.
    on_first_line: bool = False

    @property
    def page(self) -> int:
        return self.value.evidence.figure.page if self.value.evidence else 0


_CELLS: WeakKeyDictionary[Reading, dict[object, list[Printing]]] = WeakKeyDictionary()


def cells_on(filing: FilingIndex, spec: FieldSpec, section: Section, page: int) -> list[Printing]:
    """From the top down. They are kept, since each wording of each lesson asks for them."""
    known = _CELLS.setdefault(filing.reading, {})
    if (key := (spec.handler, section, page)) not in known:
        known[key] = list(_cells(filing, spec, section, fund_page(filing.document.page(page))))
    return known[key]


def passages_on(filing: FilingIndex, spec: FieldSpec, section: Section, page: int) -> Iterator[Printing]:
    """The values of each sentence, paired in their order with the classes that it names. A lone one may have none."""
    if not spec.handler.has_own_form:
        return
    words, start = filing.anchor_text(page), 0
    unit = Unit.PERCENT if spec.type == FieldType.PERCENT else Unit.CURRENCY if spec.handler.has_currency else None
    printed = words.printed(spec.handler, Anchor(""))
    printed = {at: each for at, each in printed.items() if not (unit and each.number) or each.number.has(unit)}
    for end, text in enumerate(words.texts, 1):
        if end < len(words.texts) and not (text.endswith(".") and not ABBREVIATION.search(text)):
            continue
        spans = [range(at, each.end) for at, each in printed.items() if start <= at < end]
        spans = [span for span in spans if not any(span.start in other[1:] for other in spans)]
        edges = [start, *(edge for span in spans for edge in (span.start, span.stop)), end]
        between = [words.between(*pair) for pair in zip(edges[::2], edges[1::2], strict=True)] if spans else []
        mentions = [mention_in(each, section.classes, section.fund) for each in between]
        passage = " ".join(each.rest for each in mentions if each.rest)[-_LONGEST_PASSAGE:]
        groups = [each.names for each in mentions if each.names]
        if len(groups) != len(spans):
            groups = [(name,) for names in groups for name in names] or [()]
        if len(groups) == len(spans):
            for span, names in zip(spans, groups, strict=True):
                yield Printing(found(printed[span.start].text, words.spot(span)), names, passage=passage)
        start = end


def _cells(filing: FilingIndex, spec: FieldSpec, section: Section, layout: FundPage) -> Iterator[Printing]:
    def rest(text: str) -> str:
        words = mention_in(_EXPLANATION.sub("", text), section.classes, section.fund).rest
        # The one row of a fund without classes may be called "Fund", or by a name that the fee table does not print.
        is_name = not section.classes and (is_a("fund_class.owner", words) or is_a("fund_class.usual", words))
        return "" if is_name or is_a("fund_class.all", text) else words

    # Where each group of classes begins, in each table, which is known by where its headings stand.
    tops: dict[object, float] = {}
    for token, text, cell in _readable(spec, layout, Conventions(day_first=section.is_european)):
        headings = headings_of(filing.document, layout, token)
        own = headings.line_text
        labels = [each for each in _wrapped_labels(layout).get(cell, ()) if _may_be_label(each, own)] or [own]
        titles = (each for each in headings.titles if headings.line[0].box.left - each.box.left < _WIDEST_INDENT)
        if own and not rest(own) and (title := next(titles, None)) and rest(title.text):
            # The line only names the class, and a title above it may say what its figures are.
            is_indented = headings.line[0].box.left > title.box.left + _INDENT
            labels.insert(0 if is_indented else len(labels), title.text)
        if not (headings.line or headings.column):
            continue
        column = spot_over(headings.column[::-1]) if headings.column else None
        classes = headings.classes(section.classes, section.fund)
        is_class_column = bool(mention_in(headings.column_text, section.classes).names)
        table = (column.page, round(column.box.bottom * 50), is_class_column) if column else None
        yield Printing(
            found(text, token.spot(layout.page.number), next(iter(headings.line), None), column),
            classes,
            tuple(dict.fromkeys(map(rest, labels))),
            rest(headings.column_text),
            nil=_nil_of(cell) if cell else "",
            is_for_every_class=headings.is_for_every_class,
            on_first_line=token.top < tops.setdefault((table, classes), token.middle),
        )


def _readable(
    spec: FieldSpec, layout: FundPage, conventions: Conventions
) -> Iterator[tuple[Token, str, FeeCell | None]]:
    """Whatever on the page could be a cell of the column's type, with its text."""
    for phrase in layout.phrases:
        cells = [cell for cell in phrase.cells if cell.bare or spec.type == FieldType.PERCENT]
        if spec.type.is_numeric:
            fitting = (cell for cell in cells if _is_of_type(cell, spec))
            yield from ((cell.token, plain(-cell.amount if cell.negative else cell.amount), cell) for cell in fitting)
        elif cells and cells[0].kind in _NIL_WORDS:
            yield phrase.whole, phrase.whole.text, cells[0]
        elif len(phrase.tokens) <= _LONGEST_TEXT:
            printed = spec.handler.read(phrase.whole.text.split(), 0, conventions)
            with suppress(NotUnderstoodError):
                yield from [(phrase.whole, spec.handler.parse(printed.text), None)] if printed else ()


def _nil_of(cell: FeeCell) -> str:
    return "" if cell.kind not in _NIL_WORDS else _NIL_WORDS[cell.kind] if letters(cell.token.text) else "-"


def _is_of_type(cell: FeeCell, spec: FieldSpec) -> bool:
    if spec.type == FieldType.PERCENT:
        return cell.is_rate
    return cell.kind is not CellKind.PERCENT or (not spec.handler.is_large and "%" not in cell.token.text)


@lru_cache(maxsize=16)
def _wrapped_labels(layout: FundPage) -> dict[FeeCell | None, list[str]]:
    """A label opens with a capital and closes its brackets. Of those that do, the shortest is the likeliest."""
    labels = defaultdict(list)
    for row in possible_rows(layout):
        for cell in () if row.transposed else row.cells:
            labels[cell].append(row.label.text)
    return {
        cell: sorted((text for text in texts if is_whole_label(text) and not _is_part(text, texts)), key=len)
        for cell, texts in labels.items()
    }


def _may_be_label(label: str, line: str) -> bool:
    """`line` is the words nearest to the figure, which prose in the page's other column does not have.

    A capital under a finished line opens the next label. "Shares" alone ends a label, and names no class.
    """
    below = label.partition(line)[2].strip() if line else ""
    is_next = below[:1].isupper() and not UNFINISHED.search(line)
    return line in label and not (is_next or is_a("fund_class.word", label))


def _is_part(label: str, others: list[str]) -> bool:
    """Whether it is the end of a longer label: what stands above is unfinished, or the two are a known row."""
    heads = {other: other.removesuffix(f" {label}") for other in others if other.endswith(f" {label}")}
    return any(
        UNFINISHED.search(head) or ((kind := kind_of_row(whole)) and (kind != "other" or not kind_of_row(head)))
        for whole, head in heads.items()
    )
