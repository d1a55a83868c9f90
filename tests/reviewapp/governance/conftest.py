import pytest

from memory import embeddings
from tests.reviewapp.governance.teaching import Team, WordEmbedder


@pytest.fixture(autouse=True)
def embedder(monkeypatch):
    monkeypatch.setattr(embeddings, "_chosen", [WordEmbedder()])


@pytest.fixture
def team(inbox):
    return Team(inbox)


@pytest.fixture
def browsing(client_for, admin):
    return client_for(admin)
