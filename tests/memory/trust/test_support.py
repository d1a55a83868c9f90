import pytest

from extraction.fields import FieldSpec, FieldType
from extraction.lessons.kinds import Place, RowDescription, RowLesson
from extraction.tables.model import StatementKind
from memory.facts import authoring
from memory.facts.assessment import tally
from memory.facts.confidence import Tally
from memory.facts.decisions import set_exception
from memory.models import Fact, Finding
from memory.scopes import Scope
from reviewapp.workflow import decisions
from tests.documents import approve, row
from tests.filings import LABELS, Sheet
from tests.team import ISSUERS, amount, own_fact, wide_fact

COVER = [
    "I.R.S. Employer Identification No. 12-3456789",
    *(f"Indicate whether the registrant is {what}. Yes No" for what in ("seasoned", "a shell", "late", "exempt")),
]


def test_a_word_that_is_printed_everywhere_and_is_always_the_answer_teaches_no_fact(team):
    team.add_field("doubt", FieldType.TEXT)
    for year in (2019, 2020, 2021):
        for issuer in ISSUERS[:3]:
            team.finish(team.receive(year, issuer, cover_lines=COVER), doubt="No")

    assert Finding.objects.filter(field="doubt").exists()
    assert not Fact.objects.filter(field="doubt").exists()
    for issuer in (ISSUERS[0], ISSUERS[4]):
        in_doubt = team.receive(2022, issuer, cover_lines=[*COVER, "There is substantial doubt that we can go on."])
        assert row(in_doubt, "doubt").flagged


@pytest.mark.parametrize("is_prose", [True, False])
def test_a_typed_value_that_is_the_same_in_every_document_counts_once(forms, is_prose):
    forms.is_prose = is_prose
    for _ in range(3):
        forms.teach_buyer("Alder", "Northern Mills")
    assert not Fact.objects.filter(field="buyer").exists()

    forms.teach_buyer("Alder", "Harbour Foods")
    assert list(Fact.objects.filter(field="buyer").values_list("support", "status")) == [(2, "pending")]


def test_the_same_value_counts_each_time_once_it_has_been_clicked(forms):
    first = forms.receive("Alder", "Ordered for: Northern Mills")
    forms.click(first, "buyer", "Northern Mills")
    forms.finish(first, buyer="Northern Mills")
    forms.teach_buyer("Alder", "Northern Mills")

    assert (own_fact("buyer").support, own_fact("buyer").status) == (2, "pending")


def test_a_typed_figure_that_is_printed_in_many_places_supports_no_rule(forms):
    for sender, total in (("Alder", "4,180.00"), ("Birch", "7,265.00"), ("Cedar", "9,140.00")):
        lines = [f"{label}: {total}" for label in ("Rate", "Week one", "Subtotal", "Due")]
        forms.finish(forms.receive(sender, *lines), total=total.replace(",", "").removesuffix(".00"))

    assert Finding.objects.filter(field="total").exists()
    assert not Fact.objects.filter(field="total").exists()


@pytest.mark.parametrize("is_prose", [True, False])
def test_a_month_that_happens_to_equal_the_total_never_fills_a_longer_order_unflagged(forms, is_prose):
    forms.is_prose = is_prose

    def order(sender, *months):
        rows = [(f"{name} 2020", "3", f"{each:,}.00") for name, each in zip(("June", "July"), months, strict=False)]
        table = Sheet("Monthly summary", ["Spots", "Gross"], [*rows, ("All", "9", f"{sum(months):,}.00")], [])
        return forms.receive(sender, table)

    for sender, total in (("Alder", 4180), ("Alder", 7265), ("Alder", 9140), ("Birch", 3315), ("Birch", 6420)):
        forms.finish(order(sender, total), total=str(total))

    assert not Fact.objects.filter(field="total", issuer=None, layout=None, status="active").exists()
    for sender in ("Birch", "Cedar") if is_prose else ("Alder", "Birch", "Cedar"):
        value = row(order(sender, 11840, 12540), "total")
        assert value.flagged or value.text == "24380"


