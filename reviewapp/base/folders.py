"""Where an instance keeps its state, and who may look inside."""

import hashlib
import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

# A socket's path is limited to about 100 bytes, and PostgreSQL reads commas, quotes and spaces in it as syntax.
FIT_FOR_SOCKET = re.compile(r"[\w/.-]{1,80}", re.ASCII)


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def default_home() -> Path:
    # Not in root's home, which the account that runs PostgreSQL cannot enter.
    if is_root():
        return Path("/var/lib/errata")
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "errata"


def make_enterable(folder: Path) -> None:
    """Create a folder and its missing parents so that the database's account can pass through, whatever the umask."""
    if not folder.is_dir():
        make_enterable(folder.parent)
        folder.mkdir(exist_ok=True)
        folder.chmod(0o711)


def prepare_data_dir(data_dir: Path, *private_folders: Path) -> None:
    try:
        make_enterable(data_dir)
        for folder in private_folders:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot create {error.filename}: {error.strerror}. Set ERRATA_DATA_DIR to a folder you can write to."
        ) from None


def fingerprint(folder: Path) -> str:
    """Changes when the content of any file in the folder does."""
    contents = (file.read_bytes() for file in sorted(folder.rglob("*")) if file.is_file())
    return hashlib.sha256(b"".join(contents)).hexdigest()[:8]


def stored_secret(file: Path) -> str:
    """The secret in this file, which the first of any racing processes generates."""
    try:
        if not file.exists():
            _write_unless_present(file, secrets.token_urlsafe(50))
        return file.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {file}: {error.strerror}. Run errata as the account that owns {file.parent}."
        ) from None


def _write_unless_present(file: Path, content: str) -> None:
    with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, file)


def socket_dir(data_dir: Path) -> Path:
    inside = data_dir / "socket"
    if FIT_FOR_SOCKET.fullmatch(str(inside)):
        return inside
    return Path("/tmp") / f"errata-{hashlib.sha256(bytes(data_dir)).hexdigest()[:16]}"
