"""What saving a cell of a large table costs, against saving a field, through a real server and the screen's endpoint.

    python -m benchmarks.cells [--rows N] [--requests N]

The table has ten columns. It exits with 1 if the median save of a cell takes over 1.5 times that of a field.
"""

import argparse
import json
import statistics
import sys
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import httpx

from benchmarks.scale import wait_until_idle
from benchmarks.speed import upload
from tests.filings import Sheet, write_filing
from tests.instances import Instance

BUDGET = 1.5
COLUMNS = [f"c{number}" for number in range(1, 10)]
ROWS_A_PAGE = 50
TABLE_PAGE = 5
# The table as if Errata had read it, which needs no lesson this way.
READING = """
from extraction.geometry import Box
from extraction.lessons.dragging import dragged_rows
from reviewapp.documents.lookup import get_document, get_table
from reviewapp.documents.originals import open_original
from tests.tables import read_as
document = get_document({id!r})
table, rows = get_table(document, "holdings").definition, []
with open_original(document) as source:
    for page in range({page}, source.page_count + 1):
        if len(rows) < {rows}:
            rows += dragged_rows(source, "", page, Box(0, 0, 1, 1), table, "down", {naming}, ())
read_as(document, *rows[:{rows}], name="holdings")
"""


@dataclass
class Saver:
    """Saves two printed figures in turn, so that each is a correction that is looked for on the pages."""

    browser: httpx.Client
    document: str
    name: str
    texts: tuple[str, str]

    def milliseconds(self, turn: int) -> float:
        version = self.browser.get(f"/documents/{self.document}/version").json()["version"]
        form = {"version": version, "edit": json.dumps({"kind": "typed", "text": self.texts[turn % 2]})}
        began = time.perf_counter()
        self.browser.post(f"/documents/{self.document}/fields/{self.name}/save", data=form).raise_for_status()
        return (time.perf_counter() - began) * 1000


def figure(row: int, column: int) -> str:
    return f"{1009 + 97 * row + 7 * column**2:,}"


def filing(path: Path, rows: int, **options: str) -> Path:
    lines = [(f"Holding {row + 1}A", *(figure(row, column) for column in range(len(COLUMNS)))) for row in range(rows)]
    pages = (lines[start : start + ROWS_A_PAGE] for start in range(0, rows, ROWS_A_PAGE))
    headings = [f"Fund {letter}" for letter in "ABCDEFGHI"]
    return write_filing(
        path, extra_pages=[Sheet("Holdings", headings, each, column_width=48) for each in pages], **options
    )


def savers(instance: Instance, rows: int) -> dict[str, Saver]:
    api = instance.api()
    columns = [{"name": name, "label": name, "type": "count"} for name in COLUMNS]
    table = {"name": "holdings", "label": "Holdings", "key": ["holding"]}
    table["columns"] = [{"name": "holding", "label": "Holding", "type": "text"}, *columns]
    api.post("/document-types/annual_report/tables", json=table).raise_for_status()
    account = api.post("/users", json={"username": "timer", "role": "reviewer"}).raise_for_status().json()
    browser = instance.browser("timer", account["password"])
    filings = ({"issuer": "Read Corp"}, {"issuer": "Entered Corp"}, {"issuer": "Plain Corp", "form": "10-Q"})
    read, entered, plain = (upload(api, filing(instance.folder / "filing.pdf", rows, **each))["id"] for each in filings)
    wait_until_idle(instance)
    naming = {name: index for index, name in enumerate(["holding", *COLUMNS])}
    instance.run("shell", "-c", READING.format(id=read, page=TABLE_PAGE, rows=rows, naming=naming))
    found = api.get(f"/documents/{read}").json()["tables"]["holdings"]["rows"]
    assert len(found) == rows, f"{len(found)} rows were read"
    cells = [{"cells": {name: {"value": cell["value"]} for name, cell in row["cells"].items()}} for row in found]
    body = {"rows": cells, "version": api.get(f"/documents/{entered}").json()["version"]}
    api.put(f"/documents/{entered}/tables/holdings", json=body, timeout=600).raise_for_status()
    wait_until_idle(instance)
    assets, printed = ("64,800m", "41,300m"), (figure(4, 1), figure(5, 1))
    return {
        "a field, with no table": Saver(browser, plain, "cash", assets),
        "a field, table as read": Saver(browser, read, "cash", assets),
        "a cell, table as read": Saver(browser, read, "holdings.3.c2", printed),
        "a field, table entered": Saver(browser, entered, "cash", assets),
        "a cell, table entered": Saver(browser, entered, "holdings.3.c2", printed),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=100)
    parser.add_argument("--requests", type=int, default=30, help="for each line of the table")
    options = parser.parse_args()
    times = defaultdict(list)
    with Instance(ERRATA_WEB_WORKERS="1") as instance:
        saves = savers(instance.serve(), options.rows)
        # In turn, so that whatever else the machine is doing slows them all alike.
        for turn in range(options.requests):
            for name, saver in saves.items():
                times[name].append(saver.milliseconds(turn))
                # A field's correction starts a job, which would slow the next save.
                wait_until_idle(instance)
    medians = {name: statistics.median(each) for name, each in times.items()}
    print(f"{f'milliseconds, {options.rows * (len(COLUMNS) + 1):,} cells':32}{'median':>8}{'least':>8}{'most':>8}")
    for name, each in times.items():
        print(f"{name:32}{medians[name]:8.0f}{min(each):8.0f}{max(each):8.0f}")
    ratios = []
    for kind in ("as read", "entered"):
        cell = medians[f"a cell, table {kind}"]
        ratios.append(cell / medians[f"a field, table {kind}"])
        alone = cell / medians["a field, with no table"]
        print(f"Table {kind}: a cell costs {ratios[-1]:.2f} times a field, and {alone:.2f} times one with no table.")
    return 0 if max(ratios) <= BUDGET else 1


if __name__ == "__main__":
    sys.exit(main())
