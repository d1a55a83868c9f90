"""Bad lessons, and recalling them."""

import re

from django.urls import reverse

from memory.models import Fact
from reviewapp.documents.lookup import get_document
from reviewapp.memory_admin.lesson_values import values_resting_on
from reviewapp.workflow.corrections import accept
from tests.documents import Api, row
from tests.team import ISSUERS, amount, words_of

ALDER, BIRCH, CEDAR = ISSUERS[:3]


def row_rule(label):
    return {"kind": "row", "sightings": [{"label": label}]}


def write_cash_fact(admin, label="Inventories", **scope):
    """By default a wrong one, for every document."""
    written = Api(admin).ok("POST", "/facts", {"field": "cash", "rule": row_rule(label), **scope})
    return Fact.objects.get(pk=written["id"])


def teach_stock_as_cash(team, year, issuer=ALDER):
    """The reviewer corrects the value, or accepts it if memory has suggested it."""
    document = team.receive(year, issuer)
    if row(document, "cash").text == amount("inventory", year):
        accept(document.pk, ["cash"], user=team.reviewer)
    return team.finish(document, cash=amount("inventory", year))


def recall(team, fact, **body):
    """Returns how the recall ended, as the API gives it."""
    api = Api(team.admin)
    started = api.ok("POST", f"/facts/{fact.pk}/recall", {"reason": "Stock is not cash.", **body})
    team.run_jobs()
    return api.ok("GET", f"/facts/{fact.pk}/recalls/{started['id']}")


def check(team, browsing, fact, version=""):
    """Returns the page that shows the finished check."""
    answer = browsing.post(reverse("memory:check_values", args=[fact.pk]), {"only_version": version})
    team.run_jobs()
    return browsing.get(answer.url)


def submit(browsing, fact, page, *, untick=(), **more):
    """Sends the page's form as a browser would."""
    form = page.content.decode().partition(f'action="{reverse("memory:recall", args=[fact.pk])}"')[2]
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))
    ticked = set(re.findall(r'name="changing" value="([^"]*)"[^>]* checked', form)) - {str(each.pk) for each in untick}
    sent = hidden | {"changing": list(ticked), "reason": "Stock is not cash."} | more
    return browsing.post(reverse("memory:recall", args=[fact.pk]), sent)


def values_page(browsing, fact):
    return words_of(browsing.get(reverse("memory:values", args=[fact.pk])))


def cash_of(*documents):
    return [(get_document(each.pk).status, row(each, "cash").text) for each in documents]


def stock(year):
    return "approved", amount("inventory", year)


def reopened(year):
    return "in_review", amount("cash", year)


def resting(fact, version=None):
    fact.refresh_from_db()
    return {each.document_id for each in values_resting_on(fact, version)}
