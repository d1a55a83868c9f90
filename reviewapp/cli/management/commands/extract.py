import json
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from extraction.checks.formulas import parse_formulas, worked_out
from extraction.checks.run import run_checks
from extraction.classify import classify
from extraction.errors import UnreadableFileError
from extraction.fields import FieldSpec, FieldType, TableSpec
from extraction.ocr.select import read_scan
from extraction.pdf.document import PdfDocument, open_document
from extraction.run import extract
from extraction.table_values import TableValue
from extraction.values import TableRow, Value
from reviewapp.catalog.built_in import built_in_types
from reviewapp.cli.command import ErrataCommand
from reviewapp.documents.originals import configured_limits
from reviewapp.web.display import counted, field_value

_Tables = Sequence[tuple[TableSpec, TableValue]]
_ALL = "all"


class Command(ErrataCommand):
    help = "Print one file's values and tables, by built-in knowledge alone. Needs no database, and stores nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a PDF, or a scan as PNG, JPEG or TIFF")
        parser.add_argument("--json", dest="as_json", action="store_true", help="print JSON instead of a table")
        parser.add_argument("--type", dest="doc_type", choices=built_in_types(), help="default: told from the content")
        parser.add_argument("--password", help="for a PDF that has one")
        names = dict.fromkeys(table.name for each in built_in_types().values() for table in each.tables)
        parser.add_argument(
            "--table",
            action="append",
            choices=[*names, _ALL],
            help="also read this table, if the type has it; repeat it for several. Share classes are always read",
        )
        parser.add_argument(
            "--formula",
            action="append",
            metavar="NAME=FORMULA",
            help='also work out a field, as in "equity = total_assets - total_liabilities"; repeat it for several',
        )

    def handle(self, *, file: Path, as_json: bool, doc_type: str | None, password: str | None, **options: Any) -> None:
        try:
            with (
                tempfile.TemporaryDirectory(prefix="errata-extract-") as cache,
                open_document(file, cache_dir=Path(cache), password=password, limits=configured_limits()) as source,
            ):
                read_scan(source)
                printed = classify(source)
                doc_type = doc_type or printed.doc_type
                fields = _fields(doc_type, options["formula"] or ())
                values, tables = _read(source, doc_type, fields, options["table"] or ())
        except UnreadableFileError as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        if as_json:
            self.stdout.write(_as_json(doc_type, printed.issuer, values, tables))
        else:
            self.stdout.write(_as_table(doc_type, printed.issuer, fields, values, tables))


def _fields(doc_type: str, formulas: Sequence[str]) -> list[FieldSpec]:
    """A formula that has the name of a built-in field takes its place."""
    fields = {field.name: field for field in built_in_types()[doc_type].fields}
    for given in formulas:
        name, _, formula = (part.strip() for part in given.partition("="))
        if not (formula and name.isidentifier()):
            raise CommandError(f"“{given}” is not a name, “=” and a formula.")
        field = fields.get(name.lower(), FieldSpec(name.lower(), name, FieldType.MONEY))
        fields[field.name] = replace(field, formula=formula)
    try:
        parse_formulas(fields.values())
    except ValueError as error:
        raise CommandError(str(error)) from error
    return list(fields.values())


def _read(
    source: PdfDocument, doc_type: str, fields: Sequence[FieldSpec], asked: Sequence[str]
) -> tuple[dict[str, Value], _Tables]:
    built_in = built_in_types()[doc_type]
    tables = [each for each in built_in.tables if _ALL in asked or each.name in (*built_in.tables_on, *asked)]
    extraction = extract(source, doc_type=doc_type, fields=fields, tables=tables)
    values = dict(extraction.values)
    for check in run_checks(values, fields=fields, doc_type=doc_type, supporting=extraction.witnesses):
        values |= {name: values[name].doubted(check.message) for name in check.fields if not check.passed}
    return worked_out(values, fields), [(table, extraction.tables[table.name]) for table in tables]


def _as_json(doc_type: str, issuer: str | None, values: Mapping[str, Value], tables: _Tables) -> str:
    described = {
        table.name: {
            "needs_attention": bool(read.doubts),
            "reasons": read.doubts,
            "rows": [{"section": row.section, "cells": _described(row.cells)} for row in read.rows],
        }
        for table, read in tables
    }
    return json.dumps(
        {"doc_type": doc_type, "issuer": issuer, "fields": _described(values), "tables": described}, indent=2
    )


def _described(values: Mapping[str, Value]) -> dict[str, object]:
    return {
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


def _as_table(
    doc_type: str, issuer: str | None, fields: Sequence[FieldSpec], values: Mapping[str, Value], tables: _Tables
) -> str:
    built_in = built_in_types()[doc_type]
    lines = [f"{built_in.label}: {issuer or 'issuer unknown'}"]
    shown = {field.name: field_value(values[field.name], field.type) for field in fields}
    label_width = max((len(field.label) for field in fields), default=0)
    value_width = max(map(len, shown.values()), default=0)
    for field in fields:
        value = values[field.name]
        page = _page(value)
        flag = f"! {' '.join(value.doubts)}" if value.doubts else ""
        lines.append(f"{field.label:{label_width}}  {shown[field.name]:>{value_width}}  {page:7} {flag}".rstrip())
    return "\n".join([*lines, *(line for table, read in tables for line in _table_lines(table, read))])


def _table_lines(table: TableSpec, read: TableValue) -> Iterator[str]:
    """A flagged cell is marked, and each reason follows once."""
    yield ""
    yield f"{table.label}: {counted(len(read.rows), 'row')}"
    grid = [[f"{column.label} " for column in table.columns], *(_shown(table, row) for row in read.rows)]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    sides = [">" if column.type.is_numeric else "<" for column in table.columns]
    pages = ["", *(_page(*reversed(row.cells.values())) for row in read.rows)]
    for texts, page in zip(grid, pages, strict=True) if read.rows else ():
        cells = (f"{text:{side}{width}}" for text, side, width in zip(texts, sides, widths, strict=True))
        yield " ".join([*cells, page]).rstrip()
    doubts = (doubt for row in read.rows for cell in row.cells.values() for doubt in cell.doubts)
    yield from (f"! {doubt}" for doubt in dict.fromkeys((*read.doubts, *doubts)))


def _shown(table: TableSpec, row: TableRow) -> list[str]:
    cells = ((row.cells[column.name], column.in_row(row.figure_type).type) for column in table.columns)
    return [field_value(cell, kind) + ("!" if cell.doubts else " ") for cell, kind in cells]


def _page(*values: Value) -> str:
    return next((f"p. {value.evidence.figure.page}" for value in values if value.evidence), "")
