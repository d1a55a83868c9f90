"""Prometheus metrics. Requests are counted by the web processes; the rest is read from the database at each scrape."""

import os
from collections.abc import Iterator
from http import HTTPMethod

from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from reviewapp.jobs import presence
from reviewapp.jobs.models import Job, JobState, Tally
from reviewapp.jobs.registry import QUEUES

REQUESTS = Histogram(
    "errata_request_seconds",
    "Time taken to answer a request.",
    ["method", "route", "status"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=None,
)


def count_request(method: str | None, route: str, status: int, seconds: float) -> None:
    REQUESTS.labels(method if method in HTTPMethod.__members__ else "other", route, status).observe(seconds)


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(InstanceCollector())
    # Processes that share a port also share a folder of counts, since any one of them may get the scrape.
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REQUESTS)
    return generate_latest(registry)


class InstanceCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _queues()
        yield from _attempts()


def _queues() -> Iterator[Metric]:
    now = timezone.now()
    alive = presence.workers()
    counts = Job.objects.values_list("queue", "state").annotate(Count("pk"))
    by_state = {(queue, state): count for queue, state, count in counts}
    due = Job.objects.filter(state=JobState.WAITING, due_at__lte=now)
    oldest = dict(due.values_list("queue").annotate(Min("due_at")))
    jobs = GaugeMetricFamily("errata_jobs", "Jobs that wait, run or were given up.", labels=["queue", "state"])
    waits = GaugeMetricFamily("errata_oldest_job_seconds", "How long the oldest due job has waited.", labels=["queue"])
    workers = GaugeMetricFamily("errata_workers", "Worker processes that are alive.", labels=["queue"])
    for queue in QUEUES:
        for state in JobState.values:
            jobs.add_metric([queue, state], by_state.get((queue, state), 0))
        waits.add_metric([queue], (now - oldest.get(queue, now)).total_seconds())
        workers.add_metric([queue], alive[queue])
    yield from (jobs, waits, workers)


def _attempts() -> Iterator[Metric]:
    tallies = list(Tally.objects.order_by("kind"))
    meanings = {"attempts": "Attempts at jobs.", "failures": "Attempts that failed.", "seconds": "Time spent on jobs."}
    for column, meaning in meanings.items():
        counter = CounterMetricFamily(f"errata_job_{column}", meaning, labels=["kind"])
        for tally in tallies:
            counter.add_metric([tally.kind], getattr(tally, column))
        yield counter
