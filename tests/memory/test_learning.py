"""Memory follows documents that are reopened, moved or retyped."""

from django.utils import timezone

from memory.episodes.summaries import rebuild_summary
from memory.facts import decisions as facts
from memory.facts.confidence import Tally
from memory.models import Episode, Finding, IssuerSummary
from reviewapp.workflow import decisions, type_and_issuer
from tests.documents import row, type_in
from tests.team import ISSUERS, amount, own_fact, proposed

ALDER, BIRCH, CEDAR = ISSUERS[:3]


def reopen(team, document):
    decisions.reopen(document.pk, user=team.admin, reason="Look again.")
    return team.settled(document)


def test_withdrawing_one_of_three_episodes_recomputes_the_fact_and_rebuilds_the_summary(taxed):
    *_, third = taxed.teach_tax(2018, 2019, 2020)
    Episode.objects.update(archived_at=timezone.now())
    assert ": 3." in rebuild_summary(third.issuer_id).text
    reopen(taxed, third)
    fact = own_fact("tax")
    assert (fact.support, fact.confidence, fact.status) == (2, Tally(2, 0).confidence, "pending")
    assert ": 2." in IssuerSummary.objects.get().text

    taxed.finish(third)
    assert (own_fact("tax").support, own_fact("tax").status) == (3, "active")


def test_a_fact_whose_episodes_are_all_withdrawn_is_no_longer_recalled(taxed):
    documents = taxed.teach_tax(2018, 2019)
    facts.approve(own_fact("tax"), actor=taxed.admin)
    waiting = taxed.receive(2020)
    for document in documents:
        reopen(taxed, document)
    assert row(waiting, "tax").text is None


def test_approving_those_documents_again_brings_the_lesson_back(taxed):
    documents = taxed.teach_tax(2018, 2019)
    for document in documents:
        reopen(taxed, document)
    for document in documents:
        taxed.finish(document)
    assert row(taxed.receive(2020), "tax").text == amount("tax", 2020)
    assert own_fact("tax", status="pending").support == 2


def test_an_overturned_correction_takes_its_lesson_and_its_contradiction_with_it(taxed):
    taxed.teach_tax(2016, 2017, 2018)
    mistaken = taxed.finish(taxed.receive(2019), tax=amount("inventory", 2019))
    assert own_fact("tax").status == "suspended"
    taxed.finish(reopen(taxed, mistaken), tax=amount("tax", 2019))
    assert (own_fact("tax").status, own_fact("tax").support) == ("active", 3)
    value = proposed(taxed.receive(2020), "tax")
    assert (value.text, value.needs_attention) == (amount("tax", 2020), False)


def test_a_lesson_moves_with_its_document_to_another_issuer(taxed):
    (document,) = taxed.teach_tax(2019)
    type_and_issuer.identify_as(reopen(taxed, document).pk, user=taxed.admin, issuer=BIRCH)
    taxed.finish(taxed.settled(document))
    assert set(Finding.objects.filter(standing=True).values_list("issuer__name", flat=True)) == {BIRCH}
    assert row(taxed.receive(2020, BIRCH), "tax").text == amount("tax", 2020)


def test_a_draft_follows_its_document_to_another_type(taxed):
    document = taxed.receive(2019)
    type_in(document, "tax", amount("tax", 2019), taxed.reviewer)
    type_and_issuer.identify_as(document.pk, user=taxed.reviewer, doc_type="quarterly_report")
    taxed.finish(taxed.settled(document))
    assert set(Finding.objects.filter(field="tax").values_list("doc_type", flat=True)) == {"quarterly_report"}


def test_reopening_one_document_does_not_undo_an_admins_approval(taxed):
    first, _ = taxed.teach_tax(2019, 2020)
    facts.approve(own_fact("tax"), actor=taxed.admin)
    reopen(taxed, first)
    assert (own_fact("tax").status, own_fact("tax").support) == ("active", 1)
