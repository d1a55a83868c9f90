"""Yes/no and choice fields, from a reviewer's answer to a fact and an export."""

import json
from itertools import count

import pytest

from extraction.fields import FieldType
from extraction.lessons.kinds import PhraseLesson, PhraseWording, lesson_from_json
from extraction.lessons.wordings import wordings_of
from memory.models import Cause, Episode, FactStatus
from memory.upkeep.memory_file import read_memory_file
from reviewapp.administration import catalog
from reviewapp.catalog.models import DocumentType, Field
from reviewapp.documents.originals import open_original
from reviewapp.history_import.plan import plan_import
from reviewapp.memory_admin import transfer
from tests.documents import Api, row
from tests.exporting import by_field, csv_rows, exported, xlsx_rows
from tests.team import own_fact, wide_fact

DOUBT = "substantial doubt about its ability to continue"
UNCERTAINTY = "a material uncertainty exists"
OPINIONS = ["Unqualified", "Qualified", "N/A"]


@pytest.fixture
def desk(team):
    return Desk(team)


class Desk:
    def __init__(self, team):
        self.team, self.api, self.admin, self.years = team, Api(team.reviewer), Api(team.admin), count(2010)
        self.type = DocumentType.objects.get(name="annual_report")
        catalog.add_field(self.type, name="doubt", label="Doubt", field_type=FieldType.BOOLEAN, user=team.admin)

    def receive(self, phrase=None, issuer="Example Corp"):
        return self.team.receive(next(self.years), issuer, extra_pages=[[f"There is {phrase or 'a plan'} now."]])

    def put(self, document, value, phrase=None, name="doubt"):
        body = {"value": value}
        if phrase:
            with open_original(document) as source:
                [spot] = source.search(phrase)
            body |= {"page": spot.page, "box": list(spot.box)}
        return self.api.call("PUT", f"/documents/{document.pk}/fields/{name}", body)

    def review(self, phrase=None, issuer="Example Corp"):
        """Corrects the answer if it is wrong, and approves. Returns what was proposed."""
        document, right = self.receive(phrase, issuer), "true" if phrase else "false"
        proposed = self.api.ok("GET", f"/documents/{document.pk}")["fields"]["doubt"]
        if proposed["value"] != right:
            assert self.put(document, right, phrase).json()["warning"] is None
        self.team.finish(document)
        return proposed


def verdict(value):
    return value["value"], value["needs_attention"]


def test_an_issuers_yes_and_no_become_one_fact_that_learns_another_phrase(desk):
    assert verdict(desk.review(DOUBT)) == (None, True)
    assert verdict(desk.review()) == ("false", True)
    assert verdict(desk.review(DOUBT)) == ("true", True)
    fact = own_fact("doubt")
    assert (fact.status, fact.support, fact.backtest["broken"]) == (FactStatus.ACTIVE, 3, 0)
    assert fact.sentence == f"Doubt is Yes where “{DOUBT}” is printed, and otherwise No."
    assert Episode.objects.get(field="doubt").cause == Cause.ANCHOR

    absent = desk.review()
    assert (*verdict(absent), absent["page"]) == ("false", False, None)
    assert absent["searched"]["sentence"] == f"Errata searched all 5 pages, and did not find “{DOUBT}”."

    assert verdict(desk.review(UNCERTAINTY)) == ("false", False)
    fact.refresh_from_db()
    assert (fact.status, {each.words for each in fact.lesson.wordings}) == (FactStatus.ACTIVE, {DOUBT, UNCERTAINTY})
    assert verdict(desk.review()) == ("false", True), "absence has been wrong for this issuer"

    [exported_fact] = read_memory_file(b"".join(transfer.exported(user=None, with_episodes=False))).facts
    assert lesson_from_json(exported_fact.rule) == fact.lesson
    for struck, wordings in ((True, 2), (False, 3)):
        key = fact.struck[0] if fact.struck else list(wordings_of(fact.lesson))[-1]
        desk.admin.ok("PATCH", f"/facts/{fact.pk}/wordings/{key}", {"struck": struck})
        fact.refresh_from_db()
        assert len(wordings_of(fact.lesson)) == wordings

    contradicting = desk.receive(DOUBT)
    desk.put(contradicting, "no")
    desk.team.finish(contradicting)
    assert own_fact("doubt").status == FactStatus.SUSPENDED


