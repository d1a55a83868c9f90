from datetime import date
from decimal import Decimal

from memory.issuers.registry import find_issuer, find_or_create_issuer
from memory.models import Issuer
from reviewapp.demo.prospectus import prospectus
from tests.reviewapp.screens.filings import address, post, save


def test_an_issuers_page_shows_approved_values_over_time_and_what_was_learned(filed, as_reviewer, run_jobs):
    earlier = filed(period_end=date(2023, 12, 31), figures={"revenue": 80000})
    earliest = filed(period_end=date(2022, 12, 31), figures={"revenue": 83200})
    later, _waiting = filed(), filed(period_end=date(2025, 12, 31))
    save(as_reviewer, later, "capital_expenditure", kind="signed", negative=True)
    for document in (earliest, earlier, later):
        post(as_reviewer, document, "approve", reason="As printed")
    run_jobs()

    page = as_reviewer.get(f"/issuers/{later.issuer_id}")

    [series] = page.context["series"]
    revenue = next(row for row in series.rows if row.field.name == "revenue")
    assert [value.text for value in revenue.values] == ["86400000000", "80000000000", "83200000000"]
    assert (revenue.change, revenue.trend) == (Decimal("0.08"), "0.0,8.0 32.0,16.0 64.0,0.0")
    assert ">Change<" in page.text
    [episode] = page.context["episodes"]
    assert "negative" in episode.sentence


def test_a_fund_is_compared_with_itself_and_never_with_another_of_its_family(filed, as_reviewer):
    own, other, latest = (filed(prospectus(year).content) for year in (2022, 2023, 2024))
    save(as_reviewer, other, "fund_name", kind="typed", text="Another Fund")
    for document in (own, other):
        post(as_reviewer, document, "approve", reason="As printed")

    cards = {card.field.name: card for card in as_reviewer.get(address(latest)).context["panel"].cards}

    assert cards["portfolio_turnover"].earlier.period_end == own.period_end
    assert ">Change<" not in as_reviewer.get(f"/issuers/{latest.issuer_id}").text


def test_aliases_are_added_searched_and_removed(as_reviewer):
    issuer, other = find_or_create_issuer("Harbour Mills plc"), find_or_create_issuer("Other Ltd")

    as_reviewer.post(f"/issuers/{issuer.pk}/aliases", {"name": "Quay Flour"})
    assert [row[0] for row in as_reviewer.get("/issuers?q=flour").context["rows"]] == [issuer]
    assert [row[0] for row in as_reviewer.get("/issuers?q=flour%00").context["rows"]] == [issuer]
    assert "Harbour Mills plc" in as_reviewer.get("/issuers/names?issuer=quay").text
    assert (
        "already a name of"
        in as_reviewer.post(f"/issuers/{other.pk}/aliases", {"name": "Quay Flour"}, follow=True).text
    )

    as_reviewer.post(f"/issuers/{issuer.pk}/aliases/{issuer.names.get(name='Quay Flour').pk}/remove")
    assert find_issuer("Quay Flour") is None


def test_an_admin_merges_one_issuer_into_another(filed, as_reviewer, client_for, admin):
    document, kept = filed(), find_or_create_issuer("Harbour Mills plc")
    merge, merger = f"/issuers/{document.issuer_id}/merge", client_for(admin)
    assert as_reviewer.post(merge, {"issuer": kept.name}).status_code == 403
    assert "No issuer is called" in merger.post(merge, {"issuer": "Nobody"}, follow=True).text

    assert merger.post(merge, {"issuer": kept.name}).url == f"/issuers/{kept.pk}"

    assert list(Issuer.objects.all()) == [kept]
    assert list(kept.documents.all()) == [document]
