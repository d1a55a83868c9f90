"""What a process and its reader say to each other."""

import struct
from enum import IntEnum, StrEnum

import msgspec

from extraction.geometry import Box
from extraction.pages import Page
from extraction.pdf.limits import Limits

# Each message is its length followed by MessagePack. Nothing is unpickled, because the reader handles strangers' files.
LENGTH = struct.Struct("<I")
OUT_OF_MEMORY_STATUS = 86


class FileFormat(StrEnum):
    PDF = "pdf"
    PICTURE = "picture"


class TextLayer(IntEnum):
    """The state of a page's own text."""

    SOUND = 0
    BLANK = 1
    MISSING = 2
    GARBLED = 3

    @property
    def needs_ocr(self) -> bool:
        return self in (TextLayer.MISSING, TextLayer.GARBLED)


class PageText(msgspec.Struct, frozen=True, array_like=True):
    width: float
    height: float
    text: str
    layer: TextLayer


class Skim(msgspec.Struct, frozen=True):
    """What a cheap look at a scanned page found."""

    headings: str
    rows_of_figures: int


class OcrPage(msgspec.Struct, frozen=True):
    page: Page
    text: str


class Source(msgspec.Struct, frozen=True):
    path: str
    kind: FileFormat
    # Changes when the file does, so that a reader knows whether the file it holds open is still this one.
    stamp: str
    password: str | None = None


class CountPages(msgspec.Struct, frozen=True, tag=True):
    pass


class ReadText(msgspec.Struct, frozen=True, tag=True):
    first: int
    last: int


class ReadWords(msgspec.Struct, frozen=True, tag=True):
    number: int


class Render(msgspec.Struct, frozen=True, tag=True):
    number: int
    scale: float
    box: Box
    # A scan is straightened, and compressed as a photograph.
    scanned: bool


class SkimScan(msgspec.Struct, frozen=True, tag=True):
    number: int


class ReadScan(msgspec.Struct, frozen=True, tag=True):
    number: int
    scanned: bool


class Unlock(msgspec.Struct, frozen=True, tag=True):
    pass


Task = CountPages | ReadText | ReadWords | Render | SkimScan | ReadScan | Unlock


class ReaderRequest(msgspec.Struct, frozen=True):
    source: Source
    limits: Limits
    task: Task


class ReaderReply(msgspec.Struct, frozen=True):
    """A result, or the name and message of an error in `extraction.errors`."""

    result: msgspec.Raw = msgspec.Raw(msgspec.msgpack.encode(None))
    error: str | None = None
    message: str = ""
    resident_bytes: int = 0


def framed(message: ReaderRequest | ReaderReply) -> bytes:
    body = msgspec.msgpack.encode(message)
    return LENGTH.pack(len(body)) + body
