"""Pins what this version stores: `python -m tests.pinned.make`.

It writes the demo's backup, values and memory export, and a backup of `tests.pinned.lessons`. Run it for each release.
Every later version must open what it writes, so released files are never made again.
"""

import csv
import io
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


def back_up(instance, file):
    file.unlink(missing_ok=True)
    instance.run("backup", file)


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    with Instance(ERRATA_EMBEDDING_MODEL="off") as instance:
        instance.run("demo")
        instance.run("memory", "export", FOLDER / f"memory-{version}.json")
        (FOLDER / f"values-{version}.txt").write_text(approved_values(instance), encoding="utf-8")
        back_up(instance, FOLDER / f"instance-{version}.zip")
    with Instance(ERRATA_EMBEDDING_MODEL="off") as instance:
        instance.run("migrate")
        instance.run("shell", "-c", "from tests.pinned.lessons import teach; teach()")
        back_up(instance, FOLDER / f"lessons-{version}.zip")
