from django.apps import AppConfig
from django.db.models.signals import pre_migrate

from reviewapp.base.schema import create_extensions


class JobsConfig(AppConfig):
    name = "reviewapp.jobs"

    def ready(self) -> None:
        # Any app with models would do as the sender: the signal comes once, before the first migration of any app.
        pre_migrate.connect(create_extensions, sender=self)