def test_a_suggestion_that_an_override_carried_past_the_reviewer_is_no_evidence(taxed):
    taxed.teach_tax(2019)
    second = taxed.receive(2020)
    assert (row(second, "tax").text, row(second, "tax").flagged) == (amount("tax", 2020), True)
    approve(second, taxed.reviewer)
    taxed.settled()
    assert not Fact.objects.filter(field="tax").exists()

    taxed.teach_tax(2021)
    assert own_fact("tax").support == 2


def test_the_issuers_that_taught_a_wide_fact_bring_it_to_the_inbox_and_only_another_makes_it_active(forms):
    forms.teach_buyer("Alder", "Northern Mills")
    forms.teach_buyer("Birch", "Harbour Foods")
    for buyer in ("Quay Motors", "Summit Dairy"):
        forms.teach_buyer("Birch", buyer)
    assert (wide_fact("buyer").status, tally(wide_fact("buyer"))) == ("pending", Tally(2, 0))

    forms.teach_buyer("Cedar", "Valley Timber")
    assert (wide_fact("buyer").status, tally(wide_fact("buyer"))) == ("active", Tally(3, 0))


def test_a_wide_facts_confidence_follows_an_approval_that_teaches_it_nothing_and_its_withdrawal(forms):
    for sender, buyer in (("Alder", "Northern Mills"), ("Birch", "Harbour Foods"), ("Cedar", "Quay Motors")):
        forms.teach_buyer(sender, buyer)
    version = wide_fact("buyer").version
    fourth = forms.teach_buyer("Damson", "Summit Dairy")
    assert (wide_fact("buyer").confidence, wide_fact("buyer").version) == (Tally(4, 0).confidence, version)

    decisions.reopen(fourth.pk, user=forms.team.admin, reason="A second look.")
    forms.team.settled()
    assert wide_fact("buyer").confidence == Tally(3, 0).confidence


def test_a_wrong_answer_for_an_issuer_lowers_a_wide_facts_confidence_even_if_it_teaches_a_wording(forms):
    forms.teach_buyer("Alder", "Northern Mills")
    forms.teach_buyer("Birch", "Harbour Foods")
    stranger = forms.receive("Cedar", "Ordered for: Valley Agency", "Final client: Summit Dairy", layout="other")
    assert row(stranger, "buyer").text == "Valley Agency"
    forms.finish(stranger, buyer="Summit Dairy")

    assert tally(wide_fact("buyer")).wrong == 1
    assert wide_fact("buyer").confidence == tally(wide_fact("buyer")).confidence < 0.7


def test_an_issuer_that_an_admin_took_out_of_a_wide_fact_no_longer_supports_it(forms):
    alder = forms.teach_buyer("Alder", "Northern Mills").issuer
    forms.teach_buyer("Birch", "Harbour Foods")
    fact = set_exception(wide_fact("buyer"), alder, excepted=True, actor=forms.team.admin)

    assert (wide_fact("buyer").support, tally(fact)) == (1, Tally(1, 0))


def test_a_reopened_document_leaves_the_backtest_of_a_fact_that_it_taught_nothing(team):
    odd = team.finish(team.receive(2019), cash="7000000")
    lesson = RowLesson((RowDescription(LABELS["cash"], Place(StatementKind.BALANCE)),))
    spec, scope = FieldSpec("cash", "Cash", FieldType.MONEY), Scope(odd.issuer_id, "annual_report")
    assert authoring.write(lesson, field=spec, scope=scope, actor=team.admin).backtest["broken"] == 1

    decisions.reopen(odd.pk, user=team.admin, reason="A typo.")
    team.settled()
    assert (own_fact("cash").backtest["broken"], own_fact("cash").backtest["trials"]) == (0, [])
