from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CatalogConfig(AppConfig):
    name = "reviewapp.catalog"

    def ready(self) -> None:
        from memory import scopes
        from reviewapp.catalog.built_in import install_built_in_types
        from reviewapp.catalog.lookup import of_removed_field

        scopes.find_removed_fields_with(of_removed_field)
        post_migrate.connect(install_built_in_types, sender=self)
