from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from reviewapp.screens.accounts.views import credentials, login, single_sign_on, users

# Signing out needs no login, or an expired session would be asked to sign in only to be signed out.
logout = login_not_required(LogoutView.as_view(next_page="accounts:login", http_method_names=["post"]))

app_name = "accounts"
urlpatterns = [
    path("login", login.LoginView.as_view(), name="login"),
    path("login/sso", single_sign_on.begin, name="sso"),
    path("login/sso/callback", single_sign_on.callback, name="sso_callback"),
    path("logout", logout, name="logout"),
    path("account/password", credentials.change_password, name="password"),
    path("account/tokens", credentials.own_tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke", credentials.revoke_token, name="revoke_token"),
    path("users", users.list_users, name="users"),
    path("users/new", users.add_user, name="add_user"),
    path("users/<int:pk>", users.edit_user, name="user"),
    path("users/<int:pk>/password", users.reset_password, name="reset_password"),
    path("users/<int:pk>/tokens", credentials.issue_token, name="issue_token"),
]
