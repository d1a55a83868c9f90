"""The charges of a KIID, and the costs of a PRIIPs KID."""

from extraction.funds.cells import FeeCell, Printed, figure_of
from extraction.funds.entries import FeeRow, entries_on
from extraction.funds.forms import key_pages
from extraction.funds.found_values import DOES_NOT_APPLY, NOT_REPORTED, found, missing, value_of
from extraction.funds.percentages import percentage_at
from extraction.funds.phrases import FundPage, FundPhrase
from extraction.layout.lines import Token
from extraction.layout.running_text import RunningText
from extraction.pages import Document
from extraction.text.labels import is_a
from extraction.text.vocabulary import mentions
from extraction.values import Value, plain

_KINDS = ("entry", "ongoing", "total_costs", "other")
_HIGHEST_RATE = 15


def read_key_costs(document: Document, prose: RunningText) -> dict[str, Value]:
    pages = [number for number in key_pages(document) if mentions("fund_document.key_costs", document.text(number))]
    sheets = [FundPage(document.page(number)) for number in pages]
    entries = [entry for sheet in sheets for entry in entries_on(sheet, _KINDS)]
    entry_charge = (
        _in_table(entries, "entry")
        or _in_sentence(prose, "fund_cue.of_amount_paid_in")
        or _waived(prose)
        or _nearby(sheets, "entry")
        or _after_name(prose, "entry")
    )
    ongoing = (
        _in_table(entries, "ongoing")
        or _in_sentence(prose, "fund_cue.of_value_per_year")
        or _nearby(sheets, "ongoing")
        or _after_name(prose, "ongoing")
    )
    return {
        "max_sales_charge": entry_charge or missing("The entry charge was not found."),
        "total_expense_ratio": ongoing or missing("The ongoing charges were not found."),
        "expense_example_1y": _cost_after_a_year(entries, sheets),
    }


def _in_table(entries: list[FeeRow], kind: str) -> Value | None:
    fitting = [entry for entry in entries if entry.kind == kind and _is_charge(entry.first)]
    if not fitting:
        return None
    # Prefer a figure beside its label: one under it is more often the next row's than a column's.
    best, *others = sorted(fitting, key=lambda entry: entry.transposed)
    value = value_of(best).with_runners_up(map(value_of, others))
    if best.first.printed is Printed.INAPPLICABLE:
        return value.doubted(DOES_NOT_APPLY)
    if any(other.first.amount != best.first.amount and not other.transposed for other in others):
        return value.doubted("The document gives more than one such charge.")
    return value


def _is_charge(cell: FeeCell) -> bool:
    return cell.is_rate and cell.amount <= _HIGHEST_RATE


def _in_sentence(prose: RunningText, key: str) -> Value | None:
    """The first percentage in the sentence that the regulation prescribes. A later one is for transaction costs."""
    values = (percentage_at(prose, cue.start, cue) for cue in prose.find(key))
    return next(filter(None, values), None)


def _waived(prose: RunningText) -> Value | None:
    return next((found("0", prose.spot(cue)) for cue in prose.find("fund_cue.no_entry_charge")), None)


def _nearby(sheets: list[FundPage], kind: str) -> Value | None:
    """The closest percentage to the right of the label, which may be anywhere in a paragraph that describes it."""
    for sheet in sheets:
        for label in sheet.phrases:
            if _opens_label(sheet, label, kind) and (cell := _closest_rate(sheet, label.whole)):
                page = sheet.page.number
                value = found(plain(cell.amount), cell.token.spot(page), label.whole.spot(page))
                return value.doubted("The figure stands in a description near its label, not in a cell of its own.")
    return None


def _after_name(prose: RunningText, kind: str) -> Value | None:
    for cue in prose.find(f"fund_row.{kind}"):
        rates = (percentage_at(prose, index, cue) for index in prose.sentence_after(cue.stop, longest=12))
        if rate := next(filter(None, rates), None):
            return rate.doubted("The figure stands in a sentence, not in the table of charges.")
    return None


def _opens_label(sheet: FundPage, phrase: FundPhrase, kind: str) -> bool:
    under = sheet.below(phrase)
    texts = (phrase.whole.text, f"{phrase.whole.text} {under.whole.text if under else ''}")
    return any(is_a(f"fund_row.{kind}", text) for text in texts)


def _closest_rate(sheet: FundPage, label: Token) -> FeeCell | None:
    tokens = (token for phrase in sheet.phrases for token in phrase.tokens if "%" in token.text)
    near = (
        token for token in tokens if token.left > label.left and abs(token.middle - label.middle) < 3 * label.height
    )
    cells = [cell for token in near if (cell := figure_of(token)) and _is_charge(cell)]
    return min(cells, key=lambda cell: abs(cell.token.middle - label.middle), default=None)


def _cost_after_a_year(entries: list[FeeRow], sheets: list[FundPage]) -> Value:
    """A KID's first column is an exit after one year. A KIID has no example."""
    entry = next((entry for entry in entries if entry.kind == "total_costs" and not entry.first.is_rate), None)
    if entry is None:
        labelled = any(is_a("fund_row.total_costs", phrase.whole.text) for sheet in sheets for phrase in sheet.phrases)
        return missing("The total costs after one year were not found.") if labelled else NOT_REPORTED
    heading = " ".join(phrase.whole.text for phrase in reversed(entry.sheet.above(entry.first.token, lines=4)))
    if mentions("fund_cue.one_year", heading):
        return value_of(entry)
    return value_of(entry).doubted("The column's heading does not say that it is for one year.")
