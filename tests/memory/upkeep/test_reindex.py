from datetime import timedelta

import pytest
import time_machine
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from memory import embeddings
from memory.episodes.summaries import archive_old_episodes
from memory.models import Episode, Fact, IssuerSummary
from reviewapp.jobs.queue import enqueue
from reviewapp.workflow.decisions import reopen
from tests.documents import Api
from tests.team import CAPEX, NEGATIVE, WordEmbedder, capex_of, words_of

pytestmark = pytest.mark.usefixtures("word_embedder")


def later(days):
    return time_machine.travel(timezone.now() + timedelta(days=days))


def models_in_use():
    return {name for model in (Fact, Episode) for name in model.objects.values_list("embedding_model", flat=True)}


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


def test_vectors_follow_a_change_of_model(team):
    team.teach_negative_capex()
    assert models_in_use() == {"words"}
    embeddings.use_embedder(WordEmbedder("better words"))
    enqueue("follow-embedding-model")
    team.run_jobs()
    assert models_in_use() == {"better words"}


def test_a_model_that_cannot_be_had_costs_no_vector(team):
    class Unavailable(WordEmbedder):
        def embed(self, texts, *, may_download=False):
            raise embeddings.EmbedderUnavailableError("It cannot be fetched.")

    team.teach_negative_capex()
    embeddings.use_embedder(Unavailable("missing"))
    enqueue("follow-embedding-model")
    assert "reembed" in team.run_jobs()
    assert models_in_use() == {"words"}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("by", ["beat", "command"])
def test_reindexing_renews_vectors_and_indexes(admin, run_jobs, by):
    def index_file():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_relation_filenode('fact_by_issuer')")
            return cursor.fetchone()

    Api(admin).ok("POST", "/facts", {"field": "cash", "rule": {"kind": "absent"}})
    run_jobs()
    Fact.objects.update(embedding=[1, 2, 3])
    before = index_file()
    enqueue("reindex-memory") if by == "beat" else call_command("memory", "reindex")
    run_jobs()
    assert len(Fact.objects.get().embedding) == 512
    assert index_file() != before
