from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from reviewapp.accounts.views import login

app_name = "accounts"
urlpatterns = [
    path("login", login.LoginView.as_view(), name="login"),
    path(
        "logout",
        login_not_required(LogoutView.as_view(next_page="accounts:login", http_method_names=["post"])),
        name="logout",
    ),
]
