from django.urls import path

from reviewapp.screens.dashboards import views

app_name = "dashboards"
urlpatterns = [
    path("", views.board, name="home"),
    path("documents/<slug:name>", views.documents, name="documents"),
    path("<slug:name>", views.board, name="board"),
]
