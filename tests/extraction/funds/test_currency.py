import pytest

from extraction.fields import FieldSpec, FieldType
from extraction.run import extract
from tests.extraction.funds.test_key_documents import kid
from tests.extraction.funds.test_prospectuses import costs, cover
from tests.extraction.funds.typesetting import Read, text

FIELDS = [FieldSpec(name, name, FieldType.MONEY) for name in ("expense_example_1y", "net_assets")]
FREE = "We do not charge an entry fee."


def values_of(folder, story):
    return extract(Read(folder, story).document, doc_type="fund_prospectus", fields=FIELDS).values


@pytest.mark.parametrize(
    ("sentence", "currency"),
    [
        ("The fund is exposed to the local currency, the Canadian dollar. Class C $1,000 minimum.", "USD"),
        ("All amounts are stated in Canadian dollars.", "CAD"),
    ],
)
def test_a_prospectus_is_in_us_dollars_unless_it_declares_others(tmp_path, sentence, currency):
    found, blank = values_of(tmp_path, [*cover(), text(sentence), *costs()]).values()
    assert (found.text, found.currency, blank.text, blank.currency) == ("681", currency, None, currency)


@pytest.mark.parametrize(
    ("printed", "declared", "currency"),
    [
        ("GBP", "", "GBP"),
        ("€", "", "EUR"),
        ("HK$", "", "HKD"),
        ("$", "The share class currency is SGD.", "SGD"),
        ("kr", "Base currency: Norwegian kroner", "NOK"),
        ("kr", "", None),
    ],
)
def test_a_kids_cost_is_in_the_currency_that_stands_beside_it(tmp_path, printed, declared, currency):
    cost = values_of(tmp_path, [*kid(FREE, "TOP", printed), text(declared)])["expense_example_1y"]
    assert (cost.text, cost.currency) == ("458", currency)
