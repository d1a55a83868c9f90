"""Each test makes what an earlier release would have stored, and then runs what the upgrade queues."""

from importlib import import_module

import pytest
from django.apps import apps

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.kinds import Place, RowDescription, RowLesson
from extraction.tables.model import StatementKind
from memory.episodes import findings
from memory.facts import authoring, backtest, promotion
from memory.learning import learn_from
from memory.models import Filing, WordingUse
from memory.scopes import Scope
from memory.trust.records import wording_records
from reviewapp.documents.models import FieldState, FieldValue
from reviewapp.memory_admin import upgrade as jobs
from tests.documents import row
from tests.filings import LABELS
from tests.memory.trust.forms import Forms
from tests.team import own_fact, words_of


def upgrade(team):
    import_module("reviewapp.memory_admin.migrations.0004_assess_stored_memory").queue_assessment(apps, None)
    team.run_jobs()


@pytest.fixture
def coincidence(team, monkeypatch):
    """An active fact that rests on one value, typed three times, and a document that it has filled."""
    forms = Forms(team)
    with monkeypatch.context() as released:
        released.setattr(findings, "set_strength", lambda finding, opened: None)
        for _ in range(3):
            forms.teach_buyer("Alder", "Northern Mills")
    Filing.objects.update(phrases=[])
    waiting = forms.receive("Alder", "Ordered for: Northern Mills")
    assert (own_fact("buyer").status, row(waiting, "buyer").flagged) == ("active", False)
    return waiting


def test_a_fact_that_rests_on_a_coincidence_goes_to_the_inbox_with_the_reason(team, coincidence, browsing):
    upgrade(team)

    fact = own_fact("buyer")
    assert (fact.status, fact.support, fact.findings.count()) == ("pending", 1, 3)
    assert "may rest on a coincidence" in words_of(browsing.get("/inbox"))
    assert row(coincidence, "buyer").flagged
    assert all(Filing.objects.exclude(approved_at=None).values_list("phrases", flat=True))


def test_it_stays_in_the_inbox_until_a_person_decides(team, coincidence):
    upgrade(team)
    promotion.reassess_waiting()

    assert own_fact("buyer").status == "pending"


def test_a_fact_that_earns_its_place_keeps_it_and_its_expiry(taxed):
    taxed.teach_tax(2019, 2020, 2021)
    before = own_fact("tax")
    upgrade(taxed)

    after = own_fact("tax")
    assert (after.status, after.expires_at, after.version) == ("active", before.expires_at, before.version + 1)


def test_wordings_get_their_records_from_the_values_that_they_gave(taxed):
    taxed.teach_tax(2018, 2019)
    taxed.teach_tax(2020, 2021, labels={"tax": "Taxes on income"})
    taxed.finish(taxed.receive(2022, labels={"tax": "Taxes on income"}), tax="7000000")
    records = wording_records(own_fact("tax"))
    assert [(each.stood, each.overruled) for each in records] == [(1, 1), (2, 0)]
    WordingUse.objects.all().delete()
    for value in FieldValue.objects.filter(field="tax"):
        for influence in value.proposed_json["influences"]:
            del influence["wording"]
        value.save()
    upgrade(taxed)

    assert wording_records(own_fact("tax")) == records


@pytest.mark.parametrize("unseen", [{"state": FieldState.UNTOUCHED}, {"changed_by": None}])
def test_suggestions_that_nobody_accepted_stop_counting(taxed, unseen):
    _, *suggested = taxed.teach_tax(2019, 2020, 2021)
    FieldValue.objects.filter(document__in=suggested).update(**unseen)
    WordingUse.objects.all().delete()
    upgrade(taxed)
    for document in suggested:
        learn_from(str(document.pk))

    assert (own_fact("tax").status, own_fact("tax").support) == ("pending", 1)


def test_one_odd_document_does_not_stop_it_and_a_second_run_adds_no_version(team, coincidence, monkeypatch):
    real, first = jobs.upgrade_filing, Filing.objects.exclude(approved_at=None).earliest("pk")
    monkeypatch.setattr(jobs, "upgrade_filing", lambda filing, *rest: 1 / 0 if filing == first else real(filing, *rest))
    upgrade(team)
    version = own_fact("buyer").versions.last()
    upgrade(team)

    assert own_fact("buyer").versions.last() == version
    assert version.reason.startswith("An upgrade")


def test_a_written_fact_whose_wrong_answers_went_uncounted_goes_to_the_inbox(taxed, monkeypatch):
    taxed.teach_tax(2019)
    lesson = RowLesson((RowDescription(LABELS["revenue"], Place(StatementKind.INCOME)),))
    spec, scope = FieldSpec("tax", "Tax", FieldType.MONEY), Scope(doc_type="annual_report")
    with monkeypatch.context() as released:
        released.setattr(backtest, "wrong_result", lambda *given, **named: None)
        fact = authoring.write(lesson, field=spec, scope=scope, actor=taxed.admin)
    assert fact.versions.last().backtest["broken"] == 0
    upgrade(taxed)

    fact.refresh_from_db()
    assert (fact.status, fact.backtest["broken"]) == ("pending", 1)
    assert fact.versions.last().reason.endswith("It gets 1 approved value wrong.")
