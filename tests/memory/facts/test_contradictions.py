from memory.facts import decisions
from memory.models import Episode
from tests.documents import row
from tests.team import ISSUERS, MILLION, amount, own_fact, proposed, wide_fact

ALDER, BIRCH, CEDAR, DAMSON, ELDER = ISSUERS


def test_an_issuers_fact_is_suspended_by_one_contradiction_and_new_corrections_revise_it(taxed):
    taxed.teach_tax(2015, 2016, 2017)
    fact = own_fact("tax")
    taxed.finish(taxed.receive(2018), tax=amount("inventory", 2018))
    fact.refresh_from_db()
    assert (fact.status, len(fact.backtest["trials"])) == ("suspended", 4)
    assert Episode.objects.filter(intent="correction").latest("pk").miss == "fact_wrong"

    after = taxed.receive(2019)
    assert (proposed(after, "tax").text, proposed(after, "tax").needs_attention) == (amount("inventory", 2019), True)
    taxed.finish(after)
    fact.refresh_from_db()
    assert "Inventories" in fact.sentence
    assert fact.status != "suspended"


def test_a_wide_fact_gets_exceptions_until_they_rival_its_support(team):
    name = "capital_expenditure"
    for issuer in (ALDER, BIRCH):
        team.finish(team.receive(2020, issuer), **{name: amount(name, 2020, -MILLION)})
    fact = decisions.approve(wide_fact(name), actor=team.admin)

    team.finish(team.receive(2020, CEDAR), **{name: amount(name, 2020)})
    fact.refresh_from_db()
    assert (fact.status, fact.versions.last().exceptions) == ("active", [CEDAR])
    assert row(team.receive(2021, CEDAR), name).text == amount(name, 2021)
    assert row(team.receive(2021, ELDER), name).text == amount(name, 2021, -MILLION)

    team.finish(team.receive(2020, DAMSON), **{name: amount(name, 2020)})
    fact.refresh_from_db()
    assert fact.status == "suspended"
