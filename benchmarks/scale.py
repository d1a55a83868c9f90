"""How fast the screens answer with 100,000 documents stored, through a real server, one request at a time.

    python -m benchmarks.scale [--documents N] [--requests N]

It needs about 5 GB of temporary space. It exits with 1 if a 95th percentile is over its budget.
"""

import argparse
import json
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import cycle, islice

import httpx

from benchmarks.scale_seed import multiply
from tests.instances import Instance, wait_for

Request = Callable[[], httpx.Response]
BOARDS = ("backlog", "repeats", "accuracy", "team", "memory", "runs")


@dataclass(frozen=True)
class Trial:
    name: str
    budget_ms: int | None
    requests: list[Request]


def waiting_documents(instance: Instance, count: int) -> list[tuple[str, int, str]]:
    """Id, version and total assets. Each gets the page cache that reading it would have left."""
    rows = instance.query(
        "SELECT d.id::text, version, text, sha256, file FROM documents_document d "
        "JOIN documents_fieldvalue ON document_id = d.id AND field_id = 'total_assets' "
        "WHERE status = 'in_review' AND stage = 'first' AND file_name ~ '^[0-9]' ORDER BY d.id LIMIT %s",
        count,
    )
    pages = instance.data_dir / "cache" / "pages"
    for *_, sha256, file in rows:
        original, copy = file.rpartition("/")[2], pages / sha256[:2] / sha256
        copy.parent.mkdir(exist_ok=True)
        if not copy.exists():
            copy.symlink_to(pages / original[:2] / original)
    return [row[:3] for row in rows]


def trials(instance: Instance, client: httpx.Client, count: int) -> Iterator[Trial]:
    def pages(name: str, budget_ms: int | None, paths: list[str]) -> Trial:
        return Trial(name, budget_ms, [lambda path=path: client.get(path) for path in islice(cycle(paths), count)])

    def save(pk: str, version: int, text: str) -> Request:
        # A figure that is printed, though not on offer: it is looked for on the pages.
        form = {"version": version, "edit": json.dumps({"kind": "typed", "text": text})}
        return lambda: client.post(f"/documents/{pk}/fields/cash/save", data=form)

    waiting = waiting_documents(instance, count)
    yield pages("queue", 150, ["/", "/?page=2", "/?list=approved", "/?list=all", "/?q=marrowgate+ferries+12"])
    yield pages("review screen", 150, [f"/documents/{pk}" for pk, *_ in waiting])
    yield Trial("save a correction", 100, [save(*document) for document in waiting])
    wait_until_idle(instance)
    recent = f"since={date.today() - timedelta(days=90)}"
    filters = (
        recent,
        "doc_type=quarterly_report",
        "field=revenue",
        "reviewer=demo-reviewer-1",
        "issuer=Obbleby+Orchards",
    )
    for board in BOARDS:
        yield pages(f"dashboard: {board}", 500, [f"/dashboards/{board}"])
        yield pages(f"dashboard: {board}, filtered", 500, [f"/dashboards/{board}?{each}" for each in filters])
    figures = ("repeats", "checked", "wrong-unaided", "timed", "waiting", "shaped", "runs")
    yield pages("documents behind a figure", 500, [f"/dashboards/documents/{figure}" for figure in figures])
    yield pages("export screen", None, ["/exports/", *(f"/exports/?{each}" for each in filters)])


def run(trial: Trial) -> bool:
    """Prints a line of the table, and returns whether the budget was kept. No request is left out as a warm-up."""
    times = []
    for request in trial.requests:
        began = time.perf_counter()
        response = request()
        times.append((time.perf_counter() - began) * 1000)
        assert response.status_code == 200, f"{response.url}: {response.status_code} {response.text[:200]}"
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    kept = trial.budget_ms is None or p95 <= trial.budget_ms
    figures = f"{statistics.median(times):8.0f}{p95:8.0f}{max(times):8.0f}{trial.budget_ms or '':>8}"
    print(f"{trial.name:32}{figures}{'' if kept else '  OVER'}", flush=True)
    return kept


def wait_until_idle(instance: Instance) -> None:
    busy = "SELECT 1 FROM jobs_job WHERE state = 'running' OR (state = 'waiting' AND due_at <= now())"
    wait_for(lambda: time.sleep(0.5) or not instance.query(busy), "the workers to finish", seconds=600)


def grow(instance: Instance, documents: int) -> None:
    instance.serve("--demo")
    wait_for(lambda: "history is complete" in instance.output(), "the demo's history", seconds=900)
    wait_until_idle(instance)
    began = time.monotonic()
    with instance.database() as database:
        multiply(database, documents)
    counted = ("documents_document", "documents_fieldvalue", "documents_correction", "memory_issuer", "memory_fact")
    sizes = [f"{instance.query(f'SELECT count(*) FROM {table}')[0][0]:,} {table.split('_')[1]}s" for table in counted]
    in_review = instance.query("SELECT count(*) FROM documents_document WHERE status = 'in_review'")[0][0]
    print(f"Seeded in {time.monotonic() - began:.0f} s: {', '.join(sizes)}; {in_review:,} documents in review.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--requests", type=int, default=60, help="for each line of the table")
    options = parser.parse_args()
    with Instance() as instance:
        grow(instance, options.documents)
        print(f"{'milliseconds':32}{'median':>8}{'p95':>8}{'most':>8}{'budget':>8}")
        browser = instance.browser("admin", re.search(r"with the password (\S+)", instance.output())[1])
        kept = [run(trial) for trial in trials(instance, browser, options.requests)]
    return 0 if all(kept) else 1


if __name__ == "__main__":
    sys.exit(main())
