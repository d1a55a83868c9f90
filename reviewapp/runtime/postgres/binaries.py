"""PostgreSQL and pgvector from conda-forge, downloaded once and shared by every instance."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from reviewapp.runtime.folders import make_passable

MAJOR_VERSION = 18
PACKAGES = (f"postgresql {MAJOR_VERSION}.*", "pgvector >=0.8")


def program(name: str) -> Path:
    """The path of `postgres`, `pg_dump` and their kin, which are downloaded if need be."""
    path = (settings.ERRATA_POSTGRES_BIN or _downloaded() / "bin") / name
    if not path.exists():
        raise ImproperlyConfigured(f"{path} does not exist. ERRATA_POSTGRES_BIN must hold PostgreSQL's programs.")
    return path


def _downloaded() -> Path:
    prefix = settings.ERRATA_HOME / f"postgresql-{MAJOR_VERSION}"
    complete = prefix / ".complete"
    if complete.exists():
        return prefix
    try:
        make_passable(settings.ERRATA_HOME)
        with FileLock(prefix.with_suffix(".lock")):
            if not complete.exists():
                print("Downloading PostgreSQL and pgvector (about 40 MB, once) ...", file=sys.stderr, flush=True)
                _install(prefix)
                complete.touch()
    except Exception as error:  # rattler's errors share no base class
        raise ImproperlyConfigured(
            f"PostgreSQL could not be installed from conda-forge into {prefix}: {error}\n"
            "Try again, or set ERRATA_POSTGRES_BIN to your own PostgreSQL programs, or DATABASE_URL to your own server."
        ) from None
    return prefix


def _install(prefix: Path) -> None:
    packages = prefix.with_suffix(".download")
    shutil.rmtree(prefix, ignore_errors=True)
    umask = os.umask(0o022)
    try:
        asyncio.run(_solve_and_link(prefix, packages))
    finally:
        os.umask(umask)
    shutil.rmtree(packages, ignore_errors=True)


async def _solve_and_link(prefix: Path, packages: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=packages / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=packages, show_progress=sys.stderr.isatty())
