import pytest

from reviewapp.catalog.built_in import install_built_in_types
from reviewapp.catalog.models import TypeTable
from tests.documents import Api
from tests.tables import add_table, read_as, region

TABLES = "/document-types/annual_report/tables"
NAME, SALES = (
    {"name": "region", "label": "Region", "type": "text"},
    {"name": "sales", "label": "Sales", "type": "money"},
)
NEW = {"name": "regions", "label": "Regions", "columns": [NAME, SALES], "key": ["region"]}


def switched_on():
    return list(TypeTable.objects.filter(enabled=True).values_list("name", flat=True))


def test_a_new_instance_has_share_classes_on_and_an_upgrade_switches_nothing_on(db):
    assert switched_on() == ["share_classes"]
    TypeTable.objects.all().delete()
    install_built_in_types()
    assert (TypeTable.objects.count(), switched_on()) == (7, [])


def test_an_admin_adds_a_table_and_waiting_documents_get_it(inbox, admin, reviewer):
    api, document = Api(admin), inbox.ready()
    assert Api(reviewer).call("POST", TABLES, NEW).status_code == 403
    assert api.ok("POST", TABLES, NEW)["enabled"]
    api.ok("POST", f"{TABLES}/regions/columns", {"name": "staff", "label": "Staff", "type": "count"})
    api.ok("PATCH", f"{TABLES}/regions/columns/staff", {"label": "People"})
    inbox.run_jobs()

    [*_, table] = api.ok("GET", "/document-types/annual_report")["tables"]
    assert [column["label"] for column in table["columns"]] == ["Region", "Sales", "People"]
    [shown] = api.ok("GET", f"/documents/{document.pk}")["tables"].values()
    assert (shown["needs_attention"], shown["rows"]) == (True, [])
    api.ok("PATCH", f"{TABLES}/regions", {"enabled": False})
    assert api.ok("GET", f"/documents/{document.pk}")["tables"] == {}


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        (TABLES, NEW | {"key": []}, 422, "The key"),
        (TABLES, NEW | {"key": ["shop"]}, 422, "The key"),
        (TABLES, NEW | {"columns": [NAME, NAME]}, 422, "Two columns"),
        (TABLES, NEW | {"columns": [NAME, SALES | {"name": "a.b"}]}, 422, "A name starts"),
        (TABLES, NEW | {"name": "revenue"}, 409, "a table or a field"),
        (TABLES, NEW | {"name": "share_classes"}, 409, "is built in"),
        (f"{TABLES}/balance_sheet/columns", SALES, 422, "A statement has only"),
        (f"{TABLES}/shops/columns", SALES, 404, "no table"),
        ("/document-types/annual_report/fields", SALES | {"name": "balance_sheet"}, 409, "has a table"),
    ],
)
def test_a_bad_definition_is_refused_with_its_cause(admin, path, body, status, cause):
    response = Api(admin).call("POST", path, body)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)
    assert not TypeTable.objects.filter(built_in=False).exists()


def test_a_put_sets_the_rows_and_a_bad_one_changes_nothing(inbox, admin, reviewer):
    add_table(admin)
    document = read_as(inbox.ready(), region("North", 7, doubts=("Unsure.",)), region("South", 3), doubts=("Unsure.",))
    api, path = Api(reviewer), f"/documents/{document.pk}"
    before = api.ok("GET", path)
    revenue, good = before["fields"]["revenue"], {"id": 1, "cells": {"sales": {"value": "8"}}}

    def put(*rows, version=before["version"]):
        return api.call("PUT", f"{path}/tables/regions", {"rows": rows, "version": version})

    for bad, cause in [
        ([{"id": 9}], "Row 2: the table has no row with the id 9"),
        ([{"id": 1}], "more than one row"),
        ([{"cells": {"shop": {"value": "1"}}}], "no column “shop”"),
        ([{"cells": {"sales": {"value": "many"}}}], "Row 2: Sales"),
        ([{"cells": {"sales": {"value": "1", "page": 999}}}], "no page 999"),
        ([{"cells": {"sales": {}}}], "needs a value"),
        ([{}] * 5000, "may have 5,000 rows"),
    ]:
        response = put(good, *bad)
        assert (response.status_code, cause in response.json()["detail"]) == (422, True), response.json()
    assert put(good, version=None).status_code == 422
    assert put(good, version=1).status_code == 409
    assert api.ok("GET", path) == before

    added = {"region": {"value": "=All"}, "sales": {"value": revenue["value"], "page": revenue["page"]}}
    after = put(
        {"id": None, "cells": added}, {"id": 1, "cells": {"sales": {"accept": True}, "region": {"unchecked": True}}}
    ).json()
    table = after["tables"]["regions"]
    new, kept = (each["cells"] for each in table["rows"])
    assert (table["needs_attention"], [each["id"] for each in table["rows"]]) == (False, [3, 1])
    assert (new["sales"]["box"], new["sales"].keys()) == (revenue["box"], revenue.keys())
    assert (kept["sales"]["needs_attention"], kept["region"]["unchecked"]) == (False, True)
    assert after["warning"].startswith("Row 1, region: This value is not printed")
    assert api.ok("POST", f"{path}/undo")["tables"] == before["tables"]

    api.ok("PUT", f"{path}/fields/regions.2.sales", {"value": "4"})
    approved = api.ok("POST", f"{path}/approve", {"unchecked": ["regions"]})
    assert (approved["status"], approved["tables"]["regions"]["rows"][1]["cells"]["sales"]["unchecked"]) == (
        "approved",
        True,
    )
    assert api.ok("GET", f"{path}/reviews")["items"][0]["tables"]["regions"][1] == {"region": "South", "sales": "4"}


def test_a_cell_keeps_its_note_without_a_value(inbox, admin, reviewer):
    add_table(admin)
    document = read_as(inbox.ready(), region("North", 7))
    cells = {"region": {"accept": True, "note": "Renamed."}, "sales": {"unchecked": True, "note": "Smudged."}}
    body = {"rows": [{"id": 1, "cells": cells}], "version": document.version}
    [row] = Api(reviewer).ok("PUT", f"/documents/{document.pk}/tables/regions", body)["tables"]["regions"]["rows"]
    assert [cell["note"] for cell in row["cells"].values()] == ["Renamed.", "Smudged."]
