import pytest
from django.urls import reverse

from reviewapp.administration import catalog
from reviewapp.administration.naming import name_for
from reviewapp.catalog.lookup import document_type_named, fields_of
from reviewapp.catalog.models import DocumentType
from tests.documents import Api, type_in, values
from tests.team import CAPEX, words_of


def post(client, route, *arguments, prefix=None, **form):
    data = {f"{prefix}-{name}": value for name, value in form.items()}
    return client.post(reverse(f"catalog:{route}", args=arguments), data, follow=True)


def test_a_field_with_only_a_name_and_a_type_is_learned_from_a_correction(team, browsing):
    post(browsing, "add_field", "annual_report", prefix="new-field", label="Stock on hand", type="money")
    first = team.next_filing()
    type_in(first, "stock_on_hand", "5120000000", team.reviewer)
    team.finish(first)
    assert values(team.next_filing(figures={"inventory": 6001}))["stock_on_hand"] == "6001000000"


def test_a_new_type_shares_a_field_that_another_type_has(browsing):
    post(browsing, "add_type", prefix="new-type", label="Earnings release")
    post(browsing, "add_field", "earnings_release", prefix="new-field", label="diluted eps", type="per_share")
    assert [field.name for field in fields_of("earnings_release")] == ["eps_diluted"]
    again = post(browsing, "add_field", "earnings_release", prefix="new-field", label="Diluted EPS", type="per_share")
    assert "already has the field" in words_of(again)
    assert "already a document type" in words_of(
        post(browsing, "add_type", prefix="new-type", label="earnings release")
    )


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("R&D expense", "r_and_d_expense"),
        ("Net income (%)", "net_income_2"),
        ("12b-1 fee", "item_12b_1_fee"),
        ("Résultat", "resultat"),
        ("売上高", "item"),
        ("x" * 120, "x" * 55),
    ],
)
def test_any_label_gets_a_name_of_its_own(label, name):
    assert name_for(label, {"net_income": "Net income"}) == name


def test_labels_descriptions_and_second_review_can_be_changed(browsing):
    post(browsing, "change_field", "annual_report", "cash", prefix="field-cash", label="Liquid", description="At bank.")
    post(browsing, "change_type", "annual_report", prefix="type", label="10-K", second_review="sample", percent=25)
    cash = next(field for field in fields_of("annual_report") if field.name == "cash")
    assert (cash.label, cash.description) == ("Liquid", "At bank.")
    assert "Cash" in [field.label for field in fields_of("quarterly_report")]
    changed = DocumentType.objects.get(name="annual_report")
    assert (changed.label, changed.second_review, changed.second_review_percent) == ("10-K", "sample", 25)


def test_a_label_that_is_another_fields_name_is_a_field_of_its_own(browsing):
    post(browsing, "add_field", "annual_report", prefix="new-field", label="Margin %", type="percent")
    post(browsing, "add_field", "annual_report", prefix="new-field", label="Margin", type="money")
    post(browsing, "add_field", "quarterly_report", prefix="new-field", label="Margin", type="money")
    added = [(each.name, each.label) for each in (*fields_of("annual_report")[-2:], fields_of("quarterly_report")[-1])]
    assert added == [("margin", "Margin %"), ("margin_2", "Margin"), ("margin_2", "Margin")]


def test_a_label_that_a_field_has_given_up_on_this_type_is_free_here(browsing):
    post(browsing, "change_field", "annual_report", "cash", prefix="field-cash", label="Liquid")
    post(browsing, "add_field", "annual_report", prefix="new-field", label="Cash", type="money")
    assert fields_of("annual_report")[-1].name == "cash_2"


def test_another_type_of_value_under_one_name_is_refused_with_the_reason(browsing):
    refused = post(browsing, "add_field", "fund_prospectus", prefix="new-field", label="Revenue", type="text")
    assert "already exists on Annual report, Quarterly report, with the type “money”" in words_of(refused)


