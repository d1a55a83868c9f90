"""Uploaded files, kept exactly as they came."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from extraction.pdf.document import PdfDocument, open_document
from extraction.pdf.limits import MEGABYTE, Limits
from reviewapp.base.storage import replace_file
from reviewapp.documents.models import Document


def configured_limits() -> Limits:
    return Limits(
        max_bytes=settings.ERRATA_MAX_FILE_MB * MEGABYTE,
        max_pages=settings.ERRATA_MAX_PAGES,
        max_zip_files=settings.ERRATA_MAX_ZIP_FILES,
        seconds=settings.ERRATA_READ_SECONDS,
        memory_bytes=settings.ERRATA_READ_MEMORY_MB * MEGABYTE,
    )


def store_original(path: Path, sha256: str) -> str:
    """Returns the name in storage."""
    with path.open("rb") as content:
        return default_storage.save(f"originals/{sha256[:2]}/{sha256}", File(content))


def open_original(document: Document, *, progress: Callable[[str, int, int], None] | None = None) -> PdfDocument:
    """The document's pages, for use in a `with` block."""
    cache_dir = Path(settings.ERRATA_CACHE_DIR) / "pages" / document.sha256[:2] / document.sha256
    source = open_document(
        _path_in_storage(str(document.file)) or _fetched(str(document.file), cache_dir / "original"),
        cache_dir=cache_dir,
        password=document.password or None,
        limits=configured_limits(),
        progress=progress,
    )
    if document.ocr_pages and document.ocr_pages > len(source.recognised_pages()):
        with default_storage.open(_ocr_name(document)) as results:
            source.adopt_ocr(results.read())
    return source


@contextmanager
def opened_when_needed(document: Document) -> Iterator[Callable[[], PdfDocument]]:
    """Gives a function that opens the file on its first call, and keeps it open until the block ends."""
    with ExitStack() as stack:
        yield cache(lambda: stack.enter_context(open_original(document)))


def keep_ocr(document: Document, source: PdfDocument) -> None:
    """Copies what OCR read to storage. OCR is slow, and the cache is local to one machine and not backed up."""
    pages = len(source.recognised_pages())
    if pages > document.ocr_pages and (results := source.ocr_results()):
        default_storage.save(_ocr_name(document), ContentFile(results))
        Document.objects.filter(pk=document.pk).update(ocr_pages=pages)
        document.ocr_pages = pages


def _ocr_name(document: Document) -> str:
    return f"ocr/{document.sha256[:2]}/{document.sha256}"


def _path_in_storage(name: str) -> Path | None:
    try:
        return Path(default_storage.path(name))
    except NotImplementedError:  # object storage
        return None


def _fetched(name: str, copy: Path) -> Path:
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        with default_storage.open(name) as stored:
            replace_file(copy, stored.chunks(), mode=0o600)
    return copy
