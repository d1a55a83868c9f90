from typing import Any

from django.apps import AppConfig, apps
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connections
from django.db.models.signals import pre_migrate

EXTENSIONS = ("vector", "pg_trgm")


class RuntimeConfig(AppConfig):
    name = "reviewapp.runtime"

    def ready(self) -> None:
        # The signal is sent once for each app that has models, which this one has not.
        pre_migrate.connect(create_extensions, sender=apps.get_app_config("jobs"))


def create_extensions(using: str, **_: Any) -> None:
    for name in EXTENSIONS:
        try:
            with connections[using].cursor() as cursor:
                cursor.execute(f"CREATE EXTENSION IF NOT EXISTS {name}")
        except DatabaseError as error:
            raise ImproperlyConfigured(
                f"The database lacks the {name} extension, and creating it failed: {str(error).splitlines()[0]}. "
                f"Install it on the server, then run `CREATE EXTENSION {name};` in this database as a superuser."
            ) from None
