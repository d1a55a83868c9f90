import pytest
from django.db import connection

from memory import search
from memory.models import Episode
from reviewapp.workflow import decisions
from tests.documents import Api
from tests.team import CAPEX, NEGATIVE


def found(team, client, query):
    """The fields of the episodes that the API finds, which must be those that the screen finds."""
    listed = Api(team.admin).get("/api/v1/episodes", {"q": query, "intent": "correction"}).json()["items"]
    assert [each.pk for each in client.get("/memory/episodes", {"q": query}).context["page"]] == [
        each["id"] for each in listed
    ]
    return sorted(each["field"] for each in listed)


def test_episodes_are_found_by_the_entered_value_however_it_is_written_and_by_their_reviewer(team, browsing):
    team.finish(team.next_filing(), cash="1234567.5", period_end="2012-03-31", **{CAPEX: NEGATIVE})
    queries = {
        (CAPEX,): [NEGATIVE, "4260000000", "-4,260,000,000", "4.260.000.000", "4 260 000 000", "(4,260)", "4.26bn"],
        ("cash",): ["1234567.5", "1,234,567.50", "1.234.567,5", f"{team.reviewer.username} 1,234,567"],
        ("period_end",): ["2012-03-31", "31 March 2012", "31/03/2012"],
        (CAPEX, "cash", "period_end"): [team.reviewer.username.upper()],
        (): ["4,261", team.admin.username, "1e999999", "9" * 200],
    }
    for fields, spellings in queries.items():
        for query in spellings:
            assert found(team, browsing, query) == list(fields), query


def test_a_document_in_blind_second_review_gives_away_neither_value_nor_reviewer(team, browsing):
    document = team.finish(team.next_filing(), cash="1234567")
    Api(team.admin).ok("PATCH", "/document-types/annual_report", {"second_review": "always"})
    decisions.reopen(document.pk, user=team.admin, reason="Look again.")
    assert team.finish(document).stage == "second"
    for query in ("1,234,567", team.reviewer.username):
        for status in ("admitted", "draft", "withdrawn"):
            assert Api(team.admin).get("/api/v1/episodes", {"q": query, "status": status}).json()["items"] == []
            assert not browsing.get("/memory/episodes", {"q": query, "status": status, "runs": "yes"}).context["page"]


@pytest.mark.parametrize("query", ["fact {}", "Fact #{}", "#{}", "#{} cash"])
def test_a_fact_is_found_by_its_number(admin, browsing, query):
    api = Api(admin)
    _, wanted = (api.ok("POST", "/facts", {"field": name, "rule": {"kind": "absent"}}) for name in (CAPEX, "cash"))
    query = query.format(wanted["id"])
    assert [each["id"] for each in api.get("/api/v1/facts", {"q": query}).json()["items"]] == [wanted["id"]]
    assert [each.pk for each in browsing.get("/memory", {"q": query}).context["page"]] == [wanted["id"]]
    assert not browsing.get("/memory", {"q": f"{query} revenue"}).context["page"]


@pytest.mark.parametrize("query", ["4,260,000", "4.26 billion", "patricia"])
def test_indexes_can_answer_a_search_of_episodes(db, query):
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
    plan = search.by_words(Episode.objects.all(), query).explain()
    assert "episode_value_trigrams" in plan
    assert "Seq Scan" not in plan
