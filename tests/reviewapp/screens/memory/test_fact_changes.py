import re
from html import unescape

import pytest
from django.urls import reverse

from extraction.lessons.wordings import wordings_of
from memory.facts import decisions
from memory.models import Fact
from tests.documents import Api, row
from tests.reviewapp.screens.memory.test_fact_editing import WRITE, saved
from tests.reviewapp.screens.memory.waiting import expired_facts
from tests.team import ISSUERS, amount, own_fact, wide_fact, words_of

pytestmark = pytest.mark.usefixtures("word_embedder")

ALDER, BIRCH, CEDAR, *_ = ISSUERS
TAX = "Provision for income taxes"
WARNING = "that reviewers approved. Go ahead only if"
NO_CHANGE = "It changes no value"


def page_of(fact):
    return reverse("memory:fact", args=[fact.pk])


def links(response, ending):
    return [unescape(each) for each in re.findall(rf'href="([^"]+/{ending})"', response.text)]


def edit_form(*labels, issuer=ALDER):
    scope = {"issuer": issuer, "doc_type": "annual_report"}
    return scope | {"rule-labels": "\n".join(labels), "rule-statement": "income"}


def previewed(client, fact, form):
    return words_of(client.post(reverse("memory:edit", args=[fact.pk]), form | {"step": "test"}))


def counts(shown):
    return tuple(map(int, re.search(r"as it is today fixed(\d+) broken(\d+) unchanged(\d+)", shown).groups()))


@pytest.fixture
def active_fact(taxed):
    """Taught every other year, so that no comparative leads back to the row once the rule has lost it."""
    taxed.teach_tax(2016, 2018, 2020)
    assert own_fact("tax").status == "active"
    return own_fact("tax")


def test_an_edit_to_a_row_that_is_not_there_breaks_what_the_fact_reads_today(active_fact, browsing):
    shown = previewed(browsing, active_fact, edit_form("Membership fees"))
    assert counts(shown) == (0, 3, 0)
    assert WARNING in shown
    assert NO_CHANGE not in shown
    assert "Before the changeAfter it" in shown


def test_only_an_edit_that_changes_no_value_says_so(active_fact, browsing):
    shown = previewed(browsing, active_fact, edit_form(TAX, "Levies"))
    assert counts(shown) == (0, 0, 3)
    assert NO_CHANGE in shown


def test_a_new_fact_that_fills_blanks_wrongly_is_warned_about(taxed, browsing):
    taxed.teach_tax(2020)
    form = edit_form("Operating income", issuer="") | {"field": "tax", "kind": "row", "step": "test"}
    shown = words_of(browsing.post(WRITE, form))
    assert counts(shown) == (0, 1, 0)
    assert WARNING in shown


def test_a_scope_that_leaves_out_a_document_which_it_reads_is_warned_about(taxed, admin, browsing):
    for issuer in (ALDER, BIRCH):
        taxed.teach_tax(2020, issuer=issuer)
    fact = decisions.approve(wide_fact("tax"), actor=admin)
    taxed.teach_tax(2021, issuer=CEDAR)
    shown = previewed(browsing, fact, edit_form(TAX, issuer=ALDER))
    assert re.search(rf"{CEDAR}, 31 Dec 2021 · \S+ [\d,]+ Not found [\d,]+ Broken", shown)
    assert "In the backtest it reads" not in shown
    assert WARNING in shown


def test_a_roll_back_shows_what_it_would_break_before_it_is_made(active_fact, browsing):
    edit = reverse("memory:edit", args=[active_fact.pk])
    saved(browsing, edit, edit_form("Operating income"))
    wrong = own_fact("tax").version
    saved(browsing, edit, edit_form(TAX))
    history = browsing.get(reverse("memory:versions", args=[active_fact.pk]))
    address = reverse("memory:roll_back", args=[active_fact.pk, wrong])
    assert address in links(history, "roll-back")

    shown = words_of(browsing.get(address))
    assert counts(shown) == (0, 3, 0)
    assert WARNING in shown
    assert "now “Operating income”" in shown
    assert "Confidence" not in shown
    assert own_fact("tax").version == wrong + 1
    refused = browsing.get(reverse("memory:roll_back", args=[active_fact.pk, 99]), follow=True)
    assert "The fact has no earlier version 99." in words_of(refused)


