from decimal import Decimal

import pytest

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.kinds import LessonError, RowDescription, RowLesson, ScaleLesson
from memory.facts import authoring, decisions
from memory.facts.versions import FactConflictError
from memory.models import Fact
from memory.scopes import Scope
from reviewapp.memory_admin import fact_editing
from tests.documents import row
from tests.team import ISSUERS, amount, own_fact, proposed

ALDER, BIRCH, CEDAR = ISSUERS[:3]
TAX = FieldSpec("tax", "Tax", FieldType.MONEY)
TAX_ROW = RowLesson((RowDescription("Provision for income taxes"),))
STOCK_ROW = RowLesson((RowDescription("Inventories"),))


def state(document):
    return row(document, "tax").text, row(document, "tax").flagged


def test_only_the_latest_version_applies_and_the_first_versions_episodes_stay_silent(taxed):
    taxed.teach_tax(2018, 2019)
    fact = authoring.edit(own_fact("tax"), STOCK_ROW, actor=taxed.admin)
    decisions.approve(fact, actor=taxed.admin)
    document = taxed.receive(2020)
    assert row(document, "tax").text == amount("inventory", 2020)
    brief = document.runs.latest().brief
    assert [each["influence"]["fact_version"] for each in brief["advice"]] == [3]
    assert "Provision" not in brief["text"]

    authoring.roll_back(fact, 1, actor=taxed.admin)
    assert (fact.version, fact.status) == (4, "pending")
    assert state(taxed.settled(document)) == (amount("tax", 2020), True)


def test_a_written_fact_shows_its_backtest_before_it_is_saved(taxed):
    taxed.finish(taxed.receive(2019, BIRCH))
    taxed.teach_tax(2019)
    scope = Scope(doc_type="annual_report")
    backtest = authoring.preview(TAX_ROW, field=TAX, scope=scope)
    assert (backtest.fixed, backtest.broken, Fact.objects.count()) == (1, 1, 0)

    authoring.write(TAX_ROW, field=TAX, scope=scope, actor=taxed.admin)
    assert state(taxed.receive(2020)) == (amount("tax", 2020), False)
    assert state(taxed.receive(2020, CEDAR)) == (amount("tax", 2020), True)
    with pytest.raises(FactConflictError, match="already covers"):
        authoring.write(STOCK_ROW, field=TAX, scope=scope, actor=taxed.admin)


def test_widening_narrowing_and_exceptions_decide_who_gets_the_fact(taxed):
    first, *_ = taxed.teach_tax(2017, 2018, 2019)
    other, fact = taxed.receive(2020, BIRCH), own_fact("tax")

    def filled():
        return row(taxed.settled(other), "tax").text is not None

    authoring.rescope(fact, Scope(), actor=taxed.admin)
    assert filled()
    decisions.set_exception(fact, other.issuer, excepted=True, actor=taxed.admin)
    assert not filled()
    decisions.set_exception(fact, other.issuer, excepted=False, actor=taxed.admin)
    assert filled()
    authoring.rescope(fact, Scope(first.issuer_id, "annual_report"), actor=taxed.admin)
    assert not filled()
    assert list(fact.versions.values_list("action", flat=True))[2:] == ["widened", "excepted", "reinstated", "narrowed"]


def test_the_narrower_fact_wins(taxed):
    document = taxed.receive(2020)
    authoring.write(STOCK_ROW, field=TAX, scope=Scope(document.issuer_id), actor=taxed.admin)
    authoring.write(TAX_ROW, field=TAX, scope=Scope(), actor=taxed.admin)
    assert proposed(taxed.settled(document), "tax").text == amount("inventory", 2020)


@pytest.mark.parametrize("lesson", [RowLesson(()), RowLesson((RowDescription(" "),)), ScaleLesson(Decimal(0))])
def test_a_lesson_that_could_never_run_is_refused(admin, lesson):
    with pytest.raises(LessonError):
        authoring.write(lesson, field=TAX, scope=Scope(), actor=admin)


def test_a_fact_that_is_being_narrowed_to_an_excepted_issuer_is_backtested_on_that_issuer(taxed):
    (document,) = taxed.teach_tax(2019)
    fact = authoring.write(TAX_ROW, field=TAX, scope=Scope(), actor=taxed.admin)
    decisions.set_exception(fact, document.issuer, excepted=True, actor=taxed.admin)
    narrowed = fact_editing.FactDraft(TAX_ROW, TAX, Scope(document.issuer_id))
    assert (fact.backtest["fixed"], fact_editing.backtest_draft(narrowed, in_place_of=fact).fixed) == (0, 1)
