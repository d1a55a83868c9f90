"""A column that an admin adds to `share_classes` is taught once, and filled from then on."""

import pytest
from django.urls import reverse

from extraction.fields import FieldSpec, FieldType
from memory.models import Fact
from reviewapp.administration import tables
from reviewapp.catalog.models import TypeTable
from reviewapp.documents.lookup import get_document
from reviewapp.workflow.table_rows import CellEdit, RowEdit, TypedCell, set_rows, with_evidence
from tests.documents import Api, approve
from tests.extraction.funds import classes as made
from tests.extraction.funds.classes import CLASSES, GROWTH
from tests.extraction.funds.typesetting import heading, text, typeset
from tests.reviewapp.memory_admin.recalling import recall
from tests.tables import table_rows

pytestmark = pytest.mark.django_db
TABLE, FOUR = "share_classes", CLASSES[GROWTH]


def receive(team, family, fund, classes):
    site = text(f"Before you invest, you may want to review the prospectus at www.{family.lower()}funds.com.")
    cover = [heading("Summary Prospectus March 1, 2024"), heading(f"{family} {fund} Fund", 18), made.listed(classes)]
    path = typeset(team.inbox.folder / f"{family}-{fund}.pdf", [*cover, site, *made.summary(classes)])
    return team.settled(team.inbox.upload(path.read_bytes()))


def added(document):
    return [(row.cells["added"].text, row.cells["added"].needs_attention) for row in table_rows(document, TABLE)]


@pytest.fixture(autouse=True)
def _column(team):
    table = TypeTable.objects.get(name=TABLE)
    tables.add_column(table, FieldSpec("added", "Added", FieldType.PERCENT), user=team.admin)


def test_an_admin_can_reword_a_class_lesson(team, browsing):
    rule = {"kind": "class", "wordings": [{"line": "Custody"}]}
    body = {"field": f"{TABLE}.added", "doc_type": "fund_prospectus", "rule": rule}
    address = reverse("memory:edit", args=[Api(team.admin).ok("POST", "/facts", body)["id"]])
    form = {"rule-cells": "Fee waiver", "rule-sign": "positive", "issuer": "", "doc_type": "fund_prospectus"}
    tested = browsing.post(address, form | {"step": "test"})
    browsing.post(address, form | {"step": "save", "tried": tested.context["tried"]})
    assert [text for text, _ in added(receive(team, "Larkspur", "Growth", FOUR[1:3]))] == ["0.05", "0.02"]


def teach(team, document):
    typed = zip(table_rows(document, TABLE), ("0.31", "0.33"), strict=True)
    edits = [RowEdit(row.id, {"added": CellEdit(typed=TypedCell(each, None))}) for row, each in typed]
    version = get_document(document.pk).version
    edits = with_evidence(document, TABLE, edits, version=version)
    set_rows(document.pk, TABLE, edits, complete=True, user=team.reviewer, version=version)
    approve(document, team.reviewer)
    team.settled()


def test_a_recall_finds_the_guesses_that_a_family_s_lesson_gave_other_families(team):
    teach(team, receive(team, "Larkspur", "Growth", FOUR[:2]))
    guessed = receive(team, "Teasel", "Income", FOUR[1:3])
    approve(guessed, team.reviewer)
    second = receive(team, "Larkspur", "Value", FOUR[:2])
    teach(team, second)

    recall(team, Fact.objects.get(field=f"{TABLE}.added"))

    assert get_document(guessed.pk).status == "in_review"
    assert added(guessed) == [(None, True)] * 2


def test_one_family_s_correction_fills_its_next_prospectus_and_is_a_flagged_guess_for_another_s(team):
    teach(team, receive(team, "Larkspur", "Growth", FOUR[:2]))
    assert [text for text, _ in added(receive(team, "Larkspur", "Value", FOUR[2:]))] == ["0.09", "0.18"]
    assert added(receive(team, "Teasel", "Income", FOUR[1:3])) == [("0.33", True), ("0.09", True)]
    assert not Fact.objects.filter(field=f"{TABLE}.added", issuer=None).exists()
