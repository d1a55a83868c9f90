"""What a file is, going by its bytes and never by its name."""

import mmap
import re
from pathlib import Path

from extraction.errors import UnreadableFileError
from extraction.pdf.limits import Limits
from extraction.pdf.messages import FileFormat

_HEAD_BYTES = 1024
_PICTURE_SIGNATURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"II*\x00", b"MM\x00*", b"II+\x00", b"MM\x00+")
_OTHER_FORMATS = (
    (rb"(?s)PK\x03\x04.*(\[Content_Types\]\.xml|_rels/|docProps/|opendocument)", "an office document"),
    (rb"PK(\x03\x04|\x05\x06)", "a ZIP archive"),
    (rb"\xd0\xcf\x11\xe0|\{\\rtf", "an office document"),
    (rb"Rar!|7z\xbc\xaf|\x1f\x8b", "an archive other than ZIP"),
    (rb"(?s)GIF8|RIFF....WEBP|....ftyp(hei|mif|avif)", "an image in another format"),
    (rb"(?is)(\xef\xbb\xbf)?\s*<.*(html|<body)", "a web page"),
    (rb"%!PS", "a PostScript file"),
)
_CONTENT = re.compile(rb"\d\s+\d+\s+obj\b|endobj|\A\s*xref\s|\A\s*\d+\s+0(\s+(ob?)?)?\Z")
_WHOLE_POINTER = re.compile(rb"startxref\s+\d+\s")


def identify(path: Path, limits: Limits) -> FileFormat:
    """Refuses, without starting a reader, a file that is empty, too large, of another format or cut off."""
    size = path.stat().st_size
    if not size:
        raise UnreadableFileError("The file is empty.")
    limits.check_size(size)
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        head = content[:_HEAD_BYTES]
        if head.startswith(_PICTURE_SIGNATURES):
            return FileFormat.PICTURE
        if b"%PDF-" not in head or head.startswith(b"PK"):
            what = next((f"It looks like {name}. " for pattern, name in _OTHER_FORMATS if re.match(pattern, head)), "")
            raise UnreadableFileError(f"The file is not a PDF. {what}Upload a PDF, or a scan as PNG, JPEG or TIFF.")
        if _is_cut_off(content):
            raise UnreadableFileError(
                "The PDF is cut off: its end is missing, as after an interrupted download. Get a complete copy."
            )
    return FileFormat.PDF


def _is_cut_off(content: mmap.mmap) -> bool:
    """Whether the file's end is missing. PDFium would open what is left, and say nothing of the lost pages.

    A linearized file has an end marker after its first page too, and an updated one after each revision. So the last
    marker counts only if no more of a PDF follows it. Other trailing bytes are harmless.
    """
    marker, pointer = content.rfind(b"%%EOF"), content.rfind(b"startxref")
    if pointer > marker:
        return not _WHOLE_POINTER.match(content, pointer)
    return marker < 0 or bool(_CONTENT.search(content[marker + len(b"%%EOF") :]))