def test_removing_asks_first_with_what_it_touches(team, browsing):
    team.teach_negative_capex()
    type_in(team.next_filing(), CAPEX, "7", team.reviewer)
    team.next_filing("Other Corp")
    check = catalog.add_rule(document_type_named("annual_report"), f"{CAPEX} < total_assets", user=team.admin)

    asked = words_of(browsing.get(reverse("catalog:remove_field", args=["annual_report", CAPEX])))
    for count in ("2 waiting documents", "1 value entered", "2 approved values", "1 fact will rest", "1 check uses"):
        assert count in asked
    assert "Remove this check first:Capital expenditure < Total assets" in asked
    assert Api(team.admin).ok("GET", f"/document-types/annual_report/fields/{CAPEX}/removal") == {
        "waiting_documents": 2,
        "entered_values": 1,
        "approved_values": 2,
        "facts": 1,
        "checks": [{"id": check.pk, "expression": check.expression}],
        "formulas": [],
    }


@pytest.mark.parametrize("by_label", [True, False])
def test_a_removed_field_comes_back_in_its_place_with_its_definition(browsing, by_label):
    post(browsing, "change_field", "annual_report", "cash", prefix="field-cash", label="Liquid", description="At bank.")
    before = fields_of("annual_report")
    assert "Bring back Liquid" in words_of(post(browsing, "remove_field", "annual_report", "cash"))
    if by_label:
        page = post(browsing, "add_field", "annual_report", prefix="new-field", label="Liquid", type="money")
    else:
        page = post(browsing, "bring_back_field", "annual_report", "cash")
    assert "“Liquid” is back" in words_of(page)
    assert "Removed fields" not in words_of(page)
    assert fields_of("annual_report") == before


def test_a_check_is_written_with_labels_and_holds_its_fields(inbox, browsing):
    page = post(browsing, "add_check", "annual_report", prefix="check", expression="cash ≥ Operating Cash Flow")
    assert "Cash ≥ Operating cash flow" in words_of(page)
    assert [check.fields for check in inbox.ready().failed_checks] == [("cash", "operating_cash_flow")]
    assert "Remove the check first" in words_of(post(browsing, "remove_field", "annual_report", "cash"))
    post(browsing, "remove_check", "annual_report", page.context["checks"][0][0].pk)
    post(browsing, "remove_field", "annual_report", "cash")
    assert "cash" not in [field.name for field in fields_of("annual_report")]


def test_what_screens_say_of_a_check_names_its_fields_by_their_labels(inbox, browsing):
    post(browsing, "add_check", "annual_report", prefix="check", expression="Net income > Total assets")
    (failed,) = inbox.ready().failed_checks
    assert failed.message.startswith("The rule “Net income > Total assets” does not hold: Net income is ")
    assert "“Net income > Total assets” uses" in words_of(post(browsing, "remove_field", "annual_report", "net_income"))
    assert "Net income > Total assets" in words_of(browsing.get("/audit/?action=check"))
    for faulty in ("Cash < goodwill", "Cash"):
        refused = post(browsing, "add_check", "annual_report", prefix="check", expression=faulty)
        (error,) = refused.context["check_form"].non_field_errors()
        assert "Total assets" in error and "_" not in error


def test_a_faulty_check_is_shown_again_with_its_cause(browsing):
    refused = post(browsing, "add_check", "annual_report", prefix="check", expression="Cash < goodwill")
    assert "“goodwill” is not a numeric field" in words_of(refused)
    assert b'value="Cash &lt; goodwill"' in refused.content


def test_a_type_can_be_removed_only_while_nothing_refers_to_it(inbox, admin, browsing):
    for label in ("Typo", "Memo", "Letter"):
        post(browsing, "add_type", prefix="new-type", label=label)
    Api(admin).ok("PATCH", f"/documents/{inbox.ready().pk}", {"doc_type": "memo"})
    Api(admin).ok("POST", "/facts", {"rule": {"kind": "identity", "printed": "Dear shareholder", "doc_type": "letter"}})

    assert "“Typo” is removed" in words_of(post(browsing, "remove_type", "typo"))
    for name in ("memo", "letter", "fund_prospectus"):
        assert Api(admin).call("DELETE", f"/document-types/{name}").status_code == 409
    assert "Type removed" in words_of(browsing.get("/audit/"))
