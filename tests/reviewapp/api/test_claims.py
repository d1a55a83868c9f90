from reviewapp.workflow import assignments
from tests.documents import Api


def test_a_script_takes_back_a_reassigned_document_only_on_purpose(inbox, reviewer, admin):
    document, api = inbox.ready(), Api(reviewer)
    claim = f"/documents/{document.pk}/claim"
    assert [api.call("POST", claim + query).status_code for query in ("?renew=true", "", "?renew=true")] == [
        409,
        200,
        200,
    ]

    assignments.assign([document.pk], assignee=admin, user=admin)

    assert [api.call("POST", claim + query).status_code for query in ("?renew=true", "")] == [409, 409]
    assert api.call("POST", f"{claim}?take_over=true").json()["claimed_by"] == "reviewer"
