"""From what a model points at to a value. The model supplies no figure: each is read from the page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from extraction.agent.driver.page_text import shown_lines
from extraction.capture import Figure, capture, figures_on
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Spot
from extraction.layout.lines import Token, joined
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.signs import with_negation
from extraction.llm.hidden_text import is_hidden
from extraction.statements.currency import currency_named_in
from extraction.statements.finders import FINDERS
from extraction.text.folding import squashed
from extraction.text.likeness import likeness
from extraction.values import Evidence, Value, plain

Sign = Literal["as_printed", "positive", "negative"]


class ToolError(Exception):
    """Goes back to the model, which may try again. `kind` is a word that it can act on."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(frozen=True, slots=True)
class Citation:
    page: int
    printed: str
    row: str = ""
    sign: Sign = "as_printed"


def require_page(view: FilingIndex, page: int) -> None:
    if not 1 <= page <= view.document.page_count:
        raise ToolError("no_such_page", f"The pages run from 1 to {view.document.page_count}.")


def cited_value(view: FilingIndex, spec: FieldSpec, citation: Citation) -> Value:
    require_page(view, citation.page)
    if not spec.type.is_numeric:
        return _words(view, spec, citation)
    figure = _figure(view, spec, citation)
    if position := view.position_of(figure.spot):
        value = view.reading.value_at(position.table, position.row, position.column, spec.type)
    else:
        value = capture(view.document, page=citation.page, boxes=[figure.spot.box], field_type=spec.type)
    return signed(value, citation.sign)


def signed(value: Value, sign: Sign) -> Value:
    amount = value.amount or 0
    is_opposite = (sign == "positive" and amount < 0) or (sign == "negative" and amount > 0)
    return with_negation(value, not value.negated) if is_opposite else value


def summed(terms: Sequence[Value]) -> Value:
    figures = [term.evidence.figure for term in terms if term.evidence]
    first = terms[0]
    if first.evidence is None or len(set(figures)) < len(terms):
        raise ToolError("bad_arguments", "Each term must be a different printed figure.")
    total = sum((term.amount or Decimal(0) for term in terms), Decimal(0))
    evidence = replace(first.evidence, addends=tuple(figures[1:]))
    doubts = tuple(dict.fromkeys(doubt for term in terms for doubt in term.doubts))
    return replace(first, text=plain(total), evidence=evidence, comparatives=(), doubts=doubts)


def _figure(view: FilingIndex, spec: FieldSpec, citation: Citation) -> Figure:
    withheld = [each.line.whole.box for each in shown_lines(view.document, citation.page) if each.withheld]
    figures = [
        figure
        for figure in figures_on(view.document, citation.page)
        if _digits(figure.spot.text) == _digits(citation.printed)
        and not any(box.contains(*figure.spot.box.centre) for box in withheld)
        and not is_hidden(view.document, figure.spot)
    ]
    if not figures:
        raise _not_there(citation)
    if spec.name in FINDERS:
        # A sentence can say anything, and these fields are defined as rows of a statement.
        figures = [figure for figure in figures if view.position_of(figure.spot)]
        if not figures:
            raise ToolError("not_in_a_table", f"{spec.name} must be a figure in a statement's table.")
    return max(figures, key=lambda figure: likeness(figure.row.text, citation.row) if figure.row else 0.0)


def _digits(text: str) -> str:
    """Without signs, brackets and spaces. A dash, which has no digits, is itself."""
    return re.sub(r"[^\d.,]", "", text).strip(".,") or text.strip()


def _words(view: FilingIndex, spec: FieldSpec, citation: Citation) -> Value:
    tokens = [
        token for each in shown_lines(view.document, citation.page) if not each.withheld for token in each.line.tokens
    ]
    run = next(_runs_spelling(tokens, squashed(citation.printed)), None)
    if run is None:
        raise _not_there(citation)
    spot = joined(run).spot(citation.page)
    if spec.type == FieldType.DATE:
        try:
            return capture(view.document, page=spot.page, boxes=[token.box for token in run], field_type=spec.type)
        except ValueError:
            raise ToolError("not_a_date", "Cite one complete date whose day and month cannot be confused.") from None
    return Value(_currency(spot) if spec.name == "currency" else _trimmed(spot, citation), evidence=Evidence(spot))


def _runs_spelling(tokens: Sequence[Token], wanted: str) -> Iterator[Sequence[Token]]:
    """Whole words, in reading order, whatever the case and punctuation."""
    pieces = [squashed(token.text) for token in tokens]
    for start in (index for index, piece in enumerate(pieces) if piece and wanted.startswith(piece)):
        spelled, end = "", start
        while end < len(pieces) and len(spelled) < len(wanted):
            spelled, end = spelled + pieces[end], end + 1
        if spelled == wanted:
            yield tokens[start:end]


def _trimmed(spot: Spot, citation: Citation) -> str:
    """The page's own words, less any punctuation round them that the model did not cite."""
    return spot.text.strip("".join(set('.,;:()“”"') - {citation.printed[0], citation.printed[-1]}))


def _currency(spot: Spot) -> str:
    if code := currency_named_in(spot.text):
        return code
    raise ToolError("not_a_currency", "Cite a currency's code or its full name.")


def _not_there(citation: Citation) -> ToolError:
    return ToolError("not_on_page", f"Page {citation.page} does not print that. Copy the text exactly.")
