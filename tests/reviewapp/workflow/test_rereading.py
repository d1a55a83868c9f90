from importlib import import_module

import pytest
from django.apps import apps

from memory.facts import authoring
from memory.facts import decisions as facts
from reviewapp.base.errors import ConflictError
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import FieldState, FieldValue, Stage, Status
from reviewapp.documents.models import SecondLook as Look
from reviewapp.workflow import corrections, decisions
from reviewapp.workflow.moved_values import CHANGED
from reviewapp.workflow.rereading import take_back
from tests.documents import Api, approve, row, type_in
from tests.team import CAPEX, NEGATIVE, PRINTED, words_of

WHY = "Outflows are positive after all."


@pytest.fixture
def fact(team):
    fact = team.teach_negative_capex()
    return facts.approve(fact, actor=team.admin)


def with_second_review():
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)


def test_a_reopened_field_comes_back_flagged_with_its_old_value_and_why(team, fact, client_for):
    document = team.finish(team.next_filing())
    facts.reject(fact, actor=team.admin)
    decisions.reopen(document.pk, user=team.admin, reason=WHY, reread=[CAPEX])

    assert team.settled(document).open_flags == 1
    shown = Api(team.reviewer).ok("GET", f"/documents/{document.pk}")["fields"][CAPEX]
    assert (shown["value"], shown["needs_attention"]) == (PRINTED, True)
    assert shown["second_look"] == {"reason": WHY, "was": NEGATIVE, "was_blank": None}
    screen = words_of(client_for(team.reviewer).get(f"/documents/{document.pk}"))
    assert f"Changed from −4,260,000,000. {WHY}" in screen
    with pytest.raises(decisions.OverrideNeededError):
        decisions.approve(document.pk, user=team.reviewer)

    corrections.accept(document.pk, [CAPEX], user=team.reviewer)
    assert decisions.approve(document.pk, user=team.reviewer).status == Status.APPROVED


def test_a_value_that_changes_again_does_not_keep_the_reason_for_taking_it_back(team, fact):
    document, approved_at = team.finish(team.next_filing()), fact.version
    facts.reject(fact, actor=team.admin)
    decisions.reopen(document.pk, user=team.admin, reason=WHY, reread=[CAPEX])
    team.settled()
    Api(team.reviewer).ok("GET", f"/documents/{document.pk}")
    authoring.roll_back(fact, approved_at, actor=team.admin)
    team.settled()

    assert (row(document, CAPEX).text, row(document, CAPEX).second_look) == (NEGATIVE, Look(CHANGED, PRINTED))


def test_reopening_for_one_field_neither_moves_nor_accepts_the_others(team, fact):
    document = team.finish(team.next_filing())
    facts.reject(fact, actor=team.admin)
    decisions.reopen(document.pk, user=team.admin, reason=WHY, reread=["cash"])
    team.settled()
    assert row(document, CAPEX).text == NEGATIVE
    assert set(document.field_values.values_list("state", flat=True)) == {FieldState.UNTOUCHED}


def test_a_corrected_field_comes_back_for_a_second_look_with_the_persons_value(team):
    document = team.finish(team.next_filing(), **{CAPEX: NEGATIVE})
    decisions.reopen(document.pk, user=team.admin, reason=WHY, reread=[CAPEX])
    team.settled()
    value = row(document, CAPEX)
    assert (value.text, value.state, value.second_look) == (NEGATIVE, FieldState.CORRECTED, Look(WHY, NEGATIVE))
    with pytest.raises(decisions.OverrideNeededError):
        decisions.approve(document.pk, user=team.reviewer)

    assert corrections.accept(document.pk, [CAPEX], user=team.reviewer).open_flags == 0
    assert corrections.undo(document.pk, user=team.reviewer)[0].open_flags == 1


def test_an_accepted_value_is_taken_back_and_undo_does_not_restore_it(team, fact):
    document = team.next_filing()
    corrections.accept(document.pk, [CAPEX], user=team.reviewer)
    corrections.set_note(document.pk, CAPEX, "Seen.", user=team.reviewer)
    facts.reject(fact, actor=team.admin)
    assert take_back(document.pk, CAPEX, user=team.admin, reason=WHY).status == Status.IN_REVIEW
    team.settled()
    corrections.undo(document.pk, user=team.reviewer)

    value = row(document, CAPEX)
    assert (value.text, value.state, value.second_look) == (PRINTED, FieldState.UNTOUCHED, Look(WHY, NEGATIVE))


def test_in_second_review_only_a_recall_moves_a_value_and_it_shows_nothing_of_the_first(team, fact, client_for):
    with_second_review()
    document = team.next_filing()
    type_in(document, CAPEX, "777", team.reviewer)
    approve(document, team.reviewer)
    facts.reject(fact, actor=team.admin)
    assert (team.settled(document).stage, row(document, CAPEX).text) == (Stage.SECOND, NEGATIVE)

    take_back(document.pk, CAPEX, user=team.admin, reason=WHY)
    assert team.settled(document).stage == Stage.SECOND
    value = row(document, CAPEX)
    assert (value.text, value.second_look, value.held) == (PRINTED, Look(WHY, NEGATIVE), True)
    assert "777" not in words_of(client_for(team.admin).get(f"/documents/{document.pk}")).split()


def test_a_second_reviewer_who_undoes_their_correction_does_not_get_a_recalled_value_back(team, fact):
    with_second_review()
    document = approve(team.next_filing(), team.reviewer)
    type_in(document, CAPEX, "777", team.admin)
    facts.reject(fact, actor=team.admin)
    take_back(document.pk, CAPEX, user=team.admin, reason=WHY)
    team.settled()
    corrections.undo(document.pk, user=team.admin)
    assert (row(document, CAPEX).text, row(document, CAPEX).needs_attention) == (PRINTED, True)


def test_two_fields_can_be_taken_back_one_after_the_other(team, fact):
    document = team.finish(team.next_filing())
    facts.reject(fact, actor=team.admin)
    with pytest.raises(ConflictError, match="approved"):
        take_back(document.pk, CAPEX, user=team.admin, reason=WHY)
    decisions.reopen(document.pk, user=team.admin, reason="Wrong row.", reread=["cash"])
    take_back(document.pk, CAPEX, user=team.admin, reason=WHY)
    assert (team.settled(document).open_flags, row(document, CAPEX).text) == (2, PRINTED)


def test_the_upgrade_holds_the_values_that_an_approval_has_covered(team):
    reopened, waiting = team.finish(team.receive(2020)), team.receive(2021)
    decisions.reopen(reopened.pk, user=team.admin, reason=WHY)
    with_second_review()
    in_second = get_document(approve(team.receive(2022), team.reviewer).pk)
    FieldValue.objects.update(held=False)

    import_module("reviewapp.documents.migrations.0004_hold_approved_values").hold_approved_values(apps, None)

    assert [row(each, "cash").held for each in (reopened, in_second, waiting)] == [True, True, False]


def test_the_upgrade_lets_a_recalled_value_that_is_still_queued_be_read(team, fact):
    document = team.finish(team.next_filing())
    facts.reject(fact, actor=team.admin)
    decisions.reopen(document.pk, user=team.admin, reason=WHY, reread=[CAPEX])
    FieldValue.objects.update(held=False)

    import_module("reviewapp.documents.migrations.0004_hold_approved_values").hold_approved_values(apps, None)

    team.settled()
    assert row(document, CAPEX).text == PRINTED
