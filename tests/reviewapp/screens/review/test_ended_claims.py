import pytest
import time_machine
from django.utils import timezone

from reviewapp.documents import claims
from reviewapp.documents.locking import CLAIM_LENGTH
from reviewapp.documents.models import Document, Status
from reviewapp.workflow import assignments
from tests.reviewapp.screens.filings import address, post


@pytest.fixture
def held(filed, as_reviewer):
    document = filed()
    assert post(as_reviewer, document, "claim", claimed="false").status_code == 200
    return document


@pytest.mark.parametrize("ending", ["reassignment", "take-over", "release", "skip", "sign-out"])
def test_no_renewal_or_late_request_takes_back_a_claim_that_has_ended(ending, held, as_reviewer, reviewer, admin):
    match ending:
        case "reassignment":
            assignments.assign([held.pk], assignee=admin, user=admin)
        case "take-over":
            Document.objects.update(claimed_until=timezone.now())
            claims.claim(held.pk, user=admin)
            claims.release(held.pk, user=admin)
        case "sign-out":
            as_reviewer.post("/logout")
            as_reviewer.force_login(reviewer)
        case route:
            post(as_reviewer, held, route, claimed="true")

    for route in [("claim",), ("accept", "revenue"), ("approve",), ("reject",), ("escalate",)]:
        answer = post(as_reviewer, held, *route, claimed="true", reason="Late", question="Late?")
        assert (answer.status_code, "claim on this document has ended" in answer.json()["refusal"]) == (409, True)
        assert "data-editable" not in answer.json()["panel"]

    held.refresh_from_db()
    assert (held.claimed_by, held.status, held.touched) == (None, Status.IN_REVIEW, False)


def test_a_claim_that_lapsed_with_nobody_else_about_is_renewed(held, as_reviewer, reviewer):
    with time_machine.travel(timezone.now() + 2 * CLAIM_LENGTH):
        assert post(as_reviewer, held, "claim", claimed="true").status_code == 200
        assert Document.objects.get().holder == reviewer


def test_looking_at_a_colleagues_assignment_does_not_lock_them_out(filed, as_reviewer, reviewer, admin):
    document = filed()
    assignments.assign([document.pk], assignee=admin, user=admin)

    assert "Take it over" in as_reviewer.get(address(document)).text
    assert post(as_reviewer, document, "claim", claimed="false").status_code == 409
    assert claims.peek_next(admin) == document

    post(as_reviewer, document, "claim", claimed="false", take_over="")
    assert Document.objects.get().holder == reviewer
