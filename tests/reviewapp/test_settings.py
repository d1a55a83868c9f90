import re
import subprocess

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import get_commands

from reviewapp.accounts.roles import Role
from reviewapp.base import environment, folders
from reviewapp.base.postgres.account import Account
from tests.instances import ERRATA, ROOT, users_environment


def errata(tmp_path, *arguments, **variables):
    variables = {**users_environment(), "ERRATA_DATA_DIR": str(tmp_path / "data"), **variables}
    return subprocess.run([*ERRATA, *arguments], env=variables, capture_output=True, text=True)


def test_the_deployment_check_is_clean_behind_a_tls_proxy(tmp_path):
    done = errata(tmp_path, "check", "--deploy", "--fail-level=WARNING", ERRATA_PUBLIC_URL="https://errata.example.com")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_bad_setting_stops_any_command_with_one_line(tmp_path):
    done = errata(tmp_path, "serve", ERRATA_MAX_PAGES="lots")
    assert done.returncode == 1
    assert done.stderr == "errata: ERRATA_MAX_PAGES must be a whole number, 1 or more, not 'lots'.\n"


@pytest.mark.parametrize(
    ("given", "missing"), [("ERRATA_SLACK_TOKEN", "ERRATA_SLACK_CHANNEL"), ("ERRATA_S3_REGION", "ERRATA_S3_BUCKET")]
)
def test_half_of_a_configuration_is_refused(tmp_path, given, missing):
    done = errata(tmp_path, "serve", **{given: "some"})
    assert done.returncode == 1 and missing in done.stderr


def test_the_help_page_lists_every_command_and_needs_no_instance(tmp_path):
    listed = set(re.findall(r"^  ([\w-]+)  ", errata(tmp_path, "--help").stdout, re.M))
    ours = {name for name, app in get_commands().items() if app.startswith("reviewapp.")}
    assert listed - {"migrate"} == ours - {"createsuperuser"}
    assert re.fullmatch(r"Errata \d+\.\d+\.\d+\n", errata(tmp_path, "--version").stdout)
    assert not (tmp_path / "data").exists()


def test_a_database_that_cannot_be_reached_is_named_without_a_traceback(tmp_path):
    done = errata(tmp_path, "migrate", DATABASE_URL=f"postgresql:///errata?host={tmp_path}")
    assert done.stderr.startswith("errata: The database cannot be used: ") and done.returncode == 1


@pytest.mark.parametrize(
    ("read", "value", "expected"),
    [
        (lambda name: environment.switch(name, True), " OFF ", False),
        (lambda name: environment.switch(name, True), "", True),
        (environment.origin, "HTTPS://Errata.Example.com:443/", "https://errata.example.com"),
        (environment.origin, "http://errata.example.com:8080", "http://errata.example.com:8080"),
        (environment.networks, "::1, 10.0.0.0/24", ["::1", "10.0.0.0/24"]),
        (environment.apps, "memory.playbooks", ["memory.playbooks"]),
        (environment.names, "a, b c,,", ["a", "b c"]),
        (lambda name: environment.database(name)["PASSWORD"], "postgres://u:p%40ss%20w@db/errata", "p@ss w"),
        (lambda name: environment.database(name)["OPTIONS"]["sslmode"], "postgres://db/e?sslmode=require", "require"),
    ],
)
def test_values_are_read_as_people_write_them(monkeypatch, read, value, expected):
    monkeypatch.setenv("SETTING", value)
    assert read("SETTING") == expected


@pytest.mark.parametrize(
    ("read", "value"),
    [
        (lambda name: environment.switch(name, True), "maybe"),
        (lambda name: environment.whole_number(name, 1), "0"),
        (environment.origin, "errata.example.com"),
        (environment.origin, "https://example.com/errata"),
        (environment.networks, "10.0.0.8, proxy.example.com"),
        (environment.apps, "not_installed.hooks"),
        (environment.time_zone, "Mars/Olympus"),
        (environment.database, "sqlite:///errata.db"),
        (environment.database, "postgres://u:hunter2@db"),
        (environment.database, "postgres://u:hunter2/x@db/errata"),
    ],
)
def test_a_bad_value_is_refused_by_name_without_repeating_a_password(monkeypatch, read, value):
    monkeypatch.setenv("SETTING", value)
    with pytest.raises(ImproperlyConfigured, match=r"^SETTING must") as refusal:
        read("SETTING")
    assert "hunter2" not in str(refusal.value)


def test_a_secret_can_come_from_a_file(monkeypatch, tmp_path):
    (tmp_path / "key").write_bytes(b"\xef\xbb\xbfvalue\r\n")
    monkeypatch.setenv("SETTING_FILE", str(tmp_path / "key"))
    assert environment.secret("SETTING") == "value"


def test_each_instance_generates_one_secret_and_keeps_it(tmp_path):
    first = folders.stored_secret(tmp_path / "a")
    assert first == folders.stored_secret(tmp_path / "a") != folders.stored_secret(tmp_path / "b")


@pytest.mark.parametrize("name", ["x" * 200, "My Files", "a,b", "Société"])
def test_the_socket_moves_out_of_a_folder_whose_name_postgresql_cannot_use(tmp_path, name):
    assert folders.FIT_FOR_SOCKET.fullmatch(str(folders.socket_dir(tmp_path / name)))


def test_a_link_in_place_of_the_socket_folder_is_refused(tmp_path):
    (tmp_path / "socket").symlink_to(tmp_path)
    with pytest.raises(ImproperlyConfigured, match="is a link"):
        Account.for_database().make_private(tmp_path / "socket")


@pytest.mark.skipif(not folders.is_root(), reason="only under root does PostgreSQL run as another account")
def test_a_closed_parent_folder_is_named_and_left_closed(tmp_path):
    done = errata(tmp_path, "token", "admin")
    assert "may not enter" in done.stderr
    assert tmp_path.stat().st_mode & 0o077 == 0


def test_the_manual_lists_every_variable_and_no_other():
    read = set(re.findall(r'env\.\w+\(\s*"([A-Z_0-9]+)"', (ROOT / "reviewapp" / "settings.py").read_text()))
    by_role = {f"ERRATA_OIDC_{role}_GROUPS" for role in Role.names}
    listed = re.findall(r"`(ERRATA_\w+|DATABASE_URL)`", (ROOT / "docs" / "configuration.md").read_text())
    assert set(listed) == read | by_role
