import csv
import io
import uuid
from collections import Counter

import pytest
import time_machine
from django.test import Client
from django.utils import timezone
from ninja import Schema

from reviewapp.api import root
from reviewapp.api.access import REQUESTS_A_SECOND
from tests.documents import Api


@pytest.fixture
def api(admin):
    return Api(admin)


@pytest.fixture
def path(inbox):
    return f"/documents/{inbox.ready().pk}"


def test_a_document_goes_from_upload_to_export(api, inbox):
    uploaded = api.send_file("/documents", inbox.pdf(figures={"operating_cash_flow": -7215})).json()
    path = f"/documents/{uploaded['id']}"
    assert (uploaded["status"], uploaded["fields"], api.ok("GET", "/status")) == ("queued", {}, {"pending_jobs": 1})

    inbox.run_jobs()
    document = api.ok("GET", path)
    assert (document["status"], document["error"], document["issuer"]) == ("in_review", None, "Example Corp")
    assert document["version"] > uploaded["version"]
    assert document["fields"]["operating_cash_flow"]["value"] == "-7215000000"

    corrected = api.ok("PUT", f"{path}/fields/eps_diluted", {"value": "0.434", "page": None, "note": None})
    assert corrected["fields"]["eps_diluted"]["value"] == "0.434"
    assert "not printed anywhere" in corrected["warning"]
    assert corrected["fields"]["revenue"] == document["fields"]["revenue"]

    assert api.ok("POST", f"{path}/approve", {"override_reason": "Checked."})["status"] == "approved"
    inbox.run_jobs()
    exported = b"".join(api.call("GET", "/exports/values.csv")).decode("utf-8-sig")
    assert {row["field"]: row["value"] for row in csv.DictReader(io.StringIO(exported))}["eps_diluted"] == "0.434"
    assert api.ok("GET", "/status") == {"pending_jobs": 0}


def test_a_values_box_lies_on_the_word_that_prints_it(api, path):
    revenue = api.ok("GET", path)["fields"]["revenue"]
    page = api.ok("GET", f"{path}/pages/{revenue['page']}")
    word = next(word for word in page["words"] if "86,400" in word["text"])
    assert (page["width"], page["height"]) == (612, 792)
    assert revenue["box"] == pytest.approx(word["box"], abs=0.01)


def test_calls_with_optional_bodies_take_none(api, path):
    assert api.ok("POST", f"{path}/approve")["status"] == "approved"


def test_an_issuer_is_found_by_any_spelling_and_never_renamed(api, path):
    same = api.ok("PATCH", path, {"issuer": "EXAMPLE CORPORATION"})
    assert (same["issuer"], same["status"]) == ("Example Corp", "in_review")
    assert api.ok("PATCH", path, {"issuer": "Other Ltd"})["status"] == "queued"
    assert [issuer["name"] for issuer in api.ok("GET", "/issuers")["items"]] == ["Other Ltd"]


