from dataclasses import replace

from extraction.agent import fallback
from memory.models import Filing
from memory.playbooks.backtest import backtest_playbook
from memory.playbooks.lookup import inherited_plan, playbook_of
from memory.playbooks.versions import add_version
from memory.scopes import Scope
from tests.team import amount


def test_a_wrong_value_that_new_steps_put_in_a_blank_is_broken_and_one_that_they_leave_is_not(team, monkeypatch):
    team.finish(team.receive(2020))
    approved = Filing.objects.get().approved
    Filing.objects.update(approved={"revenue": amount("revenue", 2020, 1), "cash": approved["cash"]})
    playbook = playbook_of(Scope(doc_type="annual_report"))
    steps = inherited_plan(playbook).full_steps
    same = backtest_playbook(playbook, replace(playbook.content, steps=steps))
    assert (same.fixed, same.broken, same.unchanged) == (0, 0, 2)

    # Steps that read nothing, and that leave their blanks because they do not fall back.
    monkeypatch.setattr(fallback, "_open_problems", lambda memory: [])
    add_version(playbook, replace(playbook.content, steps=steps[-2:]), "active", source="edited")
    reading = backtest_playbook(playbook, replace(playbook.content, steps=steps))
    assert {each.field: (each.trial.without, each.trial.outcome) for each in reading.changes} == {
        "Revenue": (None, "broken"),
        Filing.objects.get().specs["cash"].label: (None, "fixed"),
    }
