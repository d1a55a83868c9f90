"""The backtest of a change: memory after it against memory as it is."""

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.kinds import RowDescription, RowLesson
from memory.facts import authoring, decisions
from memory.facts.backtest import Backtest
from memory.models import Collection, Fact, FactVersion
from memory.scopes import Scope
from reviewapp.audit.models import Event
from reviewapp.memory_admin import fact_editing
from reviewapp.memory_admin.fact_editing import FactDraft
from tests.team import ISSUERS, amount, own_fact

ALDER, BIRCH, CEDAR = ISSUERS[:3]
TAX = FieldSpec("tax", "Tax", FieldType.MONEY)
TAX_ROW = RowLesson((RowDescription("Provision for income taxes"),))
STOCK_ROW = RowLesson((RowDescription("Inventories"),))
UNPRINTED_ROW = RowLesson((RowDescription("Membership fees"),))


def counts(backtest):
    return backtest.fixed, backtest.broken, backtest.unchanged


def recorded(fact):
    return counts(Backtest.from_json(fact.versions.last().backtest))


def rule_changed(fact, lesson):
    return FactDraft(lesson, TAX, Scope.of(fact))


def test_an_edit_that_loses_right_values_breaks_them_and_its_version_says_so(taxed):
    taxed.teach_tax(2014, 2016, 2018)
    fact = own_fact("tax")
    draft = rule_changed(fact, UNPRINTED_ROW)
    assert counts(fact_editing.backtest_draft(draft, in_place_of=fact)) == (0, 3, 0)
    fact_editing.change(fact, draft, user=taxed.admin, reason=None, version=None)
    assert (recorded(fact), counts(Backtest.from_json(fact.backtest))) == ((0, 3, 0), (0, 0, 3))

    assert counts(fact_editing.backtest_roll_back(fact, fact.version - 1)) == (3, 0, 0)
    authoring.roll_back(fact, fact.version - 1, actor=taxed.admin)
    assert counts(fact_editing.backtest_roll_back(fact, fact.version - 1)) == (0, 3, 0)


def test_a_wrong_fact_written_in_place_of_a_taught_one_breaks_its_values(taxed):
    taxed.teach_tax(2018, 2019, 2020)
    assert counts(fact_editing.backtest_draft(rule_changed(own_fact("tax"), STOCK_ROW))) == (0, 3, 0)


def test_a_fact_answers_for_a_wrong_value_that_it_gives_in_place_of_an_unproven_one(taxed):
    taxed.finish(taxed.receive(2014))
    taxed.teach_tax(2016, 2018)
    fact = own_fact("tax")
    wide = authoring.write(TAX_ROW, field=TAX, scope=Scope(), actor=taxed.admin)
    assert (fact.status, recorded(wide)) == ("pending", (0, 0, 3))

    assert counts(fact_editing.backtest_draft(rule_changed(fact, TAX_ROW), in_place_of=fact)) == (0, 1, 2)


def test_a_preview_leaves_no_trace(taxed):
    taxed.teach_tax(2019, 2020)
    fact = own_fact("tax")

    def stored():
        return list(Fact.objects.values()), fact.findings.count(), FactVersion.objects.count(), Event.objects.count()

    before = stored()
    fact_editing.backtest_draft(FactDraft(STOCK_ROW, TAX, Scope()), in_place_of=fact)
    fact_editing.backtest_draft(rule_changed(fact, STOCK_ROW))
    assert stored() == before
    assert authoring.write(TAX_ROW, field=TAX, scope=Scope(), actor=taxed.admin).pk == fact.pk + 1


def test_narrowing_and_exceptions_are_tested_on_the_documents_that_lose_or_gain_the_fact(taxed):
    fact = authoring.write(TAX_ROW, field=TAX, scope=Scope(), actor=taxed.admin)
    alder, birch = (taxed.finish(taxed.receive(2018 + n, issuer)) for n, issuer in enumerate((ALDER, BIRCH)))
    narrowed = FactDraft(TAX_ROW, TAX, Scope(alder.issuer_id))
    assert counts(fact_editing.backtest_draft(narrowed, in_place_of=fact)) == (0, 1, 1)

    decisions.set_exception(fact, birch.issuer, excepted=True, actor=taxed.admin)
    assert recorded(fact) == (0, 1, 1)
    assert counts(fact_editing.backtest_exception(fact, birch.issuer, excepted=False)) == (1, 0, 1)


def test_lifting_an_exception_breaks_the_value_that_caused_it(taxed):
    fact = authoring.write(TAX_ROW, field=TAX, scope=Scope(), actor=taxed.admin)
    overruled = taxed.finish(taxed.receive(2020), tax=amount("inventory", 2020))
    decisions.set_exception(fact, overruled.issuer, excepted=False, actor=taxed.admin)
    assert recorded(fact) == (0, 1, 0)


def test_an_edit_that_stops_a_lesson_from_carrying_breaks_the_quarterly_value(taxed):
    taxed.teach_tax(2018, 2019, 2020)
    quarterly = taxed.finish(taxed.receive(2021, form="10-Q"))
    fact = own_fact("tax")
    backtest = fact_editing.backtest_draft(rule_changed(fact, TAX_ROW), in_place_of=fact)
    assert counts(backtest) == (0, 1, 3)
    assert [each.document for each in backtest.trials if each.outcome == "broken"] == [str(quarterly.pk)]


def test_other_documents_suggestions_are_in_force_but_a_documents_own_are_not(taxed):
    (only,) = taxed.teach_tax(2019)
    draft = FactDraft(TAX_ROW, TAX, Scope(only.issuer_id))
    assert counts(fact_editing.backtest_draft(draft)) == (1, 0, 0)
    taxed.finish(taxed.receive(2020, form="10-Q"))
    assert counts(fact_editing.backtest_draft(draft)) == (0, 0, 2)


def test_a_collection_is_in_force_only_while_it_is_switched_on(taxed):
    (document,) = taxed.teach_tax(2019)
    borrowed = Collection.objects.create(name="borrowed")
    authoring.adopt(TAX_ROW, field=TAX, scope=Scope(), collection=borrowed, actor=taxed.admin)
    draft = FactDraft(TAX_ROW, TAX, Scope(document.issuer_id))
    assert counts(fact_editing.backtest_draft(draft)) == (0, 0, 1)
    Collection.objects.update(enabled=False)
    assert counts(fact_editing.backtest_draft(draft)) == (1, 0, 0)


def test_a_suspended_facts_new_rule_is_tested_as_it_would_be_once_approved(taxed):
    taxed.teach_tax(2015, 2016, 2017)
    taxed.finish(taxed.receive(2018), tax=amount("inventory", 2018))
    fact = own_fact("tax", status="suspended")
    backtest = fact_editing.backtest_draft(rule_changed(fact, STOCK_ROW), in_place_of=fact)
    assert (counts(backtest), backtest.if_approved) == ((1, 3, 0), True)


def test_both_versions_of_a_new_rule_and_scope_record_what_the_whole_change_did(taxed):
    fact = authoring.write(TAX_ROW, field=TAX, scope=Scope(), actor=taxed.admin)
    alder, _ = (taxed.finish(taxed.receive(2018 + n, issuer)) for n, issuer in enumerate((ALDER, BIRCH)))
    draft = FactDraft(UNPRINTED_ROW, TAX, Scope(alder.issuer_id))
    fact_editing.change(fact, draft, user=taxed.admin, reason=None, version=1)
    assert [(each.action, each.backtest["broken"]) for each in fact.versions.all()[1:]] == [
        ("edited", 2),
        ("narrowed", 2),
    ]
