"""Every figure that links somewhere opens exactly what it counted."""

from datetime import timedelta
from functools import cache
from statistics import median

import msgspec
import pytest
import time_machine
from django.db import transaction
from django.utils import timezone

from extraction.playbook import default_plan
from memory.models import Collection, Fact, Issuer
from memory.playbooks.models import Playbook, VersionStatus
from memory.scopes import Scope
from reviewapp.documents.models import Document
from reviewapp.screens.dashboards.drilldown import DRILLDOWNS
from reviewapp.screens.dashboards.views import BOARDS
from reviewapp.tallies.models import Mistake, Tally
from tests.memory.test_scopes import write_fact
from tests.reviewapp.screens.dashboards.counted_by_hand import CAPEX, TODAY, History, run_jobs
from tests.reviewapp.screens.dashboards.test_backlog import add_backlog
from tests.reviewapp.screens.dashboards.test_tables import review_tables
from tests.reviewapp.tallies.test_imports import import_capex

LATER = TODAY + timedelta(hours=1)


def mix(history):
    """Adds an import, tables, a backlog, expiring and switched-off facts, a playbook, and errors that lack a label."""
    import_capex([history.birch(6)], history.admin, run_jobs)
    review_tables(history.inbox, history.ann, history.bob, history.admin)
    add_backlog(history.ann, timezone.localdate())
    birch, borrowed = Issuer.objects.get(name="Birch Inc."), Collection.objects.create(name="Borrowed", enabled=False)
    for scope, change in (
        (Scope(birch.pk, "annual_report"), {"expires_at": TODAY + timedelta(3)}),
        (Scope(None, "quarterly_report"), {"expires_at": TODAY + timedelta(3)}),
        (Scope(birch.pk, "quarterly_report"), {"status": "pending"}),
        (Scope(), {"collection": borrowed}),
    ):
        Fact.objects.filter(pk=write_fact(scope, history.admin).pk).update(**change)
    playbook = Playbook.objects.create(doc_type="annual_report", issuer=birch)
    playbook.versions.create(
        number=1,
        content_json=msgspec.to_builtins(default_plan("annual_report")),
        source="learned",
        status=VersionStatus.PENDING,
    )
    Mistake.objects.filter(field="revenue").update(cause="", miss="")
    Mistake.objects.filter(tally__document__file_name="acme-1").update(issuer=None, repeated=True)
    Tally.objects.filter(document__file_name="birch-1").update(spared_model=["revenue"])


@pytest.fixture(scope="module")
def history(django_db_setup, django_db_blocker, tmp_path_factory):
    with django_db_blocker.unblock(), transaction.atomic():
        history = History(tmp_path_factory.mktemp("history"))
        with time_machine.travel(TODAY.timestamp()):
            mix(history)
        yield history
        transaction.set_rollback(True)


def figures_of(report):
    """Each with its name, and the number of cases that it rests on if it is a mean or a percentile of runs."""
    for stat in report.stats:
        yield stat.label, stat.figure, report.stats[0].note.split()[2:3]
    for panel in report.panels:
        for row in panel.table:
            for column, cell in row:
                if column.numeric:
                    yield f"{panel.title}: {row[0][1].text}: {column.title}", cell, [row[1][1].text]


def number_listed(page):
    if "drilldown" in page:
        rows = page["documents"]
        is_of_values = page["drilldown"].unit in ("value", "correction", "column") or page["drilldown"].listing
        assert page["total"] == sum(len(row.values) if is_of_values else row.times for row in rows)
        return page["total"]
    return len(page["page"]) if "lines" not in page else len(page["lines"])


@pytest.mark.parametrize(
    "filters", ["", "issuer=Birch&doc_type=annual_report", f"field={CAPEX}&reviewer=ann&since=2025-03-01"]
)
def test_every_figure_of_every_dashboard_opens_exactly_what_it_counted(history, manager, client_for, settings, filters):
    settings.TIME_ZONE = "Pacific/Honolulu"
    with time_machine.travel(LATER.timestamp(), tick=False):
        client = client_for(manager)
        opened = cache(lambda url: client.get(url).context)
        reports = {name: opened(f"/dashboards/{name}?{filters}")["report"] for name in BOARDS}
        linked = [(board, *each) for board in reports for each in figures_of(reports[board]) if each[1].url]
        for board, name, cell, runs in linked:
            if cell.url.startswith("/documents/"):
                oldest = Document.objects.get(pk=cell.url.split("/")[2])
                shown, found = cell.raw, (LATER - oldest.uploaded_at).total_seconds()
            elif board == "runs":
                shown, found = int(runs[0]), number_listed(opened(cell.url))
            elif isinstance(cell.raw, float) and not cell.basis:
                shown, found = cell.raw, median(row.tally.desk_seconds for row in opened(cell.url)["documents"])
            else:
                shown, found = int(cell.basis.split()[0]) if cell.basis else cell.raw, number_listed(opened(cell.url))
            assert found == pytest.approx(shown, abs=0.01), (board, name, cell.url)

    assert {board for board, *_ in linked} == BOARDS.keys()
    if not filters:
        assert {cell.url.partition("?")[0].rpartition("/")[2] for _, _, cell, _ in linked} >= DRILLDOWNS.keys()
