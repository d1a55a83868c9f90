from django.urls import path

from reviewapp.screens.webhooks import views

app_name = "webhooks"
urlpatterns = [
    path("webhooks/", views.webhooks, name="webhooks"),
    path("webhooks/<int:endpoint_id>/", views.webhook, name="webhook"),
    path("webhooks/<int:endpoint_id>/remove/", views.remove, name="remove"),
    path("webhooks/<int:endpoint_id>/redeliver/", views.redeliver, name="redeliver_failed"),
    path("webhooks/<int:endpoint_id>/redeliver/<uuid:delivery_id>/", views.redeliver, name="redeliver"),
]
