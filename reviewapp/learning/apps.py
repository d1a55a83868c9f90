from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "reviewapp.learning"

    def ready(self) -> None:
        from memory import hooks, shelf
        from reviewapp.learning.changes import fact_changed
        from reviewapp.learning.records import open_by_key

        shelf.open_documents_with(open_by_key)
        hooks.on_fact_change(fact_changed)
