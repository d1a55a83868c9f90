import pytest

from memory.models import Issuer, Policy
from memory.playbooks.lookup import plan_for
from memory.playbooks.models import PlaybookVersion
from reviewapp.audit.models import Event
from reviewapp.workflow import decisions, issuers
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


def test_a_freeze_leaves_it_to_a_person_who_has_the_right(team, admin, reviewer):
    Policy(frozen=True).save()
    approve_years(team, 2020, 2021, 2022)
    (waiting,) = Api(reviewer).ok("GET", "/playbook-versions?status=pending")["items"]
    path = f"/playbook-versions/{waiting['id']}/approve"
    assert [Api(user).call("POST", path).status_code for user in (reviewer, admin, admin)] == [403, 200, 409]
    assert steps(team.receive(2023)) == 7


@pytest.mark.parametrize("how", ["rejected", "rolled back"])
def test_what_a_person_has_turned_down_is_not_learned_again(team, admin, how):
    issuer_id = approve_years(team, 2020, 2021)[0].issuer_id
    api, version = Api(admin), PlaybookVersion.objects.get()
    api.ok("POST", f"/playbook-versions/{version.pk}/{'reject' if how == 'rejected' else 'approve'}", {"reason": "So."})
    if how == "rolled back":
        api.ok("POST", f"{PATH}/roll-back?issuer_id={issuer_id}", {"to": 0})
    before = statuses()
    assert steps(approve_years(team, 2022)[0]) == 9
    assert statuses() == before


def test_a_shortcut_that_keeps_falling_back_is_retired(team):
    approve_years(team, 2019, 2020, 2021)
    first, _ = approve_years(team, 2022, 2023, printed={"total_assets": "1,234"})
    assert "fall_back" in [step["tool"] for step in first.runs.latest().trace]
    assert (audited()[-1], plan_for("annual_report", first.issuer_id).learned) == ("playbook.retired", False)


def test_reopening_a_document_withdraws_the_proposal_that_rested_on_it(team, admin):
    decisions.reopen(approve_years(team, 2020, 2021)[0].pk, user=admin, reason="Second thoughts.")
    team.settled()
    assert statuses() == ["withdrawn"]


def test_an_override_follows_its_issuer_into_a_merger(team, admin):
    source, target = approve_years(team, 2020, 2021)[0].issuer, team.receive(2021, "Birch Inc").issuer
    issuers.merge_issuers(source=source, target=target, user=admin)
    assert Issuer.objects.get().playbooks.get().pending and audited()[-1] == "playbook.moved"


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


def test_new_steps_for_a_type_retire_the_shortcuts_learned_under_the_old(team, admin):
    issuer_id = approve_years(team, 2020, 2021, 2022)[0].issuer_id
    body = {"steps": [{"tool": "read_report_fields"}]}
    assert Api(admin).ok("POST", f"{PATH}/backtest", body)["steps_with"] == 9 and len(statuses()) == 1
    Api(admin).ok("PUT", PATH, body)
    assert len(plan_for("annual_report", issuer_id).steps) == 3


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
