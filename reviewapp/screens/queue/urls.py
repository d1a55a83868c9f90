from django.urls import path

from reviewapp.screens.queue import uploads, views

app_name = "queue"

urlpatterns = [
    path("", views.queue, name="queue"),
    path("documents/change", views.change_many, name="change_many"),
    path("documents/upload", uploads.upload, name="upload"),
    path("documents/progress", uploads.progress, name="progress"),
]
