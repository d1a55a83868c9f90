"""From what a model points at to a value. The model supplies no figure: each is read from the page."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from extraction.agent.driver.page_text import shown_lines
from extraction.capture import Figure, capture, value_of_words
from extraction.fields import FieldSpec
from extraction.layout.running_text import RunningText
from extraction.lessons.answers.marking import marked_answer, ticked_at
from extraction.lessons.filing_index import FilingIndex
from extraction.llm.hidden_text import is_hidden
from extraction.llm.messages import one_line
from extraction.locate import figures_printing
from extraction.statements.finders import FINDERS
from extraction.text.likeness import likeness
from extraction.text.numbers import cell_number, number_or_none
from extraction.values import Value, total

Sign = Literal["as_printed", "positive", "negative"]


class ToolError(Exception):
    """Its `result` goes back to the model, which may try again. `kind` is a word that it can act on."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.result = {"error": kind, "message": message}


@dataclass(frozen=True, slots=True)
class Citation:
    page: int
    printed: str
    row: str = ""
    sign: Sign = "as_printed"


def require_page(filing: FilingIndex, page: int) -> None:
    if not 1 <= page <= filing.document.page_count:
        raise ToolError("no_such_page", f"The pages run from 1 to {filing.document.page_count}.")


def cited_value(filing: FilingIndex, spec: FieldSpec, citation: Citation) -> Value:
    require_page(filing, citation.page)
    if not spec.type.is_numeric:
        return _words(filing, spec, citation)
    figure = _figure(filing, spec, citation)
    if position := filing.position_of(figure.spot):
        value = filing.value_at(position, spec.type)
    else:
        value = capture(filing.document, page=citation.page, boxes=[figure.spot.box], field=spec)
    return signed(value, citation.sign)


def cited_answer(filing: FilingIndex, spec: FieldSpec, citation: Citation, answer: str) -> Value:
    """A yes, a no or a choice. Where its words have a tick that can be read, the answer must be the ticked one."""
    require_page(filing, citation.page)
    words = _printed(filing, citation)
    try:
        value = marked_answer(
            filing, spec, citation.page, [word.box for word in words.words], spec.handler.parse(answer)
        )
    except ValueError as error:
        raise ToolError("not_a_value", one_line(str(error))) from None
    assert value.evidence is not None
    if ticked_at(filing, spec, value.evidence.figure) not in (None, value.text):
        raise ToolError("not_ticked", "Another option is the one that is ticked there.")
    return value


def signed(value: Value, sign: Sign) -> Value:
    return value if sign == "as_printed" else value.with_sign(negative=sign == "negative")


def cited_sum(filing: FilingIndex, spec: FieldSpec, citations: Sequence[Citation]) -> Value:
    terms = [cited_value(filing, spec, citation) for citation in citations]
    if len({term.evidence.figure for term in terms if term.evidence}) < len(terms):
        raise ToolError("bad_arguments", "Each term must be a different printed figure.")
    return total(terms)


def _figure(filing: FilingIndex, spec: FieldSpec, citation: Citation) -> Figure:
    withheld = [each.line.whole.box for each in shown_lines(filing.document, citation.page) if each.withheld]
    figures = [
        figure
        for amount in _amounts_spelt(citation.printed)
        for figure in figures_printing(filing.document, citation.page, amount)
        if abs(figure.number) == amount
        and not any(box.contains(*figure.spot.box.centre) for box in withheld)
        and not is_hidden(filing.document, figure.spot)
    ]
    if not figures:
        raise _not_there(citation)
    if spec.name in FINDERS:
        # A sentence can say anything, and these fields are defined as rows of a statement.
        figures = [figure for figure in figures if filing.position_of(figure.spot)]
        if not figures:
            raise ToolError("not_in_a_table", f"{spec.name} must be a figure in a statement's table.")
    return max(figures, key=lambda figure: likeness(figure.row.text, citation.row) if figure.row else 0.0)


def _amounts_spelt(printed: str) -> list[Decimal]:
    """Without sign or scale. "1.234" spells two, since the page decides which mark is the decimal one."""
    numbers = (cell_number(printed, mark) or number_or_none(printed, mark) for mark in ".,")
    return list(dict.fromkeys(abs(number.amount) for number in numbers if number))


def _printed(filing: FilingIndex, citation: Citation) -> RunningText:
    shown = (each.line for each in shown_lines(filing.document, citation.page) if not each.withheld)
    text = RunningText.of_lines(citation.page, shown)
    if (span := next(text.spelling(citation.printed), None)) is None:
        raise _not_there(citation)
    return RunningText(text.words[span.start : span.stop])


def _words(filing: FilingIndex, spec: FieldSpec, citation: Citation) -> Value:
    try:
        return value_of_words(_printed(filing, citation), spec)
    except ValueError:
        raise ToolError("not_a_value", f"Cite exactly one whole, unambiguous value of {spec.name}.") from None


def _not_there(citation: Citation) -> ToolError:
    return ToolError("not_on_page", f"Page {citation.page} does not print that. Copy the text exactly.")
