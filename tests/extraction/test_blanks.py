import msgspec
import pytest

from extraction.fields import FieldSpec, FieldType
from extraction.run import extract
from extraction.values import Blank, Value
from tests.extraction.funds.test_key_documents import kiid
from tests.extraction.funds.test_prospectuses import FEES, LOADS, costs, cover
from tests.extraction.funds.typesetting import Read
from tests.filings import Filing, opened, write_pages

NOT_FOUND, NOT_REPORTED = Blank.NOT_FOUND, Blank.NOT_REPORTED


def blanks_of(values):
    return {name: (value.blank, value.needs_attention) for name, value in values.items() if value.blank}


def test_only_a_statement_that_was_read_shows_that_a_line_is_not_reported(tmp_path):
    filing = Filing(labels={"eps_diluted": None, "shares": None, "cash": None})
    path = write_pages(tmp_path / "a.pdf", [filing.cover(), filing.income_statement(), filing.balance_sheet()])
    names = ("revenue", "eps_diluted", "cash", "operating_cash_flow", "backlog")
    with opened(path) as document:
        fields = [FieldSpec(name, name, FieldType.MONEY) for name in names]
        values = extract(document, doc_type="annual_report", fields=fields).values
    assert blanks_of(values) == {"eps_diluted": (NOT_REPORTED, False)} | dict.fromkeys(names[2:], (NOT_FOUND, True))


def test_a_fee_table_shows_what_it_lacks_only_if_it_was_read_to_its_total(tmp_path_factory):
    whole, cut = (
        blanks_of(Read(tmp_path_factory.mktemp("fund"), cover() + costs(FEES[:rows], LOADS[2:])).values)
        for rows in (5, 4)
    )
    assert whole["net_expense_ratio"] == whole["max_sales_charge"] == (NOT_REPORTED, False)
    assert cut["net_expense_ratio"] == cut["max_sales_charge"] == whole["isin"] == (NOT_FOUND, False)


def test_what_is_never_looked_for_in_a_kiid_is_not_found_and_not_flagged(tmp_path):
    unread = dict.fromkeys(("ticker", "management_fee", "net_expense_ratio", "portfolio_turnover"), (NOT_FOUND, False))
    assert blanks_of(Read(tmp_path, kiid("English")).values) == unread | {"expense_example_1y": (NOT_REPORTED, False)}


def test_an_absence_that_is_doubted_is_only_not_found():
    assert Value(absent=True).doubted("This may be a summary.").blank == NOT_FOUND


@pytest.mark.parametrize(
    ("stored", "blank"),
    [
        ({"confidence": 0.93}, NOT_FOUND),
        ({"origin": "reviewer"}, NOT_REPORTED),
        ({"origin": "memory"}, NOT_REPORTED),
        ({"origin": "memory", "doubts": ["A suggestion."]}, NOT_FOUND),
        ({"unreadable": True}, Blank.UNREADABLE),
        ({"text": "0"}, None),
    ],
)
def test_an_earlier_releases_blank_is_not_reported_only_on_the_word_of_a_person_or_a_fact(stored, blank):
    assert msgspec.convert(stored, Value).blank == blank
