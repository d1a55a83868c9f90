from django.apps import AppConfig


class MemoryAdminConfig(AppConfig):
    name = "reviewapp.memory_admin"
    # Tables and migrations are stored under this name.
    label = "governance"

    def ready(self) -> None:
        from memory import hooks
        from reviewapp.memory_admin.recall_job import follow_approval

        # The workflow may not import this package.
        hooks.on_review_end(follow_approval)
