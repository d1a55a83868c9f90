from django.apps import AppConfig


class MemoryAdminConfig(AppConfig):
    name = "reviewapp.memory_admin"
    # Tables and migrations are stored under this name.
    label = "governance"
