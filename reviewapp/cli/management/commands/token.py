from argparse import ArgumentParser
from typing import Any

from reviewapp.administration import tokens
from reviewapp.cli.command import InstanceCommand, active_user


class Command(InstanceCommand):
    help = "Print a new API token for a user."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--label", default="Command line", help="what the token is for")

    def handle(self, *, name: str, label: str, **_: Any) -> None:
        self.stdout.write(tokens.issue(active_user(name), label=label[:100]))
