"""Answers requests on standard input, which is a socket, until it closes."""

import io
import os
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

import msgspec
from PIL import Image

from extraction.errors import UnreadableFileError
from extraction.pdf.child import portfolio
from extraction.pdf.child.pdf_file import PdfFile
from extraction.pdf.child.picture_file import PictureFile
from extraction.pdf.child.watchdog import Watchdog, resident_bytes
from extraction.pdf.messages import OUT_OF_MEMORY_STATUS, FileFormat, ReaderReply, ReaderRequest, Source, Task

OpenFile = PdfFile | PictureFile


class Responder:
    """Holds the last file open, since requests for one file come in runs."""

    def __init__(self) -> None:
        self._held: tuple[Source, OpenFile] | None = None

    def answer(self, request: ReaderRequest) -> ReaderReply:
        try:
            result = self._result(request.source, request.task)
        except UnreadableFileError as error:
            return ReaderReply(error=type(error).__name__, message=str(error), resident_bytes=resident_bytes())
        except MemoryError:
            os._exit(OUT_OF_MEMORY_STATUS)
        return ReaderReply(msgspec.Raw(msgspec.msgpack.encode(result)), resident_bytes=resident_bytes())

    def _result(self, source: Source, task: Task) -> object:
        match task.action:
            case "list_members":
                return portfolio.listing(source)
            case "read_member":
                return portfolio.member_of(source, task.page)
        return _perform(self._open(source), task)

    def _open(self, source: Source) -> OpenFile:
        if self._held and self._held[0] != source:
            self._held[1].close()
            self._held = None
        self._held = self._held or (source, PdfFile(source) if source.kind is FileFormat.PDF else PictureFile(source))
        return self._held[1]


def _perform(file: OpenFile, task: Task) -> object:
    match task.action, file:
        case "count_pages", _:
            return file.page_count
        case "read_text", _:
            return [file.text(number) for number in range(task.page, task.last_page + 1)]
        case "read_words", PdfFile() as pdf:
            return pdf.words(task.page)
        case "unlock", PdfFile() as pdf:
            return pdf.unlocked()
        case "render", _ if not task.scanned:
            return _webp(file.render(task.page, task.scale, task.box), lossless=True, quality=20)
    return _perform_on_scan(file, task)


def _perform_on_scan(file: OpenFile, task: Task) -> object:
    from extraction.pdf.child import scans

    match task.action:
        case "render":
            return _webp(scans.show(file, task.page, task.scale, task.box), lossless=False, quality=75)
        case "skim_scan":
            return scans.skim(file, task.page)
        case "read_scan":
            return scans.recognise(file, task.page, straighten=task.scanned)
        case "proofread" if isinstance(file, PdfFile):
            return scans.proofread(file, task.page)
    raise ValueError(f"A picture has no action {task.action}.")


def _webp(picture: Image.Image, *, lossless: bool, quality: int) -> bytes:
    encoded = io.BytesIO()
    picture.save(encoded, "WEBP", lossless=lossless, method=1, quality=quality)
    return encoded.getvalue()


def main() -> None:
    watchdog = Watchdog(parent=int(sys.argv[1]), idle_seconds=float(sys.argv[2]))
    parent, responder = Connection(sys.stdin.fileno()), Responder()
    with suppress(EOFError):
        while True:
            request = msgspec.msgpack.decode(parent.recv_bytes(), type=ReaderRequest)
            watchdog.begin(request.limits)
            reply = responder.answer(request)
            watchdog.end()
            parent.send_bytes(msgspec.msgpack.encode(reply))


if __name__ == "__main__":
    main()
