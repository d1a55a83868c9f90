"""Writing an export to disk."""

from collections.abc import Iterable
from pathlib import Path


def replace_file(file: Path, pieces: Iterable[bytes]) -> None:
    """Whoever watches for the file never sees half of it, and a failure leaves the last export in place."""
    draft = file.parent / f".{file.name}.part"
    try:
        with draft.open("wb") as output:
            output.writelines(pieces)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
