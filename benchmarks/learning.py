"""How long learning from one approval takes, and whether that grows with the archive. The target is 3 s.

    python -m benchmarks.learning PDF_FOLDER [--match '*.pdf'] [--files 16] [--stored 100 10000] [--cache FOLDER]

The folder's annual reports are stored over and over, under made-up issuers, as approved documents that taught three
rows. Each timed approval is a hard case: the three rows are typed with no page, and each makes a new fact for the
whole document type, with a full backtest on documents whose tables this process must build again.
"""

import argparse
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from copy import copy
from itertools import islice
from pathlib import Path
from typing import Any

import django

# These settings make a database that lasts as long as the process.
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.core.management import call_command  # noqa: E402
from django.db import connection, transaction  # noqa: E402

from extraction.classify import classify  # noqa: E402
from extraction.fields import (  # noqa: E402
    ANNUAL,
    FieldSpec,
    FieldType,
)
from extraction.layout import form_page, marks, page  # noqa: E402
from extraction.lessons.filing_index import FilingIndex  # noqa: E402
from extraction.lessons.forms import guessing  # noqa: E402
from extraction.pdf.document import PdfDocument, open_document  # noqa: E402
from extraction.statements.reading import Reading  # noqa: E402
from extraction.tables import reader  # noqa: E402
from extraction.values import Value  # noqa: E402
from memory import recording, shelf  # noqa: E402
from memory.episodes.diagnosis import diagnose_filing  # noqa: E402
from memory.episodes.findings import record_findings  # noqa: E402
from memory.learning import learn_from  # noqa: E402
from memory.models import Episode, Fact, Filing, Finding, Issuer, Use, WordingUse  # noqa: E402

TARGET_SECONDS = 3
ROWS = {"payables": "payable", "receivables": "receivable", "depreciation": "^depreciation"}
FIELDS = [FieldSpec(name, name.capitalize(), FieldType.MONEY) for name in ROWS]
APPROVALS = 8


class Folder:
    """A document's key is a number, a colon and the index of its file."""

    def __init__(self, paths: list[Path], cache: Path) -> None:
        self.paths, self.cache = paths, cache

    def open(self, key: str) -> PdfDocument:
        path = self.paths[int(key.partition(":")[2])]
        return open_document(path, cache_dir=self.cache / path.stem)

    def teachable(self) -> Iterator[tuple[int, dict[str, Value]]]:
        for index in range(len(self.paths)):
            with self.open(f":{index}") as document:
                if classify(document).doc_type == ANNUAL:
                    values = _rows(FilingIndex(Reading(document, ANNUAL)))
                    if len(values) == len(ROWS):
                        yield index, values


def _rows(view: FilingIndex) -> dict[str, Value]:
    values = {}
    for table in (grid.table for grid in reversed(view.primaries())):
        column = view.reading.current_column(table)
        for name, pattern in ROWS.items():
            row = next((row for row in table.rows if re.search(pattern, row.text, re.I)), None)
            if row and column and (text := view.reading.value_at(table, row, column, FieldType.MONEY).text):
                values[name] = Value(text)
    return values


def approve(key: str, values: dict[str, Value]) -> Filing:
    document = recording.DocumentInfo(key, key, Issuer.objects.create(name=f"Issuer {key}").pk, ANNUAL, FIELDS)
    changes = [recording.Change(f"{key}:{name}", name, Value(), value) for name, value in values.items()]
    return recording.admit(document, proposed=dict.fromkeys(values, Value()), changes=changes)


def grow_archive(originals: list[Filing], size: int, *, new_issuers: bool = True) -> None:
    """Copies of the originals, with their episodes, their findings and their uses of facts."""
    parts = [(each, list(each.episodes.prefetch_related("findings__facts"))) for each in originals]
    uses = {each.pk: [*each.uses.all(), *each.wording_uses.all()] for each in originals}
    rows: dict[type[Any], list[Any]] = {model: [] for model in (Filing, Episode, Finding, Use, WordingUse)}
    links = []

    def twin(row: Any, **changes: object) -> Any:
        rows[type(row)].append(row := copy(row))
        for name, value in (changes | {"pk": None}).items():
            setattr(row, name, value)
        return row

    for number in range(Filing.objects.count(), size):
        original, episodes = parts[number % len(parts)]
        issuer = Issuer.objects.create(name=f"Issuer {number}") if new_issuers else original.issuer
        filing = twin(original, key=f"{number}:{original.key.rpartition(':')[2]}", issuer=issuer)
        for use in uses[original.pk]:
            twin(use, filing=filing, issuer=issuer)
        for episode in episodes:
            copied = twin(episode, source=f"{number}/{episode.pk}", filing=filing, issuer=issuer)
            for finding in episode.findings.all():
                links.append((finding.facts.all(), twin(finding, episode=copied, filing=filing, issuer=issuer)))
    for model, copies in rows.items():
        model.objects.bulk_create(copies, batch_size=500)
    link = Fact.findings.through
    link.objects.bulk_create(link(fact=fact, finding=finding) for facts, finding in links for fact in facts)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def forget_pages() -> None:
    for module in (reader, page, form_page, marks, guessing):
        for function in vars(module).values():
            if getattr(function, "__module__", None) == module.__name__ and hasattr(function, "cache_clear"):
                function.cache_clear()


def time_approval(key: str, values: dict[str, Value]) -> tuple[float, float]:
    forget_pages()
    with transaction.atomic():
        approve(key, values)
        began, spent = time.perf_counter(), time.process_time()
        learn_from(key)
        times = time.perf_counter() - began, time.process_time() - spent
        if Fact.objects.filter(issuer=None).count() != len(ROWS):
            raise SystemExit("These files did not make a fact of each row, so there was nothing to time.")
        transaction.set_rollback(True)
    return times


def measure(folder: Folder, files: int, sizes: list[int]) -> bool:
    call_command("migrate", verbosity=0)
    shelf.open_documents_with(folder.open)
    taught = list(islice(folder.teachable(), files))
    originals = [approve(f"original:{index}", values) for index, values in taught]
    for filing in originals:
        with shelf.OpenFilings() as opened:
            diagnose_filing(filing, opened)
            record_findings(filing, opened)
    slowest = 0.0
    for size in sorted(sizes):
        with transaction.atomic():
            grow_archive([Filing.objects.get(pk=each.pk) for each in originals], size)
        wall, cpu = zip(*(time_approval(f"new:{index}", values) for index, values in taught[:APPROVALS]), strict=True)
        slowest = max(slowest, *wall)
        print(
            f"{size:>7,} documents from {len(taught)} files: median {statistics.median(wall):.2f} s, slowest"
            f" {max(wall):.2f} s; this process's CPU: median {statistics.median(cpu):.2f} s, most {max(cpu):.2f} s"
        )
    return slowest < TARGET_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--match", default="*.pdf")
    parser.add_argument("--files", type=int, default=16, help="how many different files to store")
    parser.add_argument("--stored", type=int, nargs="+", default=[100, 10_000], help="sizes of the archive")
    parser.add_argument("--cache", type=Path, help="keep page layouts here, a folder a file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(sorted(options.folder.glob(options.match)), options.cache or Path(scratch))
        sys.exit(0 if measure(folder, options.files, options.stored) else 1)


if __name__ == "__main__":
    main()
