from reviewapp.accounts.models import ApiToken
from reviewapp.administration import tokens, users
from reviewapp.audit.models import Event


def test_a_token_names_its_user_and_is_stored_nowhere(reviewer):
    token = tokens.issue(reviewer)
    assert tokens.user_for(token) == reviewer
    assert tokens.user_for(token[:-1]) is None
    assert tokens.user_for("\0\ud800") is None
    assert token not in f"{list(ApiToken.objects.values())} {list(Event.objects.values())}"


def test_a_deactivated_users_token_stops_working(reviewer, admin):
    token = tokens.issue(reviewer)
    users.update(reviewer, actor=admin, is_active=False)
    assert tokens.user_for(token) is None


def test_an_admin_sees_a_new_token_once_and_its_owner_can_revoke_it(client_for, admin, reviewer):
    client = client_for(admin)
    page = client.post(f"/users/{reviewer.pk}/tokens", {"label": "feed"}, follow=True)
    token = page.context["shown_once"]["secret"]
    assert token in page.text
    assert token not in client.get(f"/users/{reviewer.pk}").text
    assert tokens.user_for(token) == reviewer

    client_for(reviewer).post(f"/account/tokens/{reviewer.tokens.get().pk}/revoke")
    assert tokens.user_for(token) is None
    logged = Event.objects.filter(action__startswith="token.").order_by("pk").values_list("actor", "action")
    assert list(logged) == [("admin", "token.issued"), ("reviewer", "token.revoked")]


def test_only_an_admin_can_revoke_another_users_token(client_for, admin, reviewer, manager):
    token = tokens.issue(manager)
    address = f"/account/tokens/{manager.tokens.get().pk}/revoke"
    assert client_for(reviewer).post(address).status_code == 404
    assert tokens.user_for(token) == manager
    client_for(admin).post(address)
    assert tokens.user_for(token) is None
