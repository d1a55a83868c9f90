import pytest
from django.urls import reverse_lazy

from memory.issuers.registry import find_or_create_issuer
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


def test_the_issuer_filter_takes_part_of_a_name(manager, client_for):
    get = client_for(manager).get
    for name in ("Harbour Mills plc", "Harbour Tools Inc", "Harbour"):
        find_or_create_issuer(name)

    for path in ("/dashboards/team", "/dashboards/documents/repeats"):
        assert 'name="issuer" value="Harbour Mills plc"' in get(path, {"issuer": "mill"}).text
        assert 'name="issuer" value="Harbour"' in get(path, {"issuer": "harbour"}).text
        assert "(Harbour; Harbour Mills plc; Harbour Tools Inc). Choose one." in get(path, {"issuer": "harb"}).text
        assert "No issuer is called" in get(path, {"issuer": "?"}).text


@pytest.mark.parametrize(
    ("path", "label"),
    [
        ("/dashboards/accuracy", "First reviewer"),
        ("/dashboards/documents/repeats", "First reviewer"),
        ("/dashboards/backlog", "Assignee"),
        ("/dashboards/documents/waiting", "Assignee"),
        (reverse_lazy("exports:form"), "Approved by"),
    ],
)
def test_the_reviewer_filter_is_named_for_whom_it_selects(manager, client_for, path, label):
    assert f'<label for="id_reviewer">{label}</label>' in client_for(manager).get(str(path)).text
