"""The facts of each release still fill values and gather evidence.

Facts and findings are matched by a stored hash of their lesson. If a change to label comparison fails these tests, add
a migration that runs `memory.migrations._rekeying.rekey`.
"""

from contextlib import contextmanager
from functools import cache

import pytest
import time_machine
from django.core.management import call_command
from django.db import connection
from django.db.models import Q
from django.test import override_settings

from extraction.lessons.keys import lesson_key, lesson_subject
from extraction.lessons.kinds import FOR_COLUMNS, FOR_FORMS, Kind
from memory.facts import authoring
from memory.facts.assessment import evidence_for
from memory.models import Fact, Finding, Issuer
from reviewapp.accounts.models import User
from reviewapp.demo import companies
from reviewapp.demo.models import Demo
from reviewapp.demo.reports import Company, report
from reviewapp.documents.tables import tables_in_order
from tests.documents import Inbox, approve, assert_history_is_what_was_approved, values
from tests.instances import Instance
from tests.pinned import columns, forms, lessons
from tests.pinned.make import pinned
from tests.team import Team, proposed

ISSUERS = (lessons.NOTES, lessons.QUIRKS, lessons.COLUMNS, lessons.SHELL)
BEFORE_TABLES = {f"lessons-0.{minor}.0.zip" for minor in (1, 2, 3)}
BEFORE_FORMS = BEFORE_TABLES | {"lessons-0.4.0.zip"}
NEXT_YEAR = lessons.YEARS[-1] + 1
COMPANIES = {each.name: each for each in vars(companies).values() if isinstance(each, Company)}


@pytest.fixture(scope="module")
def upgrade(tmp_path_factory):
    """Restores a release's backup in a real instance, which migrates it, and backs that up again."""

    @cache
    def upgraded(file):
        backup = tmp_path_factory.mktemp("upgraded") / file.name
        with Instance() as instance:
            instance.run("restore", file)
            instance.run("backup", backup)
        return backup

    return upgraded


