import os
import shutil
import signal

import pytest
from django.conf import settings
from django.db import connection
from django.test import Client
from django.utils import timezone
from hypothesis import settings as hypothesis_settings

from memory import embeddings
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.jobs import attempts
from reviewapp.jobs.queue import SOON
from reviewapp.jobs.registry import QUEUES, kinds
from tests.documents import Inbox
from tests.instances import Instance
from tests.scripted_model import KEY, MODEL, ScriptedModel
from tests.team import Team, WordEmbedder

PASSWORD = "a long test password"
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
# A run that is told to stop must still stop its database.
signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """The audit log refuses to be emptied, which is how Django cleans up after a test that commits."""
    with django_db_blocker.unblock(), connection.cursor() as cursor:
        cursor.execute("SELECT tgrelid::regclass FROM pg_trigger WHERE tgname = 'refuse_truncate'")
        for (table,) in cursor.fetchall():
            cursor.execute(f"ALTER TABLE {table} DISABLE TRIGGER refuse_truncate")
    yield
    # Recall's threads keep their connections, which would stop this run's database from being dropped.
    with django_db_blocker.unblock(), connection.cursor() as cursor:
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        cursor.execute(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")


@pytest.fixture
def make_user(db):
    def make(username, role=Role.REVIEWER, **fields):
        return User.objects.create_user(username, PASSWORD, role=role, **fields)

    return make


@pytest.fixture
def reviewer(make_user):
    return make_user("reviewer", Role.REVIEWER)


@pytest.fixture
def admin(make_user):
    return make_user("admin", Role.ADMIN)


@pytest.fixture
def manager(make_user):
    return make_user("manager", Role.MANAGER)


@pytest.fixture
def client_for(db):
    def signed_in_client(user, **options):
        client = Client(**options)
        client.force_login(user)
        return client

    return signed_in_client


@pytest.fixture
def browsing(client_for, admin):
    """A client in which the admin is signed in."""
    return client_for(admin)


@pytest.fixture
def run_jobs(db):
    """Runs due jobs, and those they queue, in this process. Returns their kinds; a handler's error fails the test."""

    def run(*queues):
        done = []
        while job := attempts.claim(queues or QUEUES, due_by=timezone.now() + SOON):
            assert len(done) < 2000, f"{job} keeps coming back"
            kinds()[job.kind].handler(**job.arguments)
            attempts.finish(job)
            attempts.release(job)
            done.append(job.kind)
        return done

    return run


@pytest.fixture
def inbox(tmp_path, reviewer, run_jobs):
    return Inbox(tmp_path, reviewer, run_jobs)


@pytest.fixture
def team(inbox, admin):
    return Team(inbox, admin)


@pytest.fixture
def taxed(team):
    """A team with a field that only memory can fill."""
    team.add_field("tax")
    return team


@pytest.fixture
def model(settings):
    with ScriptedModel() as running:
        settings.ERRATA_LLM_MODEL, settings.ERRATA_LLM_API_BASE, settings.ERRATA_LLM_API_KEY = MODEL, running.url, KEY
        settings.ERRATA_LLM_ATTEMPTS = 2
        yield running


@pytest.fixture
def word_embedder(monkeypatch):
    monkeypatch.setattr(embeddings, "_chosen", [WordEmbedder()])


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("browser tests need chromium on PATH")
    # Playwright keeps an event loop in this thread, which Django would mistake for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)


@pytest.fixture
def new_page(browser, live_server, transactional_db):
    """Opens a page with cookies of its own. A script error or a breach of the content policy fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        context = browser.new_context(
            **{"base_url": live_server.url, "viewport": {"width": 1366, "height": 768}, **options}
        )
        context.set_default_timeout(20_000)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def sign_in(client_for, live_server):
    def sign_in_as(page, user):
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies(
            [{"name": name, "value": client_for(user).cookies[name].value, "url": live_server.url}]
        )

    return sign_in_as


@pytest.fixture(scope="session")
def instance():
    """A real `errata serve` that the whole run shares: `.url`, `.api(username)`, `.run(*arguments)`, `.query(sql)`."""
    with Instance() as running:
        yield running.serve()
