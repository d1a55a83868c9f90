from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "reviewapp.learning"

    def ready(self) -> None:
        from memory import hooks, shelf
        from memory.playbooks.versions import on_playbook_change
        from reviewapp.learning import playbooks
        from reviewapp.learning.conversions import open_by_key
        from reviewapp.learning.fact_changes import fact_changed

        shelf.open_documents_with(open_by_key)
        hooks.on_fact_change(fact_changed)
        hooks.on_review_end(playbooks.review_ended)
        on_playbook_change(playbooks.playbook_changed)
