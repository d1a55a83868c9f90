import pytest
from django.urls import reverse

from extraction.lessons.keys import lesson_key
from memory.facts import authoring
from memory.models import Collection, Fact, Finding
from memory.scopes import Scope
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.models import FieldValue
from tests.documents import Api, row
from tests.reviewapp.memory_admin.recalling import (
    ALDER,
    BIRCH,
    CEDAR,
    cash_of,
    check,
    recall,
    reopened,
    resting,
    row_rule,
    stock,
    submit,
    teach_stock_as_cash,
    values_page,
    write_cash_fact,
)
from tests.team import THOUSAND, amount, own_fact, wide_fact, words_of

pytestmark = pytest.mark.usefixtures("word_embedder")


@pytest.fixture
def learned(team, admin):
    """A wrong fact, with the filing that taught it, one where it was suggested, and one that it filled."""
    teacher, suggested = teach_stock_as_cash(team, 2019), teach_stock_as_cash(team, 2020)
    fact = own_fact("cash")
    Api(admin).ok("POST", f"/facts/{fact.pk}/approve")
    return fact, teacher, suggested, team.finish(team.receive(2021))


def forget_wordings():
    for each in FieldValue.objects.filter(shaped_by_memory=True):
        for influence in each.proposed_json["influences"]:
            del influence["wording"]
        each.save()


@pytest.mark.parametrize("has_wordings", [True, False])
def test_a_recall_reopens_what_the_lesson_suggested_before_it_was_a_fact(team, browsing, learned, has_wordings):
    fact, teacher, suggested, filled = learned
    if not has_wordings:
        forget_wordings()
    assert row(suggested, "cash").fact_ids == []
    assert resting(fact) == {suggested.pk, filled.pk}

    ended = recall(team, fact)

    assert cash_of(teacher, suggested, filled) == [stock(2019), reopened(2020), reopened(2021)]
    assert (ended["effects"], ended["taught_by"]) == ({"sent_back": 2}, [str(teacher.pk)])
    shown = values_page(browsing, fact)
    assert "No value rests on this fact now" in shown
    assert f'href="{reverse("review:document", args=[teacher.pk])}' in (
        browsing.get(reverse("memory:values", args=[fact.pk])).content.decode()
    )
    assert row(team.receive(2022), "cash").text == amount("cash", 2022)


def test_the_filing_that_taught_the_lesson_is_reopened_if_the_admin_ticks_it(team, browsing, learned):
    fact, teacher, suggested, _ = learned
    page = check(team, browsing, fact)
    assert "Filings that taught the lesson 1" in words_of(page)

    submit(browsing, fact, page, teaching=teacher.pk)
    team.run_jobs()

    assert cash_of(teacher, suggested) == [("in_review", amount("inventory", 2019)), reopened(2020)]
    assert "3 documents were sent back" in values_page(browsing, fact)


def test_the_preview_names_the_other_facts_that_lose_evidence(team, admin, browsing):
    fact = write_cash_fact(admin)
    team.teach_thousands(2019, 2020)
    other = own_fact("revenue", kind="scale")

    shown = words_of(check(team, browsing, fact))

    assert f"Fact {other.pk} ({ALDER}, Annual report: {other.sentence}) loses 2 documents." in shown
    api = Api(admin)
    full = api.ok("GET", f"/facts/{fact.pk}/recalls/{api.ok('GET', f'/facts/{fact.pk}/recall')['id']}")
    assert (other.pk, 2) in [(each["fact_id"], each["documents"]) for each in full["losing_evidence"]]


def test_an_issuers_recall_names_its_wide_twin_and_excepts_only_that_issuer(team, admin, browsing):
    wide = write_cash_fact(admin)
    by_twin, elsewhere = team.finish(team.receive(2019)), team.finish(team.receive(2019, BIRCH))
    own = write_cash_fact(admin, issuer_id=by_twin.issuer_id)
    by_fact = team.finish(team.receive(2020))

    page = check(team, browsing, own)
    assert f"Fact {wide.pk} (every issuer" in words_of(page)
    assert f"gets an exception for {ALDER}" in words_of(page)
    submit(browsing, own, page)
    team.run_jobs()

    assert cash_of(by_twin, by_fact, elsewhere) == [reopened(2019), reopened(2020), stock(2019)]
    assert wide_fact("cash").status == "active"
    assert recall(team, wide)["effects"] == {"sent_back": 1}
    assert cash_of(elsewhere) == [reopened(2019)]


