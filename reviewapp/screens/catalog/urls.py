from django.urls import include, path

from reviewapp.screens.catalog import views

app_name = "catalog"

type_patterns = [
    path("change", views.change_type, name="change_type"),
    path("remove", views.remove_type, name="remove_type"),
    path("fields", views.add_field, name="add_field"),
    path("fields/<slug:field_name>", views.change_field, name="change_field"),
    path("fields/<slug:field_name>/remove", views.remove_field, name="remove_field"),
    path("fields/<slug:field_name>/bring-back", views.bring_back_field, name="bring_back_field"),
    path("checks", views.add_check, name="add_check"),
    path("checks/<int:check_id>/remove", views.remove_check, name="remove_check"),
]

urlpatterns = [
    path("fields", views.fields, name="fields"),
    path("fields/types", views.add_type, name="add_type"),
    path("fields/types/<slug:name>", views.fields, name="type"),
    path("fields/types/<slug:name>/", include(type_patterns)),
]
