import re
import stat
from concurrent.futures import ThreadPoolExecutor

import httpx
from django.templatetags.static import static

from tests.instances import wait_for


def test_the_first_start_prints_the_address_and_a_login_that_works(instance):
    password = wait_for(lambda: re.search(r"Password: (\S+)", instance.output()), "the greeting")[1]
    assert f"ready at {instance.url}" in instance.output()
    assert instance.sign_in("admin", password).status_code == 302


def test_adduser_and_token_print_nothing_but_the_secret(instance):
    password = instance.run("adduser", "first.manager", "--role", "manager").stdout
    assert instance.sign_in("first.manager", password.removesuffix("\n")).status_code == 302
    token = instance.run("token", "first.manager").stdout
    assert re.fullmatch(r"\S+\n", token)
    metrics = instance.http.get("/metrics", headers={"Authorization": f"Bearer {token.strip()}"})
    assert 'errata_workers{queue="scans"} 1.0' in metrics.text


def test_a_scrape_counts_the_requests_of_every_web_process(instance):
    def ask_on_a_new_connection(_):
        return httpx.options(f"{instance.url}/login", trust_env=False, verify=False).status_code

    with ThreadPoolExecutor(8) as threads:
        (status,) = set(threads.map(ask_on_a_new_connection, range(40)))
    with instance.api() as api:
        text = api.get(f"{instance.url}/metrics").text
    assert f'errata_request_seconds_count{{method="OPTIONS",route="/login",status="{status}"}} 40.0' in text


def test_a_second_server_on_the_same_folder_is_refused_and_harms_nothing(instance):
    second = instance.run("serve", "--port", 0, check=False)
    assert second.returncode == 1
    assert "already serving" in second.stderr
    assert instance.is_healthy()


def test_the_database_has_no_network_port_and_the_data_is_private(instance):
    assert instance.query("SHOW listen_addresses") == [("",)]
    for name in ("secret-key", "files", "cache", "postgres", "socket", "logs"):
        assert stat.S_IMODE((instance.data_dir / name).stat().st_mode) & 0o077 == 0, name


def test_static_files_are_served_with_debug_off(instance):
    styles = instance.http.get(static("css/accounts.css"))
    assert ".standalone" in styles.text and "max-age=604800" in styles.headers["Cache-Control"]
    assert "There is nothing at this address" in instance.http.get("/no/such/page").text
