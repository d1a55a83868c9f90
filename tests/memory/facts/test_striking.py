import pytest

from extraction.lessons.wordings import wordings_of
from memory.facts import authoring, decisions
from memory.facts.assessment import evidence_for
from memory.facts.striking import struck_records
from memory.models import Fact
from reviewapp.base.errors import ConflictError
from reviewapp.memory_admin import fact_editing
from tests.team import ISSUERS, amount, own_fact, proposed, wide_fact

ALDER, BIRCH, CEDAR, DAMSON, ELDER = ISSUERS
USUAL, ODD, NEW = "Provision for income taxes", "Government levies", "Income tax expense"


def labels(fact):
    fact.refresh_from_db()
    return [each.label for each in fact.lesson.sightings]


def key_of(fact, label):
    return next(key for key, each in wordings_of(fact.lesson).items() if each.sightings[0].label == label)


def strike(team, fact, key, struck=True):
    return fact_editing.strike_wording(fact, key, struck=struck, user=team.admin, reason="Odd.", version=None)


@pytest.fixture
def fact(taxed):
    """A wide fact with two wordings."""
    for year, issuer, label in ((2014, ALDER, USUAL), (2015, BIRCH, USUAL), (2016, CEDAR, ODD)):
        taxed.teach_tax(year, issuer=issuer, labels={"tax": label})
    fact = wide_fact("tax")
    assert labels(fact) == [USUAL, ODD]
    return decisions.approve(fact, actor=taxed.admin) if fact.status != "active" else fact


def test_a_struck_wording_stops_filling_values_until_it_is_restored(taxed, fact):
    key, waiting = key_of(fact, ODD), taxed.receive(2020, DAMSON, labels={"tax": ODD})
    assert proposed(waiting, "tax").text == amount("tax", 2020)
    preview = fact_editing.backtest_striking(fact, key, struck=True)
    assert (preview.broken, preview.unchanged) == (1, 2)

    strike(taxed, fact, key)
    version = fact.versions.last()
    assert (labels(fact), fact.struck, fact.authored, fact.status) == ([USUAL], [key], False, "active")
    assert (version.action, version.struck, version.backtest["broken"]) == ("wording_struck", [key], 1)
    assert [(each.key, each.taught_by) for each in struck_records(fact)] == [(key, 1)]
    assert not evidence_for(fact).filter(key=key).exists()
    assert proposed(taxed.settled(waiting), "tax").text is None

    strike(taxed, fact, key, struck=False)
    assert (labels(fact), fact.struck) == ([USUAL, ODD], [])
    assert proposed(taxed.settled(waiting), "tax").text == amount("tax", 2020)


def test_the_fact_learns_other_wordings_but_never_the_struck_one(taxed, fact):
    strike(taxed, fact, key_of(fact, ODD))
    taxed.teach_tax(2018, issuer=DAMSON, labels={"tax": ODD})
    taxed.teach_tax(2019, issuer=ELDER, labels={"tax": NEW})
    assert labels(fact) == [USUAL, NEW]


def test_an_issuers_fact_does_not_learn_a_struck_name_again_and_keeps_its_evidence(taxed):
    taxed.teach_tax(2017, 2018)
    taxed.teach_tax(2019, labels={"tax": ODD})
    fact = own_fact("tax")
    strike(taxed, fact, key_of(fact, USUAL))
    decisions.expire(fact if fact.status == "active" else decisions.approve(fact, actor=None), actor=taxed.admin)
    taxed.teach_tax(2020, labels={"tax": ODD})
    assert (labels(fact), fact.support, Fact.objects.count()) == ([ODD], 4, 1)


def test_a_roll_back_restores_which_wordings_were_struck(taxed, fact):
    key, whole = key_of(fact, USUAL), fact.version
    struck = strike(taxed, fact, key).version
    authoring.roll_back(fact, whole, actor=taxed.admin)
    assert (labels(fact), fact.struck) == ([USUAL, ODD], [])
    authoring.roll_back(fact, struck, actor=taxed.admin)
    assert (labels(fact), fact.struck) == ([ODD], [key])
    assert labels(strike(taxed, fact, key, struck=False)) == [USUAL, ODD]


def test_the_last_wording_an_unknown_one_and_one_that_is_not_struck_are_refused(taxed, fact):
    usual, odd = key_of(fact, USUAL), key_of(fact, ODD)
    version = strike(taxed, fact, odd).version
    for key, struck, cause in ((usual, True, "last wording"), (odd, True, "already"), (usual, False, "no such")):
        with pytest.raises(ConflictError, match=cause):
            strike(taxed, fact, key, struck)
    assert wide_fact("tax").version == version
