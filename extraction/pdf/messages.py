"""What a process and its reader say to each other.

Messages are MessagePack. Nothing is unpickled, because the reader handles strangers' files.
"""

from enum import IntEnum, StrEnum
from typing import Literal

import msgspec

from extraction.geometry import WHOLE_PAGE, Box
from extraction.pages import Page
from extraction.pdf.limits import Limits

OUT_OF_MEMORY_STATUS = 86
ROWS_OF_A_TABLE = 5


class FileFormat(StrEnum):
    PDF = "pdf"
    PICTURE = "picture"


class TextLayer(IntEnum):
    """The state of a page's own text."""

    SOUND = 0
    BLANK = 1
    MISSING = 2
    GARBLED = 3
    # Unpainted, as another program's OCR of a scan is.
    UNPAINTED = 4

    @property
    def needs_ocr(self) -> bool:
        return self in (TextLayer.MISSING, TextLayer.GARBLED)


class PageText(msgspec.Struct, frozen=True, array_like=True):
    width: float
    height: float
    text: str
    layer: TextLayer
    # Of the first page only, which has to be drawn for its text too.
    words: Page | None = None


class Skim(msgspec.Struct, frozen=True):
    """What a cheap look at a scanned page found."""

    headings: str
    rows_of_figures: int

    @property
    def has_table(self) -> bool:
        return self.rows_of_figures >= ROWS_OF_A_TABLE


class OcrPage(msgspec.Struct, frozen=True):
    page: Page
    text: str


class Member(msgspec.Struct, frozen=True):
    name: str
    size: int


class Portfolio(msgspec.Struct, frozen=True):
    """A PDF that is a folder of files."""

    page_count: int
    members: list[Member]


class Source(msgspec.Struct, frozen=True):
    path: str
    kind: FileFormat
    # Changes when the file does, so that a reader knows whether the file it holds open is still this one.
    stamp: str
    password: str | None = None


class Task(msgspec.Struct, frozen=True):
    action: Literal[
        "count_pages",
        "read_text",
        "read_words",
        "render",
        "skim_scan",
        "read_scan",
        "proofread",
        "unlock",
        "list_members",
        "read_member",
    ]
    # Or which of a portfolio's members.
    page: int = 1
    # Text is read from `page` to this one.
    last_page: int = 1
    # What part of the page to render, and at how many pixels a point.
    box: Box = WHOLE_PAGE
    scale: float = 1.0
    # A scanned page is straightened, and compressed as a photograph.
    scanned: bool = False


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
