"""Recall, backtests, diagnosis and the dashboards agree on whether a fact applies."""

import pytest

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.kinds import SignLesson, SignRule
from memory.facts import authoring, decisions
from memory.models import Collection, Episode, Fact, Issuer
from memory.recall import Request, recall
from memory.scopes import Scope
from tests.team import CAPEX, NEGATIVE, words_of

ANNUAL, QUARTERLY = "annual_report", "quarterly_report"
COVERED = "An active fact now covers it"


def write_fact(scope, admin):
    field = FieldSpec(CAPEX, "Capital expenditure", FieldType.MONEY)
    return authoring.write(SignLesson(SignRule.NEGATIVE), field=field, scope=scope, actor=admin)


def except_issuer(issuer, admin):
    decisions.set_exception(write_fact(Scope(), admin), issuer, excepted=True, actor=admin)


def switch_off(admin):
    write_fact(Scope(), admin)
    Fact.objects.update(collection=Collection.objects.create(name="Borrowed", enabled=False))


def correct_without_memory(team, settings, *forms):
    settings.ERRATA_MEMORY = False
    documents = [team.finish(team.next_filing(form=form), **{CAPEX: NEGATIVE}) for form in forms]
    settings.ERRATA_MEMORY = True
    return documents[0].issuer


@pytest.mark.parametrize(
    ("arrange", "applies"),
    [
        pytest.param(lambda issuer, admin: write_fact(Scope(issuer.pk, QUARTERLY), admin), True, id="its own"),
        pytest.param(lambda issuer, admin: write_fact(Scope(), admin), True, id="everywhere"),
        pytest.param(lambda issuer, admin: write_fact(Scope(issuer.pk, ANNUAL), admin), False, id="another type"),
        pytest.param(
            lambda issuer, admin: write_fact(Scope(Issuer.objects.create(name="Birch").pk), admin),
            False,
            id="another issuer",
        ),
        pytest.param(except_issuer, False, id="an exception"),
        pytest.param(lambda issuer, admin: switch_off(admin), False, id="switched off"),
    ],
)
def test_a_fact_covers_a_repeated_error_only_if_recall_would_apply_it(team, settings, browsing, arrange, applies):
    issuer = correct_without_memory(team, settings, "10-Q", "10-Q")
    arrange(issuer, team.admin)
    assert bool(recall(Request(QUARTERLY, [CAPEX], issuer.pk)).advice) == applies
    assert Scope(issuer.pk, QUARTERLY).applying_facts().exists() == applies
    shown = words_of(browsing.get("/dashboards/repeats"))
    assert (COVERED in shown, "Write a fact" in shown) == (applies, not applies)


def test_an_error_that_repeats_in_two_types_needs_a_fact_for_each(team, settings, browsing):
    issuer = correct_without_memory(team, settings, "10-K", "10-K", "10-Q")
    write_fact(Scope(issuer.pk, ANNUAL), team.admin)
    page = browsing.get("/dashboards/repeats")
    assert COVERED not in words_of(page)
    assert f"field={CAPEX}&amp;doc_type={QUARTERLY}" in page.text
    write_fact(Scope(issuer.pk, QUARTERLY), team.admin)
    assert COVERED in words_of(browsing.get("/dashboards/repeats"))


def test_a_correction_is_not_blamed_on_a_fact_that_the_issuer_is_an_exception_to(team):
    document = team.next_filing()
    except_issuer(document.issuer, team.admin)
    team.finish(team.settled(document), **{CAPEX: NEGATIVE})
    assert Episode.objects.get(field=CAPEX).miss == "no_lesson"
