import pytest

from reviewapp.screens.dashboards.views import BOARDS


@pytest.mark.parametrize("name", BOARDS)
def test_an_empty_dashboard_explains_itself_and_claims_no_rate(manager, client_for, name):
    page = client_for(manager).get(f"/dashboards/{name}").text
    assert "panel-empty" in page
    assert "%</span>" not in page


def test_unknown_dashboards_and_bad_filters_are_refused(manager, client_for):
    get = client_for(manager).get
    for path in ("profit", "team?csv=profit", "documents/profit", "documents/repeats?cause=luck"):
        assert get(f"/dashboards/{path}").status_code == 404
    for path in ("team", "documents/repeats"):
        refusal = get(f"/dashboards/{path}?issuer=<b>Nobody")
        assert refusal.status_code == 422
        assert "No issuer is called “&lt;b&gt;Nobody”" in refusal.text
