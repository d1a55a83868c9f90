from datetime import timedelta

import pytest
import time_machine
from django.core.management import call_command
from django.utils import timezone

from memory.episodes.summaries import archive_old_episodes
from memory.models import Episode, Fact, IssuerSummary
from reviewapp.jobs.queue import enqueue
from reviewapp.workflow.decisions import reopen
from tests.team import CAPEX, NEGATIVE, capex_of, words_of

pytestmark = pytest.mark.usefixtures("word_embedder")


def later(days):
    return time_machine.travel(timezone.now() + timedelta(days=days))


def test_an_archived_episode_still_teaches_counts_as_evidence_and_is_found(team, admin, client_for):
    team.teach_negative_capex(filings=1)
    with later(89):
        assert archive_old_episodes() == 0
    with later(91):
        enqueue("archive-episodes")
        team.run_jobs()
        assert not Episode.objects.filter(embedding__isnull=False).exists()
        assert "wrong sign ×1" in IssuerSummary.objects.get().text
        assert archive_old_episodes() == 0
    with later(365):
        second = team.next_filing()
        assert capex_of(second) == (NEGATIVE, True)
        team.finish(second)
        assert Fact.objects.get().support == 2
        shown = words_of(client_for(admin).get("/memory/episodes", {"q": "our books", "issuer": second.issuer_id}))
        assert "Archived" in shown
        assert "Capital expenditure (wrong sign ×1)" in shown


def test_withdrawing_an_archived_episode_rebuilds_the_summary(team, admin):
    team.teach_negative_capex(filings=3)
    with later(91):
        call_command("memory", "archive")
        assert IssuerSummary.objects.get().episode_count == 4
        reopen(Episode.objects.get(field=CAPEX).filing.key, user=admin, reason="Look again.")
        team.run_jobs()
    summary = IssuerSummary.objects.get()
    assert (summary.episode_count, "wrong sign" in summary.text, Fact.objects.get().support) == (2, False, 2)
