"""Files that are either whole and on the disk, or absent, even after a crash."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils.encoding import force_bytes


class DurableStorage(FileSystemStorage):
    """A folder that, like a bucket, replaces a file of the same name: originals are named by their hash."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_overwrite=True, **options)

    def _save(self, name: str, content: "File[Any]") -> str:
        target = Path(self.path(name))
        target.parent.mkdir(parents=True, exist_ok=True)
        replace_file(target, map(force_bytes, content.chunks()), mode=0o600)
        _sync_folder(target.parent)
        return name


def replace_file(file: Path, pieces: Iterable[bytes], *, mode: int = 0o666) -> None:
    """Nobody ever sees half of the file, and a failure leaves any earlier one in place."""
    draft = file.parent / f".{uuid4().hex}.partial"
    try:
        draft.touch(mode)
        with draft.open("wb") as output:
            output.writelines(pieces)
            output.flush()
            os.fsync(output.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def stored_sha256(name: str) -> str:
    with default_storage.open(name) as stored:
        return hashlib.file_digest(stored, "sha256").hexdigest()


def require_reachable() -> None:
    """Raises at start-up what a wrong bucket or key would otherwise raise at the first upload."""
    default_storage.listdir("")


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
