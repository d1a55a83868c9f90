"""Fifty reviewers at human pace while a folder is ingested, on one `errata serve`.

    python -m benchmarks.load PDF_FOLDER [--match '*.pdf'] [--reviewers 50] [--seconds 120]

Each reviewer makes the requests that the review screen makes: the document, its page images and figures, the polls,
two typed corrections, approve and next. One correction is printed nowhere, which makes a save search the whole file.
Enough documents wait that nobody idles, and the ingest is large enough to keep the document workers busy throughout.
Everything runs on loopback.
"""

import argparse
import itertools
import json
import random
import statistics
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx

from tests.instances import Instance

THINKING_SECONDS = (4.0, 12.0)
PAGES_LOOKED_AT = 3
SAVE_TARGET_MS = 250


@dataclass(frozen=True)
class Log:
    milliseconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)


class Reviewer:
    def __init__(self, instance: Instance, admin: httpx.Client, number: int, log: Log) -> None:
        self.admin, self.log, self.chance = admin, log, random.Random(number)
        account = admin.post("/users", json={"username": f"reviewer{number}", "role": "reviewer"}).json()
        self.browser = instance.browser(account["user"]["username"], account["password"])

    def ask(self, what: str, path: str, form: dict[str, object] | None = None) -> httpx.Response:
        started = time.perf_counter()
        response = self.browser.request("GET" if form is None else "POST", path, data=form)
        self.log.milliseconds[what].append(1000 * (time.perf_counter() - started))
        # A new lesson may refresh a document just before its first save. The screen then sends that save again.
        if response.is_error and not (response.status_code == 409 and response.json().get("stale")):
            self.log.errors.append(f"{what}: {response.status_code} {response.text[-200:]}")
        return response

    def work(self, until: float) -> None:
        time.sleep(self.chance.uniform(0, 2 * THINKING_SECONDS[1]))
        path = "/"
        while time.monotonic() < until:
            if path != "/":
                path = self.review(path)
            elif (path := self.ask("next", "/documents/next", {}).headers.get("Location", "/")) == "/":
                self.ask("queue", "/")
                time.sleep(THINKING_SECONDS[0])

    def review(self, path: str) -> str:
        """Returns the next document's address."""
        self.ask("review screen", path)
        self.ask("outline", f"{path}/outline")
        fields = self.admin.get(path).json()["fields"]
        for page in sorted({value["page"] for value in fields.values() if value["page"]})[-PAGES_LOOKED_AT:]:
            self.ask("page image", f"{path}/pages/{page}.webp")
            self.ask("page figures", f"{path}/pages/{page}/figures")
            self.think(path)
        for name, text in self.corrections(fields).items():
            self.write("save", path, f"fields/{name}/save", edit=json.dumps({"kind": "typed", "text": text}))
            self.think(path)
        return str(self.write("approve", path, "approve", reason="Checked.").get("location", "/"))

    def corrections(self, fields: dict[str, Any]) -> dict[str, str]:
        wanted = {"cash": str(self.chance.randrange(10**8, 10**9))} if "cash" in fields else {}
        if spent := fields.get("capital_expenditure", {}).get("value"):
            wanted["capital_expenditure"] = f"-{spent.lstrip('-')}"
        return wanted

    def think(self, path: str) -> None:
        time.sleep(self.chance.uniform(*THINKING_SECONDS))
        self.ask("poll", f"{path}/version")

    def write(self, what: str, path: str, action: str, **form: object) -> Any:
        for _ in range(3):
            version = self.ask("poll", f"{path}/version").json()["version"]
            if (response := self.ask(what, f"{path}/{action}", {**form, "version": version})).status_code != 409:
                return response.json()
        self.log.errors.append(f"{what}: refused three times")
        return {}


def copies(sources: list[Path], folder: Path, count: int) -> Path:
    """A comment after its end makes each copy a new file to Errata, with nothing cached."""
    folder.mkdir()
    for number, source in zip(range(count), itertools.cycle(sources)):
        (folder / f"{number}.pdf").write_bytes(source.read_bytes() + f"\n% {folder.name} {number}\n".encode())
    return folder


def run(sources: list[Path], reviewers: int, seconds: float) -> Log:
    log = Log()
    with Instance() as instance, instance.serve().api() as admin:

        def count(status: str) -> int:
            return int(admin.get("/documents", params={"status": status, "limit": 1}).json()["count"])

        instance.run("ingest", copies(sources, instance.folder / "waiting", 2 * reviewers))
        team = [Reviewer(instance, admin, number, log) for number in range(reviewers)]
        while count("queued"):
            time.sleep(1)
        instance.launch("ingest", copies(sources, instance.folder / "arriving", int(3 * seconds)))
        with ThreadPoolExecutor(reviewers) as pool:
            until = time.monotonic() + seconds
            list(pool.map(lambda reviewer: reviewer.work(until), team))
        print(", ".join(f"{status} {count(status)}" for status in ("approved", "in_review", "queued", "failed")))
    return log


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdfs", type=Path)
    parser.add_argument("--match", default="*.pdf")
    parser.add_argument("--reviewers", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=120)
    options = parser.parse_args()
    if not (sources := sorted(options.pdfs.glob(options.match))):
        parser.error("no file matches")

    log = run(sources, options.reviewers, options.seconds)
    p95 = {}
    print(f"{'request':15}{'count':>7}{'p50 ms':>9}{'p95 ms':>9}")
    for what, times in log.milliseconds.items():
        p95[what] = sorted(times)[int(0.95 * len(times))]
        print(f"{what:15}{len(times):7}{statistics.median(times):9.0f}{p95[what]:9.0f}")
    print(f"errors: {len(log.errors)}", *log.errors[:10], sep="\n")
    sys.exit(bool(log.errors) or p95["save"] > SAVE_TARGET_MS)


if __name__ == "__main__":
    main()
