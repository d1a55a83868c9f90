"""PostgreSQL's programs: the operator's own, or conda-forge's with pgvector."""

from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from reviewapp.base.postgres import conda_forge

MAJOR_VERSION = 18
PACKAGES = (f"postgresql {MAJOR_VERSION}.*", "pgvector >=0.8")


def program(name: str) -> Path:
    path = (settings.ERRATA_POSTGRES_BIN or _downloaded()) / name
    if not path.exists():
        raise ImproperlyConfigured(f"{path} does not exist. ERRATA_POSTGRES_BIN must hold PostgreSQL's programs.")
    return path


def _downloaded() -> Path:
    prefix = settings.ERRATA_HOME / f"postgresql-{MAJOR_VERSION}"
    try:
        return conda_forge.programs(prefix, PACKAGES, message="Downloading PostgreSQL and pgvector (40 MB, once) ...")
    except Exception as error:  # rattler's errors share no base class
        raise ImproperlyConfigured(
            f"PostgreSQL could not be installed from conda-forge into {prefix}: {error}\n"
            "Try again, or set ERRATA_POSTGRES_BIN to your own PostgreSQL programs, or DATABASE_URL to your own server."
        ) from None
