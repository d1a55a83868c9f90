"""Pins this version's backup, values and memory export, made from the demo: `python -m tests.pinned.make`.

Run it for each release. Every later version must open what it writes, so released files are never made again.
"""

import csv
import io
import tomllib
from pathlib import Path

from tests.instances import ROOT, Instance

FOLDER = Path(__file__).parent


def approved_values(instance):
    rows = csv.DictReader(io.StringIO(instance.run("export").stdout.removeprefix("\ufeff")))
    return "".join(sorted(f"{row['file_name']} {row['field']} {row['value']}\n" for row in rows))


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    backup = FOLDER / f"instance-{version}.zip"
    with Instance(ERRATA_EMBEDDING_MODEL="off") as instance:
        instance.run("demo")
        instance.run("memory", "export", FOLDER / f"memory-{version}.json")
        (FOLDER / f"values-{version}.txt").write_text(approved_values(instance), encoding="utf-8")
        backup.unlink(missing_ok=True)
        instance.run("backup", backup)
