from django.urls import path

from reviewapp.api.root import api

urlpatterns = [path("", api.urls)]
