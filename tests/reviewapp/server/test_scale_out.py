"""An embedded instance is backed up, moved to its owner's PostgreSQL, Redis and S3, and run as separate parts."""

import json
from datetime import date

import pytest
from django.conf import settings
from django.db import connection

from reviewapp.base.postgres.cluster import embedded
from tests.filings import write_filing
from tests.instances import Instance, wait_for
from tests.services import S3, Redis


@pytest.fixture
def own_database(django_db_setup):
    """An empty database whose owner is no superuser, with the extensions that only a superuser can create."""
    host = connection.settings_dict["HOST"]
    with embedded().connect() as server:
        server.execute("CREATE ROLE tenant LOGIN")
        server.execute("CREATE DATABASE moved OWNER tenant")
        with embedded().connect("moved") as moved:
            moved.execute("CREATE EXTENSION vector")
        yield f"postgresql://tenant@/moved?host={host}"
        server.execute("DROP DATABASE moved WITH (FORCE)")


def upload(api, folder, issuer, year):
    path = folder / f"{issuer} {year}.pdf"
    write_filing(path, issuer=issuer, period_end=date(year, 12, 31))
    return api.post("/documents", files={"file": path.read_bytes()}).raise_for_status().json()["id"]


def settle(api):
    wait_for(lambda: api.get("/status").json()["pending_jobs"] == 0, "the queues to empty")


def read(api, document_id):
    return api.get(f"/documents/{document_id}").json()


def test_an_instance_moves_to_separate_servers_and_goes_on_learning(needs, instance, own_database, tmp_path):
    needs("redis-server", "weed")
    with S3(tmp_path / "s3") as s3, Redis(tmp_path / "redis") as redis:
        api = instance.api()
        taught = upload(api, tmp_path, "Moving Corp", 2020)
        settle(api)
        api.put(f"/documents/{taught}/fields/capital_expenditure", json={"value": "-4260000000"}).raise_for_status()
        api.post(f"/documents/{taught}/approve", json={"override_reason": "Checked"}).raise_for_status()
        settle(api)
        before = read(api, taught)
        instance.run("backup", tmp_path / "backup.zip")

        shared = {"DATABASE_URL": own_database, "ERRATA_SECRET_KEY": settings.SECRET_KEY}
        logs = {"ERRATA_LOG_FORMAT": "json", "ERRATA_LOG_LEVEL": "info", "ERRATA_DOCUMENT_WORKERS": "1"}
        with Instance(**shared, **logs, **s3.wait().variables(), **redis.variables()) as moved:
            moved.run("restore", tmp_path / "backup.zip")
            # A data folder each, as on separate machines.
            for name, command in enumerate([("web", "--port", moved.port), ("worker",), ("worker",), ("beat",)]):
                moved.launch(*command, ERRATA_DATA_DIR=str(moved.folder / f"machine-{name}"))
            wait_for(moved.is_healthy, "the parts to start")
            api.base_url = f"{moved.url}/api/v1"
            metrics = f"{moved.url}/metrics"
            wait_for(lambda: 'errata_workers{queue="documents"} 2.0' in api.get(metrics).text, "both workers")

            assert read(api, taught) == before
            assert "Moving" in [word["text"] for word in api.get(f"/documents/{taught}/pages/1").json()["words"]]
            later = upload(api, tmp_path, "Moving Corp", 2021)
            others = [upload(api, tmp_path, "Other Corp", year) for year in range(2018, 2024)]
            settle(api)
            assert read(api, later)["fields"]["capital_expenditure"]["value"] == "-4260000000"
            assert {read(api, each)["status"] for each in others} == {"in_review"}
            moved.run("verify")

            lines = [json.loads(line) for line in moved.output().splitlines()]
            assert len({line["pid"] for line in lines if line.get("job") == "extract"}) == 2
            stored = s3.client().list_objects_v2(Bucket="errata", Prefix="live/originals/")["KeyCount"]
            assert [(stored,)] == moved.query("SELECT count(*) FROM documents_document")
            assert not [*moved.folder.glob("*/files/*"), *moved.folder.glob("*/postgres")]
