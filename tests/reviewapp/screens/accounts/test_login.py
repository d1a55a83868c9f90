from datetime import timedelta

import pytest
from django.utils import timezone

from reviewapp.accounts import throttle
from reviewapp.administration import users
from tests.conftest import PASSWORD


def attempt(client, password, username="reviewer", address="127.0.0.2", **fields):
    return client.post("/login", {"username": username, "password": password, **fields}, REMOTE_ADDR=address)


@pytest.mark.parametrize(("wanted", "reached"), [("/users?q=a", "/users?q=a"), ("https://example.com/", "/")])
def test_signing_in_leads_back_only_to_a_page_of_ours(client, reviewer, wanted, reached):
    assert attempt(client, PASSWORD, username=" Reviewer ", next=wanted)["Location"] == reached


def test_five_wrong_passwords_block_that_name_from_that_address_for_a_while(client, reviewer, time_machine):
    assert [attempt(client, "wrong").status_code for _ in range(5)] == [200] * 5
    blocked = attempt(client, PASSWORD, username="REVIEWER")
    assert blocked.status_code == 429
    assert "Try again in 15 minutes" in blocked.text
    assert attempt(client, PASSWORD, address="127.0.0.3").status_code == 302
    assert attempt(client, PASSWORD).status_code == 429
    time_machine.move_to(timezone.now() + timedelta(minutes=16))
    assert attempt(client, PASSWORD).status_code == 302


def test_spreading_guesses_over_names_or_addresses_is_limited_too(db):
    by_name = [throttle.count_attempt("reviewer", f"127.0.1.{n}") for n in range(51)]
    by_address = [throttle.count_attempt(f"user{n}", "127.0.0.2") for n in range(101)]
    for answers in (by_name, by_address):
        assert not any(answers[:-1])
        assert "Too many" in answers[-1]


def test_a_password_reset_lifts_the_block(client, reviewer, admin):
    for _ in range(5):
        attempt(client, "wrong")
    assert attempt(client, users.reset_password(reviewer, actor=admin)).status_code == 302


def test_passwords_can_be_switched_off(client, reviewer, settings):
    settings.ERRATA_PASSWORD_LOGIN = False
    assert attempt(client, PASSWORD).status_code == 200
    assert "_auth_user_id" not in client.session


@pytest.mark.parametrize("csrf_checks", [False, True])
def test_a_script_whose_login_has_expired_is_sent_back_to_its_page(client_for, admin, csrf_checks):
    client = client_for(admin, enforce_csrf_checks=csrf_checks)
    client.logout()
    response = client.post(
        "/users/new", headers={"HX-Request": "true", "HX-Current-URL": "http://testserver/users?q=a"}
    )
    assert (response.status_code, response["HX-Redirect"]) == (401, "/login?next=/users%3Fq%3Da")


def test_a_form_sent_after_the_login_expired_leads_back_to_its_page_not_its_action(client, db):
    response = client.post("/users/1/password", headers={"Referer": "http://testserver/users/1"})
    assert response["Location"] == "/login?next=/users/1"


def test_signing_out_ends_the_session(client_for, reviewer):
    client = client_for(reviewer)
    assert client.post("/logout")["Location"] == "/login"
    assert client.get("/account/tokens").status_code == 302


def change(client, old, new):
    return client.post("/account/password", {"old_password": old, "new_password1": new, "new_password2": new})


def test_changing_a_password_keeps_this_session_and_ends_the_others(client_for, client, manager):
    here, elsewhere = client_for(manager), client_for(manager)
    assert "not your current password" in change(here, "wrong", "another long phrase").text
    assert "too short" in change(here, PASSWORD, "short").text
    assert change(here, PASSWORD, "another long phrase").status_code == 302
    assert [each.get("/account/tokens").status_code for each in (here, elsewhere)] == [200, 302]
    assert attempt(client, "another long phrase", username="manager").status_code == 302


def test_the_password_form_is_no_way_round_the_limit(client_for, manager):
    client = client_for(manager)
    assert [change(client, "wrong", "another long phrase").status_code for _ in range(6)] == [422] * 5 + [429]
