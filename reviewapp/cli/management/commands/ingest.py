import signal
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections import Counter
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import OperationalError, connection
from tqdm import tqdm

from reviewapp.cli.command import InstanceCommand
from reviewapp.cli.input_files import Watcher, files_under
from reviewapp.documents.models import Priority
from reviewapp.workflow.uploads import Receipt, UploadOptions, checked, display_name, upload

_PRIORITIES = {priority.name.lower(): priority for priority in Priority}


class Command(InstanceCommand):
    help = "Queue PDFs, scans and ZIPs for extraction, from files or folders. The files are left where they are."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder to search")
        parser.add_argument("--watch", action="store_true", help="keep taking in new files, until stopped")
        parser.add_argument(
            "--every", type=_seconds, default=5.0, metavar="SECONDS", help="how often to look; default: 5"
        )
        parser.add_argument("--priority", choices=_PRIORITIES, help="default: normal, or as it is for a known file")
        parser.add_argument("--due", type=_day, metavar="YYYY-MM-DD", help="when the reviews are due")
        parser.add_argument("--type", dest="doc_type", default="", metavar="NAME", help="the type of each new file")
        parser.add_argument("--issuer", default="", metavar="NAME", help="the issuer of each new file")

    def handle(
        self,
        *,
        paths: list[Path],
        watch: bool,
        every: float,
        priority: str | None,
        due: date | None,
        doc_type: str,
        issuer: str,
        **_: Any,
    ) -> None:
        if missing := [str(path) for path in paths if not path.exists()]:
            raise CommandError(f"There is no such file or folder: {', '.join(missing)}")
        self._options = checked(UploadOptions(_PRIORITIES[priority] if priority else None, due, {}, doc_type, issuer))
        self._counts: Counter[str] = Counter()
        if watch:
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with suppress(KeyboardInterrupt):
                self._watch(Watcher(paths), every)
        else:
            for path in tqdm(list(files_under(paths)), unit="file", disable=None, leave=False):
                self._take(path)
        summary = ", ".join(f"{self._counts[outcome]:,} {outcome}" for outcome in ("queued", "known", "refused"))
        if unreadable := self._counts["unreadable"]:
            summary += f". Of the known files, {unreadable:,} could not be read"
        if self._counts["refused"] and not watch:
            raise CommandError(f"{summary}.")
        self.stdout.write(f"{summary}.")

    def _watch(self, watcher: Watcher, every: float) -> None:
        while True:
            for path in watcher.settled():
                try:
                    self._take(path, aloud=True)
                except OperationalError as error:
                    self.stderr.write(f"{path}: the database cannot be reached; trying again. {error}")
                    connection.close()
                    watcher.forget(path)
            time.sleep(every)

    def _take(self, path: Path, *, aloud: bool = False) -> None:
        try:
            with path.open("rb") as content:
                receipts = upload(content, name=path.name, user=None, options=self._options)
        except OSError as error:
            receipts = [Receipt(display_name(path.name), refusal=f"{error.strerror}.")]
        for receipt in receipts:
            self._counts["refused" if receipt.refusal else "queued" if receipt.is_new else "known"] += 1
            unread = receipt.document.error if receipt.document else ""
            self._counts["unreadable"] += bool(unread)
            if trouble := " ".join(filter(None, (receipt.refusal, unread, receipt.not_applied))):
                with tqdm.external_write_mode():
                    member = "" if receipt.name == display_name(path.name) else f", {receipt.name}"
                    self.stderr.write(f"{path}{member}: {trouble}")
            elif aloud and receipt.is_new:
                self.stdout.write(f"Queued {receipt.name}.")
                self.stdout.flush()


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= 86_400:
            return float(text)
    raise ArgumentTypeError("must be a number of seconds above 0, and at most a day")


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError("must be a date such as 2025-12-31") from None
