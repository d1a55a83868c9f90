"""What approved tables teach, through the real pipeline."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from memory.facts.decisions import expire_overdue
from memory.issuers.history import issuer_history
from memory.models import Episode, Fact, Filing, Finding, Intent, Use, WordingUse
from memory.scopes import is_resting
from reviewapp.administration import tables
from reviewapp.catalog.models import TableColumn
from reviewapp.documents.lookup import get_table
from reviewapp.documents.reading_queue import is_due_for_rereading
from reviewapp.workflow import corrections, decisions
from tests.documents import Api, approve, type_in
from tests.filings import LABELS
from tests.regions import (
    AMOUNT,
    INCOME,
    NAMES,
    SALES,
    cells,
    make_costs_negative,
    put_right,
    receive,
    sales_fact,
    teach,
    wanted,
)
from tests.tables import add_table, put_rows, switch, texts
from tests.team import wide_fact

pytestmark = pytest.mark.usefixtures("word_embedder")


@pytest.fixture
def team(team):
    add_table(team.admin)
    return team


def corrections_of(document, status="admitted"):
    return Episode.objects.filter(filing__key=str(document.pk), intent=Intent.CORRECTION, status=status)


def test_a_table_taught_once_is_suggested_with_a_new_row_becomes_a_fact_and_is_then_contradicted(team):
    names = (*NAMES[:2], "Africa", NAMES[2])
    first, waiting = put_right(team, receive(team, 2020), wanted(2020)), receive(team, 2021, names)
    corrections.set_note(first.pk, cells(first)[1].name, "Includes Turkey.", user=team.reviewer)
    approve(first, team.reviewer)
    assert is_due_for_rereading(waiting)
    team.run_jobs()

    episode = corrections_of(first).get()
    assert (episode.field, episode.cause, episode.note) == (SALES, "table", "Europe: Includes Turkey.")
    assert episode.reviewer == team.reviewer.username
    assert "Regions: Sales is read from" in episode.sentence
    assert texts(waiting) == wanted(2021, names)
    assert all(cell.needs_attention for cell in cells(waiting))

    team.finish(put_right(team, waiting, wanted(2021, names)))
    fact = sales_fact()
    assert not corrections_of(waiting).exists()
    assert (fact.status, fact.support, fact.backtest["fixed"], fact.backtest["broken"]) == ("pending", 2, 2, 0)
    assert not any(SALES in (each.unaided or {}) for each in Filing.objects.all())
    assert [SALES in each.values for each in issuer_history("", fact.issuer_id, None)] == [True, True]
    assert not any(SALES in each.values for each in issuer_history("", fact.issuer_id, None, with_columns=False))

    Api(team.admin).ok("POST", f"/facts/{fact.pk}/approve", {})
    third = receive(team, 2022)
    assert (texts(third), third.open_flags) == (wanted(2022), 0)

    team.finish(put_right(team, third, wanted(2021)))
    assert sales_fact().status == "suspended"
    assert Use.objects.get(fact=fact).kept is False
    decisions.reopen(third.pk, user=team.admin, reason="It was right.")
    team.run_jobs()
    assert sales_fact().status == "active"


def test_a_suggestion_counts_only_if_its_cells_were_accepted_and_an_unchecked_column_counts_nowhere(team):
    teach(team, 2020)
    overridden = receive(team, 2021)
    corrections.accept(overridden.pk, ["regions", cells(overridden)[0].name], user=team.reviewer)
    team.finish(overridden)
    assert texts(overridden) == wanted(2021)
    assert WordingUse.objects.get(field=SALES).kept is None

    one_cell = put_right(team, receive(team, 2022), wanted(2022))
    corrections.mark_unchecked(one_cell.pk, cells(one_cell, "region")[0].name, unchecked=True, user=team.reviewer)
    team.finish(one_cell)
    whole = team.finish(put_right(team, receive(team, 2023), wanted(2022)), unchecked=["regions"])
    left_empty = put_right(team, receive(team, 2024), wanted(2024))
    put_rows(left_empty, team.reviewer, *(cell.row for cell in cells(left_empty)), ("Africa",))
    team.finish(left_empty)

    assert Finding.objects.filter(field=SALES).values("filing").distinct().count() == 1
    for document in (one_cell, whole, left_empty):
        assert SALES not in Filing.objects.get(key=str(document.pk)).approved
        assert not corrections_of(document).exists()


def test_reopening_withdraws_a_columns_episode_and_approving_renews_or_replaces_it(team):
    (document,) = teach(team, 2020)
    episode = corrections_of(document).get()
    decisions.reopen(document.pk, user=team.admin, reason="Look again.")
    assert not Finding.objects.filter(field=SALES, standing=True).exists()
    team.finish(document)
    assert list(corrections_of(document)) == [episode]
    assert episode.findings.filter(standing=True).exists()

    decisions.reopen(document.pk, user=team.admin, reason="Last year's are wanted.")
    team.finish(put_right(team, document, wanted(2019)))
    assert list(corrections_of(document, "withdrawn")) == [episode]
    assert texts(receive(team, 2021)) == wanted(2020)

    decisions.reopen(document.pk, user=team.admin, reason="Not ours.")
    decisions.reject(document.pk, user=team.admin, reason="Not ours.")
    team.run_jobs()
    assert texts(receive(team, 2022)) == []


def test_a_statements_lesson_widens_and_is_backtested_on_a_column_that_was_approved_unchanged(team):
    switch(team.admin, "regions", on=False)
    switch(team.admin, INCOME)
    unchanged = team.receive(2020, "Cedar Ltd")
    type_in(unchanged, cells(unchanged, "line", INCOME)[0].name, "Turnover", team.reviewer)
    team.finish(unchanged)
    assert not corrections_of(unchanged).exists()

    for issuer in ("Alder Corp", "Birch Inc"):
        taught = team.finish(make_costs_negative(team, team.receive(2020, issuer)))
        assert [each.field for each in corrections_of(taught)] == [AMOUNT]
    wide = wide_fact(AMOUNT)
    assert (wide.support, wide.backtest["fixed"], wide.backtest["broken"]) == (2, 2, 1)

    # A line that Errata missed is no fault of the lesson.
    longer = make_costs_negative(team, team.receive(2021))
    assert not any(cell.state == "corrected" for cell in cells(longer, "amount", INCOME))
    rows = [cell.row for cell in cells(longer, "amount", INCOME)]
    put_rows(longer, team.reviewer, *rows, ("Windfall", "7", "8"), name=INCOME)
    team.finish(longer)
    assert {each.field for each in corrections_of(longer)} == {AMOUNT, f"{INCOME}.prior_amount"}
    assert not Finding.objects.exclude(refuted_by=None).exists()


def test_a_suggestion_that_only_leaves_a_line_out_counts_once_the_rows_are_confirmed(team):
    switch(team.admin, INCOME)
    first = team.receive(2020)
    kept = [cell for cell in cells(first, "line", INCOME) if cell.text != LABELS["shares"]]
    put_rows(first, team.reviewer, *(cell.row for cell in kept), name=INCOME)
    team.finish(first, unchecked=["regions"])

    second = team.receive(2021)
    assert [cell.text for cell in cells(second, "line", INCOME)] == [cell.text for cell in kept]
    corrections.accept(second.pk, [INCOME], user=team.reviewer)
    team.finish(second, unchecked=["regions"])
    assert Fact.objects.get(field=AMOUNT).support == 2


def test_a_note_on_cells_that_nothing_explains_reaches_the_next_reviewer(team):
    document = put_right(team, receive(team, 2020), [("Moon", "7")])
    corrections.set_note(document.pk, cells(document)[0].name, "Ask the desk.", user=team.reviewer)
    team.finish(document)
    (episode,) = Api(team.admin).ok("GET", "/episodes?intent=correction")["items"]
    assert (episode["cause"], episode["produced"], episode["corrected"]) == ("unexplained", None, "Moon: 7")

    following = receive(team, 2021)
    assert "Moon: Ask the desk." in " ".join(get_table(following, "regions").proposed.doubts)
    team.finish(put_right(team, following, wanted(2021)))
    first, *others = (" ".join(cell.proposed.doubts) for cell in cells(receive(team, 2022)))
    assert "Ask the desk." in first
    assert "Ask the desk." not in " ".join(others)


def test_a_tables_facts_rest_while_it_is_off_and_follow_its_labels(team):
    teach(team, 2020, 2021, 2022)
    fact = sales_fact()
    assert fact.status == "active"
    switch(team.admin, "regions", on=False)
    team.run_jobs()
    assert is_resting(fact)

    with time_machine.travel(timezone.now() + timedelta(days=200)):
        waiting = receive(team, 2023)
        switch(team.admin, "regions")
        expire_overdue()
        tables.update_column(TableColumn.objects.get(name="sales"), label="Turnover", description="", user=team.admin)
        team.run_jobs()
        expire_overdue()

        woken = Fact.objects.get(pk=fact.pk)
        assert (woken.status, is_resting(woken), woken.field_label) == ("active", False, "Regions: Turnover")
        assert woken.sentence.startswith("Regions: Turnover")
        assert texts(waiting) == wanted(2023)
    with time_machine.travel(woken.expires_at + timedelta(days=1)):
        expire_overdue()
    assert (sales_fact().status, sales_fact().backtest["fixed"]) == ("expired", 3)
