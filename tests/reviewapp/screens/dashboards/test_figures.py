"""Each expected figure can be counted from the table in history.py."""

import csv
import io
from urllib.parse import urlencode

import pytest
import time_machine
from django.db import transaction

from memory.models import Fact, Issuer
from reviewapp.documents.models import Document, Run
from reviewapp.screens.dashboards.drilldown import DRILLDOWNS
from reviewapp.tallies.models import Baseline, RunTally, Tally
from reviewapp.tallies.tallying import tally_document
from reviewapp.workflow import corrections, decisions, issuers
from tests.documents import approve, type_in
from tests.reviewapp.screens.dashboards.counted_by_hand import CAPEX, TODAY, History, run_jobs


@pytest.fixture(scope="module")
def history(django_db_setup, django_db_blocker, tmp_path_factory):
    with django_db_blocker.unblock(), transaction.atomic():
        yield History(tmp_path_factory.mktemp("history"))
        transaction.set_rollback(True)


@pytest.fixture
def client(history, manager, client_for):
    with time_machine.travel(TODAY.timestamp()):
        yield client_for(manager)


@pytest.fixture
def table(client):
    """A download's rows, without its header."""

    def rows(path, panel="1", **filters):
        response = client.get(f"/dashboards/{path}?{urlencode({'csv': panel, **filters})}")
        return list(csv.reader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"))))[1:]

    return rows


@pytest.fixture
def headlines(table):
    def figures(board, **filters):
        return {row[0]: (float(row[1]) if row[1] else None, row[3]) for row in table(board, "summary", **filters)}

    return figures


def percent(part, whole):
    return pytest.approx(100 * part / whole, abs=1e-3)


def named(name):
    return Document.objects.get(file_name=name)


def test_repeated_errors_are_counted_by_month(table, headlines):
    figures = headlines("repeats")
    assert figures["Repeated-error rate"] == (percent(2, 83), "2 of 83 values checked")
    assert figures["The latest month"] == (percent(1, 36), "1 of 36 values checked")
    assert figures["Corrections"] == (4, "2 for the first time")
    assert figures["Corrections that were repeats"] == (50, "2 of 4 corrections")
    assert table("repeats", "repeated-error-rate-over-time") == [
        ["2025-01-10", "24", "1", "4.1667", "1", "4.1667"],
        ["2025-02-01", "0", "0", "", "0", ""],
        ["2025-03-01", "23", "0", "0.0", "0", "0.0"],
        ["2025-04-01", "0", "0", "", "0", ""],
        ["2025-05-01", "0", "0", "", "0", ""],
        ["2025-06-01", "36", "1", "2.7778", "1", "2.7778"],
    ]


@pytest.mark.parametrize(
    ("filters", "basis"),
    [
        ({"since": "2025-03-10"}, "1 of 59"),
        ({"until": "2025-03-10"}, "1 of 47"),
        ({"doc_type": "quarterly_report"}, "0 of 11"),
        ({"issuer": "acme"}, "2 of 48"),
        ({"field": CAPEX}, "2 of 7"),
        ({"field": "cash"}, "0 of 6"),
        ({"reviewer": "bob"}, "1 of 35"),
        ({"reviewer": "ann", "field": CAPEX, "issuer": "Acme Corp"}, "1 of 3"),
    ],
)
def test_filters_narrow_both_sides_of_a_rate(headlines, filters, basis):
    assert headlines("repeats", **filters)["Repeated-error rate"][1] == f"{basis} values checked"


def test_each_repeated_error_says_why_memory_missed_it_and_leads_to_the_fix(table, client):
    subject, fix = ["Acme Corp", "Capital expenditure"], "Decide the suspended fact"
    assert table("repeats", "most-repeated-errors") == [
        [*subject, "Not reported", "1", "2025-06-02", "Fact wrong (1)", fix],
        [*subject, "Wrong row", "1", "2025-01-10", "No lesson (1)", fix],
    ]
    assert f'href="/memory/facts/{Fact.objects.get(status="suspended").pk}"' in client.get("/dashboards/").text
    assert table("repeats", "by-cause") == [
        ["Wrong row", "2", "1"],
        ["Not reported", "1", "1"],
        ["Wrong scale", "1", "0"],
    ]
    assert table("repeats", "by-field") == [["Capital expenditure", "3", "2"], ["Revenue", "1", "0"]]
    assert table("repeats", "by-issuer") == [["Acme Corp", "3", "2"], ["Birch Inc.", "1", "0"]]
    assert table("repeats", "why-memory-missed-it") == [["No lesson", "3", "1"], ["Fact wrong", "1", "1"]]


def test_accuracy_is_compared_with_a_reading_that_had_no_memory(table, headlines):
    figures = headlines("accuracy", until="2025-03-31")
    assert figures["First-pass accuracy"] == (percent(45, 47), "45 of 47 values right")
    assert figures["Without memory"] == (percent(44, 47), "44 of 47 values right")
    figures = headlines("accuracy")
    assert (figures["Corrections avoided"][0], figures["Made wrong by memory"][0]) == (1, 1)
    assert table("accuracy", "accuracy-by-field")[:2] == [
        ["Capital expenditure", "7", "57.1429", "57.1429", "1", "1", "3", "3"],
        ["Revenue", "7", "85.7143", "85.7143", "0", "0", "1", "1"],
    ]


def test_a_document_not_yet_read_without_memory_is_left_out_of_both_sides(client, headlines):
    Baseline.objects.filter(document=named("acme-3")).update(unaided=None)
    tally_document(str(named("acme-3").pk))

    figures = headlines("accuracy")
    assert (figures["First-pass accuracy"][1], figures["Corrections avoided"][0]) == ("67 of 71 values right", 0)
    assert "1 approved document is left out" in client.get("/dashboards/accuracy").text


def test_the_teams_pace_and_its_escaped_errors(table, headlines):
    figures = headlines("team")
    assert figures["Waiting now"] == (1, "the oldest for 4.1 days")
    assert figures["Throughput"] == (8, "7 approved, 1 rejected")
    assert figures["Handling time"] == (40, "median of 7 documents")
    assert figures["Escaped first review"] == (percent(1, 12), "1 of 12; likely 1.5% to 35.4%")
    assert figures["Reopened"] == (1, "1 value changed afterwards")
    assert [row[1] for row in table("team", "queue-age")] == ["0", "0", "1", "0", "0"]
    assert [row[1:] for row in table("team", "throughput") if row[1] != "0"] == [["2", "0"], ["2", "1"], ["3", "0"]]
    assert [row[2] for row in table("team", "handling-time")] == ["45.0", "", "15.0", "", "", "50.0"]
    assert [[*row[:5], row[-1]] for row in table("team", "by-first-reviewer")] == [
        ["ann", "4", "35.0", "12", "1", "0"],
        ["bob", "4", "60.0", "0", "0", "1"],
    ]
    assert headlines("team", reviewer="bob")["Escaped first review"] == (None, "unknown without second reviews")


def test_the_workload_leads_to_each_assignees_part_of_the_queue(history, client, table):
    late = history.inbox.ready()
    Document.objects.filter(pk=late.pk).update(assignee=history.ann, due_on=TODAY.date().replace(day=1))

    assert [row[:3] for row in table("team", "workload")] == [["ann", "1", "1"], ["Unassigned", "1", "0"]]
    (workload,) = (
        panel for panel in client.get("/dashboards/team").context["report"].panels if panel.slug == "workload"
    )
    listed = [list(client.get(cell.url).context["page"]) for row in workload.rows for cell in row[:-1] if cell.url]
    assert listed == [[late.pk], [late.pk], [named("birch-5").pk]]


def test_memorys_health(table, headlines):
    assert headlines("memory")["Awaiting a decision"] == (1, "0 pending, 0 expired, 1 suspended")
    assert headlines("memory")["Uses that stood"] == (50, "1 of 2 uses")
    assert headlines("memory", until="2025-03-31")["Uses that stood"] == (100, "1 of 1 uses")
    assert [row[1:] for row in table("memory", "most-used")] == [["Acme Corp", "2", "1"]]
    assert [row[1:] for row in table("memory", "most-contradicted")] == [["Acme Corp", "Suspended", "1"]]
    assert table("memory", "most-contradicted", issuer="Birch") == table("memory", "expiring-soon") == []

    Fact.objects.filter(status="suspended").update(status="active", expires_at=TODAY.replace(day=27))
    assert [row[1:] for row in table("memory", "expiring-soon")] == [["Acme Corp", "2025-06-27"]]


def test_runs_are_averaged_and_an_unknown_price_is_not_taken_for_zero(headlines):
    copied = RunTally.objects.values_list("run", "steps", "seconds")
    assert set(copied) == set(Run.objects.values_list("pk", "steps", "seconds"))
    for name, seconds, tokens, cost in [("acme-1", 1, 0, 0), ("acme-2", 2, 300, "0.03"), ("acme-3", 6, 600, None)]:
        RunTally.objects.filter(document=named(name)).update(steps=seconds, seconds=seconds, tokens=tokens, cost=cost)

    assert headlines("runs", issuer="Acme", until="2025-03-31") == {
        "Steps per run": (3, "mean of 3 runs"),
        "Seconds per run": (2, "median; 95% within 5.6 s"),
        "Tokens per run": (300, "2 of 3 runs called a model"),
        "Cost per run": (0.015, "$0.03 in all; price unknown for 1 run"),
    }


APPROVED = "acme-1 acme-2 acme-3 acme-4 birch-1 birch-3 birch-4"
DECIDED = "acme-1 acme-2 acme-3 acme-4 birch-1 birch-2 birch-3 birch-4"
CORRECTED = f"acme-1:{CAPEX} acme-2:{CAPEX} acme-4:{CAPEX} birch-4:revenue"
BEHIND = {
    "approved": APPROVED,
    **dict.fromkeys(("imported", "spared-model"), ""),
    "stood": f"acme-3:{CAPEX}",
    **dict.fromkeys(("reviewed", "decided"), DECIDED),
    **dict.fromkeys(("corrections", "wrong"), CORRECTED),
    **dict.fromkeys(("harmed", "overruled", "contradicted"), f"acme-4:{CAPEX}"),
    "repeats": f"acme-2:{CAPEX} acme-4:{CAPEX}",
    "first-time": f"acme-1:{CAPEX} birch-4:revenue",
    "wrong-unaided": f"acme-1:{CAPEX} acme-2:{CAPEX} acme-3:{CAPEX} birch-4:revenue",
    "avoided": f"acme-3:{CAPEX}",
    "waiting": "birch-5",
    "rejected": "birch-2",
    "timed": "acme-1 acme-2 acme-3 acme-4 birch-2 birch-3 birch-4",
    "escaped": "birch-3:cash",
    "reopened": "birch-4:revenue",
    "shaped": f"acme-3:{CAPEX} acme-4:{CAPEX}",
    "runs": f"{DECIDED} birch-5",
}


def test_each_figure_lists_the_documents_and_values_that_it_counted(table):
    def listed(figure, **filters):
        rows = table(f"documents/{figure}", **filters)
        return " ".join(sorted(f"{row[4]}:{row[10]}".rstrip(":") for row in rows))

    assert {figure: listed(figure) for figure in BEHIND} == BEHIND
    checked = set(listed("checked").split())
    assert (len(checked), {each.partition(":")[0] for each in checked}) == (83, set(APPROVED.split()))
    whole_documents = {figure: set(listed(figure).split()) for figure in DRILLDOWNS.keys() - BEHIND.keys()}
    of_tables = [figure for figure in DRILLDOWNS if figure.startswith(("cells", "rows-", "column-"))]
    assert whole_documents == {
        **{figure: set() for figure in of_tables},
        **dict.fromkeys(("checked", "compared"), checked),
        "right": checked - set(BEHIND["wrong"].split()),
        "right-unaided": checked - set(BEHIND["wrong-unaided"].split()),
        "rechecked": {each for each in checked if each.startswith("birch-3")},
    }
    assert listed("repeats", cause="row") == listed("repeats", miss="no_lesson") == f"acme-2:{CAPEX}"
    assert listed("wrong-unaided", field="revenue") == "birch-4:revenue"
    assert (listed("waiting", age="week"), listed("waiting", age="today")) == ("birch-5", "")


def test_a_rate_that_rests_on_few_values_says_so(client):
    def is_marked(query):
        return '<span class="badge warn">Too little data' in client.get(f"/dashboards/accuracy?{query}").text

    assert is_marked("doc_type=quarterly_report")
    assert not is_marked("")


def test_withdrawing_the_first_correction_makes_its_repeat_the_first(history, headlines):
    decisions.reopen(named("acme-1").pk, user=history.admin, reason="Wrong year")
    run_jobs()

    assert headlines("repeats")["Repeated-error rate"][1] == "1 of 71 values checked"
    assert headlines("team")["Reopened"][0] == 2
    assert headlines("team")["Throughput"][0] == 7


def test_merging_issuers_finds_the_repeats_between_them(history, headlines):
    twin = history.inbox.ready(issuer="Cedar Ltd")
    type_in(twin, "revenue", "86400k", history.ann)
    approve(corrections.accept(twin.pk, ["revenue"], user=history.ann), history.ann)
    run_jobs()
    assert headlines("repeats", field="revenue")["Repeated-error rate"][1] == "0 of 8 values checked"

    issuers.merge_issuers(source=twin.issuer, target=Issuer.objects.get(name="Birch Inc."), user=history.admin)

    assert headlines("repeats", field="revenue")["Repeated-error rate"][1] == "1 of 8 values checked"


def test_tallying_again_changes_nothing(client, table):
    before = list(Tally.objects.order_by("pk").values()), table("documents/corrections")
    for document in Document.objects.all():
        tally_document(str(document.pk))
    assert (list(Tally.objects.order_by("pk").values()), table("documents/corrections")) == before
