"""What an instance costs before it does any work: start-up, idle CPU, memory, and the delay before a job starts.

    python -m benchmarks.runtime

Linux only, since it reads /proc.
"""

import os
import re
import statistics
import time
from contextlib import suppress
from pathlib import Path

from tests.instances import Instance, wait_for

IDLE_SECONDS = 30
# Timed to the job's end, which it reaches within a few milliseconds of starting.
LATENCY_SCRIPT = """
import time
from reviewapp.jobs.queue import enqueue
for _ in range(51):
    began = time.monotonic()
    enqueue("jobs.forget_failed")
    while Job.objects.filter(kind="jobs.forget_failed").exists():
        time.sleep(0.005)
    print(time.monotonic() - began)
    time.sleep(0.1)
"""


def family(pid: int) -> list[int]:
    children = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            children += listing.read_text().split()
    return [pid, *(member for child in children for member in family(int(child)))]


def cpu_seconds(pids: list[int]) -> float:
    """Each process's own time, and that of its children that have ended."""
    columns = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15] for pid in pids)
    return sum(int(ticks) for each in columns for ticks in each) / os.sysconf("SC_CLK_TCK")


def megabytes(pids: list[int]) -> float:
    """Proportional set size, which counts shared memory once."""
    rollups = "".join(Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in pids)
    return sum(map(int, re.findall(r"^Pss:\s+(\d+)", rollups, re.MULTILINE))) / 1024


def main() -> None:
    with Instance() as instance:
        for name in ("First start", "Later start"):
            began = time.monotonic()
            instance.stop()
            stopped = time.monotonic()
            instance.serve()
            print(f"{name}: {time.monotonic() - stopped:.1f} s")
        print(f"Stop: {stopped - began:.1f} s")
        wait_for(lambda: not instance.query("SELECT 1 FROM jobs_job WHERE due_at <= now()"), "first-start upkeep")
        time.sleep(3)
        before = cpu_seconds(family(instance.server.pid))
        time.sleep(IDLE_SECONDS)
        pids = family(instance.server.pid)
        print(f"Idle CPU, PostgreSQL included: {(cpu_seconds(pids) - before) / IDLE_SECONDS:.1%} of one core")
        print(f"Idle memory, PostgreSQL included: {megabytes(pids):.0f} MB in {len(pids)} processes")
        _, *delays = map(float, instance.run("shell", "--verbosity=0", "-c", LATENCY_SCRIPT).stdout.split())
        median, p95 = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
        print(f"From enqueue to done, for an empty job: median {median * 1000:.0f} ms, p95 {p95 * 1000:.0f} ms")


if __name__ == "__main__":
    main()
