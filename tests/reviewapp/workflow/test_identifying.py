import pytest

from memory.facts import decisions as facts
from memory.models import Fact
from reviewapp.administration import catalog
from reviewapp.documents import claims
from reviewapp.documents.lookup import get_document
from reviewapp.workflow import corrections, pipeline
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import Api, values


@pytest.fixture
def retype(team):
    catalog.add_type(name="statutory", label="Statutory accounts", user=team.admin)

    def retype_and_approve(document):
        identify_as(document.pk, user=team.reviewer, doc_type="statutory")
        team.finish(team.settled(document))

    return retype_and_approve


def suggested_types(document):
    return [remark.get("doc_type") for remark in get_document(document.pk).remarks]


def test_one_correction_only_suggests_a_type_to_waiting_and_new_documents(team, retype):
    first, waiting = team.receive(2020), team.receive(2021)
    before = values(waiting)
    retype(first)
    new = team.receive(2022)
    assert (get_document(waiting.pk).doc_type_id, values(waiting)) == ("annual_report", before)
    assert (new.doc_type_id, suggested_types(new)) == ("annual_report", ["statutory"])

    api = Api(team.reviewer)
    [notice] = api.ok("GET", f"/documents/{waiting.pk}")["notices"]
    assert "“Statutory accounts”" in notice["text"]
    api.ok("PATCH", f"/documents/{waiting.pk}", {"doc_type": notice["doc_type"]})
    assert (team.settled(waiting).doc_type_id, suggested_types(waiting)) == ("statutory", [])


def test_confirming_its_type_ends_the_suggestion(team, retype):
    retype(team.receive(2020))
    document = team.receive(2021)
    identify_as(document.pk, user=team.reviewer, doc_type="annual_report")
    assert suggested_types(document) == []


def test_a_document_that_its_cover_gives_no_type_takes_the_suggestion_and_says_so(team, retype):
    first, waiting = team.receive(2020, form="8-K"), team.receive(2021, form="8-K")
    retype(first)
    for document in (get_document(waiting.pk), team.receive(2022, form="8-K")):
        assert document.doc_type_id == "statutory"
        assert "The type comes from an earlier correction" in document.remarks[0]["text"]


def test_an_active_fact_retypes_only_the_documents_that_nobody_has_opened(team, retype):
    for year in (2018, 2019):
        retype(team.receive(year))
    waiting, touched, claimed, opened = (team.receive(year) for year in range(2020, 2024))
    Api(team.reviewer).ok("GET", f"/documents/{opened.pk}")
    corrections.accept(touched.pk, ["cash"], user=team.reviewer)
    claims.claim(claimed.pk, user=team.reviewer)
    facts.approve(Fact.objects.get(kind="identity"), actor=team.admin)

    types = [team.settled(each).doc_type_id for each in (waiting, touched, claimed, opened)]
    assert types == ["statutory", *["annual_report"] * 3]
    assert suggested_types(touched) == suggested_types(claimed) == ["statutory"]


def test_a_document_that_is_started_during_its_refresh_keeps_its_type(team, retype, monkeypatch):
    first, waiting = team.receive(2020, form="8-K"), team.receive(2021, form="8-K")
    run_agent = pipeline.run_agent

    def claimed_meanwhile(document, *arguments, **options):
        if document == waiting:
            claims.claim(waiting.pk, user=team.reviewer)
        return run_agent(document, *arguments, **options)

    monkeypatch.setattr(pipeline, "run_agent", claimed_meanwhile)
    retype(first)
    assert (get_document(waiting.pk).doc_type_id, suggested_types(waiting)) == ("other", ["statutory"])
