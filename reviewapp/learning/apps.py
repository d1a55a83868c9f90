from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "reviewapp.learning"

    def ready(self) -> None:
        from memory import hooks, shelf
        from memory.playbooks.versions import on_playbook_change
        from reviewapp.learning import playbooks
        from reviewapp.learning.fact_changes import fact_changed
        from reviewapp.learning.memory_records import open_by_key

        shelf.open_documents_with(open_by_key)
        # Memory changes facts and playbooks in transactions of its own, and must not import this package. Only a
        # callback can write the audit event in the same transaction as the change.
        hooks.on_fact_change(fact_changed)
        on_playbook_change(playbooks.playbook_changed)
