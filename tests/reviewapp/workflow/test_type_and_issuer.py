import pytest
from django.forms import model_to_dict

from memory.issuers.registry import find_issuer
from reviewapp.documents.lookup import get_document
from reviewapp.workflow import corrections
from reviewapp.workflow.issuers import rename_issuer
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import Api, type_in
from tests.team import words_of


@pytest.fixture
def document(team):
    return team.next_filing()


@pytest.fixture
def save_dialog(team, document, client_for):
    def save(issuer):
        version = get_document(document.pk).version
        form = {"doc_type": "annual_report", "issuer": issuer, "shown_issuer": "Example Corp", "version": version}
        assert client_for(team.reviewer).post(f"/documents/{document.pk}/identify", form).status_code == 200
        return team.settled(document)

    return save


@pytest.mark.parametrize("other", ["quarterly_report", "fund_prospectus", "other"])
def test_changing_the_type_and_back_keeps_all_work_and_history_lists_both(team, document, client_for, other):
    user = team.reviewer
    type_in(document, "revenue", "77", user, note="Restated.")
    corrections.set_note(document.pk, "cash", "Ask Pat.", user=user)
    corrections.mark_unchecked(document.pk, "net_income", unchecked=True, user=user)
    corrections.accept(document.pk, ["total_assets"], user=user)

    def work():
        rows = document.field_values.order_by("field")
        return [model_to_dict(row, ["field", "text", "state", "unchecked", "note"]) for row in rows]

    before, labels = work(), []
    for doc_type in (other, "annual_report"):
        labels.append(identify_as(document.pk, user=user, doc_type=doc_type).doc_type.label)
        team.settled()

    assert (work(), document.corrections.standing().get().field_id) == (before, "revenue")
    history = words_of(client_for(user).get(f"/documents/{document.pk}/history"))
    assert all("Type: {} → {} reviewer".format(*change) in history for change in (labels, labels[::-1]))


def test_respelling_the_issuer_renames_it(document, save_dialog):
    respelled = save_dialog("EXAMPLE Corporation")
    assert (respelled.issuer_id, respelled.issuer.name) == (document.issuer_id, "EXAMPLE Corporation")
    assert find_issuer("Example Corp") == document.issuer


def test_a_name_that_was_not_edited_undoes_no_renaming(team, document, save_dialog):
    rename_issuer(document.issuer, "Sample Corp", user=team.admin)
    assert save_dialog("Example Corp").issuer.name == "Sample Corp"


def test_a_cleared_issuer_stays_cleared(team, document, save_dialog, client_for):
    assert save_dialog(" ").issuer is None
    assert team.finish(document).issuer is None
    assert "Issuer: Example Corp → none" in words_of(client_for(team.admin).get(f"/documents/{document.pk}/history"))


def test_the_api_clears_an_issuer_and_renames_none(team, document):
    api, path = Api(team.reviewer), f"/documents/{document.pk}"
    assert api.ok("PATCH", path, {"issuer": "EXAMPLE Corporation"})["issuer"] == "Example Corp"
    assert api.ok("PATCH", path, {"issuer": ""})["issuer"] is None
