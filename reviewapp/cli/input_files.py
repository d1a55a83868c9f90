"""Finding files to take in, once or as they arrive."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

SUFFIXES = frozenset({".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".zip"})

_Stamp = tuple[int, int, int]


def files_under(paths: Sequence[Path]) -> Iterator[Path]:
    """A file named outright is taken whatever it is called. In folders, hidden and unrelated files are passed over.

    A folder that cannot be listed is given as a file would be, so that whoever opens it can say what is wrong.
    """
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        closed: list[OSError] = []
        for folder, subfolders, names in os.walk(path, onerror=closed.append):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            for name in sorted(names):
                if not name.startswith((".", "~$")) and Path(name).suffix.lower() in SUFFIXES:
                    yield Path(folder, name)
        yield from (Path(error.filename) for error in closed)


class Watcher:
    """Polls the paths, because network shares send no file events."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._seen: dict[Path, _Stamp] = {}
        self._taken: dict[Path, _Stamp] = {}

    def settled(self) -> list[Path]:
        """Files that are new or changed, and the same as at the last look, so not still being written."""
        stamps = {}
        for path in files_under(self._paths):
            with suppress(OSError):  # gone since it was listed
                status = path.stat()
                stamps[path] = (status.st_size, status.st_mtime_ns, status.st_mode)
        ready = [path for path, stamp in stamps.items() if stamp == self._seen.get(path) != self._taken.get(path)]
        self._taken = {path: stamp for path, stamp in self._taken.items() if path in stamps}
        self._taken |= {path: stamps[path] for path in ready}
        self._seen = stamps
        return ready

    def forget(self, path: Path) -> None:
        """Has the file offered again."""
        self._taken.pop(path, None)
