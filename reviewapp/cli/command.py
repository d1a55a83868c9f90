"""What Errata's commands share."""

import sys
from typing import Any

from django.core.management import BaseCommand, CommandError

from reviewapp.accounts.models import User
from reviewapp.base import schema
from reviewapp.base.errors import RefusedError


class ErrataCommand(BaseCommand):
    """A command whose help lists only its own options, and which prints a refusal as `errata: ...`."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            # With --traceback, Django raises the error instead of printing it in its own format.
            super().run_from_argv([*argv[:2], "--traceback", *argv[2:]])
        except CommandError as error:
            sys.exit(f"errata: {error}")

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except RefusedError as refusal:
            raise CommandError(str(refusal)) from refusal


class InstanceCommand(ErrataCommand):
    """A command that needs the instance's tables. On a new data folder, it creates them first."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        schema.require_current()
        return super().execute(*args, **options)


def active_user(name: str) -> User:
    user = User.objects.filter(username__iexact=name.strip()).first()
    if user is None:
        raise CommandError(f"There is no user named {name!r}. `errata adduser` creates one.")
    if not user.is_active:
        raise CommandError(f"The user {user} has been deactivated. An admin can activate them again under Users.")
    return user
