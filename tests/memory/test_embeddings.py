import os

import pytest

from memory import embeddings, search
from memory.models import Fact
from memory.similarity import embed_missing
from tests.documents import Api


def write(admin, field, **rule):
    return Api(admin).ok("POST", "/facts", {"field": field, "rule": rule})["sentence"]


def test_the_real_model_finds_a_fact_that_shares_no_word_with_the_query(admin, settings, monkeypatch):
    real = embeddings.LocalEmbedder("Xenova/all-MiniLM-L6-v2", settings.ERRATA_HOME / "models")
    monkeypatch.setattr(embeddings, "_chosen", [real])
    write(admin, "total_equity", kind="absent")
    wanted = write(admin, "revenue", kind="row", sightings=[{"label": "Net sales"}])
    try:
        embed_missing()
    except embeddings.EmbedderUnavailableError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    assert search.by_meaning(Fact.objects.all(), "turnover earned from selling", limit=1)[0].sentence == wanted
