from django.urls import path

from reviewapp.screens.history_import import views

app_name = "history_import"
urlpatterns = [
    path("", views.imports, name="history"),
    path("<int:import_id>/", views.one_import, name="import"),
]
