"""Measure the time from upload to reviewable, through a real `errata serve` and its API.

    python -m benchmarks.speed PDFS [--only REGEX] [--count 8] [--runs filings long scan] [--no-pdfplumber] [--tables]

filings  COUNT files at even steps through the folder, beside `pdftotext -layout` and a whole-file pdfplumber pass
long     the first of them, repeated to 250, 500, 1,000 and 2,000 pages: time, and the worker's and readers' memory
scan     a poor scan of 40 pages of it: the cover, and the pages around the statements
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from statistics import median

import httpx
import pdfplumber
import pypdfium2 as pdfium

from benchmarks.scanner import scan
from extraction.classify import classify
from extraction.fields import TableSpec
from extraction.ocr.select import read_scan
from extraction.pdf.document import open_document
from extraction.run import extract
from extraction.statements.candidate_pages import find_candidate_pages, likeliest_pages
from tests.filings import REPORT_FIELDS, STATEMENT_TABLES, write_filing
from tests.instances import Instance

LENGTHS = (250, 500, 1000, 2000)
SCAN_PAGES = 40
# The API allows 50 requests a second.
POLL_SECONDS = 0.025


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def upload(api: httpx.Client, path: Path, *, meanwhile: Callable[[], object] | None = None) -> dict[str, object]:
    document = api.post("/documents", files={"file": ("filing.pdf", path.read_bytes())}).raise_for_status().json()
    while document["status"] in ("queued", "extracting"):
        meanwhile() if meanwhile else time.sleep(POLL_SECONDS)
        document = api.get(f"/documents/{document['id']}").raise_for_status().json()
    if document["status"] != "in_review":
        raise SystemExit(f"{path.name} ended as {document['status']}: {document['error']}")
    return document


def pdftotext(path: Path) -> None:
    subprocess.run(["pdftotext", "-layout", path, "-"], stdout=subprocess.DEVNULL, check=True)


def plumb(path: Path) -> None:
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            page.extract_words()
            page.close()


def stages_of(path: Path, cache: Path, tables: Sequence[TableSpec]) -> Counter[str]:
    """The same reading in this process, where it can be timed in parts."""
    stages: Counter[str] = Counter()

    @contextmanager
    def stage(name: str) -> Iterator[None]:
        started, words = time.perf_counter(), stages["words of the pages that matter"]
        yield
        stages[name] += time.perf_counter() - started - (stages["words of the pages that matter"] - words)

    def timed_page(number: int) -> object:
        started = time.perf_counter()
        page = read_page(number)
        stages["words of the pages that matter"] += time.perf_counter() - started
        return page

    with stage("text of every page"):
        document = open_document(path, cache_dir=cache)
    read_page, document.page = document.page, timed_page
    with stage("finding and reading the statements"):
        document.read_ahead(likeliest_pages(document))
    with stage("classifying"):
        read_scan(document)
        doc_type = classify(document).doc_type
    with stage("finding and reading the statements"):
        extract(document, doc_type=doc_type, fields=REPORT_FIELDS, tables=tables)
    return stages


def run_filings(
    api: httpx.Client, paths: Sequence[Path], folder: Path, tables: Sequence[TableSpec], *, with_pdfplumber: bool
) -> None:
    print(f"{'file':36}{'pages':>6}{'Errata':>9}{'pdftotext':>11}{'times':>7}{'pdfplumber':>12}{'share':>7}")
    ratios, shares, stages = [], [], Counter()
    stages_of(write_filing(folder / "first.pdf"), folder / "first", tables)
    for path in paths:
        # The best of three favours the yardstick; a file can be uploaded only once.
        quick = min(seconds_of(lambda path=path: pdftotext(path)) for _ in range(3))
        ours = seconds_of(lambda path=path: upload(api, path))
        parts = stages_of(path, folder / path.stem, tables)
        stages += parts + Counter({"upload, queue, memory, database and polling": ours - parts.total()})
        ratios.append(ours / quick)
        line = f"{path.name[:35]:36}{len(pdfium.PdfDocument(path)):6}{ours:8.2f}s{quick:10.2f}s{ratios[-1]:7.1f}"
        if with_pdfplumber:
            slow = seconds_of(lambda path=path: plumb(path))
            shares.append(ours / slow)
            line += f"{slow:11.1f}s{shares[-1]:7.1%}"
        print(line, flush=True)
    print(f"\nTimes pdftotext: median {median(ratios):.1f}, worst {max(ratios):.1f}")
    if shares:
        print(f"Share of pdfplumber: median {median(shares):.1%}, worst {max(shares):.1%}")
    print("\nWhere the time goes, a file")
    for name, seconds in stages.most_common():
        print(f"  {name:46}{1000 * seconds / len(paths):6.0f} ms{seconds / stages.total():6.0%}")


def repeated(source: Path, pages: int, target: Path) -> Path:
    original, copy = pdfium.PdfDocument(source), pdfium.PdfDocument.new()
    while len(copy) < pages:
        copy.import_pages(original, list(range(min(len(original), pages - len(copy)))))
    copy.save(target)
    return target


def reading_megabytes(server: int) -> float:
    """The resident memory of the server's busiest process together with its readers."""
    table = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,rss=,args="], capture_output=True, text=True, check=True)
    rows = [line.split(None, 3) for line in table.stdout.splitlines()]
    parents, resident = ({int(row[0]): int(row[column]) for row in rows} for column in (1, 2))
    readers: defaultdict[int, int] = defaultdict(int)
    for pid, parent, kilobytes, command in rows:
        ancestor = int(pid)
        while ancestor not in (0, server):
            ancestor = parents.get(ancestor, 0)
        if ancestor and "extraction.pdf.child" in command:
            readers[int(parent)] += int(kilobytes)
    return max((resident[parent] + total for parent, total in readers.items()), default=0) / 1024


