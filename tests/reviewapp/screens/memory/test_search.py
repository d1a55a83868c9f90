import pytest

from memory import embeddings, search
from memory.models import Filing
from tests.documents import Api
from tests.team import CAPEX, words_of

pytestmark = pytest.mark.usefixtures("word_embedder")


def write(admin, field, **rule):
    return Api(admin).ok("POST", "/facts", {"field": field, "rule": rule})["sentence"]


def test_every_word_must_appear_in_the_text_or_the_issuers_name(team, browsing):
    fact = team.teach_negative_capex()
    for query, found in {"EXAMPLE negative": 1, "“capital”": 1, "example revenue": 0, "%": 0, "\0": 1}.items():
        assert len(browsing.get("/memory", {"q": query}).context["page"]) == found, query
    assert fact.sentence in words_of(browsing.get("/memory/episodes", {"q": "our books"}))
    assert "No fact matches" in words_of(browsing.get("/memory", {"issuer": fact.issuer_id + 1}))


@pytest.mark.parametrize("most_listed", [0, 10])
def test_episodes_are_found_by_their_documents_title_a_page_at_a_time(team, browsing, monkeypatch, most_listed):
    monkeypatch.setattr(search, "_MOST_LISTED", most_listed)
    monkeypatch.setattr("reviewapp.screens.memory.views.search._PAGE_SIZE", 1)
    team.teach_negative_capex()
    Filing.objects.update(title="Zebra.pdf")

    pages = [
        browsing.get("/memory/episodes", {"q": "zebra example", "runs": "yes", "page": n}).context["page"]
        for n in (1, 3, "9" * 18)
    ]

    assert [(len(page), page.has_next) for page in pages] == [(1, True), (1, False), (0, False)]


def test_what_is_only_close_in_meaning_follows_the_exact_matches(admin, browsing, run_jobs):
    sign, absent = write(admin, CAPEX, kind="sign", rule="negative"), write(admin, "cash", kind="absent")
    run_jobs()
    shown = words_of(browsing.get("/memory", {"q": "capital expenditures negatively"}))
    assert sign in shown.partition("Close in meaning")[2]
    assert absent not in shown


def test_words_are_still_searched_without_an_embedding_model(admin, browsing):
    sentence = write(admin, CAPEX, kind="sign", rule="negative")
    embeddings.use_embedder(None)
    shown = words_of(browsing.get("/memory", {"q": "negative"}))
    assert sentence in shown
    assert "only the words were searched" in shown
    assert Api(admin).call("GET", "/facts?by=meaning&q=negative").status_code == 409
