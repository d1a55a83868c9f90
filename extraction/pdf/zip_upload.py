"""An upload's documents: the file itself, or what a ZIP or a PDF portfolio holds."""

import errno
import lzma
import mmap
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from extraction.errors import LimitExceededError, UnreadableFileError
from extraction.pdf.connection import Connection
from extraction.pdf.file_format import identify
from extraction.pdf.limits import DEFAULT_LIMITS, MEGABYTE, Limits, megabytes
from extraction.pdf.messages import FileFormat, Member, Portfolio, Task

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_OFFICE_ENTRIES = {"[Content_Types].xml", "mimetype"}
_JUNK_NAMES = {"thumbs.db", "desktop.ini", "__macosx"}
# How many times the size limit a ZIP may unpack to. PDFs and scans are compressed already, so they hardly grow.
_MAX_GROWTH = 10
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800


@dataclass(frozen=True, slots=True)
class Upload:
    path: Path
    name: str


@dataclass(frozen=True, slots=True)
class Refusal:
    name: str
    reason: str


def unpack(path: Path, name: str, *, limits: Limits = DEFAULT_LIMITS, into: Path) -> Iterator[Upload | Refusal]:
    """The documents of a ZIP or a portfolio are written to the folder `into`. Any other file comes back unchecked.

    An entry's name only labels the result and is never used as a path. One bad entry does not stop the others.
    """
    for item in _unzipped(path, name, limits, into):
        yield from _members(item, limits, into) if isinstance(item, Upload) else [item]


def _unzipped(path: Path, name: str, limits: Limits, into: Path) -> Iterator[Upload | Refusal]:
    with path.open("rb") as file:
        zipped = file.read(4) in _ZIP_SIGNATURES
    if not zipped:
        yield Upload(path, name)
        return
    try:
        limits.check_size(path.stat().st_size)
        with zipfile.ZipFile(path) as archive:
            if _OFFICE_ENTRIES.intersection(archive.namelist()):
                yield Upload(path, name)
                return
            for entry in _documents(archive, limits):
                yield _extract(archive, entry, limits, into)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        yield Refusal(name, "The ZIP is cut off or damaged. Get a complete copy.")
    except UnreadableFileError as error:
        yield Refusal(name, str(error))


def _documents(archive: zipfile.ZipFile, limits: Limits) -> list[zipfile.ZipInfo]:
    entries = [entry for entry in archive.infolist() if not entry.is_dir() and not _is_junk(_path_of(entry))]
    if not entries:
        raise UnreadableFileError("The ZIP holds no files.")
    # Declared sizes can be trusted this far: zipfile stops reading at them, and then the checksum fails.
    _check_contents("ZIP", [entry.file_size for entry in entries], limits)
    return sorted(entries, key=_path_of)


def _check_contents(kind: str, sizes: list[int], limits: Limits) -> None:
    if len(sizes) > limits.max_zip_files:
        raise LimitExceededError(f"The {kind} holds {len(sizes):,} files; the limit is {limits.max_zip_files:,}.")
    if sum(size for size in sizes if size <= limits.max_bytes) > _MAX_GROWTH * limits.max_bytes:
        raise LimitExceededError(
            f"The {kind} unpacks to more than the limit of {megabytes(_MAX_GROWTH * limits.max_bytes)}."
        )


def _path_of(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:  # macOS writes UTF-8 without saying so.
        decoded = name.encode("cp437", "replace").decode(errors="replace")
        name = name if "\ufffd" in decoded or "?" in decoded else decoded
    return PurePosixPath(name.replace("\\", "/"))


def _is_junk(path: PurePosixPath) -> bool:
    return path.name.startswith((".", "~$")) or any(part.lower() in _JUNK_NAMES for part in path.parts)


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, limits: Limits, into: Path) -> Upload | Refusal:
    name = _path_of(entry).name
    if entry.flag_bits & _ENCRYPTED_FLAG:
        return Refusal(name, "The ZIP is protected by a password. Unpack it and upload the file itself.")
    path = _new_file(into)
    try:
        limits.check_size(entry.file_size)
        with archive.open(entry) as packed, path.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked, MEGABYTE)
        identify(path, limits)
    except UnreadableFileError as error:
        reason = str(error)
    except NotImplementedError:
        reason = "The ZIP compresses this file in a way that cannot be read. Unpack it and upload the file itself."
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError) as error:
        # Damaged bzip2 data is an OSError without a number, and a wrong offset an invalid seek. A full disk is neither.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        reason = "The file is damaged inside the ZIP. Get a complete copy."
    else:
        return Upload(path, name)
    path.unlink()
    return Refusal(name, reason)


def _members(upload: Upload, limits: Limits, into: Path) -> Iterator[Upload | Refusal]:
    connection = Connection(upload.path, limits)
    try:
        is_likely = _embeds_files(upload.path) and connection.source.kind is FileFormat.PDF
        portfolio = connection.ask(Task("list_members"), Portfolio) if is_likely else None
    except UnreadableFileError:  # Reading the file will say what is wrong with it.
        portfolio = None
    if not (portfolio and portfolio.members):
        yield upload
        return
    # A single page is only a placeholder.
    if portfolio.page_count > 1:
        yield upload
    try:
        _check_contents("portfolio", [member.size for member in portfolio.members], limits)
    except LimitExceededError as error:
        yield Refusal(upload.name, str(error))
        return
    for number, member in enumerate(portfolio.members, 1):
        yield _extract_member(connection, number, member, limits, into)


def _embeds_files(path: Path) -> bool:
    """Spares nearly every upload a reader. A PDF may compress the first of these names, but not the second."""
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(b"/Collection") >= 0 or content.find(b"/EmbeddedFile") >= 0


def _extract_member(
    connection: Connection, number: int, member: Member, limits: Limits, into: Path
) -> Upload | Refusal:
    path = _new_file(into)
    try:
        limits.check_size(member.size)
        path.write_bytes(connection.ask(Task("read_member", number), bytes))
        identify(path, limits)
    except UnreadableFileError as error:
        path.unlink()
        return Refusal(member.name, str(error))
    return Upload(path, member.name)


def _new_file(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
        return Path(file.name)
