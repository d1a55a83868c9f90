"""Pins this version's backup and memory export, made from the demo: `python -m tests.pinned.make`.

Run it for each release. Every later version must open what it writes, so released files are never made again.
"""

import tomllib
from pathlib import Path

from tests.instances import ROOT, Instance

FOLDER = Path(__file__).parent

if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    backup = FOLDER / f"instance-{version}.zip"
    with Instance(ERRATA_EMBEDDING_MODEL="off") as instance:
        instance.run("demo")
        instance.run("memory", "export", FOLDER / f"memory-{version}.json")
        backup.unlink(missing_ok=True)
        instance.run("backup", backup)
