from extraction.lessons.influence import FIRST_PLACE
from memory.facts import decisions
from tests.documents import row
from tests.team import ISSUERS, MILLION, amount, figures, own_fact, proposed, wide_fact

ALDER, BIRCH, CEDAR, DAMSON, ELDER = ISSUERS


def test_a_teams_own_definitions_overrule_the_built_in_ones_for_new_issuers_too(team):
    minorities = {"minority_income": 437}
    capex, income = amount("capital_expenditure", 2020, -MILLION), str((figures(2020)["net_income"] + 437) * MILLION)
    for issuer in (ALDER, BIRCH):
        team.finish(team.receive(2020, issuer, minorities), capital_expenditure=capex, net_income=income)
    for field in ("capital_expenditure", "net_income"):
        decisions.approve(wide_fact(field), actor=team.admin)

    alike = team.receive(2020, CEDAR, minorities)
    assert [(row(alike, name).text, row(alike, name).flagged) for name in ("capital_expenditure", "net_income")] == [
        (capex, False),
        (income, False),
    ]
    reworded = {"group_income": "Net earnings", "net_income": "Net earnings attributable to shareholders"}
    assert row(team.receive(2020, DAMSON, minorities, labels=reworded), "net_income").text == income
    assert row(team.receive(2020, ELDER), "net_income").text == amount("net_income", 2020)


def test_a_sum_that_two_issuers_word_differently_reaches_a_third(team):
    def cash_and_stock(issuer, label):
        return team.receive(2020, issuer, labels={"inventory": label})

    total = str((figures(2020)["cash"] + figures(2020)["inventory"]) * MILLION)
    team.finish(cash_and_stock(ALDER, "Short-term investments"), cash=total)
    team.finish(cash_and_stock(BIRCH, "Investments in short-term securities"), cash=total)
    value = proposed(cash_and_stock(CEDAR, "Marketable short-term securities"), "cash")
    assert (value.text, value.needs_attention) == (total, True)


def test_a_widened_row_is_a_flagged_guess_at_a_new_wording_and_then_learns_it(taxed):
    for issuer in (ALDER, BIRCH):
        taxed.teach_tax(2020, issuer=issuer)
    decisions.approve(wide_fact("tax"), actor=taxed.admin)
    (guessed,) = taxed.teach_tax(2020, issuer=CEDAR, labels={"tax": "Income tax expense"})
    assert (proposed(guessed, "tax").text, proposed(guessed, "tax").needs_attention) == (amount("tax", 2020), True)
    known = proposed(taxed.receive(2020, DAMSON, labels={"tax": "Income tax expense"}), "tax")
    assert (known.text, known.doubts) == (amount("tax", 2020), (FIRST_PLACE,))
    assert not proposed(taxed.receive(2024, CEDAR, labels={"tax": "Income tax expense"}), "tax").needs_attention


def test_an_issuers_fact_leaves_the_inbox_when_a_wider_one_says_the_same(taxed):
    taxed.teach_tax(2019, 2020)
    for issuer in (BIRCH, CEDAR):
        taxed.teach_tax(2020, issuer=issuer)
    assert (own_fact("tax").status, wide_fact("tax").status) == ("candidate", "active")
    assert not proposed(taxed.receive(2021), "tax").needs_attention
