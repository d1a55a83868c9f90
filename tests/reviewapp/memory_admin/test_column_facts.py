"""Recalling, showing, editing and moving the facts about a table's columns."""

import pytest
from django.core.management import call_command
from django.db import transaction
from django.urls import reverse

from memory.models import Episode, Fact, Intent
from reviewapp.catalog.models import DocumentType
from reviewapp.documents.lookup import get_document
from reviewapp.workflow import decisions
from tests.documents import Api, row, type_in
from tests.regions import SALES, accept_cells, cells, put_right, receive, sales_fact, teach, wanted
from tests.reviewapp.memory_admin.recalling import check, recall, resting
from tests.tables import add_table, switch, texts
from tests.team import words_of

pytestmark = pytest.mark.usefixtures("word_embedder")


def statuses(*documents):
    return [get_document(each.pk).status for each in documents]


def test_a_recall_finds_every_table_with_a_cell_that_rests_on_the_lesson(team, browsing):
    add_table(team.admin)
    taught, suggested, pending = teach(team, 2020, 2021, 2022)
    fact, waiting = sales_fact(), receive(team, 2024)
    filled = team.finish(receive(team, 2023))
    accept_cells(team, waiting)
    type_in(waiting, cells(waiting)[0].name, "7", team.reviewer, literal=True)
    assert resting(fact) == {suggested.pk, pending.pk, filled.pk, waiting.pk}
    listed = Api(team.admin).ok("GET", f"/facts/{fact.pk}/values")["items"]
    assert [each["columns"] for each in listed] == [["regions.region"]] * 4

    page = words_of(check(team, browsing, fact))
    assert f"Europe {int(dict(wanted(2023))['Europe']):,} No such row" in page
    switch(team.admin, "regions", on=False)
    done = recall(team, fact, keep=[str(pending.pk)])
    switch(team.admin, "regions")
    team.run_jobs()

    assert (done["effects"], done["taught_by"]) == ({"sent_back": 2, "kept": 1, "read_again": 1}, [str(taught.pk)])
    assert statuses(taught, suggested, pending, filled) == ["approved", "in_review", "approved", "in_review"]
    assert resting(fact) == {pending.pk}
    assert texts(filled) == []
    assert (texts(waiting)[0], texts(taught)) == (("Americas", "7"), wanted(2020))
    assert all(cell.needs_attention for cell in cells(suggested))


def test_a_recall_of_a_fields_fact_takes_back_the_statement_that_followed_it(team):
    switch(team.admin, "income_statement")
    rule = {"kind": "column", "header": "", "position": 2, "years_back": 1}
    written = Api(team.admin).ok("POST", "/facts", {"field": "revenue", "rule": rule})
    fact, document = Fact.objects.get(pk=written["id"]), team.receive(2020)
    amounts = cells(document, "amount", "income_statement")
    assert amounts[0].fact_ids == [fact.pk]
    type_in(document, "revenue", "7", team.reviewer, literal=True)
    team.finish(document)
    assert resting(fact) == {document.pk}
    assert not fact.uses.filter(kept=True).exists()

    assert recall(team, fact)["effects"] == {"sent_back": 1}
    assert row(document, "revenue").text == "7"
    assert cells(document, "amount", "income_statement")[0].text != amounts[0].text
    assert resting(fact) == set()


def test_the_screens_show_the_cells_that_differ_and_keep_a_second_review_blind(team, browsing):
    add_table(team.admin)
    teach(team, 2020, 2021, 2022)
    fact, right = sales_fact(), wanted(2023)
    overruled = team.finish(put_right(team, receive(team, 2023), [*right[:2], ("Asia", "7654321")]))
    episode = Episode.objects.get(intent=Intent.CORRECTION, filing__key=str(overruled.pk))
    difference = f"Asia {int(right[2][1]):,} 7,654,321"

    def shown(name, *arguments):
        response = browsing.get(reverse(f"memory:{name}", args=arguments))
        assert response.status_code == 200
        return words_of(response)

    for page in (shown("fact", fact.pk), shown("fact_evidence", fact.pk), shown("episode", episode.pk)):
        assert difference in page
        assert "Americas: " not in page
    assert "Regions: Sales" in shown("episode", episode.pk)
    assert "3 rows" in shown("episode", Episode.objects.filter(field=SALES).earliest("pk").pk).partition("suggested")[2]
    for page in (shown("inbox"), shown("search"), shown("version", fact.pk, 1), shown("run", overruled.pk)):
        assert "Regions: Sales is read from" in page

    DocumentType.objects.update(second_review="always")
    decisions.reopen(overruled.pk, user=team.admin, reason="Look again.")
    assert team.finish(overruled).stage == "second"
    assert "7,654,321" not in shown("fact", fact.pk) + shown("values", fact.pk)
    assert "7654321" not in str(Api(team.admin).ok("GET", f"/facts/{fact.pk}/values"))


def test_an_admin_can_leave_a_row_out_and_widen_the_fact_and_sees_what_that_breaks(team, browsing):
    add_table(team.admin)
    teach(team, 2020, 2021, 2022)
    address = reverse("memory:edit", args=[sales_fact().pk])
    shown = {each.html_name: each.value() or "" for each in browsing.get(address).context["forms"].rule}
    form = shown | {"rule-left_out": "Europe", "issuer": "", "doc_type": "annual_report"}

    tested = browsing.post(address, form | {"step": "test"})
    assert tested.context["backtest"].counts.broken == 3
    assert "without “Europe”" in words_of(tested)
    browsing.post(address, form | {"step": "save", "tried": tested.context["tried"]})
    assert [name for name, _ in texts(receive(team, 2023, issuer="Birch Inc"))] == ["Americas", "Asia"]

    api, rule = Api(team.admin), Fact.objects.get(field=SALES).rule
    for body in ({"field": "cash", "rule": rule}, {"field": SALES, "rule": {"kind": "sign", "rule": "negative"}}):
        assert "does not suit" in api.call("POST", "/facts", body).content.decode()


def test_a_tables_fact_travels_to_an_instance_that_has_the_table(team, tmp_path):
    path = tmp_path / "london.json"
    with transaction.atomic():
        add_table(team.admin)
        teach(team, 2020, 2021)
        call_command("memory", "export", path)
        transaction.set_rollback(True)

    call_command("memory", "import", path)
    assert not Fact.objects.exists()
    add_table(team.admin)
    call_command("memory", "import", path)

    assert (sales_fact().status, sales_fact().field_label) == ("pending", "Regions: Sales")
    assert texts(receive(team, 2022)) == wanted(2022)
