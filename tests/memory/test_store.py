from collections import defaultdict

import pytest

from memory import search, store
from memory.models import Episode, Fact
from tests.team import CAPEX


class DictStore:
    def __init__(self):
        self.vectors = defaultdict(dict)

    def put(self, subject, vectors, *, model):
        self.vectors[subject, model] |= vectors

    def nearest(self, subject, vector, *, model, among, limit):
        known = self.vectors[subject, model]
        scores = [(key, sum(a * b for a, b in zip(vector, known[key], strict=True))) for key in among if key in known]
        return sorted(scores, key=lambda each: -each[1])[:limit]


@pytest.fixture
def own_store():
    default = store.current_store()
    store.use_store(DictStore())
    yield store.current_store()
    store.use_store(default)


def test_another_store_takes_the_place_of_pgvector(team, word_embedder, own_store):
    fact = team.teach_negative_capex()
    assert set(own_store.vectors["fact", "words"]) == {fact.pk}
    assert not any(model.objects.filter(embedding__isnull=False).exists() for model in (Fact, Episode))

    assert search.by_meaning(Fact.objects.all(), "negative capital", limit=5) == [fact]
    corrected = Episode.objects.get(field=CAPEX)
    assert search.by_meaning(Episode.objects.all(), "outflows", limit=5) == [corrected]
