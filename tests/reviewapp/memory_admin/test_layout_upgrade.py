"""Forms that were approved before there were layouts get theirs, and teach them."""

from contextlib import contextmanager
from importlib import import_module

import pytest
from django.apps import apps

from extraction import classify
from extraction.lessons.filing_index import FilingIndex
from memory import learning
from memory.facts import decisions
from memory.models import Fact, FactVersion, Filing, Finding, Layout
from reviewapp.documents.models import Document
from reviewapp.memory_admin import upgrade as jobs
from tests.documents import row
from tests.memory.layouts.desk import ALDER, BIRCH, CEDAR, TYPE, Desk


@contextmanager
def as_released():
    with pytest.MonkeyPatch.context() as released:
        released.setattr(classify, "first_page_marks", lambda document: ())
        released.setattr(learning, "place", lambda filing, files: None)
        released.setattr(FilingIndex, "is_form", False)
        yield
    for pk, stored in Document.objects.values_list("pk", "classification"):
        Document.objects.filter(pk=pk).update(classification={k: v for k, v in stored.items() if k != "marks"})


def upgrade(team):
    import_module("reviewapp.memory_admin.migrations.0006_give_forms_their_layouts").queue_layouts(apps, None)
    team.run_jobs()


def stored():
    facts, findings = (model.objects.filter(layout=None).order_by("pk") for model in (Fact, Finding))
    columns = [each.attname for each in Fact._meta.fields if "embedding" not in each.name]
    return list(facts.values(*columns)), list(findings.values()), list(facts.values_list("pk", "findings"))


def test_earlier_corrections_teach_their_layout_and_every_stored_fact_stays_as_it_was(team, monkeypatch, caplog):
    desk = Desk(team)
    with as_released():
        desk.teach(ALDER, ALDER, BIRCH)
        waiting, n = desk.receive(CEDAR)
    before = stored()
    assert set(Fact.objects.filter(field="reference").values_list("kind", flat=True)) == {"anchor"}
    monkeypatch.setattr(jobs, "_BATCH", 2)

    upgrade(team)
    versions = FactVersion.objects.count()
    upgrade(team)

    fact = Fact.objects.get(layout=Layout.objects.get())
    assert (fact.kind, fact.support, fact.status) == ("label", 3, "active")
    assert (stored(), FactVersion.objects.count()) == (before, versions)
    assert Filing.objects.filter(layout=fact.layout).count() == 3
    assert (team.settled(waiting).doc_type_id, row(waiting, "reference").text) == (TYPE, f"A{7000 + n}")
    assert "could not" not in caplog.text


@pytest.mark.parametrize("how", ["rejected", "overruled"])
def test_a_lesson_that_was_stopped_does_not_return_as_a_label(team, how):
    desk = Desk(team)
    with as_released():
        desk.teach(ALDER, ALDER)
        if how == "rejected":
            decisions.reject(Fact.objects.get(field="reference"), actor=team.admin)
        else:
            desk.teach(ALDER, ALDER, prefix="D", first=300)

    upgrade(team)

    labels = {each.lesson.label for each in Layout.objects.get().findings.all()}
    assert labels == ({"Docket:"} if how == "overruled" else set())
