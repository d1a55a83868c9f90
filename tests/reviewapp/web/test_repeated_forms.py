import copy
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from reviewapp.accounts import tasks
from reviewapp.accounts.models import ApiToken, FormAnswer, User
from reviewapp.administration import tokens
from reviewapp.audit.models import Event
from tests.conftest import PASSWORD


@pytest.fixture
def browsing(client_for, admin):
    return client_for(admin, enforce_csrf_checks=True)


def filled(client, page, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(page).text)[1]
    return {"csrfmiddlewaretoken": token, **fields}


def twin_of(client):
    """The same browser, as it is if the next answer never reaches it."""
    twin = Client(enforce_csrf_checks=True)
    twin.cookies = copy.deepcopy(client.cookies)
    return twin


def secret_from(client, path, form):
    return client.post(path, form, follow=True).context["shown_once"]["secret"]


def test_a_user_who_is_added_twice_exists_once_and_the_password_is_shown(browsing):
    form = filled(browsing, "/users/new", username="second", role="manager")
    first, again = (secret_from(browsing, "/users/new", form) for _ in range(2))
    assert first == again
    assert User.objects.get(username="second").check_password(again)


@pytest.mark.django_db(transaction=True)
def test_a_form_sent_several_times_at_once_acts_once(browsing, admin):
    form, together = filled(browsing, "/account/tokens", label="Feed"), threading.Barrier(4)

    def send(client):
        together.wait()
        try:
            return client.post(f"/users/{admin.pk}/tokens", form, follow=True).text
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        pages = list(threads.map(send, [twin_of(browsing) for _ in range(4)]))
    (shown,) = {re.search(r'shown-once mono">([^<]+)', page)[1] for page in pages}
    assert ApiToken.objects.get().digest == tokens.digest_of(shown)


def test_other_entries_or_a_later_page_are_a_new_action(browsing, admin):
    form = filled(browsing, "/account/tokens", label="Feed")
    for each in (form, form | {"label": "Another"}, filled(browsing, "/account/tokens", label="Feed")):
        browsing.post(f"/users/{admin.pk}/tokens", each)
    assert ApiToken.objects.count() == 3


def test_a_script_that_sends_the_cookies_token_acts_each_time(browsing, admin):
    browsing.get("/account/tokens")
    form = {"csrfmiddlewaretoken": browsing.cookies["csrftoken"].value, "label": "Feed"}
    for _ in range(2):
        browsing.post(f"/users/{admin.pk}/tokens", form)
    assert ApiToken.objects.count() == 2


def test_a_file_is_part_of_its_form(browsing):
    path = reverse("history_import:history")
    form = filled(browsing, path)
    answers = [
        browsing.post(path, form | {"file": SimpleUploadedFile("values.csv", f"file,cash\na.pdf,{cash}".encode())}).url
        for cash in (1, 1, 2)
    ]
    assert answers[0] == answers[1] != answers[2]


def test_reloading_a_page_that_only_showed_a_result_works_it_out_again(browsing):
    path = reverse("history_import:history")
    form = filled(browsing, path)
    for label in ("Before", "After"):
        User.objects.update(username=label)
        assert label in browsing.post(path, form).text


def test_a_repeat_after_ten_minutes_neither_acts_nor_carries_the_secret(browsing, admin):
    path, form = f"/users/{admin.pk}/tokens", filled(browsing, "/account/tokens", label="Feed")
    first = browsing.post(path, form)
    FormAnswer.objects.update(at=timezone.now() - timedelta(minutes=11))
    again = browsing.post(path, form)
    assert (again.url, list(again.cookies), ApiToken.objects.count()) == (first.url, [], 1)


def test_signing_in_and_changing_a_password_can_be_repeated_with_the_old_cookies_or_the_new(admin):
    client, new = Client(enforce_csrf_checks=True), "a phrase of their own"
    forms = {
        "/login": {"username": "admin", "password": PASSWORD},
        "/account/password": {"old_password": PASSWORD, "new_password1": new, "new_password2": new},
    }
    for path, fields in forms.items():
        form = filled(client, path, **fields)
        for each in (client, twin_of(client), client):
            assert each.post(path, form, follow=True).redirect_chain == [("/", 302)]
    assert Event.objects.filter(action="user.password_changed").count() == 1


def test_an_answer_goes_to_no_other_session_and_to_no_other_site(browsing, client, admin):
    path, form = f"/users/{admin.pk}/tokens", filled(browsing, "/account/tokens", label="Feed")
    browsing.post(path, form)
    assert client.post(path, form)["Location"].startswith("/login")
    assert browsing.post(path, form, headers={"Origin": "https://elsewhere.example"}).status_code == 403


def test_a_refused_form_can_be_sent_again(browsing, reviewer):
    form = filled(browsing, "/users/new", username="reviewer", role="manager")
    assert browsing.post("/users/new", form).status_code == 422
    reviewer.delete()
    assert browsing.post("/users/new", form).status_code == 302


def test_answers_are_kept_as_long_as_a_session_lasts(browsing, admin):
    def issue():
        browsing.post(f"/users/{admin.pk}/tokens", filled(browsing, "/account/tokens", label="Feed"))

    issue()
    FormAnswer.objects.update(at=timezone.now() - timedelta(hours=13))
    issue()
    tasks.tidy()
    assert FormAnswer.objects.get().at > timezone.now() - timedelta(hours=1)
