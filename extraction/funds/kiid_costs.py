"""The charges of a KIID, and the costs of a PRIIPs KID."""

from extraction.funds.cells import FeeCell, figure_of
from extraction.funds.fee_rows import FeeRow, rows_on
from extraction.funds.forms import key_pages
from extraction.funds.found_values import NOT_FOUND, NOT_REPORTED, found, missing, value_of
from extraction.funds.phrases import FundPage, FundPhrase
from extraction.funds.rates_in_text import percentage_at
from extraction.layout.lines import Token
from extraction.layout.running_text import RunningText
from extraction.pages import Document
from extraction.text.labels import is_a
from extraction.text.vocabulary import mentions
from extraction.values import Value, plain

_KINDS = ("entry", "ongoing", "total_costs", "other")
_HIGHEST_RATE = 15


def read_key_costs(document: Document, words: RunningText) -> dict[str, Value]:
    pages = [number for number in key_pages(document) if mentions("fund_document.key_costs", document.text(number))]
    layouts = [FundPage(document.page(number)) for number in pages]
    rows = [row for layout in layouts for row in rows_on(layout, _KINDS)]

    def charge(kind: str, in_sentence: Value | None) -> Value | None:
        return _in_table(rows, kind) or in_sentence or _nearby(layouts, kind) or _after_name(words, kind)

    waived = next((found("0", words.spot(cue)) for cue in words.find("fund_cue.no_entry_charge")), None)
    entry_charge = charge("entry", _in_sentence(words, "fund_cue.of_amount_paid_in") or waived)
    ongoing = charge("ongoing", _in_sentence(words, "fund_cue.of_value_per_year"))
    return {
        "max_sales_charge": entry_charge or missing("The entry charge was not found."),
        "total_expense_ratio": ongoing or missing("The ongoing charges were not found."),
        "expense_example_1y": _cost_after_a_year(rows, layouts),
    }


def _in_table(rows: list[FeeRow], kind: str) -> Value | None:
    fitting = [row for row in rows if row.kind == kind and _is_charge(row.first)]
    if not fitting:
        return None
    # Prefer a figure beside its label: one under it is more often the next row's than a column's.
    best, *others = sorted(fitting, key=lambda row: row.transposed)
    value = value_of(best).with_runners_up(map(value_of, others))
    if any(other.first.amount != best.first.amount and not other.transposed for other in others):
        return value.doubted("The document gives more than one such charge.")
    return value


def _is_charge(cell: FeeCell) -> bool:
    return cell.is_rate and cell.amount <= _HIGHEST_RATE


def _in_sentence(words: RunningText, key: str) -> Value | None:
    """The first percentage in the sentence that the regulation prescribes. A later one is for transaction costs."""
    values = (percentage_at(words, cue.start, cue) for cue in words.find(key))
    return next(filter(None, values), None)


def _nearby(layouts: list[FundPage], kind: str) -> Value | None:
    """The closest percentage to the right of the label, which may be anywhere in a paragraph that describes it."""
    for layout in layouts:
        for label in layout.phrases:
            if _opens_label(layout, label, kind) and (cell := _closest_rate(layout, label.whole)):
                page = layout.page.number
                value = found(plain(cell.amount), cell.token.spot(page), label.whole.spot(page))
                return value.doubted("The figure stands in a description near its label, not in a cell of its own.")
    return None


def _after_name(words: RunningText, kind: str) -> Value | None:
    for cue in words.find(f"fund_row.{kind}"):
        rates = (percentage_at(words, index, cue) for index in words.sentence_after(cue.stop, longest=12))
        if rate := next(filter(None, rates), None):
            return rate.doubted("The figure stands in a sentence, not in the table of charges.")
    return None


def _opens_label(layout: FundPage, phrase: FundPhrase, kind: str) -> bool:
    under = layout.below(phrase)
    texts = (phrase.whole.text, f"{phrase.whole.text} {under.whole.text if under else ''}")
    return any(is_a(f"fund_row.{kind}", text) for text in texts)


def _closest_rate(layout: FundPage, label: Token) -> FeeCell | None:
    tokens = (token for token in layout.tokens if "%" in token.text and token.left > label.left)
    near = (token for token in tokens if abs(token.middle - label.middle) < 3 * label.height)
    cells = [cell for token in near if (cell := figure_of(token)) and _is_charge(cell)]
    return min(cells, key=lambda cell: abs(cell.token.middle - label.middle), default=None)


def _cost_after_a_year(rows: list[FeeRow], layouts: list[FundPage]) -> Value:
    """A KID's first column is an exit after one year. A KIID has no example."""
    row = next((row for row in rows if row.kind == "total_costs" and not row.first.is_rate), None)
    if row is None:
        labelled = any(is_a("fund_row.total_costs", each.whole.text) for layout in layouts for each in layout.phrases)
        blank = NOT_REPORTED if _in_table(rows, "ongoing") else NOT_FOUND
        return missing("The total costs after one year were not found.") if labelled else blank
    heading = " ".join(phrase.whole.text for phrase in reversed(row.layout.above(row.first.token, lines=4)))
    if mentions("fund_cue.one_year", heading):
        return value_of(row)
    return value_of(row).doubted("The column's heading does not say that it is for one year.")
