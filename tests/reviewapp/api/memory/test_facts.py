import pytest

from memory.models import Fact, Issuer
from tests.documents import Api
from tests.team import CAPEX, NEGATIVE, PRINTED, capex_of

pytestmark = pytest.mark.usefixtures("word_embedder")

SIGN = {"field": CAPEX, "rule": {"kind": "sign", "rule": "negative"}}


@pytest.fixture
def api(admin):
    return Api(admin)


def test_a_taught_fact_is_listed_by_status_and_follows_each_decision(team, api):
    team.teach_negative_capex()
    assert api.ok("GET", "/facts?status=active") == {"items": [], "count": 0}
    (fact,) = api.ok("GET", "/facts?status=pending")["items"]
    assert (fact["field"], fact["confidence"], fact["expires_at"]) == (CAPEX, 0.84, None)
    assert fact["backtest"] == {"fixed": 2, "broken": 0, "unchanged": 0}

    path = f"/facts/{fact['id']}"
    states = [api.ok("POST", f"{path}/{each}")["status"] for each in ("approve", "expire", "reconfirm")]
    assert states == ["active", "expired", "active"]
    assert api.ok("POST", f"{path}/decay", {"reason": "Policy changed."})["status"] == "decayed"
    assert api.call("POST", f"{path}/reject", {}).status_code == 409

    last = api.ok("GET", path)["versions"][-1]
    assert (last["number"], last["by"], last["reason"]) == (5, "admin", "Policy changed.")
    assert api.ok("POST", f"{path}/roll-back", {"to": 2})["status"] == "active"


def test_only_those_with_the_right_decide(api, reviewer, manager):
    path = f"/facts/{api.ok('POST', '/facts', SIGN)['id']}"
    for user in (reviewer, manager):
        assert Api(user).call("GET", path).status_code == 200
        assert Api(user).call("POST", f"{path}/expire").status_code == 403
    reviewer.may_decide_facts = True
    reviewer.save()
    assert Api(reviewer).ok("POST", f"{path}/expire")["status"] == "expired"
    assert Api(reviewer).call("PATCH", "/memory/policy", {"frozen": True}).status_code == 403


def test_a_decision_about_an_older_version_is_refused(api):
    fact = api.ok("POST", "/facts", SIGN)
    api.ok("PATCH", f"/facts/{fact['id']}", {"rule": {"kind": "sign", "rule": "positive"}})
    assert api.call("POST", f"/facts/{fact['id']}/decay", {"version": fact["version"]}).status_code == 409


def test_one_refusal_does_not_hold_up_a_bulk_decision(api):
    fact = api.ok("POST", "/facts", SIGN)
    done = api.ok("POST", "/facts/decisions", {"decision": "expire", "ids": [10**9, fact["id"]]})
    assert done == {"decided": [fact["id"]], "refused": {str(10**9): "There is no such fact."}}


def test_a_backtest_saves_nothing_and_a_written_fact_can_be_narrowed_or_excepted(team, api):
    team.finish(team.next_filing())
    assert api.ok("POST", "/facts/backtest", SIGN)["backtest"]["broken"] == 1
    assert not Fact.objects.exists()

    path, issuer = f"/facts/{api.ok('POST', '/facts', SIGN)['id']}", Issuer.objects.get().pk
    assert capex_of(team.next_filing("Other Inc"))[0] == NEGATIVE
    api.ok("PUT", f"{path}/exceptions/{issuer}")
    assert capex_of(team.next_filing())[0] == PRINTED
    api.ok("DELETE", f"{path}/exceptions/{issuer}")
    assert api.ok("PATCH", path, {"scope": {"issuer_id": issuer}})["issuer"] == "Example Corp"
    assert capex_of(team.next_filing("Other Inc"))[0] == PRINTED


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (SIGN | {"field": "period_end"}, "numeric field"),
        (SIGN | {"field": "nothing\0"}, "no field"),
        (SIGN | {"doc_type": "fund_prospectus"}, "has no field"),
        (SIGN | {"issuer_id": 10**9}, "no issuer"),
        (SIGN | {"rule": {"kind": "hunch"}}, "not a kind"),
        (SIGN | {"rule": {"kind": "scale", "scale": "NaN"}}, "between"),
        (SIGN | {"rule": {"kind": "guidance", "text": "\ud800"}}, "Unicode"),
        ({"rule": {"kind": "identity", "printed": "Acme", "issuer": "Nobody Ltd"}}, "No issuer"),
    ],
)
def test_a_rule_that_could_never_run_is_refused_with_its_cause(api, body, cause):
    response = api.call("POST", "/facts", body)
    assert response.status_code == 422
    assert cause in response.json()["detail"]


def test_episodes_and_facts_can_be_searched(team, api):
    fact = team.teach_negative_capex()
    (episode,) = api.ok("GET", f"/episodes?fact_id={fact.pk}&intent=correction&q=books")["items"]
    assert (episode["produced"], episode["corrected"], episode["cause"]) == (PRINTED, NEGATIVE, "sign")
    assert api.ok("GET", f"/episodes/{episode['id']}") == episode
    assert api.ok("GET", "/facts?by=meaning&q=capital+expenditures+negatively")["items"][0]["id"] == fact.pk


def test_the_policy_changes_only_within_its_ranges(api):
    assert api.ok("PATCH", "/memory/policy", {"days_to_live": 30})["days_to_live"] == 30
    for body in ({"days_to_live": 0}, {"pending_from": 0.95}, {"days": 3}, {"token_budget": 10**30}):
        assert api.call("PATCH", "/memory/policy", body).status_code == 422
    policy = api.ok("GET", "/memory/policy")
    assert (policy["days_to_live"], policy["pending_from"], policy["frozen"]) == (30, 0.6, False)
