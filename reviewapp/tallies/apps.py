from django.apps import AppConfig


class TalliesConfig(AppConfig):
    name = "reviewapp.tallies"
    # Tables and migrations are stored under this name.
    label = "dashboards"
