import pytest

from memory.facts.confidence import Tally
from memory.models import Fact, Issuer
from reviewapp.documents.models import Document, Stage, Status
from tests.documents import Api
from tests.team import CAPEX, NEGATIVE, PRINTED, amount, capex_of, own_fact

pytestmark = pytest.mark.usefixtures("word_embedder")

SIGN = {"field": CAPEX, "rule": {"kind": "sign", "rule": "negative"}}


@pytest.fixture
def api(admin):
    return Api(admin)


def test_a_taught_fact_is_listed_by_status_and_follows_each_decision(team, api):
    team.teach_negative_capex()
    assert api.ok("GET", "/facts?status=active") == {"items": [], "count": 0}
    (fact,) = api.ok("GET", "/facts?status=pending")["items"]
    assert (fact["field"], fact["confidence"], fact["expires_at"]) == (CAPEX, Tally(2, 0).confidence, None)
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


def test_an_edit_a_roll_back_and_an_exception_can_be_tried_first(team, api):
    fact = api.ok("POST", "/facts", SIGN)
    path, issuer = f"/facts/{fact['id']}", team.finish(team.next_filing()).issuer_id
    positive = {"rule": {"kind": "sign", "rule": "positive"}}
    tried = api.ok("POST", f"{path}/backtest", positive)["backtest"]
    assert (tried["broken"], tried["of_change"], tried["trials"][0]["without"]) == (1, True, NEGATIVE)
    assert api.ok("POST", f"{path}/exceptions/{issuer}/backtest", {"excepted": True})["broken"] == 1

    api.ok("PATCH", path, positive)
    assert api.ok("POST", f"{path}/roll-back/backtest", {"to": 1})["fixed"] == 1
    assert api.call("POST", f"{path}/roll-back/backtest", {"to": 2}).status_code == 409
    assert [each["backtest"]["broken"] for each in api.ok("GET", path)["versions"]] == [0, 1]


def test_wordings_are_listed_with_their_records_and_can_be_struck_out_and_restored(taxed, api):
    taxed.teach_tax(2017, 2018)
    taxed.teach_tax(2019, labels={"tax": "Government levies"})
    path = f"/facts/{own_fact('tax').pk}"

    def wordings():
        return {each["sentence"].split("“")[1][:9]: each for each in api.ok("GET", path)["wordings"]}

    usual = wordings()["Provision"]
    assert (usual["taught_by"], usual["struck"], usual["overruled"]) == (1, False, 0)
    wording = f"{path}/wordings/{usual['key']}"
    tried = api.ok("POST", f"{wording}/backtest", {"struck": True})
    assert {each["wording"] for each in tried["trials"]} == {wordings()["Governmen"]["key"]}
    assert api.call("PATCH", wording, {"struck": True, "version": 0}).status_code == 409
    assert "Provision" not in api.ok("PATCH", wording, {"struck": True})["sentence"]
    assert wordings()["Provision"] == usual | {"struck": True}
    api.ok("PATCH", wording, {"struck": False})
    assert wordings()["Provision"] == usual
    assert api.call("PATCH", f"{path}/wordings/no%00such", {"struck": False}).status_code == 409


def test_an_overruling_stays_on_record_after_the_fact_is_approved(taxed, api):
    taxed.teach_tax(2015, 2016, 2017)
    overruled = taxed.finish(taxed.receive(2018), tax=amount("inventory", 2018))
    path = f"/facts/{own_fact('tax', status='suspended').pk}"
    assert api.ok("POST", f"{path}/approve")["backtest"] == {"fixed": 3, "broken": 1, "unchanged": 0}
    (overruling,) = api.ok("GET", path)["overrulings"]
    assert (overruling["document"], overruling["is_open"]) == (str(overruled.pk), False)

    Document.objects.filter(pk=overruled.pk).update(stage=Stage.SECOND, status=Status.IN_REVIEW)
    assert api.ok("GET", path)["overrulings"] == []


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
