import io

import pytest

from memory.models import Finding
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents.models import FieldState
from reviewapp.history_import import importing
from reviewapp.workflow import corrections, decisions
from tests.documents import approve, row
from tests.team import THOUSAND, amount


@pytest.fixture
def suggested(team):
    team.teach_thousands(2020)
    document = team.unscaled(2021, name="suggested.pdf")
    assert [each.suggestion for each in row(document, "revenue").proposed.influences] == [True]
    return document


def counts_as_evidence(team, document):
    assert team.settled(document).status == "approved"
    return Finding.objects.filter(filing__key=str(document.pk), field="revenue", standing=True).exists()


@pytest.mark.parametrize("accepted", [True, False])
def test_a_suggestion_is_evidence_only_if_it_was_accepted_and_not_overridden(team, suggested, accepted):
    corrections.accept(suggested.pk, ["revenue" if accepted else "cash"], user=team.reviewer)
    approve(suggested, team.reviewer)
    assert counts_as_evidence(team, suggested) == accepted


@pytest.mark.parametrize("accepted", [True, False])
def test_reopening_for_another_field_leaves_a_suggestion_as_accepted_as_it_was(team, suggested, accepted):
    corrections.accept(suggested.pk, ["revenue" if accepted else "cash"], user=team.reviewer)
    approve(suggested, team.reviewer)
    decisions.reopen(suggested.pk, user=team.admin, reason="Wrong row.", reread=["cash"])
    approve(team.settled(suggested), team.reviewer)
    assert counts_as_evidence(team, suggested) == accepted


def test_a_value_that_an_earlier_release_marked_accepted_on_reopening_is_no_evidence(team, suggested):
    suggested.field_values.update(state=FieldState.ACCEPTED)
    approve(suggested, team.reviewer)
    assert not counts_as_evidence(team, suggested)


@pytest.mark.parametrize("accepted", [True, False])
def test_after_a_second_review_it_is_the_second_reviewers_acceptance_that_counts(team, suggested, accepted):
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    corrections.accept(suggested.pk, ["revenue"], user=team.reviewer)
    approve(suggested, team.reviewer)
    corrections.accept(suggested.pk, ["revenue" if accepted else "cash"], user=team.admin)
    approve(suggested, team.admin)
    assert counts_as_evidence(team, suggested) == accepted


@pytest.mark.parametrize("name", ["revenue", "cash"])
def test_an_imported_sheet_bears_out_only_the_suggestions_that_it_gives(team, suggested, name):
    content = f"file,{name}\nsuggested.pdf,{amount(name, 2021, THOUSAND)}\n"
    sheet, _ = importing.preview(io.BytesIO(content.encode()), name="history.csv", user=team.admin)
    importing.confirm(sheet, user=team.admin, despite_objections=[suggested.pk])
    assert counts_as_evidence(team, suggested) == (name == "revenue")
