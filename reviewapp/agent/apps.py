from django.apps import AppConfig


class AgentConfig(AppConfig):
    name = "reviewapp.agent"

    def ready(self) -> None:
        from memory import hooks
        from reviewapp.agent import listeners

        hooks.on_fact_change(listeners.fact_changed)
        hooks.on_review_end(listeners.review_ended)
