from django.apps import AppConfig


class HistoryImportConfig(AppConfig):
    name = "reviewapp.history_import"
    # Tables and migrations are stored under this name.
    label = "intake"
