from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.auth.base_user import AbstractBaseUser

from reviewapp.accounts.models import User
from reviewapp.administration import tokens, users
from tests.reviewapp.catalog.test_migrations import migrate


def test_the_upgrade_ends_the_sessions_and_tokens_of_inactive_users_only(client_for, admin, reviewer):
    held = [(client_for(user), tokens.issue(user)) for user in (admin, reviewer)]
    assert held[0][0].session[HASH_SESSION_KEY] == AbstractBaseUser.get_session_auth_hash(admin)
    User.objects.filter(pk=reviewer.pk).update(is_active=False)
    migrate(("accounts", "0001_initial"))

    migrate()
    users.update(reviewer, actor=admin, is_active=True)

    working = [(session.get("/").status_code, tokens.user_for(token)) for session, token in held]
    assert working == [(200, admin), (302, None)]
