import threading
from contextlib import suppress

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission, Role
from reviewapp.administration import tokens, users
from reviewapp.audit.models import Event
from reviewapp.base.errors import ConflictError
from reviewapp.documents.lookup import get_document
from reviewapp.workflow import assignments
from tests.conftest import PASSWORD
from tests.documents import Api


def edit(client, person, **changes):
    """Sends the form as it was when `person` was loaded, with these changes."""
    shown = {name: getattr(person, name) for name in users.PROFILE}
    fields = {name: value for name, value in {**shown, **changes}.items() if value is not False}
    return client.post(f"/users/{person.pk}", {**fields, **{f"initial-{name}": shown[name] for name in shown}})


@pytest.mark.parametrize(
    ("role", "granted", "allowed"),
    [
        (Role.REVIEWER, False, "read review upload"),
        (Role.REVIEWER, True, "read review upload decide_facts"),
        (Role.MANAGER, True, "read assign audit"),
        (Role.ADMIN, False, "read review upload assign audit decide_facts administer"),
    ],
)
def test_what_each_role_may_do(role, granted, allowed):
    user = User(role=role, may_decide_facts=granted)
    assert {each.value for each in Permission if user.can(each)} == set(allowed.split())


def test_an_admin_adds_a_user_and_sees_a_password_that_works(client_for, admin):
    page = client_for(admin).post("/users/new", {"username": "second", "role": "manager"}, follow=True)
    added = User.objects.get(username="second", role=Role.MANAGER)
    assert added.check_password(page.context["shown_once"]["secret"])
    assert Event.objects.get(action="user.created").actor == "admin"


@pytest.mark.parametrize(
    ("username", "words"),
    [("ADMIN", "is taken"), ("admin", "is taken"), ("a b", "only letters"), ("errata", "call the program")],
)
def test_a_bad_username_is_refused_on_the_screen_and_the_command_line(client_for, admin, username, words):
    assert words in client_for(admin).post("/users/new", {"username": username, "role": "manager"}).text
    with pytest.raises(CommandError, match=words):
        call_command("adduser", username)
    assert User.objects.count() == 1


def test_a_token_for_an_unknown_user_is_refused(db):
    with pytest.raises(CommandError, match="no user named 'nobody'"):
        call_command("token", "nobody")


def test_a_change_is_logged_and_a_page_left_open_does_not_undo_it(client_for, admin, reviewer):
    edit(client_for(admin), reviewer, may_decide_facts=True)
    edit(client_for(admin), reviewer, name="First Reviewer")
    reviewer.refresh_from_db()
    assert (reviewer.name, reviewer.can(Permission.DECIDE_FACTS)) == ("First Reviewer", True)
    first = Event.objects.filter(action="user.changed").earliest("pk")
    assert first.details["changes"] == {"may_decide_facts": [False, True]}


def test_deactivating_a_user_or_resetting_their_password_signs_them_out(client_for, admin, reviewer, manager):
    sessions = [client_for(reviewer), client_for(manager)]
    edit(client_for(admin), reviewer, is_active=False)
    client_for(admin).post(f"/users/{manager.pk}/password")
    assert [session.get("/account/tokens").status_code for session in sessions] == [302, 302]


def test_activating_a_user_again_revives_no_session_and_no_token(client_for, admin, reviewer):
    session, api = client_for(reviewer), Api(reviewer)
    users.update(reviewer, actor=admin, is_active=False)
    with pytest.raises(ConflictError, match="is inactive"):
        tokens.issue(reviewer)

    users.update(reviewer, actor=admin, is_active=True)

    assert (session.get("/").status_code, api.call("GET", "/me").status_code) == (302, 401)
    assert Event.objects.get(action="token.revoked").actor == "admin"
    assert (client_for(reviewer).get("/").status_code, Api(reviewer).call("GET", "/me").status_code) == (200, 200)


def test_going_back_to_an_earlier_password_revives_no_session(client_for, reviewer):
    session = client_for(reviewer)
    for password in ("another long password", PASSWORD):
        users.set_password(reviewer, password, actor=reviewer)
    assert session.get("/").status_code == 302


def test_the_new_password_must_differ_from_the_old(client_for, reviewer):
    def change(old):
        typed = {"old_password": old, "new_password1": PASSWORD, "new_password2": PASSWORD}
        return client_for(reviewer).post("/account/password", typed).text

    assert "Choose a different one" in change(PASSWORD)
    assert "Choose a different one" not in change("a wrong guess")
    assert not Event.objects.filter(action="user.password_changed").exists()


def test_the_api_gives_nobody_the_programs_name(admin):
    assert "call the program" in Api(admin).call("POST", "/users", {"username": "ERRATA"}).json()["detail"]
    assert User.objects.count() == 1


@pytest.mark.parametrize("change", [{"role": "reviewer"}, {"is_active": False}])
def test_the_only_admin_cannot_step_down(client_for, admin, change):
    assert "only active admin" in edit(client_for(admin), admin, **change).text
    assert User.objects.get().can(Permission.ADMINISTER)


@pytest.mark.django_db(transaction=True)
def test_two_admins_cannot_remove_each_other_at_once(admin, make_user):
    other = make_user("other", Role.ADMIN)
    together = threading.Barrier(2)

    def demote(person, actor):
        together.wait()
        with suppress(ConflictError):
            users.update(person, actor=actor, role=Role.REVIEWER)
        connection.close()

    threads = [threading.Thread(target=demote, args=pair) for pair in ((admin, other), (other, admin))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert User.objects.filter(role=Role.ADMIN).count() == 1


def test_the_api_manages_users_and_tokens(client, admin):
    def call(method, path, token, **body):
        headers = {"Authorization": f"Bearer {token}"}
        return getattr(client, method)(f"/api/v1{path}", body, content_type="application/json", headers=headers)

    boss = tokens.issue(admin)
    user = call("post", "/users", boss, username="feed", role="manager").json()["user"]
    assert call("post", "/users", boss, username="FEED").json() == {"detail": "That username is taken."}
    assert call("patch", f"/users/{user['id']}", boss, email="nonsense").status_code == 422
    assert call("patch", f"/users/{user['id']}", boss, role="reviewer").json()["role"] == "reviewer"
    assert call("patch", f"/users/{admin.pk}", boss, is_active=False).status_code == 409

    issued = call("post", f"/users/{user['id']}/tokens", boss, label="nightly").json()
    assert call("get", "/me", issued["token"]).json()["username"] == "feed"
    assert [each["label"] for each in call("get", "/tokens", issued["token"]).json()["items"]] == ["nightly"]
    assert call("delete", f"/tokens/{issued['id']}", boss).json()["revoked_at"]
    assert call("get", "/me", issued["token"]).status_code == 401


@pytest.mark.parametrize(
    ("change", "kept"), [({"is_active": False}, False), ({"role": "manager"}, False), ({"name": "Ann"}, True)]
)
def test_documents_stay_assigned_only_to_someone_who_can_review(inbox, admin, reviewer, change, kept):
    document = inbox.ready()
    assignments.assign([document.pk], assignee=reviewer, user=admin)

    users.update(reviewer, actor=admin, **change)

    assert get_document(document.pk).assignee == (reviewer if kept else None)
