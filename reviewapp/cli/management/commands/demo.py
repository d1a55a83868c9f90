from argparse import ArgumentParser
from typing import Any

from reviewapp.cli.command import InstanceCommand
from reviewapp.demo.past_months import play_history
from reviewapp.demo.story import begin
from reviewapp.documents.models import Status

INSTRUCTIONS = """
The demo's issuers are all made up. To see Errata learn:
  1. Open the first filing in the queue. Its income statement is in thousands, and only an odd footer says so.
  2. On revenue, press S and Enter to rescale it, T and Enter to fix the rest, and Ctrl Enter to approve.
  3. The issuer's next filing opens with those values right.
Each report has its three statements line by line, and each prospectus a row for every share class.
Meanwhile, some months of history fill in behind the dashboards, and the team teaches Errata its freight invoices."""


class Command(InstanceCommand):
    help = "Add filings of made-up issuers, and a history of reviewing them. Running it again adds nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--story-only", action="store_true", help="only the two filings that a newcomer starts on")

    def handle(self, *, story_only: bool, **_: Any) -> None:
        demo = begin()
        if story_only:
            if demo.first.status != Status.APPROVED:
                self.stdout.write(INSTRUCTIONS)
        else:
            play_history()
            self.stdout.write("The demo's history is complete.")
        self.stdout.flush()