@pytest.mark.parametrize(
    ("method", "suffix", "body", "status", "cause"),
    [
        ("PUT", "/fields/revenue", {"value": "1", "version": 1}, 409, "has changed"),
        ("PUT", "/fields/revenue", {"value": "NaN"}, 422, "not a number"),
        ("PUT", "/fields/revenue", {}, 422, "`value` is missing"),
        ("PUT", "/fields/revenue", {"value": "1", "page": 1, "box": [0, 0, 2, 1]}, 422, "box: Input should be less"),
        ("POST", "/approve?unchecked=cash", None, 422, "no parameter `unchecked`"),
        ("GET", "/runs?page=2", None, 422, "takes limit, offset"),
        ("DELETE", "", None, 405, "GET"),
        ("PUT", "/fields/revenue", {"value": "1", "page": 9}, 422, "no page 9"),
        ("PUT", "/fields/revenue", {"value": "1", "page": 1, "box": [1, 1, 0, 0]}, 422, "left, top"),
        ("PUT", "/fields/turnover", {"value": "1"}, 404, "no field"),
        ("PATCH", "", {"doc_type": "memo"}, 422, "The types are annual_report"),
        ("PATCH", "", {"issuer": " "}, 422, "needs a letter"),
        ("POST", "/approve", {"unchecked": ["turnover"]}, 422, "no field"),
        ("POST", "/reject", {"reason": ""}, 422, "missing"),
        ("POST", "/retry", None, 409, "is in review"),
        ("GET", "/pages/0", None, 404, "no page 0"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(api, path, method, suffix, body, status, cause):
    before = api.ok("GET", path)
    response = api.call(method, path + suffix, body)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.content
    assert api.ok("GET", path) == before


def test_a_body_that_is_not_json_is_bad_input(api):
    response = api.generic("POST", "/api/v1/document-types", "{oops", content_type="application/json")
    assert (response.status_code, "not valid JSON" in response.json()["detail"]) == (422, True)


@pytest.mark.parametrize("key", [uuid.UUID(int=1), "7", "%00"])
def test_an_unknown_document_is_not_found(api, key):
    assert api.call("GET", f"/documents/{key}").status_code == 404


def test_an_oversized_upload_is_too_large(api, settings):
    settings.ERRATA_MAX_FILE_MB = 1
    assert api.send_file("/documents", bytes(1024 * 1024 + 1)).status_code == 413


def test_a_token_and_the_right_role_are_needed(path, manager, client_for):
    assert client_for(manager).get("/api/v1/status").status_code == 401
    assert Client(headers={"Authorization": "Bearer guess"}).get("/api/v1/status").status_code == 401
    assert Api(manager).call("GET", path).status_code == 200
    assert Api(manager).call("POST", f"{path}/approve").status_code == 403


def test_the_rate_limit_is_per_token_and_per_second(api, manager):
    with time_machine.travel(timezone.now(), tick=False) as clock:
        statuses = [api.call("GET", "/me").status_code for _ in range(REQUESTS_A_SECOND + 1)]
        assert (statuses[-2:], Api(manager).call("GET", "/me").status_code) == ([200, 429], 200)
        clock.shift(1)
        assert api.call("GET", "/me").status_code == 200


def test_lists_are_filtered_and_paged(api, inbox):
    waiting = [str(inbox.ready().pk) for _ in range(3)]
    api.ok("POST", f"/documents/{waiting.pop()}/approve")
    page = api.ok("GET", "/documents?status=in_review&limit=1&offset=1")
    assert (page["count"], [item["id"] for item in page["items"]]) == (2, waiting[1:])


def test_the_description_is_served_to_people_and_to_programs_only(api, client_for, manager):
    assert "/api/v1/documents/{id}/approve" in api.ok("GET", "/openapi.json")["paths"]
    assert b"https://" not in client_for(manager).get("/api/v1/docs").content
    assert Client().get("/api/v1/openapi.json").status_code == 401
    assert Client().get("/api/v1/docs", headers={"Accept": "text/html"}).status_code == 302


def test_the_description_gives_each_operation_and_each_shape_a_name_of_its_own(api):
    operations = [each for path in api.ok("GET", "/openapi.json")["paths"].values() for each in path.values()]
    shapes = {(each.__module__, each.__name__) for each in subclasses(Schema)}
    names = [
        *(each["operationId"] for each in operations),
        *(name for module, name in shapes if module.startswith("reviewapp.")),
    ]
    assert [name for name, count in Counter(names).items() if count > 1] == []


def test_the_description_has_the_operations_on_tables():
    paths = root.api.get_openapi_schema()["paths"]
    described = {
        f"{method} {path.removeprefix('/api/v1')}" for path in paths if "/tables" in path for method in paths[path]
    }
    assert described >= {
        "post /document-types/{type}/tables",
        "patch /document-types/{type}/tables/{table}",
        "post /document-types/{type}/tables/{table}/columns",
        "patch /document-types/{type}/tables/{table}/columns/{name}",
        "put /documents/{id}/tables/{table}",
        *(f"get /exports/tables/{{table}}.{kind}" for kind in ("csv", "xlsx", "json")),
    }
    of_values, of_rows = (
        paths[f"/api/v1/exports/{each}.csv"]["get"]["parameters"] for each in ("values", "tables/{table}")
    )
    assert [each for each in of_rows if each["in"] == "query"] == of_values


def subclasses(kind):
    return [each for child in kind.__subclasses__() for each in (child, *subclasses(child))]


def test_a_priority_goes_by_its_name(api, inbox, path):
    uploaded = api.post("/api/v1/documents", {"file": io.BytesIO(inbox.pdf()), "priority": "urgent"}).json()
    assert (uploaded["priority"], api.ok("GET", path)["priority"]) == ("urgent", "normal")
    api.ok("POST", "/queue/assign", {"documents": [uploaded["id"]], "priority": "low"})
    assert [each["id"] for each in api.ok("GET", "/documents?priority=low")["items"]] == [uploaded["id"]]


def test_progress_streams_from_a_real_server_until_the_document_is_ready(instance, inbox):
    with instance.api() as api:
        document = api.post("/documents", files={"file": inbox.pdf(issuer="Streaming Inc.")}).json()
        with api.stream("GET", f"/documents/{document['id']}/events") as events:
            lines = [line for line in events.iter_lines() if line]
    assert events.headers["Content-Type"] == "text/event-stream"
    assert (lines[-2], '"status": "in_review"' in lines[-1]) == ("event: done", True)


def test_every_list_is_paged_alike(api, path):
    api.ok("POST", f"{path}/escalate", {"question": "Which column?"})
    api.ok("POST", f"{path}/answer", {"answer": "The first."})
    api.ok("POST", f"{path}/approve")
    lists = ["/documents", "/document-types", "/issuers", "/users", "/tokens", "/audit/events"]
    for address in [*lists, f"{path}/runs", f"{path}/reviews", f"{path}/questions"]:
        whole = api.ok("GET", address)
        assert whole["count"] == len(whole["items"]) > 0
        assert api.ok("GET", f"{address}?limit=1&offset={whole['count'] - 1}") == whole | {"items": whole["items"][-1:]}
        assert {api.call("GET", f"{address}?{each}").status_code for each in ("limit=1001", f"offset={2**63}")} == {422}
    (review,), (question,) = (api.ok("GET", f"{path}/{name}")["items"] for name in ("reviews", "questions"))
    assert (review["user"], review["values"]["revenue"], question["answer"]) == ("admin", "86400000000", "The first.")


@pytest.mark.parametrize(
    ("address", "released"),
    [
        ("/users", "limit offset q role"),
        ("/webhooks/{id}/deliveries", "id limit offset state"),
        ("/playbook-versions", "issuer_id limit offset status doc_type"),
    ],
)
def test_parameters_keep_their_released_order_in_the_schema(address, released):
    parameters = root.api.get_openapi_schema()["paths"][f"/api/v1{address}"]["get"]["parameters"]
    assert [each["name"] for each in parameters] == released.split()


def test_enums_keep_their_released_names_in_the_schema():
    """Most are named by classes of lower layers, so a rename there would break generated clients."""
    released = """
        DeliveryState Effect EpisodeStatus FactStatus FieldState FieldType ImportState Intent Kind ModelFields
        Outcome Role SecondReview Stage Status TextSource Topic VersionStatus
    """
    assert set(released.split()) <= root.api.get_openapi_schema()["components"]["schemas"].keys()
