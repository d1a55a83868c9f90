"""Kill parts of a busy instance at random, then check that nothing it acknowledged was lost or doubled.

    python -m benchmarks.faults [--kills 50] [--seed 1] [--embedded]

By default web, beat and two workers are separate commands, with Redis as the broker. With --embedded it is
`errata serve`, whose broker is its PostgreSQL. Every process and file is the script's own, on loopback.
"""

import argparse
import itertools
import json
import os
import random
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from benchmarks.fault_traffic import Acknowledged, Reviewer, losses
from tests.instances import Instance, is_alive, wait_for
from tests.services import Redis

REVIEWERS = 3


@dataclass(frozen=True)
class Report:
    kills: Counter[str]
    acknowledged: Acknowledged
    counts: dict[str, int]
    losses: list[str]


class Command:
    """An `errata` command that is started again when it is killed, as a service manager would."""

    def __init__(self, instance: Instance, *arguments: object) -> None:
        self.launch = partial(instance.launch, *arguments)
        self.process = self.launch()

    def kill(self) -> None:
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.process = self.launch()


def log_lines(instance: Instance, *, holding: str) -> list[dict[str, Any]]:
    whole_lines = instance.output().split("\n")[:-1]
    return [json.loads(line) for line in whole_lines if f'"{holding}":' in line]


def kill_child(instance: Instance, chance: random.Random, *names: str) -> None:
    """Kill one process under a supervisor, found by the line that the supervisor logged on starting it."""

    def alive() -> list[int]:
        lines = log_lines(instance, holding="part_pid")
        ours = {process.pid for process in instance.processes if process.poll() is None}
        started = [line["part_pid"] for line in lines if line["part"] in names and line["pid"] in ours]
        return [pid for pid in started[-8:] if is_alive(pid)]

    with suppress(ProcessLookupError):
        os.kill(chance.choice(wait_for(alive, f"a process to kill among {names}")), signal.SIGKILL)


def kill_database(instance: Instance) -> None:
    wait_for(instance.is_healthy, "the database")
    os.kill(instance.database_pid(), signal.SIGKILL)


def start(instance: Instance, redis: Redis | None, chance: random.Random) -> dict[str, Callable[[], None]]:
    """Start the instance, and return the ways to harm it."""
    ways = {
        "PostgreSQL": partial(kill_database, instance),
        "a worker process": partial(kill_child, instance, chance, "documents worker", "learning worker"),
    }
    if redis is None:
        return ways | {
            "the web process": partial(kill_child, instance, chance, "web"),
            "beat": partial(kill_child, instance, chance, "beat"),
            "errata serve": Command(instance, "serve", "--port", instance.port).kill,
        }
    workers = [Command(instance, "worker") for _ in range(2)]
    return ways | {
        "errata worker": lambda: chance.choice(workers).kill(),
        "errata web": Command(instance, "web", "--port", instance.port).kill,
        "errata beat": Command(instance, "beat").kill,
        "Redis": lambda: redis.restart(after=chance.uniform(0, 1)),
    }


def run(*, kills: int, seed: int, embedded: bool) -> Report:
    chance, acknowledged, stop = random.Random(seed), Acknowledged(), threading.Event()
    with ExitStack() as stack:
        instance = stack.enter_context(Instance(ERRATA_LOG_FORMAT="json", ERRATA_LOG_LEVEL="info"))
        redis = None if embedded else stack.enter_context(Redis(instance.folder / "redis"))
        instance.environment |= redis.variables() if redis else {}
        stack.callback(instance.stop)
        instance.run("adduser", "admin", "--role", "admin")
        ways = start(instance, redis, chance)
        api, issuers = instance.api(), itertools.count()
        threads = stack.enter_context(ThreadPoolExecutor(REVIEWERS))
        stack.callback(stop.set)
        reviewers = [Reviewer(api, acknowledged, instance.folder) for _ in range(REVIEWERS)]
        reviewing = [threads.submit(reviewer.work, issuers, stop) for reviewer in reviewers]

        # Shuffled rounds, so that even a short run kills every part.
        plan = [name for _ in range(kills) for name in chance.sample(list(ways), len(ways))][:kills]
        for name in plan:
            goal = acknowledged.total() + 4
            wait_for(lambda goal=goal: acknowledged.total() >= goal or any(each.done() for each in reviewing), "work")
            time.sleep(chance.uniform(0, 0.5))
            ways[name]()
        stop.set()
        for each in reviewing:
            each.result()
        wait_for(instance.is_healthy, "recovery")
        wait_for(lambda: reviewers[0].call("GET", "/status").json()["pending_jobs"] == 0, "the queues", seconds=600)
        return Report(Counter(plan), acknowledged, counts(instance), losses(instance, acknowledged))


def counts(instance: Instance) -> dict[str, int]:
    queries = {
        "attempts cut short and retried": "SELECT coalesce(sum(failures), 0) FROM jobs_tally",
        "documents visibly failed": "SELECT count(*) FROM documents_document WHERE status = 'failed'",
        "facts learned": "SELECT count(*) FROM memory_fact",
    }
    raised = Counter(
        f"attempts at {line['job']} that raised {line['traceback'].splitlines()[-1][:100]}"
        for line in log_lines(instance, holding="traceback")
        if "job" in line
    )
    return {name: int(instance.query(sql)[0][0]) for name, sql in queries.items()} | raised


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--embedded", action="store_true")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    report = run(**vars(parser.parse_args()))
    print(f"Killed: {', '.join(f'{name} {times} times' for name, times in sorted(report.kills.items()))}")
    print(f"Acknowledged: {', '.join(f'{len(each)} {name}' for name, each in vars(report.acknowledged).items())}")
    for name, count in report.counts.items():
        print(f"{name[0].upper()}{name[1:]}: {count}")
    print("\n".join(report.losses) or "Nothing was lost or doubled.")
    sys.exit(bool(report.losses))


if __name__ == "__main__":
    main()
