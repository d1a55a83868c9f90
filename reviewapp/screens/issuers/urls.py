from django.urls import include, path

from reviewapp.screens.issuers import views

app_name = "issuers"

issuer_patterns = [
    path("rename", views.rename, name="rename_issuer"),
    path("merge", views.merge, name="merge_issuer"),
    path("aliases", views.add_alias, name="add_alias"),
    path("aliases/<int:alias_id>/remove", views.remove_alias, name="remove_alias"),
]

urlpatterns = [
    path("issuers", views.issuers, name="issuers"),
    path("issuers/names", views.suggest_names, name="issuer_names"),
    path("issuers/<int:issuer_id>", views.issuer, name="issuer"),
    path("issuers/<int:issuer_id>/", include(issuer_patterns)),
]
