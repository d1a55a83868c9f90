"""A backup is a ZIP file: each table's rows, each stored file, and a manifest with the SHA-256 of every one."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec

from reviewapp.base.errors import RefusedError

FORMAT = 1
MANIFEST = "manifest.json"


class BackupError(RefusedError):
    """Says what is wrong, in words for the operator."""


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]

    @property
    def member(self) -> str:
        return f"tables/{self.name}"


@dataclass(frozen=True)
class Manifest:
    format: int
    made_at: datetime
    migrations: tuple[tuple[str, str], ...]
    tables: tuple[Table, ...]
    sequences: dict[str, int]
    files: tuple[str, ...]
    sha256: dict[str, str]


def file_member(name: str) -> str:
    return f"files/{name}"


def write_member(archive: zipfile.ZipFile, member: str, chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    with archive.open(member, "w", force_zip64=True) as target:
        for chunk in chunks:
            digest.update(chunk)
            target.write(chunk)
    return digest.hexdigest()


def open_archive(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except OSError as error:
        raise BackupError(f"{path} cannot be read: {error.strerror}.") from None
    except zipfile.BadZipFile:
        raise BackupError(f"{path} is not a backup, or it was cut off.") from None


def verified_manifest(archive: zipfile.ZipFile) -> Manifest:
    manifest = _manifest(archive)
    for member in (*(table.member for table in manifest.tables), *map(file_member, manifest.files)):
        try:
            with archive.open(member) as content:
                digest = hashlib.file_digest(content, "sha256")  # type: ignore[call-overload]
            intact = digest.hexdigest() == manifest.sha256[member]
        except (KeyError, zipfile.BadZipFile, zlib.error, EOFError):
            intact = False
        if not intact:
            raise BackupError(f"The backup is damaged: {member} is missing or does not match its hash.")
    return manifest


def _manifest(archive: zipfile.ZipFile) -> Manifest:
    try:
        content = msgspec.json.decode(archive.read(MANIFEST), type=dict[str, object])
        if msgspec.convert(content["format"], int) > FORMAT:
            raise BackupError("This backup was made by a newer Errata. Upgrade first.")
        return msgspec.convert(content, Manifest)
    except (KeyError, zipfile.BadZipFile, zlib.error, EOFError, msgspec.MsgspecError):
        raise BackupError("This is not an Errata backup: it has no readable manifest.") from None
