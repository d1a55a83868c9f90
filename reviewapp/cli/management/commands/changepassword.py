from argparse import ArgumentParser
from typing import Any

from reviewapp.administration import users
from reviewapp.cli.command import InstanceCommand, active_user


class Command(InstanceCommand):
    help = "Give a user a new random password, print it, and end their sessions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **_: Any) -> None:
        self.stdout.write(users.reset_password(active_user(name), actor=None))
