"""Programs from conda-forge, downloaded once into ERRATA_HOME and shared by every instance."""

import asyncio
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from reviewapp.base.folders import make_enterable


def programs(prefix: Path, packages: Sequence[str], *, message: str) -> Path:
    """The folder of these packages' programs. `message` is shown only if they must be downloaded first."""
    complete = prefix / ".complete"
    if not complete.exists():
        make_enterable(prefix.parent)
        with FileLock(prefix.with_suffix(".lock")):
            if not complete.exists():
                print(message, file=sys.stderr, flush=True)
                _install(prefix, packages)
                complete.touch()
    return prefix / "bin"


def _install(prefix: Path, packages: Sequence[str]) -> None:
    downloads = prefix.with_suffix(".download")
    shutil.rmtree(prefix, ignore_errors=True)
    # Readable by everyone, because another account may have to run these programs.
    umask = os.umask(0o022)
    try:
        asyncio.run(_solve_and_link(prefix, packages, downloads))
    finally:
        os.umask(umask)
    shutil.rmtree(downloads, ignore_errors=True)


async def _solve_and_link(prefix: Path, packages: Sequence[str], downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=sys.stderr.isatty())