def test_each_wording_is_listed_with_its_record_and_can_be_struck_out_and_restored(taxed, admin, browsing):
    taxed.teach_tax_at_once(2020, ALDER, BIRCH)
    decisions.approve(wide_fact("tax"), actor=admin)
    taxed.teach_tax(2021, issuer=CEDAR)
    fact = wide_fact("tax")
    saved(
        browsing, reverse("memory:edit", args=[fact.pk]), edit_form(TAX, "Levies", "Dues", "Tolls", "Tithes", issuer="")
    )
    for address in (page_of(fact), reverse("memory:fact_evidence", args=[fact.pk])):
        shown = words_of(browsing.get(address))
        assert f"“{TAX}” in the income statement. 2 issuers 1 1 0 Strike out" in shown
        assert "“Tithes” in the income statement. 0 issuers 0 0 0 Strike out" in shown

    strike = links(browsing.get(page_of(fact)), "strike-out")[0]
    version = wide_fact("tax").version
    assert WARNING in words_of(browsing.get(strike))
    assert "This fact has changed" in words_of(browsing.post(strike, {"version": version - 1}, follow=True))
    after = browsing.post(strike, {"version": version, "reason": "Too vague."}, follow=True)
    assert f"Struck out Tax is the row “{TAX}” in the income statement. 2 issuers 1 1 0 Restore" in words_of(after)
    history = words_of(browsing.get(reverse("memory:versions", args=[fact.pk])))
    assert re.search(f"Wording struck out by admin .* “Too vague.” .* Wording was Tax is the row “{TAX}”", history)

    (restore,) = links(after, "restore")
    assert counts(words_of(browsing.get(restore)))[0] > 0
    browsing.post(restore, {"version": version + 1})
    assert wide_fact("tax").struck == []
    assert row(taxed.receive(2022, CEDAR), "tax").text == amount("tax", 2022)


def test_a_sentence_that_only_counts_its_wordings_has_them_listed_beside_it(active_fact, browsing):
    form = edit_form(TAX, "Levies", "Dues", "Tolls", "Tithes")
    draft = previewed(browsing, active_fact, form)
    saved(browsing, reverse("memory:edit", args=[active_fact.pk]), form)
    version = words_of(browsing.get(reverse("memory:version", args=[active_fact.pk, own_fact("tax").version])))
    for shown in (draft, version):
        assert "in 2 other ways" in shown
        assert "Tax is the row “Tithes”" in shown


def test_a_reader_sees_the_wordings_but_cannot_test_or_strike_one(admin, reviewer, client_for):
    (fact,) = expired_facts(admin, 1)
    client = client_for(reviewer)
    page = client.get(page_of(fact))
    assert "Cash is the row “Liquid funds”" in words_of(page)
    assert not links(page, "strike-out")
    address = reverse("memory:strike_wording", args=[fact.pk, next(iter(wordings_of(fact.lesson)))])
    assert [client.get(address).status_code, client.post(address).status_code] == [403, 403]


def test_a_wide_facts_backtest_names_the_issuers_that_did_not_teach_it_or_says_there_are_none(taxed, admin, browsing):
    taxed.teach_tax_at_once(2020, ALDER, BIRCH)
    fact = decisions.approve(wide_fact("tax"), actor=admin)
    shown = words_of(browsing.get(page_of(fact)))
    assert "It read no document of an issuer that did not teach it" in shown
    assert "Did not teach it" not in shown

    taxed.teach_tax(2021, issuer=CEDAR)
    Api(admin).ok("POST", f"/facts/{fact.pk}/expire")
    shown = words_of(browsing.get(page_of(fact)))
    assert "It was right for 3 of 3 issuers that could have gone against it." in shown
    assert "It read 1 document of issuers that did not teach it, and was right on 1." in shown
    assert re.findall(r"(\w+ \w+), 31 Dec \d+ · \S+ Did not teach it", shown) == [CEDAR]


def test_an_exception_shows_its_backtest_before_it_is_made_or_lifted(taxed, admin, browsing):
    for issuer in (ALDER, BIRCH):
        taxed.teach_tax(2020, issuer=issuer)
    fact = decisions.approve(wide_fact("tax"), actor=admin)
    taxed.teach_tax(2021, issuer=CEDAR)
    address = reverse("memory:set_exception", args=[fact.pk])
    assert counts(words_of(browsing.get(address, {"issuer": CEDAR})))[:2] == (0, 1)
    assert not Fact.objects.get(pk=fact.pk).contradictions.exists()
    assert f"no longer applies to {CEDAR}" in words_of(browsing.post(address, {"issuer": CEDAR}, follow=True))
    assert counts(words_of(browsing.get(address, {"issuer": CEDAR, "lift": ""})))[:2] == (1, 0)
