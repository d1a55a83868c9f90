from django.urls import path

from reviewapp.screens.exports import views

app_name = "exports"
urlpatterns = [path("", views.form, name="form")]
