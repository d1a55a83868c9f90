from typing import Any

from django.core.management import BaseCommand

from reviewapp.runtime import schema


class InstanceCommand(BaseCommand):
    """A command that needs the instance's tables, and so works on a data folder that has never been served."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        schema.require_current()
        return super().execute(*args, **options)
