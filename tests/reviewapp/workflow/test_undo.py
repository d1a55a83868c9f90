import pytest

from reviewapp.base.errors import ConflictError
from reviewapp.documents.lookup import get_document
from reviewapp.screens.review.panel import panel_of
from reviewapp.workflow import corrections
from tests.documents import row, type_in


def test_undo_stops_at_a_colleagues_step(inbox, reviewer, admin):
    document = inbox.ready()
    type_in(document, "cash", "77", admin)
    type_in(document, "cash", "88", reviewer)
    corrections.undo(document.pk, user=reviewer)

    with pytest.raises(ConflictError, match="the last change was by admin"):
        corrections.undo(document.pk, user=reviewer)
    assert (row(document, "cash").text, row(document, "cash").changed_by) == ("77", admin)
    assert [panel_of(get_document(document.pk), user).can_undo for user in (reviewer, admin)] == [False, True]
    corrections.undo(document.pk, user=admin)
    assert row(document, "cash").text == "9350000000"


def test_undo_does_not_reach_under_a_colleagues_later_step(inbox, reviewer, admin):
    document = inbox.ready()
    type_in(document, "cash", "77", reviewer)
    type_in(document, "cash", "88", admin)
    with pytest.raises(ConflictError, match="nothing of yours"):
        corrections.undo(document.pk, user=reviewer)
