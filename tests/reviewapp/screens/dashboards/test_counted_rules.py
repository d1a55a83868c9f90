import pytest

from extraction.lessons.kinds import AbsentLesson
from memory.facts import decisions
from memory.facts.versions import Action, changing, save_version, set_lesson, set_status
from memory.models import FactStatus, Filing
from tests.team import CAPEX, PRINTED


def revise(fact, lesson):
    with changing(fact):
        fact.contradictions.update(is_open=False)
        set_lesson(fact, lesson)
        set_status(fact, FactStatus.ACTIVE)
        save_version(fact, Action.REVISED)


def rows(client, title):
    panels = client.get("/dashboards/memory").context["report"].panels
    return next(panel.rows for panel in panels if panel.title == title)


@pytest.fixture
def revised(team):
    """The fact's first rule stood once and was overruled once. Its second has stood once."""
    fact = decisions.approve(team.teach_negative_capex(), actor=team.admin)
    first = fact.sentence
    stood, overruled = team.finish(team.next_filing()), team.finish(team.next_filing(), **{CAPEX: PRINTED})
    revise(fact, AbsentLesson("Purchases of property and equipment"))
    return fact, first, stood, overruled


def test_a_new_rule_is_not_charged_with_the_old_ones_overrulings(team, browsing, revised):
    fact, first, stood, overruled = revised
    later = team.finish(team.next_filing("Other Corp"))
    fact.uses.create(version=fact.version, filing=Filing.objects.get(key=later.pk), kept=True)

    def documents(cell):
        return {each.document for each in browsing.get(cell.url).context["documents"]}

    old, new = rows(browsing, "Most used")
    assert [(row[0].text, row[2].raw, row[3].raw) for row in (old, new)] == [
        (f"Earlier rule: {first}", 2, 1),
        (fact.sentence, 1, 0),
    ]
    assert [documents(cell) for cell in (old[2], old[3], new[2])] == [{stood, overruled}, {overruled}, {later}]
    (contradicted,) = rows(browsing, "Most contradicted")
    assert [cell.text for cell in contradicted] == [f"Earlier rule: {first}", "Example Corp", "Replaced", "1"]
    assert documents(contradicted[3]) == {overruled}
