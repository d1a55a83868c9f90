import pytest
from django.core.management import call_command
from django.db import connection

from memory import embeddings
from memory.models import Episode, Fact
from reviewapp.jobs.queue import enqueue
from tests.documents import Api
from tests.team import WordEmbedder

pytestmark = pytest.mark.usefixtures("word_embedder")


def models_in_use():
    return {name for model in (Fact, Episode) for name in model.objects.values_list("embedding_model", flat=True)}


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