@pytest.fixture
def sequences_kept(db):
    """A restore sets the tables' id counters, and rolling the test back does not undo that."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT sequencename, last_value FROM pg_sequences WHERE last_value IS NOT NULL")
        counters = cursor.fetchall()
    yield
    with connection.cursor() as cursor:
        cursor.executemany("SELECT setval(%s, %s)", counters)


@pytest.fixture
def team(file, upgrade, sequences_kept, tmp_path, run_jobs):
    """A team on the upgraded instance, on the day that it was pinned, before its facts expire."""
    call_command("restore", upgrade(file))
    reviewer, admin = (User.objects.filter(role=role).earliest("pk") for role in ("reviewer", "admin"))
    with time_machine.travel(Fact.objects.latest("updated_at").updated_at):
        yield Team(Inbox(tmp_path, reviewer, run_jobs), admin)


def issuers_facts():
    """With those of the one layout that only one issuer uses."""
    own = Q(issuer__isnull=False) | Q(layout__doc_type=forms.TYPE)
    return list(Fact.objects.filter(own).exclude(status="suspended").order_by("pk"))


def roll_back_to_first_version(team):
    for fact in issuers_facts():
        if fact.version > 1:
            authoring.roll_back(fact, 1, actor=team.admin)


def documents_behind(fact):
    return evidence_for(fact).values("filing").distinct().count()


def assert_filled_by_their_facts(document, wanted):
    for fact in issuers_facts():
        if fact.issuer == document.issuer and fact.kind != Kind.IDENTITY:
            value = proposed(document, fact.field)
            assert value.text == wanted[fact.field], fact
            # An active fact about every issuer comes before the issuer's own, if that waits for a decision.
            wider = Fact.objects.filter(issuer=None, field=fact.field) if fact.status != "active" else ()
            assert {each.fact_id for each in value.influences} & {each.pk for each in (fact, *wider)}, fact


@contextmanager
def each_fact_gains_a_document():
    """The same facts have one more document behind them, and none has gained a twin."""
    before = {fact: (documents_behind(fact), fact.support) for fact in issuers_facts()}
    assert all(documents for documents, _ in before.values())
    yield
    for fact, (documents, support) in before.items():
        assert Fact.objects.get(issuer=fact.issuer, field=fact.field) == fact
        fact.refresh_from_db()
        assert documents_behind(fact) == documents + 1, fact
        assert fact.support > support, fact


def without_memory():
    """The reviewer must then correct each value, which gives findings whose keys are worked out afresh."""
    return override_settings(ERRATA_MEMORY=False)


@pinned("instance-*.zip")
@pytest.mark.parametrize("rolled_back", [False, True])
def test_the_demos_facts_fill_a_new_filing_and_gather_evidence(file, team, rolled_back):
    if rolled_back:
        roll_back_to_first_version(team)
    next_quarter = 4 * Demo.objects.get().started_at.year
    with each_fact_gains_a_document():
        for name in sorted({fact.issuer.name for fact in issuers_facts()}):
            first, second = (report(COMPANIES[name], next_quarter + later) for later in (0, 1))
            assert_filled_by_their_facts(team.settled(team.inbox.upload(first.content)), first.truth)
            with without_memory():
                document = team.settled(team.inbox.upload(second.content))
            tables = [table.name for table in tables_in_order(document)]
            team.finish(document, unchecked=tables, **{field: second.truth[field] for field in values(document)})


@pinned("lessons-*.zip")
@pytest.mark.parametrize("rolled_back", [False, True])
def test_facts_of_every_kind_fill_a_new_filing_and_gather_evidence(file, team, rolled_back):
    has_tables, has_forms = file.name not in BEFORE_TABLES, file.name not in BEFORE_FORMS
    later = {*(() if has_tables else FOR_COLUMNS), *(() if has_forms else (*FOR_FORMS, Kind.PHRASE))}
    assert set(Fact.objects.values_list("kind", flat=True)) == set(Kind) - later
    if rolled_back:
        roll_back_to_first_version(team)
    else:
        # A person's edit has parted it from its findings.
        authoring.roll_back(Fact.objects.get(field="class_six"), 2, actor=team.admin)
    with each_fact_gains_a_document():
        for issuer in ISSUERS:
            pages, wanted = lessons.filing(issuer, NEXT_YEAR)
            document = team.receive_pages(pages)
            assert (document.issuer.name == issuer) == (issuer != lessons.SHELL)
            assert_filled_by_their_facts(document, wanted)
            with without_memory():
                document = team.receive_pages(lessons.filing(issuer, NEXT_YEAR + 1)[0])
            lessons.review(team, document, issuer, NEXT_YEAR + 1)
        for receive, review in columns.FILINGS if has_tables else ():
            columns.assert_filled_by_their_facts(receive(team, NEXT_YEAR), NEXT_YEAR)
            with without_memory():
                approve(review(team, receive(team, NEXT_YEAR + 1), NEXT_YEAR + 1), team.reviewer)
            team.run_jobs()
        if has_forms:
            forms.assert_filled_by_their_facts(forms.receive(team, NEXT_YEAR), NEXT_YEAR)
            with without_memory():
                document = forms.receive(team, NEXT_YEAR + 1, forms.NAMED)
            forms.review(team, document, NEXT_YEAR + 1)


@pinned("lessons-*.zip")
def test_each_stored_key_is_the_one_that_its_lesson_has_today(file, team):
    """Except for the row that was renamed, whose findings and fact keep the key of its first name."""
    for stored in [*Finding.objects.all(), *Fact.objects.all()]:
        first = Finding.objects.filter(field=stored.field).earliest("pk") if stored.field == "research" else stored
        assert (stored.key, stored.subject) == (lesson_key(first.lesson), lesson_subject(stored.lesson)), stored


@pinned("lessons-*.zip")
def test_documents_that_a_release_approved_are_in_their_issuers_history(file, team):
    for name in (lessons.NOTES, lessons.QUIRKS, lessons.COLUMNS, "Damson Co"):
        assert_history_is_what_was_approved(Issuer.objects.get(name=name), len(lessons.YEARS))
