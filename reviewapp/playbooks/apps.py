from django.apps import AppConfig


class PlaybooksConfig(AppConfig):
    name = "reviewapp.playbooks"
    # The tables are in memory.playbooks, which has the plain label.
    label = "playbook_screens"

    def ready(self) -> None:
        from memory import hooks
        from memory.playbooks.versions import on_playbook_change
        from reviewapp.playbooks import listeners

        hooks.on_review_end(listeners.review_ended)
        on_playbook_change(listeners.playbook_changed)
