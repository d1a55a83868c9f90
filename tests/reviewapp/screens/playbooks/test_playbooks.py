import pytest
from django.urls import reverse

from memory.playbooks.models import PlaybookVersion
from reviewapp.audit.models import Event
from tests.documents import Api, row
from tests.team import amount

PATH = "/document-types/annual_report/playbook"


def approve_years(team, *years, **filing):
    return [team.finish(team.receive(year, **filing)) for year in years]


def statuses():
    return list(PlaybookVersion.objects.values_list("status", flat=True))


def audited():
    return list(Event.objects.filter(action__startswith="playbook.").order_by("pk").values_list("action", flat=True))


def steps(document):
    return document.runs.latest().steps


def test_two_approvals_propose_a_shortcut_and_a_third_puts_it_in_force(team, admin, client_for):
    approve_years(team, 2020, 2021)
    backtest = PlaybookVersion.objects.get(status="pending").backtest
    assert [backtest[name] for name in ("broken", "unchanged", "steps_without", "steps_with")] == [0, 24, 18, 14]
    assert "Go straight to the statements" in client_for(admin).get("/inbox").text
    (third,) = approve_years(team, 2022)
    fourth, stranger = team.receive(2023), team.receive(2023, "Birch Inc")
    assert (steps(third), steps(fourth), steps(stranger)) == (9, 7, 9)
    assert row(fourth, "revenue").text == amount("revenue", 2023)
    assert audited() == ["playbook.proposed", "playbook.activated"]


def test_an_edit_is_versioned_compared_applied_to_waiting_documents_and_rolled_back(team, admin):
    api, waiting = Api(admin), team.receive(2024)
    saved = api.ok("PUT", PATH, {"escalate_below": 1, "procedure": "Use the audited column.\u0000", "version": 0})
    assert (saved["number"], saved["content"]["procedure"]) == (1, "Use the audited column.")
    assert team.settled(waiting).open_flags == 12
    assert api.call("PUT", PATH, {"procedure": "Late.", "version": 0}).status_code == 409
    added = [
        line["text"] for line in api.ok("GET", f"{PATH}/compare?old=0&new=1")["items"] if line["change"] == "added"
    ]
    assert added == ["Use the audited column.", "Values in doubt, or below 100% confidence"]
    api.ok("POST", f"{PATH}/roll-back", {"to": 0, "version": 1})
    assert (team.settled(waiting).open_flags, api.ok("GET", PATH)["version"]) == (0, 2)
    assert audited() == ["playbook.edited", "playbook.rolled_back"]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        (PATH, {"steps": [{"tool": "guess"}]}, 422),
        (PATH, {"model": {"max_steps": 0}}, 422),
        (PATH, {"model": {"tools": ["browse"]}}, 422),
        (PATH, {"procedure": "x" * 2001}, 422),
        (PATH, {"escalate_below": 90}, 422),
        (PATH, {}, 409),
        (f"{PATH}?issuer_id=99999", {"procedure": "x"}, 404),
        ("/document-types/memo/playbook", {"procedure": "x"}, 404),
    ],
)
def test_a_bad_edit_is_refused_and_saves_nothing(admin, path, body, status):
    assert Api(admin).call("PUT", path, body).status_code == status
    assert statuses() == audited() == []


@pytest.mark.parametrize(
    ("doc_type", "tool", "missing"),
    [
        ("annual_report", "find_pages", "read_report_fields"),
        ("fund_prospectus", "read_report_fields", "read_fund_fields"),
    ],
)
def test_steps_that_read_none_of_the_types_fields_are_refused(admin, browsing, doc_type, tool, missing):
    path = f"/document-types/{doc_type}/playbook"
    for method, route in (("PUT", path), ("POST", f"{path}/backtest")):
        refused = Api(admin).call(method, route, {"steps": [{"tool": tool}]})
        assert (refused.status_code, f"Add the step {missing}." in refused.text) == (422, True)
    editor = reverse("playbooks:edit", args=[doc_type])
    page = browsing.post(editor, browsing.get(editor).context["form"].initial | {"steps": tool})
    assert (page.status_code, f"Add the step {missing}." in page.text, statuses()) == (422, True, [])


def test_a_type_with_no_built_in_field_needs_no_reading_step(admin):
    Api(admin).ok("POST", "/document-types", {"name": "memo", "label": "Memo"})
    Api(admin).ok("PUT", "/document-types/memo/playbook", {"steps": [{"tool": "ocr"}]})
    assert statuses() == ["active"]
