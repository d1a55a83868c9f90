from datetime import UTC, date, datetime

import pytest
import time_machine

from reviewapp.jobs.models import Job
from reviewapp.screens.dashboards.cells import percentage
from reviewapp.screens.dashboards.periods import periods_between, periods_within_day
from reviewapp.screens.dashboards.rates import Rate
from reviewapp.screens.dashboards.views import BOARDS
from reviewapp.tallies.models import Baseline, Mistake, Tally
from reviewapp.tallies.tasks import tally
from reviewapp.workflow import decisions
from tests.documents import approve, type_in

CAPEX = "capital_expenditure"
ODD = {CAPEX: "Workshop outlay"}


def test_the_second_reading_runs_only_where_memory_shaped_something_and_holds_nothing_up(inbox, reviewer, run_jobs):
    first = inbox.upload(inbox.pdf(labels=ODD, period_end=date(2023, 12, 31)))
    assert "read-unaided" not in run_jobs()
    approve(type_in(first, CAPEX, "4260m", reviewer), reviewer)
    run_jobs()

    second = inbox.upload(inbox.pdf(labels=ODD))
    run_jobs("documents", "learning")
    approve(second, reviewer)
    run_jobs("documents", "learning")
    assert not Job.objects.get(kind="read-unaided").counts_as_pending
    assert not Tally.objects.get(document=second).compared

    assert "read-unaided" in run_jobs("background")
    baseline = Baseline.objects.get(document=second)
    assert (baseline.offered[CAPEX], baseline.unaided[CAPEX]) == ("4260000000", None)
    assert Tally.objects.get(document=second).avoided == [CAPEX]


def test_a_tally_that_comes_before_the_diagnosis_is_completed_after_it(inbox, reviewer, run_jobs):
    document = approve(type_in(inbox.ready(labels=ODD), CAPEX, "4260m", reviewer), reviewer)
    tally(str(document.pk))
    assert Mistake.objects.get().cause == ""

    run_jobs()

    assert Mistake.objects.get().cause == "row"


def test_a_single_day_is_charted_by_its_time_and_each_point_opens_its_documents(inbox, reviewer, client_for, settings):
    settings.TIME_ZONE = "Asia/Kolkata"
    documents = [inbox.ready(labels=ODD, period_end=date(year, 12, 31)) for year in (2020, 2022, 2024)]
    type_in(documents[1], CAPEX, "4260m", reviewer)
    for document, minute in zip(documents, (1, 7, 7), strict=True):
        with time_machine.travel(datetime(2025, 3, 2, 9, minute, 30, tzinfo=UTC).timestamp()):
            approve(document, reviewer)
        tally(str(document.pk))
    with time_machine.travel(datetime(2025, 3, 2, 9, 20, tzinfo=UTC).timestamp()):
        tally(str(decisions.reject(inbox.ready().pk, user=reviewer, reason="A draft").pk))
    client = client_for(reviewer)

    rows = client.get("/dashboards/").context["report"].panels[0].rows

    assert [(row[0].raw, row[1].raw, row[4].raw) for row in rows] == [
        ("2025-03-02 14:31", 12, 0),
        ("2025-03-02 14:37", 24, 1),
    ]
    behind = [
        {row.document for row in client.get(cell.url).context["documents"]}
        for cell in (rows[0][1], rows[1][1], rows[1][4])
    ]
    assert behind == [{documents[0]}, set(documents[1:]), {documents[1]}]
    assert [client.get(f"/dashboards/{name}").status_code for name in BOARDS] == [200] * len(BOARDS)


def test_a_busy_day_is_cut_into_coarser_parts():
    moments = [datetime(2025, 3, 2, 9, minute, tzinfo=UTC) for minute in range(3, 40)]
    parts = periods_within_day(date(2025, 3, 2), moments)
    assert (parts[0].unit, parts[0].label, len(parts), parts[0].after, parts[-1].before) == (
        "5 minutes",
        "09:00",
        8,
        None,
        None,
    )


@pytest.mark.parametrize("name", BOARDS)
def test_an_empty_dashboard_explains_itself_and_claims_no_rate(manager, client_for, name):
    page = client_for(manager).get(f"/dashboards/{name}").text
    assert "panel-empty" in page
    assert "%</span>" not in page


def test_unknown_dashboards_and_bad_filters_are_refused(manager, client_for):
    get = client_for(manager).get
    for path in ("profit", "team?csv=profit", "documents/profit", "documents/repeats?cause=luck"):
        assert get(f"/dashboards/{path}").status_code == 404
    for path in ("team", "documents/repeats"):
        refusal = get(f"/dashboards/{path}?issuer=<b>Nobody")
        assert refusal.status_code == 422
        assert "No issuer is called “&lt;b&gt;Nobody”" in refusal.text


def test_no_errors_found_is_not_certainty():
    # With none found, Wilson's upper bound is z² / (n + z²).
    assert Rate(0, 20).interval == pytest.approx((0, 3.8415 / 23.8415), abs=1e-5)
    assert Rate(50, 100).interval == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert Rate(0, 0).interval is None


@pytest.mark.parametrize(
    ("part", "shown"), [(0, "0%"), (1, "100%"), (0.5, "50.0%"), (0.9996, "99.96%"), (1e-6, "0.0001%")]
)
def test_rounding_never_turns_some_into_none_or_most_into_all(part, shown):
    assert percentage(part) == shown


@pytest.mark.parametrize(
    ("last", "unit", "number"),
    [
        (date(2025, 1, 1), "Day", 1),
        (date(2025, 2, 3), "Week", 6),
        (date(2026, 1, 1), "Month", 13),
        (date(2030, 1, 1), "Year", 6),
    ],
)
def test_periods_cover_the_span_without_gap_or_overlap(last, unit, number):
    periods = periods_between(date(2025, 1, 1), last)
    assert (periods[0].unit, len(periods), periods[-1].last) == (unit, number, last)
    assert sum((period.last - period.first).days + 1 for period in periods) == (last - date(2025, 1, 1)).days + 1
