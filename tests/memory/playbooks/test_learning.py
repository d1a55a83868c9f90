import pytest

from memory.models import Issuer, Policy
from memory.playbooks.lookup import plan_for
from memory.playbooks.models import PlaybookVersion
from memory.scopes import Scope
from reviewapp.audit.models import Event
from reviewapp.workflow import decisions, issuers
from tests.documents import Api

PATH = "/document-types/annual_report/playbook"


def approve_years(team, *years, **filing):
    return [team.finish(team.receive(year, **filing)) for year in years]


def statuses():
    return list(PlaybookVersion.objects.values_list("status", flat=True))


def audited():
    return list(Event.objects.filter(action__startswith="playbook.").order_by("pk").values_list("action", flat=True))


def steps(document):
    return document.runs.latest().steps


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
    assert (audited()[-1], plan_for(Scope(first.issuer_id, "annual_report")).learned) == ("playbook.retired", False)


def test_reopening_a_document_withdraws_the_proposal_that_rested_on_it(team, admin):
    decisions.reopen(approve_years(team, 2020, 2021)[0].pk, user=admin, reason="Second thoughts.")
    team.settled()
    assert statuses() == ["withdrawn"]


def test_an_override_follows_its_issuer_into_a_merger(team, admin):
    source, target = approve_years(team, 2020, 2021)[0].issuer, team.receive(2021, "Birch Inc").issuer
    issuers.merge_issuers(source=source, target=target, user=admin)
    assert Issuer.objects.get().playbooks.get().pending and audited()[-1] == "playbook.moved"


def test_new_steps_for_a_type_retire_the_shortcuts_learned_under_the_old(team, admin):
    issuer_id = approve_years(team, 2020, 2021, 2022)[0].issuer_id
    body = {"steps": [{"tool": "read_report_fields"}]}
    assert Api(admin).ok("POST", f"{PATH}/backtest", body)["steps_with"] == 9 and len(statuses()) == 1
    Api(admin).ok("PUT", PATH, body)
    assert len(plan_for(Scope(issuer_id, "annual_report")).steps) == 3


def test_a_playbook_that_a_freeze_held_back_is_put_in_force_when_it_ends(team, admin):
    api = Api(admin)
    api.ok("PATCH", "/memory/policy", {"frozen": True})
    approve_years(team, 2019, 2020, 2021, 2022)
    assert statuses() == ["pending"]
    api.ok("PATCH", "/memory/policy", {"frozen": False})
    team.settled()
    assert (statuses(), audited()[-1]) == (["active"], "playbook.activated")
