from django.urls import path

from reviewapp.intake import views

app_name = "intake"
urlpatterns = [
    path("", views.imports, name="history"),
    path("<int:import_id>/", views.one_import, name="import"),
]
