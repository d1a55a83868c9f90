from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CatalogConfig(AppConfig):
    name = "reviewapp.catalog"

    def ready(self) -> None:
        from reviewapp.catalog.built_in import install_built_in_types

        post_migrate.connect(install_built_in_types, sender=self)
