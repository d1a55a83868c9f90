from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.administration import users
from reviewapp.cli.command import InstanceCommand


class Command(InstanceCommand):
    help = "Create a user and print their random password."
    default_role = Role.REVIEWER

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--role", type=str.lower, choices=Role.values, default=self.default_role, help="default: %(default)s"
        )
        parser.add_argument("--email", default="")

    def handle(self, *, name: str, role: str, email: str, **_: Any) -> None:
        user = User(username=name.strip(), role=role, email=email.strip())
        try:
            password = users.create(user, actor=None)
        except ValidationError as error:
            raise CommandError(f"Cannot create {name!r}. {' '.join(error.messages)}") from None
        self.stderr.write(f"Created the {role} {user}, with the password:", style_func=str)
        self.stdout.write(password)
