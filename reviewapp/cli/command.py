"""What Errata's commands share."""

import sys
from typing import Any

from django.core.management import BaseCommand, CommandError

from reviewapp.base import schema


class ErrataCommand(BaseCommand):
    """Its help lists only its own options, and it reports a refusal as the rest of `errata` does."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            # With that option, Django leaves the error to us.
            super().run_from_argv([*argv[:2], "--traceback", *argv[2:]])
        except CommandError as error:
            sys.exit(f"errata: {error}")


class InstanceCommand(ErrataCommand):
    """A command that needs the instance's tables, and so works on a data folder that has never been served."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        schema.require_current()
        return super().execute(*args, **options)
