"""Memory follows documents that are reopened, moved or retyped, and issuers that are merged."""

from datetime import date

from django.utils import timezone

from extraction.fields import FieldType
from memory import learning
from memory.episodes.summaries import rebuild_summary
from memory.facts import decisions as facts
from memory.models import Episode, Fact, Finding, Issuer, IssuerSummary
from memory.scopes import Scope
from reviewapp.administration import catalog
from reviewapp.workflow import decisions, identity, issuers
from tests.documents import approve, row, type_in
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
    assert (fact.support, fact.confidence, fact.status) == (2, 0.84, "pending")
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
    identity.identify_as(reopen(taxed, document).pk, user=taxed.admin, issuer=BIRCH)
    taxed.finish(taxed.settled(document))
    assert set(Finding.objects.filter(standing=True).values_list("issuer__name", flat=True)) == {BIRCH}
    assert row(taxed.receive(2020, BIRCH), "tax").text == amount("tax", 2020)


def test_a_draft_follows_its_document_to_another_type(taxed):
    document = taxed.receive(2019)
    type_in(document, "tax", amount("tax", 2019), taxed.reviewer)
    identity.identify_as(document.pk, user=taxed.reviewer, doc_type="quarterly_report")
    taxed.finish(taxed.settled(document))
    assert set(Finding.objects.filter(field="tax").values_list("doc_type", flat=True)) == {"quarterly_report"}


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


def test_a_corrected_issuer_teaches_what_the_printed_name_means(team):
    document = team.receive(2019, "Shell Holdco LLC")
    identity.identify_as(document.pk, user=team.reviewer, issuer=ALDER)
    team.finish(team.settled(document))
    team.finish(later := team.receive(2020, "Shell Holdco LLC"))
    assert later.issuer.name == ALDER
    assert "The issuer comes from an earlier correction" in later.remarks[0]["text"]

    facts.reject(Fact.objects.get(kind="identity"), actor=team.admin)
    assert team.receive(2021, "Shell Holdco LLC").issuer.name == "Shell Holdco LLC"


def test_a_name_under_which_another_issuer_files_is_not_taken_from_it(team):
    team.finish(team.receive(2019, BIRCH))
    stray = team.receive(2020, BIRCH)
    identity.identify_as(stray.pk, user=team.reviewer, issuer=ALDER)
    team.finish(team.settled(stray))
    assert team.receive(2021, BIRCH).issuer == Issuer.objects.get(name=BIRCH)


def notice(issuer, agent, day, number):
    return [
        [
            "Dividend Notice",
            issuer,
            f"Paying agent: {agent}",
            f"The board declared a dividend of ${number} per share, payable on {day:%B} {day.day}, {day.year} to",
            "holders of record at the close of business.",
        ]
    ]


def test_a_new_type_with_text_and_date_fields_is_learned_from_corrections_alone(team):
    doc_type = catalog.add_type(name="notice", label="Dividend notice", user=team.admin)
    for name, field_type in {"agent": FieldType.TEXT, "payable": FieldType.DATE, "rate": FieldType.PER_SHARE}.items():
        catalog.add_field(doc_type, name=name, label=name, field_type=field_type, user=team.admin)
    for issuer in (ALDER, BIRCH):
        document = team.receive_pages(notice(issuer, "First Harbour Bank", date(2024, 3, 14), "0.45"))
        identity.identify_as(document.pk, user=team.reviewer, doc_type="notice", issuer=issuer)
        team.finish(team.settled(document), agent="First Harbour Bank", payable="2024-03-14", rate="0.45")

    later = team.receive_pages(notice(CEDAR, "Quayside Trust and Savings Company", date(2024, 11, 2), "1.10"))
    assert later.doc_type_id == "notice"
    assert dict(later.field_values.values_list("field", "text")) == {
        "agent": "Quayside Trust and Savings Company",
        "payable": "2024-11-02",
        "rate": "1.1",
    }


def test_one_retyped_document_with_no_issuer_retypes_no_issuers_filings(team):
    catalog.add_type(name="notice", label="Dividend notice", user=team.admin)
    first = team.receive_pages(notice("", "Quay Street", date(2024, 3, 14), "0.45"))
    identity.identify_as(first.pk, user=team.reviewer, doc_type="notice")
    team.finish(team.settled(first))
    assert team.receive_pages(notice(CEDAR, "Quay Street", date(2024, 9, 2), "0.50")).doc_type_id == "other"


def test_reopening_one_document_does_not_undo_an_admins_approval(taxed):
    first, _ = taxed.teach_tax(2019, 2020)
    facts.approve(own_fact("tax"), actor=taxed.admin)
    reopen(taxed, first)
    assert (own_fact("tax").status, own_fact("tax").support) == ("active", 1)


def test_documents_that_name_no_issuer_learn_from_one_another(team):
    doc_type = catalog.add_type(name="notice", label="Dividend notice", user=team.admin)
    catalog.add_field(doc_type, name="agent", label="Agent", field_type=FieldType.TEXT, user=team.admin)
    first = team.receive_pages(notice("", "Quay Street", date(2024, 3, 14), "0.45"))
    identity.identify_as(first.pk, user=team.reviewer, doc_type="notice")
    team.finish(team.settled(first), agent="Quay Street")

    second = team.finish(team.receive_pages(notice("", "Harbour Road", date(2024, 9, 2), "0.50")))
    assert (second.issuer, second.doc_type_id, row(second, "agent").text) == (None, "notice", "Harbour Road")
    assert Scope.of(Fact.objects.get(field="agent")).level == "doc_type"