def measured_upload(instance: Instance, api: httpx.Client, path: Path) -> tuple[dict[str, object], float, float]:
    samples = [0.0]

    def sample() -> None:
        time.sleep(0.1)
        samples.append(reading_megabytes(instance.server.pid))

    started = time.perf_counter()
    document = upload(api, path, meanwhile=sample)
    return document, time.perf_counter() - started, max(samples)


def run_long(instance: Instance, api: httpx.Client, source: Path, folder: Path) -> None:
    print(f"\n{source.name}, repeated\n{'pages':>6}{'seconds':>9}{'ms a page':>11}{'peak MB':>9}")
    for pages in LENGTHS:
        _, seconds, peak = measured_upload(instance, api, repeated(source, pages, folder / f"{pages}.pdf"))
        print(f"{pages:6}{seconds:9.1f}{1000 * seconds / pages:11.1f}{peak:9.0f}", flush=True)


def run_scan(instance: Instance, api: httpx.Client, source: Path, folder: Path) -> None:
    text = open_document(source, cache_dir=folder / source.stem)
    middle = next((page.number for page in find_candidate_pages(text)), 1)
    # The statements come last, so that the whole scan has to be looked through.
    last = min(text.page_count, max(SCAN_PAGES, middle + 6))
    pages = [1, *range(max(2, last - SCAN_PAGES + 2), last + 1)]
    document, seconds, peak = measured_upload(instance, api, scan(source, folder / "scan.pdf", pages))
    typed = upload(api, source)["fields"]
    same = sum(field["value"] == typed.get(name, {}).get("value") for name, field in document["fields"].items())
    print(f"\nA scan of {len(pages)} pages of {source.name}: {seconds:.0f} s, peak {peak:.0f} MB")
    print(f"{same} of {len(typed)} values are the same as from the text")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdfs", type=Path)
    parser.add_argument("--only", default="", help="keep the files whose name matches this regular expression")
    parser.add_argument("--count", type=int, default=8)
    parser.add_argument("--runs", nargs="+", choices=["filings", "long", "scan"], default=["filings", "long", "scan"])
    parser.add_argument("--no-pdfplumber", action="store_true", help="skip its pass, which takes half a minute a file")
    parser.add_argument("--tables", action="store_true", help="switch the three statements on as tables")
    options = parser.parse_args()
    paths = sorted(p for p in options.pdfs.glob("*") if p.suffix.lower() == ".pdf" and re.search(options.only, p.name))
    if not (count := min(options.count, len(paths))):
        parser.error(f"no PDF in {options.pdfs} matches --only")
    paths = [paths[step * len(paths) // count] for step in range(count)]
    with Instance() as instance, tempfile.TemporaryDirectory() as temporary:
        api, folder = instance.serve().api(), Path(temporary)
        tables = STATEMENT_TABLES if options.tables else ()
        for doc_type, table in product(("annual_report", "quarterly_report"), tables):
            api.patch(f"/document-types/{doc_type}/tables/{table.name}", json={"enabled": True}).raise_for_status()
        for warming in range(4):
            upload(api, write_filing(folder / "warming.pdf", issuer=f"Warming {warming} Corp"))
        if "filings" in options.runs:
            run_filings(api, paths, folder, tables, with_pdfplumber=not options.no_pdfplumber)
        if "long" in options.runs:
            run_long(instance, api, paths[0], folder)
        if "scan" in options.runs:
            run_scan(instance, api, paths[0], folder)


if __name__ == "__main__":
    main()
