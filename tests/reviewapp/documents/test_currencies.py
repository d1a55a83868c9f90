import json
from importlib import import_module

import pytest
from django.apps import apps

from reviewapp.audit.lineage import lineage_of
from reviewapp.documents.lookup import get_document
from reviewapp.notices.models import Delivery, Endpoint, Topic
from tests.documents import Api, approve, row, type_in
from tests.exporting import csv_rows, exported, sheet_by_document
from tests.extraction.funds.test_prospectuses import costs, cover
from tests.extraction.funds.typesetting import typeset

COST = "expense_example_1y"


@pytest.fixture
def fund(team):
    return team.settled(team.inbox.upload(typeset(team.inbox.folder / "fund.pdf", cover() + costs()).read_bytes()))


@pytest.fixture
def currencies_once_approved(admin):
    """What all the outputs say of one field's currency. It has one member if they agree."""

    def said(document, name):
        Endpoint.objects.create(url="https://hooks.example.com/errata", topics=[Topic.APPROVED])
        approve(document, admin)
        return {
            Api(admin).ok("GET", f"/documents/{document.pk}")["fields"][name]["currency"],
            json.loads(Delivery.objects.get().body)["data"]["currencies"].get(name),
            json.loads(exported(admin, "json", field=name))["items"][0]["currency"],
            csv_rows(exported(admin, "csv", field=name))[0]["currency"] or None,
            dict(zip(*sheet_by_document(exported(admin, "xlsx")), strict=True))["Currency"],
            lineage_of(get_document(document.pk), name).currency,
        }

    return said


def test_a_funds_dollars_are_us_dollars(fund, currencies_once_approved):
    assert currencies_once_approved(fund, COST) == {"USD"}


def test_a_funds_typed_amount_keeps_its_currency(fund, reviewer, currencies_once_approved):
    type_in(fund, COST, "29", reviewer)
    assert currencies_once_approved(fund, COST) == {"USD"}


def test_a_funds_amount_that_an_earlier_release_stored_gains_its_currency(fund, currencies_once_approved):
    stored = row(fund, COST)
    stored.proposed_json["currency"] = None
    stored.save()
    import_module("reviewapp.documents.migrations.0009_explain_stored_values").explain_stored_values(apps, None)
    assert currencies_once_approved(fund, COST) == {"USD"}


@pytest.mark.parametrize("currency", ["AUD", None])
def test_amounts_follow_the_reviewed_currency(inbox, reviewer, currencies_once_approved, currency):
    document = type_in(inbox.ready(), "currency", currency, reviewer)
    assert currencies_once_approved(document, "revenue") == {currency}
