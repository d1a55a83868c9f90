from django.urls import path

from reviewapp.screens.playbooks import views

app_name = "playbooks"

urlpatterns = [
    path("", views.overview, name="list"),
    path("<int:playbook_id>", views.by_id, name="playbook"),
    path("versions/<int:version_id>/decide", views.decide, name="decide"),
    path("types/<slug:doc_type>", views.show, name="show"),
    path("types/<slug:doc_type>/edit", views.edit, name="edit"),
    path("types/<slug:doc_type>/compare", views.compare, name="compare"),
    path("types/<slug:doc_type>/roll-back", views.roll_back, name="roll_back"),
    path("types/<slug:doc_type>/override", views.add_override, name="add_override"),
]