def test_one_issuers_yes_and_anothers_no_widen_and_can_be_recalled(desk):
    desk.review(DOUBT, "Alpha Inc.")
    assert verdict(desk.review(None, "Beta Inc.")) == ("false", True)
    fact = wide_fact("doubt")
    assert fact.lesson == PhraseLesson((PhraseWording(DOUBT, "true", tentative=True),), "false")
    waiting = desk.receive(DOUBT, "Gamma Inc.")
    assert (row(waiting, "doubt").text, row(waiting, "doubt").fact_ids) == ("true", [fact.pk])

    desk.admin.ok("POST", f"/facts/{fact.pk}/recall", {"reason": "Wrong."})
    desk.team.run_jobs()

    assert row(waiting, "doubt").text is None


def test_words_that_are_marked_for_a_right_answer_are_learned(desk):
    first = desk.receive(DOUBT)
    desk.put(first, "yes")
    desk.team.finish(first)
    second = desk.receive(DOUBT)
    assert row(second, "doubt").text == "true"

    marked = desk.put(second, "yes", DOUBT).json()["fields"]["doubt"]
    assert (marked["evidence"]["figure"]["text"], marked["state"], marked["needs_attention"]) == (
        DOUBT,
        "accepted",
        False,
    )
    desk.team.finish(second)

    assert row(desk.receive(DOUBT), "doubt").proposed.evidence.figure.text == DOUBT


def test_a_written_fact_takes_only_the_fields_own_answers(desk):
    def write(answer, field="doubt"):
        rule = {"kind": "phrase", "wordings": [{"words": DOUBT, "answer": answer}], "otherwise": "No"}
        return desk.admin.call("POST", "/facts", {"field": field, "rule": rule, "doc_type": "annual_report"})

    assert [write("maybe").status_code, write("yes", "revenue").status_code] == [422, 422]
    assert write("yes").json()["sentence"] == f"Doubt is Yes where “{DOUBT}” is printed, and otherwise No."


def test_answers_are_exported_and_imported_and_outlast_their_choices(desk):
    team, kind = desk.team, FieldType.CHOICE
    catalog.add_field(desk.type, name="opinion", label="Opinion", field_type=kind, choices=OPINIONS, user=team.admin)
    document = desk.receive()
    refused = [desk.put(document, "maybe"), desk.put(document, "Adverse", name="opinion")]
    assert [each.status_code for each in refused] == [422, 422]
    assert "“Unqualified”, “Qualified”, “N/A”" in refused[1].json()["detail"]
    [planned] = plan_import(f"sha256,Doubt,Opinion\n{document.sha256},1,n/a\n".encode()).documents
    assert planned.values == {"doubt": "true", "opinion": "N/A"}
    team.finish(document, doubt="no", opinion="qualified")

    catalog.update_field(desk.type, Field.objects.get(name="opinion"), choices=["Clean", "Other"], user=team.admin)
    team.run_jobs()

    cells, as_csv = by_field(xlsx_rows(exported(team.admin, "xlsx"))), exported(team.admin, "csv")
    assert [cells[name]["value"].value for name in ("doubt", "opinion")] == [False, "Qualified"]
    assert by_field(csv_rows(as_csv))["doubt"]["value"] == "false"
    assert by_field(json.loads(exported(team.admin, "json"))["items"])["doubt"]["value"] == "false"
    assert [plan_import(each).problems for each in (as_csv, exported(team.admin, "xlsx"))] == [[], []]


def test_a_column_cannot_be_a_yes_or_no(desk):
    columns = [{"name": "item", "label": "Item", "type": "text"}, {"name": "done", "label": "Done", "type": "boolean"}]
    table = {"name": "tasks", "label": "Tasks", "key": ["item"], "columns": columns}
    refusal = desk.admin.call("POST", "/document-types/annual_report/tables", table)

    assert (refusal.status_code, "cannot be a yes/no" in refusal.json()["detail"]) == (422, True)
