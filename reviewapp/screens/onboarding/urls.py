from django.urls import path

from reviewapp.screens.onboarding import views

app_name = "onboarding"

urlpatterns = [path("fields/types/<slug:name>/guide", views.guide, name="guide")]
