import sys
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from reviewapp.base.storage import replace_file
from reviewapp.cli.command import InstanceCommand
from reviewapp.exports.filters import ExportForm, export_filters
from reviewapp.exports.formats import Format, export


class Command(InstanceCommand):
    help = "Write approved values, with their evidence, or a table's rows, as CSV, XLSX or JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="default: standard output")
        parser.add_argument("--format", choices=list(map(str, Format)), help="default: by the file's ending, or csv")
        parser.add_argument("--table", metavar="NAME", help="write this table's rows, such as share_classes")
        filters = parser.add_argument_group("filters", "Repeat any but the dates to take several.")
        add_filter = partial(filters.add_argument, action="append")
        add_filter("--since", metavar="DATE", help="approved on this day or later, as 2025-12-31")
        add_filter("--until", metavar="DATE", help="approved on this day or earlier")
        add_filter("--type", dest="doc_type", metavar="NAME", help="such as annual_report")
        add_filter("--issuer", metavar="NAME", help="a name, an alias or a former name")
        add_filter("--field", metavar="NAME", help="such as revenue; with --table, a column")
        add_filter("--reviewer", metavar="USERNAME")

    def handle(self, *, file: Path | None, **options: Any) -> None:
        kind = _format(options["format"], file)
        if file is None and kind == Format.XLSX and sys.stdout.isatty():
            raise CommandError("Name a file for the workbook, as in `errata export values.xlsx`.")
        filters = export_filters({name: options[name] for name in ExportForm.base_fields}, options["table"])
        pieces = export(filters, kind, over_http=False)
        if file is None:
            sys.stdout.buffer.writelines(pieces)
            return
        try:
            replace_file(file, pieces)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file}")


def _format(named: str | None, file: Path | None) -> Format:
    try:
        return Format(named or (file.suffix[1:].lower() if file else "csv"))
    except ValueError:
        raise CommandError("The file's name must end in .csv, .xlsx or .json, unless --format is given.") from None
