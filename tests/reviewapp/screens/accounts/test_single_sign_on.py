"""The whole flow, against an OpenID provider on loopback."""

import threading

import pytest

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.administration import sso, tokens, users
from reviewapp.base.errors import ConflictError
from tests.instances import free_port
from tests.reviewapp.screens.accounts.provider import CLIENT_ID, CLIENT_SECRET, Provider, new_key


@pytest.fixture(scope="module")
def provider():
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def configured(settings, provider, db):
    settings.ERRATA_OIDC_ISSUER = provider.url
    settings.ERRATA_OIDC_CLIENT_ID, settings.ERRATA_OIDC_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET
    settings.ERRATA_OIDC_GROUPS = {"admin": ["owners"], "reviewer": ["desk", "temps"], "manager": ["leads"]}


@pytest.fixture
def callback_for(client, provider):
    def authorise(wanted="/account/tokens", key=None, userinfo=None, **claims):
        at_provider = client.get("/login/sso", {"next": wanted})["Location"]
        return provider.authorise(at_provider, claims, key=key, userinfo=userinfo)

    return authorise


@pytest.mark.parametrize(
    ("groups", "role"),
    [(["desk", "owners"], Role.ADMIN), (["other", "temps", "leads"], Role.REVIEWER), ("leads", Role.MANAGER)],
)
def test_groups_decide_the_role(client, callback_for, groups, role):
    response = client.get(callback_for(groups=groups, preferred_username="first user", email="first@example.com"))
    assert response["Location"] == "/account/tokens"
    user = client.get("/account/tokens").context["user"]
    assert (user.username, user.email, user.role) == ("first-user", "first@example.com", role)
    assert not user.has_usable_password()


def test_the_role_follows_the_groups_and_cannot_be_set_here(client, callback_for, admin):
    client.get(callback_for(groups=["owners"]))
    client.get(callback_for(groups=["leads"]))
    user = User.objects.exclude(pk=admin.pk).get()
    assert user.role == Role.MANAGER
    with pytest.raises(ConflictError, match="follows their groups"):
        users.update(user, actor=admin, role=Role.ADMIN)


def test_someone_in_no_mapped_group_gets_no_account(client, callback_for):
    assert "none of the groups" in client.get(callback_for(groups=["other"]), follow=True).text
    assert not User.objects.exists()


def test_someone_who_has_left_their_groups_loses_sessions_and_tokens(client, client_for, callback_for):
    client.get(callback_for(groups=["desk"]))
    token, elsewhere = tokens.issue(User.objects.get()), client_for(User.objects.get())
    client.get(callback_for(groups=[]))
    assert tokens.user_for(token) is None
    assert elsewhere.get("/account/tokens").status_code == 302


def test_a_deactivated_user_stays_out(client, callback_for, admin):
    client.get(callback_for(groups=["desk"], preferred_username="leaver"))
    users.update(User.objects.get(username="leaver"), actor=admin, is_active=False)
    assert "has been deactivated" in client.get(callback_for(groups=["desk"]), follow=True).text


def test_a_matching_name_never_opens_a_local_account(client, callback_for, admin):
    client.get(callback_for(groups=["desk"], preferred_username="Admin"))
    user = client.get("/account/tokens").context["user"]
    assert (user.username, user.role) == ("Admin-2", Role.REVIEWER)


def test_an_answer_meant_for_another_browser_signs_nobody_in(client, callback_for):
    callback = callback_for(groups=["owners"])
    client.cookies.clear()
    assert "was refused" in client.get(callback, follow=True).text
    assert not User.objects.exists()


@pytest.mark.parametrize(
    "flaw",
    [{"aud": "another-app"}, {"iss": "https://example.com"}, {"nonce": "old"}, {"exp": 1}, {"key": new_key()}],
    ids=lambda flaw: next(iter(flaw)),
)
def test_a_flawed_id_token_signs_nobody_in(client, callback_for, flaw):
    assert "was refused" in client.get(callback_for(groups=["owners"], **flaw), follow=True).text
    assert not User.objects.exists()


def test_groups_that_the_id_token_lacks_are_asked_for(client, callback_for):
    client.get(callback_for(userinfo={"groups": ["leads"]}))
    assert User.objects.get().role == Role.MANAGER


def test_it_leads_back_only_to_a_page_of_ours(client, callback_for):
    assert client.get(callback_for(wanted="//example.com/", groups=["desk"]))["Location"] == "/"


def test_a_provider_that_is_down_is_reported(client, settings):
    settings.ERRATA_OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    assert "cannot be reached" in client.get("/login/sso", follow=True).text


@pytest.mark.parametrize(
    ("name", "claims"),
    [
        ("realm_access.roles", {"realm_access": {"roles": ["desk"]}}),
        ("https://example.com/groups", {"https://example.com/groups": ["desk", {"id": 1}]}),
    ],
)
def test_the_groups_claim_may_be_nested_or_a_url(settings, name, claims):
    settings.ERRATA_OIDC_GROUPS_CLAIM = name
    assert sso.role_for(claims) == Role.REVIEWER


def test_coming_back_to_the_groups_revives_no_session_and_no_token(client, client_for, callback_for):
    client.get(callback_for(groups=["desk"]))
    user = User.objects.get()
    session, token = client_for(user), tokens.issue(user)
    for groups in (["other"], ["desk"]):
        client.get(callback_for(groups=groups))
    assert (client.get("/").status_code, session.get("/").status_code, tokens.user_for(token)) == (200, 302, None)


def test_nobody_gets_the_programs_name_from_the_provider(client, callback_for):
    client.get(callback_for(groups=["desk"], preferred_username="Errata"))
    assert User.objects.get().username == "Errata-2"
