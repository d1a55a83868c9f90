from datetime import UTC, date, datetime

import pytest
import time_machine

from reviewapp.exports.records import approved_documents
from reviewapp.exports.selection import Selection
from reviewapp.screens.dashboards.periods import periods_between, periods_within_day
from reviewapp.screens.dashboards.views import BOARDS
from reviewapp.tallies.tasks import tally
from reviewapp.workflow import decisions
from tests.documents import approve, type_in
from tests.team import NEGATIVE

CAPEX = "capital_expenditure"
ODD = {CAPEX: "Workshop outlay"}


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

    # Capital expenditure was not found, and counts only where somebody entered it.
    assert [(row[0].raw, row[1].raw, row[4].raw) for row in rows] == [
        ("2025-03-02 14:31", 11, 0),
        ("2025-03-02 14:37", 23, 1),
    ]
    assert client.get("/dashboards/").context["report"].stats[1].label == "Since 14:37"
    behind = [
        {row.document for row in client.get(cell.url).context["documents"]}
        for cell in (rows[0][1], rows[1][1], rows[1][4])
    ]
    assert behind == [{documents[0]}, set(documents[1:]), {documents[1]}]
    assert [client.get(f"/dashboards/{name}").status_code for name in BOARDS] == [200] * len(BOARDS)


@pytest.mark.parametrize(
    ("zone", "day"),
    # In Santiago the clocks have just gone back from midnight, so it is half past eleven for the second time.
    [("UTC", 6), ("Pacific/Kiritimati", 6), ("America/Los_Angeles", 5), ("America/Santiago", 5)],
)
def test_dashboards_and_exports_agree_on_the_day_after_the_time_zone_changes(team, browsing, settings, zone, day):
    with time_machine.travel(datetime(2025, 4, 6, 3, 30, tzinfo=UTC).timestamp()):
        team.finish(team.next_filing(), **{CAPEX: NEGATIVE})
    settings.TIME_ZONE = zone

    for asked in (date(2025, 4, each) for each in (5, 6, 7)):
        days = {"since": asked, "until": asked}
        pages = [browsing.get(f"/dashboards/documents/{each}", days) for each in ("approved", "corrections", "runs")]
        found = [approved_documents(Selection(**days)).count(), *(len(page.context["page"]) for page in pages)]
        assert found == [int(asked.day == day)] * 4
    over_time = browsing.get("/dashboards/").context["report"].panels[0]
    assert [(row[0].raw, row[4].raw) for row in over_time.rows] == [(date(2025, 4, day), 1)]


def test_the_hour_that_is_repeated_when_the_clocks_go_back_is_charted_twice(settings):
    settings.TIME_ZONE = "Europe/London"
    first, second = (datetime(2025, 10, 26, hour, 30, tzinfo=UTC) for hour in (0, 1))
    parts = periods_within_day(date(2025, 10, 26), [first, second])
    assert [(part.label, part.after) for part in parts] == [("01:30", None), ("01:30", second)]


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
