"""What a file is, going by its bytes and never by its name."""

import re
from pathlib import Path

from extraction.errors import UnreadableFileError
from extraction.pdf.limits import Limits
from extraction.pdf.messages import Kind

HEAD_BYTES = 4096
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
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
_TAIL_BYTES = 1 << 20
_OBJECT = re.compile(rb"\s*(%[^\r\n]*\s+)*(\d+\s+\d+\s+obj|xref\s)")
_LINEARIZED_LENGTH = re.compile(rb"/Linearized[^>]*?/L\s+(\d+)")
_CUT_OFF = "The PDF is cut off: its end is missing, as after an interrupted download. Get a complete copy."


def identify(path: Path, limits: Limits) -> Kind:
    """Refuses, without starting a reader, a file that is empty, too large, of another format or cut off."""
    size = path.stat().st_size
    if not size:
        raise UnreadableFileError("The file is empty.")
    limits.check_size(size)
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        file.seek(max(0, size - _TAIL_BYTES))
        tail = file.read()
    if head.startswith(_PICTURE_SIGNATURES):
        return Kind.PICTURE
    if b"%PDF-" not in head or head.startswith(ZIP_SIGNATURES):
        what = next((f"It looks like {name}. " for pattern, name in _OTHER_FORMATS if re.match(pattern, head)), "")
        raise UnreadableFileError(f"The file is not a PDF. {what}Upload a PDF, or a scan as PNG, JPEG or TIFF.")
    if _is_cut_off(head, tail, size):
        raise UnreadableFileError(_CUT_OFF)
    return Kind.PDF


def _is_cut_off(head: bytes, tail: bytes, size: int) -> bool:
    """PDFium would rebuild what is left and say nothing of the pages, or the later revision, that are gone."""
    ending = max(re.finditer(rb"startxref\s+\d+\s+(%%EOF)?|%%EOF", tail), key=re.Match.end, default=None)
    if ending is None:
        return True
    # A linearized file has an end marker after its first page too, and an updated one after each revision.
    if _OBJECT.match(tail, ending.end()):
        return True
    declared = _LINEARIZED_LENGTH.search(head)
    return declared is not None and size < int(declared[1]) and tail.count(b"startxref") == 1 and size <= _TAIL_BYTES
