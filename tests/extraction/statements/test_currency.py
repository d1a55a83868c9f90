"""The currency that a report is given."""

from tests.filings import Filing


def test_a_dollar_that_the_filing_does_not_explain_is_flagged(read_pages):
    currency = read_pages(Filing().income_statement())["currency"]

    assert (currency.text, currency.needs_attention) == ("USD", True)


def test_a_dollar_is_the_one_that_the_notes_declare(read_pages):
    currency = read_pages(Filing().income_statement(), ["The accounts are presented in Canadian dollars."])["currency"]

    assert (currency.text, currency.needs_attention) == ("CAD", False)


def test_an_issuer_s_name_is_not_its_currency(read_filing):
    assert read_filing(scale_note="Sterling Bancorp", footer="(in millions)")["currency"].text == "USD"
