from django.urls import path

from reviewapp.exports import views

app_name = "exports"
urlpatterns = [path("", views.form, name="form")]
