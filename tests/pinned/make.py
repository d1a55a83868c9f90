"""Pins what this version stores: `python -m tests.pinned.make`.

It writes the demo's backup, values, tables and memory export, and a backup of `tests.pinned.lessons`. Run it for each
release. Every later version must open what it writes, so released files are never made again.
"""

import csv
import io
import json
import tomllib
from pathlib import Path

import pytest

from tests.instances import ROOT, Instance

FOLDER = Path(__file__).parent


def pinned(pattern):
    files = sorted(FOLDER.glob(pattern))
    assert files, "run `python -m tests.pinned.make`"
    return pytest.mark.parametrize("file", files, ids=lambda file: file.name)


def approved_values(instance):
    rows = csv.DictReader(io.StringIO(instance.run("export").stdout.removeprefix("\ufeff")))
    return "".join(sorted(f"{row['file_name']} {row['field']} {row['value']}\n" for row in rows))


def approved_rows(instance):
    """Of each table that is switched on: their values, and which were corrected."""
    lines = []
    for table in switched_on(instance):
        for row in json.loads(instance.run("export", "--table", table, "--format", "json").stdout)["items"]:
            values = [cell["value"] for cell in row["cells"].values()]
            lines.append(f"{row['file_name']} {table} {row['row_id']} {values} {row['corrected']}\n")
    return "".join(lines)


def switched_on(instance):
    query = "print(*sorted({table.name for table in TypeTable.objects.filter(enabled=True)}))"
    return instance.run(
        "shell", "-v", "0", "-c", f"from reviewapp.catalog.models import TypeTable; {query}"
    ).stdout.split()


def back_up(instance, file):
    file.unlink(missing_ok=True)
    instance.run("backup", file)


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    with Instance(ERRATA_EMBEDDING_MODEL="off") as instance:
        instance.run("demo")
        instance.run("shell", "-c", "from tests.tables import amend_share_classes; amend_share_classes()")
        (FOLDER / f"tables-{version}.txt").write_text(approved_rows(instance), encoding="utf-8")
        instance.run("memory", "export", FOLDER / f"memory-{version}.json")
        (FOLDER / f"values-{version}.txt").write_text(approved_values(instance), encoding="utf-8")
        back_up(instance, FOLDER / f"instance-{version}.zip")
    with Instance(ERRATA_EMBEDDING_MODEL="off") as instance:
        instance.run("migrate")
        instance.run("shell", "-c", "from tests.pinned.lessons import teach; teach()")
        back_up(instance, FOLDER / f"lessons-{version}.zip")
