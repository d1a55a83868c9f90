import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from reviewapp.base.storage import replace_file
from reviewapp.cli.command import InstanceCommand
from reviewapp.exports.formats import Format, export
from reviewapp.exports.selection import SelectionForm, select


class Command(InstanceCommand):
    help = "Write approved values, with their evidence, as CSV, XLSX or JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="default: standard output")
        parser.add_argument("--format", choices=list(map(str, Format)), help="default: by the file's ending, or csv")
        parser.add_argument("--since", metavar="DATE", help="approved on this day or later, as 2025-12-31")
        parser.add_argument("--until", metavar="DATE", help="approved on this day or earlier")
        parser.add_argument("--type", dest="doc_type", metavar="NAME", help="such as annual_report")
        parser.add_argument("--issuer", metavar="NAME", help="a name, an alias or a former name")
        parser.add_argument("--field", metavar="NAME", help="such as revenue")
        parser.add_argument("--reviewer", metavar="USERNAME")

    def handle(self, *, file: Path | None, **options: Any) -> None:
        kind = _format(options["format"], file)
        if file is None and kind == Format.XLSX and sys.stdout.isatty():
            raise CommandError("Name a file for the workbook, as in `errata export values.xlsx`.")
        pieces = export(select({name: options[name] for name in SelectionForm.base_fields}), kind, over_http=False)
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
