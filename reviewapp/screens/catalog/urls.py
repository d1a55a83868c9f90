from django.urls import include, path

from reviewapp.exports.formats import Format
from reviewapp.screens.catalog import list_views, order_views, table_views, views

app_name = "catalog"

type_patterns = [
    path("change", views.change_type, name="change_type"),
    path("remove", views.remove_type, name="remove_type"),
    path("fields", views.add_field, name="add_field"),
    path("fields/<slug:field_name>", views.change_field, name="change_field"),
    path("fields/<slug:field_name>/remove", views.remove_field, name="remove_field"),
    path("fields/<slug:field_name>/bring-back", views.bring_back_field, name="bring_back_field"),
    path("order", order_views.arrange, name="order"),
    path("list", list_views.field_list, name="list"),
    path("list.csv", list_views.download_list, {"kind": Format.CSV}, name="list_csv"),
    path("list.xlsx", list_views.download_list, {"kind": Format.XLSX}, name="list_xlsx"),
    path("tables", table_views.add_table, name="add_table"),
    path("tables/<slug:table_name>", table_views.rename_table, name="rename_table"),
    path("tables/<slug:table_name>/on", table_views.switch_table, {"on": True}, name="switch_on"),
    path("tables/<slug:table_name>/off", table_views.switch_table, {"on": False}, name="switch_off"),
    path("tables/<slug:table_name>/columns", table_views.add_column, name="add_column"),
    path("tables/<slug:table_name>/columns/<slug:column_name>", table_views.change_column, name="change_column"),
    path("checks", views.add_check, name="add_check"),
    path("checks/<int:check_id>/remove", views.remove_check, name="remove_check"),
]

urlpatterns = [
    path("fields", views.fields, name="fields"),
    path("fields/types", views.add_type, name="add_type"),
    path("fields/types/<slug:name>", views.fields, name="type"),
    path("fields/types/<slug:name>/", include(type_patterns)),
]
