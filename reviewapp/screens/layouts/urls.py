from django.urls import path

from reviewapp.screens.layouts import views

app_name = "layouts"

urlpatterns = [
    path("", views.list_layouts, name="list"),
    path("<int:layout_id>", views.show, name="show"),
    path("<int:layout_id>/rename", views.rename, name="rename"),
]
