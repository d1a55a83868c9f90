"""Taking files in."""

import hashlib
import tempfile
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path, PureWindowsPath
from typing import IO

from django.db import IntegrityError, transaction

from extraction.errors import LimitExceededError
from extraction.pdf.limits import MEGABYTE
from extraction.pdf.zip_upload import Refusal, unpack
from memory.issuers import registry
from reviewapp.accounts.models import User
from reviewapp.audit.log import record
from reviewapp.base.errors import InvalidInputError, TooLargeError
from reviewapp.base.text import storable
from reviewapp.catalog.lookup import document_type_named
from reviewapp.catalog.models import Field
from reviewapp.documents.models import Document, Priority
from reviewapp.documents.originals import configured_limits, store_original
from reviewapp.documents.reading_queue import enqueue_reading
from reviewapp.learning.memory_errors import memory_refusals
from reviewapp.workflow.entered_values import understand_for
from reviewapp.workflow.repeated_uploads import apply_to_known, why_not_identified


@dataclass(frozen=True, slots=True)
class UploadOptions:
    """What is left unset stays as it is for a known file. A new one then has normal priority."""

    priority: Priority | None = None
    due_on: date | None = None
    # By field name, as a person would type them.
    expected: Mapping[str, str] = field(default_factory=dict)
    # These count as chosen by a person, and apply only to a new file.
    doc_type: str = ""
    issuer: str = ""


@dataclass(frozen=True, slots=True)
class Receipt:
    """What became of one file: a document, new or already known, or a refusal."""

    name: str
    document: Document | None = None
    is_new: bool = False
    refusal: str = ""
    too_large: bool = False
    # Why a known document did not get all that the upload asked for.
    not_applied: str = ""
    # The part of that which is about its type and issuer.
    not_identified: str = ""


def upload(content: IO[bytes], *, name: str, user: User | None, options: UploadOptions | None = None) -> list[Receipt]:
    """One receipt for the file, or one for each file in a ZIP or a PDF portfolio."""
    options = checked(options or UploadOptions())
    name = display_name(name)
    with tempfile.TemporaryDirectory(prefix="errata-upload-") as folder:
        received = Path(folder) / "upload"
        try:
            _copy_within_limit(content, received)
            return [
                Receipt(display_name(item.name), refusal=item.reason)
                if isinstance(item, Refusal)
                else _store_and_queue(item.path, display_name(item.name), user, options)
                for item in unpack(received, name, limits=configured_limits(), into=Path(folder))
            ]
        except LimitExceededError as error:
            return [Receipt(name, refusal=str(error), too_large=True)]


@memory_refusals()
def checked(options: UploadOptions) -> UploadOptions:
    """With each option as it is stored. Refuses one that no file could take."""
    return replace(
        options,
        expected=_parse_expected(options.expected),
        doc_type=options.doc_type and document_type_named(options.doc_type).name,
        issuer=options.issuer.strip() and registry.valid_name(storable(options.issuer)),
    )


def first_document(receipts: list[Receipt]) -> Document:
    """Raises the first refusal when nothing was taken in."""
    for receipt in receipts:
        if receipt.document:
            return receipt.document
    raise (TooLargeError if receipts[0].too_large else InvalidInputError)(receipts[0].refusal)


def _copy_within_limit(content: IO[bytes], target: Path) -> None:
    limits = configured_limits()
    with target.open("wb") as copy:
        while chunk := content.read(MEGABYTE):
            copy.write(chunk)
            limits.check_size(copy.tell())


def _store_and_queue(path: Path, name: str, user: User | None, options: UploadOptions) -> Receipt:
    with path.open("rb") as content:
        sha256 = hashlib.file_digest(content, "sha256").hexdigest()
    if not Document.objects.filter(sha256=sha256).exists():
        stored, priority = store_original(path, sha256), options.priority or Priority.NORMAL
        # An IntegrityError means that the same bytes came in on another request.
        with suppress(IntegrityError), transaction.atomic():
            document = Document.objects.create(
                sha256=sha256,
                file=stored,
                file_name=name,
                size=path.stat().st_size,
                uploaded_by=user,
                priority=priority,
                due_on=options.due_on,
                expected=options.expected,
                doc_type_id=options.doc_type or None,
                doc_type_chosen=bool(options.doc_type),
                given_type=options.doc_type,
                issuer=registry.find_or_create_issuer(options.issuer) if options.issuer else None,
                issuer_chosen=bool(options.issuer),
                given_issuer=options.issuer,
            )
            given = {key: text for key, text in (("doc_type", options.doc_type), ("issuer", options.issuer)) if text}
            record(user, "document.uploaded", document, name=name, sha256=sha256, **given)
            enqueue_reading(document.pk, ahead=priority > Priority.NORMAL)
            return Receipt(name, document, is_new=True)
    known = Document.objects.get(sha256=sha256)
    reasons = apply_to_known(
        known, priority=options.priority, due_on=options.due_on, expected=options.expected, user=user
    )
    unchanged = why_not_identified(doc_type=options.doc_type, issuer=options.issuer)
    return Receipt(name, known, not_applied=" ".join([*reasons, unchanged]).strip(), not_identified=unchanged)


def _parse_expected(expected: Mapping[str, str]) -> dict[str, str]:
    fields = Field.objects.in_bulk([storable(name) for name in expected]) if expected else {}
    if unknown := sorted(expected.keys() - fields.keys()):
        raise InvalidInputError(f"There is no field “{storable(unknown[0])[:80]}” to expect a value for.")
    return {name: understand_for(fields[name].spec, typed, literal=True) for name, typed in expected.items()}


def display_name(name: str) -> str:
    # PureWindowsPath splits on both kinds of slash.
    return PureWindowsPath(" ".join(unicodedata.normalize("NFC", storable(name)).split())).name[-255:] or "unnamed"
