"""The model as the judge of facts."""

import pytest

from memory.facts.confidence import Tally
from tests.scripted_model import calls, fails, knows
from tests.team import own_fact


def script(model, **by_tool):
    model.otherwise = lambda sent: by_tool.get(sent.tools[-1]) or knows()(sent)


def scores(score):
    return calls("score_rule", {"reasoning": "The row is <b>plainly</b> the tax charge.", "score": score})


def test_the_judge_cannot_raise_confidence_and_its_reasoning_is_shown(taxed, model, admin, client_for):
    script(model, score_rule=scores(1))
    taxed.teach_tax(2020, 2021)
    assert (own_fact("tax").status, own_fact("tax").confidence) == ("pending", Tally(2, 0).confidence)
    assert "The row is &lt;b&gt;plainly" in client_for(admin).get(f"/inbox/facts/{own_fact('tax').pk}").text
    assert model.sent_with("score_rule")[0].data["evidence"][0]["row"] == "Provision for income taxes"
    taxed.teach_tax(2022)
    assert (own_fact("tax").status, len(model.sent_with("score_rule"))) == ("active", 1)


@pytest.mark.parametrize(("score", "status"), [(0.7, "pending"), (0.2, "candidate")])
def test_a_low_score_holds_a_fact_back(taxed, model, score, status):
    script(model, score_rule=scores(score))
    taxed.teach_tax(2020, 2021, 2022)
    assert (own_fact("tax").status, own_fact("tax").confidence) == (status, score)


@pytest.mark.parametrize("reply", [fails(401), scores(7)], ids=["down", "out of range"])
def test_without_a_score_a_fact_waits_for_a_person(taxed, model, admin, client_for, reply):
    script(model, score_rule=reply)
    taxed.teach_tax(2020, 2021, 2022)
    fact, client = own_fact("tax"), client_for(admin)
    assert (fact.status, fact.confidence) == ("pending", Tally(3, 0).confidence)
    assert "only a person can make this fact active" in client.get(f"/inbox/facts/{fact.pk}").text
    client.post(f"/memory/facts/{fact.pk}/decide", {"decision": "approve"})
    assert own_fact("tax").status == "active"