def test_a_wide_recall_rejects_the_twins_that_issuers_learned(team):
    documents = [teach_stock_as_cash(team, year, issuer) for issuer in (ALDER, BIRCH) for year in (2019, 2020)]
    wide = wide_fact("cash")
    twins = set(Fact.objects.filter(field="cash").exclude(pk=wide.pk).values_list("pk", flat=True))
    assert own_fact("cash", issuer__name=ALDER).pk in twins

    ended = recall(team, wide)

    assert {(each["fact_id"], each["outcome"]) for each in ended["twins"]} == {(pk, "rejected") for pk in twins}
    assert cash_of(*documents) == [stock(2019), reopened(2020)] * 2
    assert resting(wide) == set()
    assert [row(team.receive(2021, each), "cash").text for each in (ALDER, CEDAR)] == [amount("cash", 2021)] * 2


def test_another_issuers_own_fact_is_named_and_left_in_force(team, admin, browsing):
    alder, birch = (team.finish(team.receive(2018, issuer)).issuer_id for issuer in (ALDER, BIRCH))
    fact, theirs = write_cash_fact(admin, issuer_id=alder), write_cash_fact(admin, issuer_id=birch)
    mine, other = team.finish(team.receive(2019)), team.finish(team.receive(2019, BIRCH))

    assert f"stay in force: fact {theirs.pk} ({BIRCH})" in words_of(check(team, browsing, fact))
    recall(team, fact)

    assert cash_of(mine, other) == [reopened(2019), stock(2019)]


def test_twins_for_another_type_or_in_a_collection_do_not_put_the_value_back(team, admin):
    fact = write_cash_fact(admin, doc_type="quarterly_report")
    spec = next(each for each in fields_of("annual_report") if each.name == "cash")
    imported = authoring.adopt(
        fact.lesson,
        field=spec,
        scope=Scope(doc_type="annual_report"),
        collection=Collection.objects.create(name="Theirs"),
        actor=admin,
    )
    document = team.finish(team.receive(2019))
    assert row(document, "cash").fact_ids == [imported.pk]

    recall(team, fact)

    assert cash_of(document) == [reopened(2019)]


def test_a_recall_takes_back_what_the_facts_earlier_rule_shaped_too(team, admin):
    fact = write_cash_fact(admin)
    first = team.finish(team.receive(2019))
    Api(admin).ok("PATCH", f"/facts/{fact.pk}", {"rule": row_rule("Total assets")})
    second = team.finish(team.receive(2020))

    recall(team, fact)

    assert cash_of(first, second) == [reopened(2019), reopened(2020)]


def test_what_a_facts_suggestions_taught_in_other_words_is_recalled_with_it(team, admin):
    fact = write_cash_fact(admin, "Inventory")
    Api(admin).ok("POST", f"/facts/{fact.pk}/expire")
    documents = [teach_stock_as_cash(team, year) for year in (2019, 2020, 2021)]
    assert row(documents[0], "cash").fact_ids == [fact.pk]
    assert "“Inventories”" in own_fact("cash").sentence

    recall(team, fact)

    assert cash_of(*documents) == [reopened(2019), reopened(2020), reopened(2021)]


def test_a_lesson_that_was_taught_by_the_same_correction_is_still_suggested(team):
    for year in (2019, 2020):
        team.finish(team.unscaled(year), revenue=f"-{amount('revenue', year, THOUSAND)}")
    sign = own_fact("revenue", kind="sign")

    recall(team, sign)

    assert row(team.unscaled(2021), "revenue").text == amount("revenue", 2021, THOUSAND)


def test_a_lesson_that_reviewers_teach_afresh_is_not_recalled_again(team, admin):
    fact = write_cash_fact(admin)
    recall(team, fact)

    teacher, suggested = teach_stock_as_cash(team, 2019), teach_stock_as_cash(team, 2020)

    assert Finding.objects.filter(key=lesson_key(own_fact("cash").lesson)).count() == 2
    assert cash_of(teacher, suggested) == [stock(2019), stock(2020)]


