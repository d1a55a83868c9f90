from memory import learning
from memory.models import Fact
from reviewapp.workflow import issuers
from tests.documents import approve, type_in
from tests.team import ISSUERS, amount, own_fact

ALDER, BIRCH, CEDAR = ISSUERS[:3]


def test_merged_issuers_pool_their_evidence_and_keep_one_fact(taxed):
    (kept,) = taxed.teach_tax(2017, issuer=ALDER)
    (absorbed,) = taxed.teach_tax(2018, issuer=BIRCH)
    issuers.merge_issuers(source=absorbed.issuer, target=kept.issuer, user=taxed.admin)
    taxed.settled()
    assert (own_fact("tax").issuer, own_fact("tax").support) == (kept.issuer, 2)

    third, _ = taxed.teach_tax(2019, 2020, issuer=CEDAR)
    issuers.merge_issuers(source=third.issuer, target=kept.issuer, user=taxed.admin)
    taxed.settled()
    assert Fact.objects.filter(issuer=kept.issuer).exclude(status="decayed").count() == 1


def test_a_lesson_is_not_lost_when_its_issuer_is_merged_while_it_is_being_learned(taxed, monkeypatch):
    (kept,) = taxed.teach_tax(2017, issuer=ALDER)
    absorbed = taxed.receive(2018, BIRCH)
    type_in(absorbed, "tax", amount("tax", 2018), taxed.reviewer)
    approve(absorbed, taxed.reviewer)

    def merge_first(filing, shelf):
        monkeypatch.undo()
        issuers.merge_issuers(source=absorbed.issuer, target=kept.issuer, user=taxed.admin)
        learning.diagnose_filing(filing, shelf)

    monkeypatch.setattr(learning, "diagnose_filing", merge_first)
    learning.learn_from(str(absorbed.pk))
    assert (own_fact("tax").issuer, own_fact("tax").support) == (kept.issuer, 2)
