from django.urls import path

from reviewapp.screens.audit import views

app_name = "audit"
urlpatterns = [
    path("", views.log, name="log"),
    path("lineage/<uuid:document_id>/<str:name>/", views.lineage, name="lineage"),
    path("lineage/<uuid:document_id>/<str:name>.json", views.download_lineage, name="lineage_download"),
]
