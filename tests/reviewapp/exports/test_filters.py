import re

import pytest
from django.core.management import CommandError, call_command

from tests.documents import Api, approve
from tests.exporting import csv_rows, exported

ACME, BIRCH, CEDAR = "Acme Corp", "Birch Inc.", "Cedar Ltd"
OPTIONS = {"doc_type": "--type", "issuer": "--issuer", "field": "--field", "reviewer": "--reviewer"}


def test_a_repeated_filter_takes_all_its_values(inbox, reviewer, admin, make_user, browsing, capsysbinary):
    approve(inbox.ready(issuer=ACME), reviewer)
    approve(inbox.ready(issuer=BIRCH, form="10-Q"), admin)
    approve(inbox.ready(issuer=CEDAR), make_user("third"))

    def by_each_way(**filters):
        filters["field"] = ["revenue", "cash"]
        call_command("export", *(f"{OPTIONS[name]}={each}" for name in filters for each in filters[name]))
        by_form = browsing.get("/exports/", {**filters, "format": "csv"})
        contents = (capsysbinary.readouterr().out, b"".join(by_form), exported(admin, "csv", **filters))
        return [[(row["issuer"], row["field"]) for row in csv_rows(content)] for content in contents]

    def rows_of(*issuers):
        return [[(issuer, field) for issuer in issuers for field in ("revenue", "cash")]] * 3

    assert by_each_way(issuer=[ACME, CEDAR, ""]) == rows_of(ACME, CEDAR)
    assert by_each_way(reviewer=["reviewer", "admin"]) == rows_of(ACME, BIRCH)
    assert by_each_way(doc_type=["annual_report", "quarterly_report"]) == rows_of(ACME, BIRCH, CEDAR)
    assert by_each_way(issuer=[ACME, BIRCH], reviewer=["admin", "third"]) == rows_of(BIRCH)


def test_the_form_keeps_every_value_and_offers_one_more(inbox, reviewer, browsing):
    for issuer in (ACME, BIRCH):
        approve(inbox.ready(issuer=issuer), reviewer)
    page = browsing.get("/exports/", {"issuer": [ACME, BIRCH, ""], "field": ["revenue", "cash"]}).text
    assert re.findall(r'name="issuer"(?: value="([^"]*)")?', page) == [ACME, BIRCH, ""]
    assert re.findall(r'value="(\w+)" selected', page) == ["revenue", "cash"]


def test_one_bad_value_among_several_is_named(inbox, admin):
    response = Api(admin).get("/api/v1/exports/values.csv", {"field": ["profit", "cash"]})
    assert (response.status_code, response.json()["detail"]) == (422, "field: There is no field “profit”.")


def test_a_second_value_is_refused_by_name_where_only_one_makes_sense(admin, browsing):
    days = {"since": ["2025-01-01", "2025-02-01"]}
    for path, filters in [("exports/values.csv", days), ("documents", {"issuer_id": [1, 2]})]:
        response = Api(admin).get(f"/api/v1/{path}", filters)
        assert response.status_code == 422
        assert f"`{next(iter(filters))}` takes one value" in response.json()["detail"]
    for path, filters, label in [
        ("/exports/", days, "From"),
        ("/audit/", {"actor": ["ann", "bob"]}, "By"),
        ("/dashboards/", {"field": ["revenue", "cash"]}, "Field"),
    ]:
        response = browsing.get(path, filters)
        assert response.status_code == 422
        assert f"{label}: This takes one value" in response.text
    with pytest.raises(CommandError, match="since: This takes one value"):
        call_command("export", *(f"--since={day}" for day in days["since"]))
