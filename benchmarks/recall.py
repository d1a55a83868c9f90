"""How long it takes to recall one brief from a large memory. The target is a p95 of 50 ms.

    python -m benchmarks.recall [--episodes 1000000] [--facts 50000] [--keep FOLDER]

It fills a database of its own with made-up rows, in about 3 GB. A tenth of the episodes belong to a few busy issuers,
and issuers are drawn in proportion to their episodes.
"""

import argparse
import atexit
import os
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import django

TARGET_MS = 50


def report(label: str, seconds: Sequence[float]) -> float:
    p95 = statistics.quantiles(seconds, n=20)[-1] * 1000
    print(
        f"{label:<28} median {statistics.median(seconds) * 1000:6.1f} ms   p95 {p95:6.1f} ms   ({len(seconds)} briefs)"
    )
    return p95


def measure(*, episodes: int, facts: int, briefs: int) -> bool:
    from benchmarks import large_memory
    from memory.embeddings import current_embedder
    from memory.models import Episode, Fact
    from memory.recall import Request, recall
    from reviewapp.base import schema

    schema.require_current()
    if embedder := current_embedder():
        embedder.embed(["ready"], may_download=True)
    fields = large_memory.fields()
    if not Episode.objects.exists():
        large_memory.fill(episodes=episodes, facts=facts)
    episodes = Episode.objects.count()
    print(f"{episodes:,} episodes and {Fact.objects.count():,} facts")

    draw, about = random.Random(1), f"Annual report {' '.join(field.label for field in fields)}"
    issuers = [Episode.objects.get(source=str(draw.randint(1, episodes))).issuer_id for _ in range(briefs + 1)]
    wall, cpu, sizes = [], [], []
    for issuer_id in issuers:
        began, spent = time.perf_counter(), time.process_time()
        brief = recall(Request(large_memory.DOC_TYPE, [field.name for field in fields], issuer_id, about))
        wall.append(time.perf_counter() - began)
        cpu.append(time.process_time() - spent)
        sizes.append(len(brief.advice))
    print(
        f"A brief holds {min(sizes)} to {max(sizes)} lessons. The first took {wall[0] * 1000:.0f} ms, and is left out."
    )
    report("CPU, without the database's", cpu[1:])
    return report("Wall clock", wall[1:]) <= TARGET_MS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--episodes", type=int, default=1_000_000)
    parser.add_argument("--facts", type=int, default=50_000)
    parser.add_argument("--briefs", type=int, default=400)
    parser.add_argument("--keep", type=Path, help="keep the database in this folder, and use it again if it is there")
    options = parser.parse_args()
    folder = options.keep or tempfile.mkdtemp(prefix="errata-benchmark-")
    if not options.keep:
        # Registered first, so that it runs after the database has stopped.
        atexit.register(shutil.rmtree, folder)
    os.environ.pop("DATABASE_URL", None)
    os.environ.update(DJANGO_SETTINGS_MODULE="reviewapp.settings", ERRATA_DATA_DIR=str(folder))
    django.setup()
    met = measure(episodes=options.episodes, facts=options.facts, briefs=options.briefs)
    raise SystemExit(0 if met else f"The p95 is above {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
