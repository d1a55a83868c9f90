"""Memory is taught under one comparison of labels, which then changes."""

import re

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from extraction.lessons import keys
from extraction.lessons.keys import lesson_key, lesson_subject
from extraction.lessons.kinds import IdentityLesson, RowDescription, RowLesson, lesson_to_json
from memory.facts import authoring
from memory.facts.assessment import evidence_for
from memory.facts.judging.models import Verdict
from memory.facts.versions import Action, save_version, set_lesson
from memory.migrations import _rekeying as rekeying
from memory.models import Episode, Fact, FactVersion, Filing, Finding, Issuer

ANNUAL = "annual_report"


def without_digits(label):
    return re.sub(r"[\W\d]", "", label.casefold())


def with_digits(label):
    return re.sub(r"\W", "", label.casefold())


@pytest.fixture
def compare_by(monkeypatch, db):
    return lambda function: monkeypatch.setattr(keys, "label_key", function)


@pytest.fixture
def rekey(db):
    """With the models that the migration has."""
    apps = MigrationLoader(connection).project_state(("memory", "0003_rekey_lessons")).apps
    return lambda: rekeying.rekey(apps)


def row(*labels):
    return RowLesson(tuple(map(RowDescription, labels)))


def approve(*lessons, intent="correction", key=None):
    """The findings of one document, the best first."""
    issuer, _ = Issuer.objects.get_or_create(name="Alder Corp")
    filing = Filing.objects.create(key=str(Filing.objects.count()))
    where = {"filing": filing, "issuer": issuer, "doc_type": ANNUAL, "field": "capital"}
    episode = Episode.objects.create(source=filing.key, intent=intent, status="admitted", **where)
    return [
        Finding.objects.create(
            episode=episode,
            rank=rank,
            kind=lesson.kind,
            key=key or lesson_key(lesson),
            subject=lesson_subject(lesson),
            rule=lesson_to_json(lesson),
            **where,
        )
        for rank, lesson in enumerate(lessons)
    ]


def learn(lesson, findings, status="active"):
    fact = Fact(issuer=findings[0].issuer, doc_type=ANNUAL, field="capital", field_label="Capital", status=status)
    set_lesson(fact, lesson, key=findings[0].key)
    save_version(fact, Action.PROPOSED)
    fact.findings.add(*findings)
    return fact


def evidence(fact):
    fact.refresh_from_db()
    return set(evidence_for(fact))


def everything():
    return [list(model.objects.order_by("pk").values()) for model in (Fact, FactVersion, Finding, Filing, Verdict)]


def test_rows_that_are_now_told_apart_split_and_the_fact_follows_its_own(compare_by, rekey, monkeypatch):
    monkeypatch.setattr(rekeying, "_BATCH", 2)
    compare_by(without_digits)
    other, *own = [*approve(row("Tier 1")), *approve(row("Tier 2")), *approve(row("Tier 2"), intent="run")]
    fact = learn(row("Tier 2"), [other, *own])
    versions = list(FactVersion.objects.values())
    compare_by(with_digits)
    rekey()
    assert evidence(fact) == set(own)
    assert fact.key == lesson_key(row("Tier 2"))
    assert fact.findings.get(key=lesson_key(row("Tier 1"))) == other
    assert list(FactVersion.objects.values()) == versions


def test_rivals_that_now_have_one_key_are_all_kept_and_the_fact_keeps_its_documents(compare_by, rekey):
    compare_by(with_digits)
    # The second rival already has the key that the first is about to take.
    best, second = zip(*(approve(row("Stock 12"), row("Stock")) for _ in range(2)), strict=True)
    fact = learn(row("Stock"), second)
    compare_by(without_digits)
    rekey()
    assert evidence(fact) == set(best)
    assert set(fact.findings.all()) == set(Finding.objects.all()) == {*best, *second}
    once = everything()
    rekey()
    assert everything() == once


def test_findings_of_different_documents_merge_into_the_facts_evidence(compare_by, rekey):
    compare_by(with_digits)
    findings = [*approve(row("Stock 12")), *approve(row("Stock 14"))]
    fact = learn(row("Stock 12"), findings)
    assert len(evidence(fact)) == 1
    compare_by(without_digits)
    rekey()
    assert evidence(fact) == set(findings)


def test_a_renamed_row_stays_one_lesson_even_after_a_roll_back(compare_by, rekey, admin):
    compare_by(without_digits)
    (first,) = approve(row("Class R6"))
    (renamed,) = approve(row("Institutional 6"), intent="run", key=first.key)
    fact = learn(row("Institutional 6", "Class R6"), [first, renamed])
    unchanged = everything()
    rekey()
    assert everything() == unchanged

    compare_by(with_digits)
    rekey()
    assert (evidence(fact), fact.key) == ({first, renamed}, lesson_key(row("Class R6")))
    authoring.edit(fact, row("Something else"), actor=admin)
    assert not evidence(fact)
    authoring.roll_back(fact, 1, actor=admin)
    assert (evidence(fact), fact.key) == ({first, renamed}, lesson_key(row("Class R6")))


def test_the_judges_verdicts_follow_their_rules(compare_by, rekey, admin):
    compare_by(without_digits)
    fact = learn(row("Tier 2"), approve(row("Tier 2")))
    Verdict.objects.create(fact=fact, key=fact.key, support=1, score=0.2)
    authoring.edit(fact, row("Level 3"), actor=admin)
    Verdict.objects.create(fact=fact, key=fact.key, support=1, score=0.7)
    compare_by(with_digits)
    rekey()
    scores = dict(Verdict.objects.values_list("key", "score"))
    assert scores == {lesson_key(row("Tier 2")): 0.2, lesson_key(row("Level 3")): 0.7}


def test_two_facts_whose_subjects_merge_are_both_kept_and_the_active_one_takes_the_place(rekey, monkeypatch):
    lessons = [IdentityLesson(f"Holdco {number}", issuer="Alder Corp") for number in (1, 2)]
    pending, active = learn(lessons[0], approve(lessons[0]), "pending"), learn(lessons[1], approve(lessons[1]))
    Filing.objects.update(printed_name="Holdco 1")
    monkeypatch.setattr(keys, "name_letters", without_digits)
    rekey()
    subject = keys.printed_subject("Holdco")
    assert dict(Fact.objects.values_list("pk", "subject")) == {active.pk: subject, pending.pk: pending.subject}
    assert {*Finding.objects.values_list("subject", "filing__name_subject")} == {(subject, subject)}
    assert evidence(pending) and evidence(active)
