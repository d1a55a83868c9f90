import json
import tempfile
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from extraction.checks.run import run_checks
from extraction.classify import classify
from extraction.errors import UnreadableFileError
from extraction.ocr.select import read_scan
from extraction.pdf.document import PdfDocument, open_document
from extraction.run import extract
from extraction.values import Value
from reviewapp.catalog.built_in import built_in_types
from reviewapp.cli.command import ErrataCommand
from reviewapp.documents.originals import configured_limits
from reviewapp.web.display import field_value


class Command(ErrataCommand):
    help = "Print one file's values, by built-in knowledge alone. Needs no database, and stores nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a PDF, or a scan as PNG, JPEG or TIFF")
        parser.add_argument("--json", dest="as_json", action="store_true", help="print JSON instead of a table")
        parser.add_argument("--type", dest="doc_type", choices=built_in_types(), help="default: told from the content")
        parser.add_argument("--password", help="for a PDF that has one")

    def handle(self, *, file: Path, as_json: bool, doc_type: str | None, password: str | None, **_: Any) -> None:
        try:
            with (
                tempfile.TemporaryDirectory(prefix="errata-extract-") as cache,
                open_document(file, cache_dir=Path(cache), password=password, limits=configured_limits()) as source,
            ):
                read_scan(source)
                printed = classify(source)
                doc_type = doc_type or printed.doc_type
                values = _checked_values(source, doc_type)
        except UnreadableFileError as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        show = _as_json if as_json else _as_table
        self.stdout.write(show(doc_type, printed.issuer, values))


def _checked_values(source: PdfDocument, doc_type: str) -> dict[str, Value]:
    fields = built_in_types()[doc_type].fields
    extraction = extract(source, doc_type=doc_type, fields=fields)
    values = dict(extraction.values)
    for check in run_checks(values, fields=fields, doc_type=doc_type, supporting=extraction.witnesses):
        values |= {name: values[name].doubted(check.message) for name in check.fields if not check.passed}
    return values


def _as_json(doc_type: str, issuer: str | None, values: Mapping[str, Value]) -> str:
    fields = {
        name: {
            "value": value.text,
            "blank": value.blank,
            "page": value.evidence.figure.page if value.evidence else None,
            "box": value.evidence.figure.box if value.evidence else None,
            "confidence": round(value.confidence, 3),
            "needs_attention": value.needs_attention,
            "reasons": value.doubts,
        }
        for name, value in values.items()
    }
    return json.dumps({"doc_type": doc_type, "issuer": issuer, "fields": fields}, indent=2)


def _as_table(doc_type: str, issuer: str | None, values: Mapping[str, Value]) -> str:
    built_in = built_in_types()[doc_type]
    lines = [f"{built_in.label}: {issuer or 'issuer unknown'}"]
    shown = {field.name: field_value(values[field.name], field.type) for field in built_in.fields}
    label_width = max((len(field.label) for field in built_in.fields), default=0)
    value_width = max(map(len, shown.values()), default=0)
    for field in built_in.fields:
        value = values[field.name]
        page = f"p. {value.evidence.figure.page}" if value.evidence else ""
        flag = f"! {' '.join(value.doubts)}" if value.doubts else ""
        lines.append(f"{field.label:{label_width}}  {shown[field.name]:>{value_width}}  {page:7} {flag}".rstrip())
    return "\n".join(lines)
