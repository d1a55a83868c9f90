"""A corrected sales charge or ticker is right in the family's next prospectus."""

import pytest

from tests.documents import approve, row, type_in
from tests.extraction.funds.prospectus import DEFERRED, prospectus, title
from tests.extraction.funds.typesetting import heading, text, typeset

pytestmark = pytest.mark.django_db
COMMISSION = "Selling commission on new money (as a percentage of the price that you pay for the shares)"


def receive(team, fund, line="", **options):
    story = prospectus([*title(), heading(f"Blue Heron {fund} Fund", 18), text(line)], **options)
    return team.settled(team.inbox.upload(typeset(team.inbox.folder / f"{fund}.pdf", story).read_bytes()))


def correct(team, document, field, right):
    assert row(document, field).text != right
    type_in(document, field, right, team.reviewer, page=1, literal=True)
    approve(document, team.reviewer)
    team.settled()


def fees(first, other="None"):
    return [(COMMISSION, first, other), (DEFERRED, "None", "1.00%"), ("Exchange fee", "None", "None")]


@pytest.mark.parametrize(
    ("printed", "right", "width"), [("5.75%", "5.75", 150), ("None", "0", 150), ("None", "0", 400), ("3%", "3", 400)]
)
def test_a_corrected_sales_charge_is_right_in_the_next_prospectuses(team, printed, right, width):
    correct(team, receive(team, "Income", fees=fees(printed), width=width), "max_sales_charge", right)
    later = {
        "Growth": {"fees": fees("4.25%", "1.00%"), "width": 230},
        "Value": {"fees": fees("None"), "width": 120, "valign": "TOP"},
        "Bond": {"fees": fees("2.50%(1)"), "width": 100, "valign": "MIDDLE"},
    }
    found = [row(receive(team, fund, **options), "max_sales_charge").text for fund, options in later.items()]
    assert found == ["4.25", "0", "2.5"]


@pytest.mark.parametrize("line", ["Quoted as {} on the exchange", "Retail {}", "Class I: BHIIX Retail: {}"])
def test_a_corrected_ticker_is_right_in_the_next_prospectus(team, line):
    correct(team, receive(team, "Income", line.format("BHIN")), "ticker", "BHIN")
    assert row(receive(team, "Growth", line.replace("BHIIX", "BHGIX").format("BHGR")), "ticker").text == "BHGR"
