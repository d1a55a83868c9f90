"""One document's readings on disk. Any number of threads and processes may share a folder."""

import tempfile
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")

# Raise this when the same file would now be read differently.
FORMAT_VERSION = 6


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / f"v{FORMAT_VERSION}"

    def path(self, name: str) -> Path:
        return self._folder / name

    def names(self) -> set[str]:
        return {entry.name for entry in self._folder.glob("*")}

    def read(self, name: str) -> bytes | None:
        try:
            return self.path(name).read_bytes() or None
        except FileNotFoundError:
            return None

    def write(self, name: str, content: bytes) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=self._folder, prefix=".", delete=False) as draft:
            draft.write(content)
        Path(draft.name).replace(self.path(name))

    def load(self, name: str, record: type[T]) -> T | None:
        """An entry that a power cut left incomplete counts as missing."""
        try:
            return msgspec.msgpack.decode(self.read(name) or b"", type=record)
        except msgspec.DecodeError:
            return None

    def store(self, name: str, record: object) -> None:
        self.write(name, msgspec.msgpack.encode(record))