class TestOneVersion:
    def test_a_roll_back_warns_of_the_abandoned_rule_and_only_its_values_are_reopened(self, team, admin, browsing):
        api, fact = Api(admin), write_cash_fact(admin, "Total assets")
        right = [team.finish(team.receive(year)) for year in (2018, 2019)]
        api.ok("PATCH", f"/facts/{fact.pk}", {"rule": row_rule("Inventories")})
        wrong = team.finish(team.receive(2020))
        api.ok("POST", f"/facts/{fact.pk}/reconfirm")
        also_wrong = team.finish(team.receive(2021))

        landed = browsing.post(reverse("memory:roll_back", args=[fact.pk, 1]), follow=True)
        assert "2 approved values still rest on version 2" in words_of(landed)
        assert f'href="{reverse("memory:values", args=[fact.pk])}?version=2"' in landed.content.decode()
        assert api.ok("GET", f"/facts/{fact.pk}/abandoned-versions") == [{"version": 2, "approved_values": 2}]
        submit(browsing, fact, check(team, browsing, fact, version=2))
        team.run_jobs()

        assert wide_fact("cash").status == "active"
        assert cash_of(*right, wrong, also_wrong) == [
            (status, amount("total_assets", year))
            for status, year in (("approved", 2018), ("approved", 2019), ("in_review", 2020), ("in_review", 2021))
        ]
        assert resting(fact, 2) == set()
        assert "still rest" not in words_of(browsing.get(reverse("memory:fact", args=[fact.pk])))

    def test_it_includes_what_the_abandoned_rule_suggested(self, team, admin, learned):
        fact, _, suggested, filled = learned
        Api(admin).ok("PATCH", f"/facts/{fact.pk}", {"rule": row_rule("Cash and cash equivalents")})

        recall(team, fact, only_version=1)

        assert own_fact("cash").status == "active"
        assert cash_of(suggested, filled) == [reopened(2020), reopened(2021)]

    def test_what_issuers_learned_from_an_abandoned_wide_rule_does_not_put_it_back(self, team, admin):
        api, fact = Api(admin), write_cash_fact(admin)
        api.ok("POST", f"/facts/{fact.pk}/expire")
        documents = [teach_stock_as_cash(team, 2019), teach_stock_as_cash(team, 2020)]
        api.ok("PATCH", f"/facts/{fact.pk}", {"rule": row_rule("Cash and cash equivalents")})

        recall(team, fact, only_version=1, keep=[str(documents[0].pk)])

        assert cash_of(*documents, team.receive(2021)) == [stock(2019), reopened(2020), reopened(2021)]

    def test_a_narrower_scope_abandons_only_the_values_outside_it(self, team, admin):
        api, fact = Api(admin), write_cash_fact(admin)
        inside, outside = team.finish(team.receive(2019)), team.finish(team.receive(2019, BIRCH))
        api.ok("PATCH", f"/facts/{fact.pk}", {"scope": {"issuer_id": inside.issuer_id}})
        assert resting(fact, 1) == {outside.pk}

        recall(team, fact, only_version=1)

        assert cash_of(inside, outside) == [stock(2019), reopened(2019)]

    def test_values_outside_a_narrower_scope_do_not_vouch_for_one_another(self, team, admin):
        teachers = [teach_stock_as_cash(team, 2019, issuer) for issuer in (ALDER, BIRCH)]
        suggested = [teach_stock_as_cash(team, year, CEDAR) for year in (2020, 2021)]
        filled = teach_stock_as_cash(team, 2022, BIRCH)
        fact = wide_fact("cash")
        Api(admin).ok("PATCH", f"/facts/{fact.pk}", {"scope": {"issuer_id": teachers[0].issuer_id}})

        recall(team, fact, only_version=1)

        assert cash_of(*suggested) == [reopened(2020), reopened(2021)]
        assert cash_of(*teachers, filled) == [stock(2019), stock(2019), stock(2022)]
        assert not resting(fact, 1)

    def test_a_version_that_is_still_in_force_or_unknown_is_refused(self, team, admin):
        api, fact = Api(admin), write_cash_fact(admin)
        answers = [api.call("POST", f"/facts/{fact.pk}/recall", {"reason": "No.", "only_version": n}) for n in (1, 9)]
        assert [each.status_code for each in answers] == [409, 422]
        assert not fact.recalls.exists()


def test_a_twin_that_has_since_moved_to_another_issuer_is_followed_into_what_it_shaped(team, admin):
    cedar, twin = team.receive(2019, CEDAR).issuer_id, write_cash_fact(admin)
    shaped = team.finish(team.receive(2019))
    authoring.rescope(twin, Scope(cedar), actor=admin)
    recall(team, write_cash_fact(admin, issuer_id=shaped.issuer_id))

    assert team.settled(shaped).status == "in_review"
    assert Fact.objects.get(pk=twin.pk).status == "active"
