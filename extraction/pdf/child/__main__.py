"""Answers requests on standard input until it closes."""

import io
import os
import sys

import msgspec
from PIL import Image

from extraction.errors import UnreadableFileError
from extraction.pdf.child.pdf_file import PdfFile
from extraction.pdf.child.picture_file import PictureFile
from extraction.pdf.child.watchdog import Watchdog, resident_bytes
from extraction.pdf.messages import (
    LENGTH,
    OUT_OF_MEMORY_STATUS,
    CountPages,
    FileFormat,
    ReaderReply,
    ReaderRequest,
    ReadScan,
    ReadText,
    ReadWords,
    Render,
    SkimScan,
    Source,
    Task,
    Unlock,
    framed,
)

OpenFile = PdfFile | PictureFile


class Responder:
    """Holds the last file open, since requests for one file come in runs."""

    def __init__(self) -> None:
        self._held: tuple[Source, OpenFile] | None = None

    def answer(self, request: ReaderRequest) -> ReaderReply:
        try:
            result = _perform(self._open(request.source), request.task)
        except UnreadableFileError as error:
            return ReaderReply(error=type(error).__name__, message=str(error), resident_bytes=resident_bytes())
        except MemoryError:
            os._exit(OUT_OF_MEMORY_STATUS)
        return ReaderReply(msgspec.Raw(msgspec.msgpack.encode(result)), resident_bytes=resident_bytes())

    def _open(self, source: Source) -> OpenFile:
        if self._held and self._held[0] != source:
            self._held[1].close()
            self._held = None
        self._held = self._held or (source, PdfFile(source) if source.kind is FileFormat.PDF else PictureFile(source))
        return self._held[1]


def _perform(file: OpenFile, task: Task) -> object:
    match task:
        case CountPages():
            return file.page_count
        case ReadText(first, last):
            return [file.text(number) for number in range(first, last + 1)]
        case ReadWords(number):
            return file.words(number)
        case Render(number, scale, box, scanned=False):
            return _webp(file.render(number, scale, box), lossless=True, quality=20)
        case Unlock():
            assert isinstance(file, PdfFile)
            return file.unlocked()
    return _perform_on_scan(file, task)


def _perform_on_scan(file: OpenFile, task: Render | SkimScan | ReadScan) -> object:
    from extraction.pdf.child import scans

    match task:
        case Render(number, scale, box):
            return _webp(scans.show(file, number, scale, box), lossless=False, quality=75)
        case SkimScan(number):
            return scans.skim(file, number)
        case ReadScan(number, scanned):
            return scans.recognise(file, number, straighten=scanned)


def _webp(picture: Image.Image, *, lossless: bool, quality: int) -> bytes:
    encoded = io.BytesIO()
    picture.save(encoded, "WEBP", lossless=lossless, method=1, quality=quality)
    return encoded.getvalue()


def main() -> None:
    watchdog = Watchdog(parent=int(sys.argv[1]), idle_seconds=float(sys.argv[2]))
    # Whatever a library prints must not land among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    responder = Responder()
    while header := sys.stdin.buffer.read(LENGTH.size):
        request = msgspec.msgpack.decode(sys.stdin.buffer.read(*LENGTH.unpack(header)), type=ReaderRequest)
        watchdog.begin(request.limits)
        reply = responder.answer(request)
        watchdog.end()
        replies.write(framed(reply))
        replies.flush()


if __name__ == "__main__":
    main()
