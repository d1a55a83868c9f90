import re

import pytest

from extraction.agent.state import NOT_TAUGHT
from extraction.fields import FieldSpec, FieldType
from extraction.lessons.influence import SUGGESTED
from extraction.lessons.kinds import RowDescription, RowLesson
from memory.facts import authoring
from memory.facts import decisions as facts
from memory.scopes import Scope
from tests.documents import Api, row
from tests.reviewapp.screens.filings import address
from tests.team import CAPEX, own_fact, words_of


@pytest.mark.parametrize(
    "stored", [SUGGESTED, "Memory suggests this from earlier corrections; no active fact vouches for it yet."]
)
def test_a_suggestion_says_what_was_remembered_and_why_to_check_it_in_everyday_words(team, browsing, stored):
    fact, document = team.teach_negative_capex(), team.next_filing()
    value = row(document, CAPEX)
    value.proposed_json["doubts"] = [stored]
    value.save()
    shown = words_of(browsing.get(address(document)))
    assert f"Remembered, please check: {fact.sentence} See the rule {SUGGESTED}" in shown
    assert not re.search(r"\b(fact|vouches|episode|candidate)\b", shown)


def test_of_a_facts_many_wordings_the_one_that_gave_the_value_is_named(team, browsing):
    team.add_field("tax")
    labels = ("Levies", "Dues", "Tolls", "Tithes", "Provision for income taxes")
    lesson, field = RowLesson(tuple(map(RowDescription, labels))), FieldSpec("tax", "Tax", FieldType.MONEY)
    fact = authoring.write(lesson, field=field, scope=Scope(None, "annual_report"), actor=team.admin)
    assert "other ways" in fact.sentence
    shown = words_of(browsing.get(address(team.receive(2021))))
    assert "Tax is the row “Provision for income taxes” in the primary statements. See the rule" in shown
    assert "other ways" not in shown


@pytest.mark.parametrize("action", ["decay", "reject"])
def test_a_blank_does_not_say_that_nothing_was_learned_once_its_rule_is_retired(team, browsing, action):
    team.add_field("tax")
    team.teach_tax(2019, 2020)
    Api(team.admin).ok("POST", f"/facts/{facts.approve(own_fact('tax'), actor=team.admin).pk}/{action}")
    document = team.receive(2021)
    shown = words_of(browsing.get(address(document)))
    assert row(document, "tax").text is None
    assert NOT_TAUGHT in shown and "Nothing has been learned" not in shown
