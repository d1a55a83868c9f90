from extraction.lessons.influence import FIRST_PLACE
from extraction.lessons.kinds import FormulaLesson, Place, RowDescription, RowLesson
from extraction.tables.model import StatementKind
from memory.facts import authoring, decisions
from memory.scopes import Scope
from memory.trust.records import wording_records
from reviewapp.catalog.lookup import fields_of
from tests.documents import approve, row
from tests.filings import LABELS
from tests.team import ISSUERS, amount, own_fact, proposed, wide_fact

BUYERS = ("Northern Mills", "Harbour Foods", "Quay Motors", "Summit Dairy", "Valley Timber", "Ridge Paints")


def with_wide_fact(forms):
    forms.teach_buyer("Alder", BUYERS[0])
    forms.teach_buyer("Birch", BUYERS[1])
    decisions.approve(wide_fact("buyer"), actor=forms.team.admin)


def offered_to(forms, sender, **options):
    value = proposed(forms.receive(sender, "Ordered for: Lake Glass", **options), "buyer")
    assert value.text == "Lake Glass"
    return value.doubts


def write_for_all(team, field, lesson):
    spec = next(each for each in fields_of("annual_report") if each.name == field)
    return authoring.write(lesson, field=spec, scope=Scope(doc_type="annual_report"), actor=team.admin)


def test_an_active_wording_is_flagged_for_an_issuer_until_it_has_stood_there(forms):
    with_wide_fact(forms)
    assert offered_to(forms, "Alder") == ()
    assert offered_to(forms, "Cedar") == (FIRST_PLACE,)

    forms.teach_buyer("Cedar", BUYERS[2])
    assert offered_to(forms, "Cedar") == ()
    assert offered_to(forms, "Damson") == (FIRST_PLACE,)


def test_a_first_use_that_nobody_looked_at_proves_nothing(forms):
    with_wide_fact(forms)
    approve(forms.receive("Cedar", "Ordered for: Quay Motors"), forms.team.reviewer)

    assert offered_to(forms, "Cedar") == (FIRST_PLACE,)
    (record,) = wording_records(wide_fact("buyer"))
    assert (record.taught_by, record.offered, record.stood, record.overruled) == (2, 1, 0, 0)


def test_a_clean_record_on_three_issuers_holds_for_a_stranger_until_someone_overrules_it(forms):
    with_wide_fact(forms)
    for sender, buyer in zip(("Cedar", "Damson", "Elder"), BUYERS[2:], strict=False):
        forms.teach_buyer(sender, buyer)
    assert offered_to(forms, "Fir") == ()

    forms.finish(forms.receive("Gum", "Ordered for: Valley Agency", "Client: Ridge Paints"), buyer="Ridge Paints")
    assert offered_to(forms, "Fir") == (FIRST_PLACE,)


def test_a_wording_that_is_often_wrong_elsewhere_must_stand_three_times_for_an_issuer(forms):
    with_wide_fact(forms)
    forms.finish(forms.receive("Gum", "Ordered for: Valley Agency", "Client: Ridge Paints"), buyer="Ridge Paints")
    for buyer in BUYERS[2:5]:
        assert offered_to(forms, "Cedar") == (FIRST_PLACE,)
        forms.teach_buyer("Cedar", buyer)

    assert offered_to(forms, "Cedar") == ()


def test_an_issuers_own_fact_is_flagged_on_a_layout_that_it_has_not_met(forms):
    for buyer in BUYERS[:3]:
        forms.teach_buyer("Alder", buyer)
    assert own_fact("buyer").status == "active"
    assert offered_to(forms, "Alder") == ()
    assert offered_to(forms, "Alder", layout="other")

    forms.teach_buyer("Alder", BUYERS[3], layout="other")
    assert offered_to(forms, "Alder", layout="other") == ()


def test_a_written_fact_is_proven_for_the_issuers_that_its_backtest_read(taxed):
    taxed.finish(taxed.receive(2015), tax=amount("tax", 2015))
    write_for_all(taxed, "tax", RowLesson((RowDescription(LABELS["tax"], Place(StatementKind.INCOME)),)))

    assert proposed(taxed.receive(2020), "tax").doubts == ()
    assert proposed(taxed.receive(2020, ISSUERS[1]), "tax").doubts == (FIRST_PLACE,)


def test_a_first_use_that_agrees_with_built_in_knowledge_is_not_flagged(team):
    fact = write_for_all(team, "revenue", RowLesson((RowDescription(LABELS["revenue"], Place(StatementKind.INCOME)),)))

    value = row(team.receive(2020), "revenue")
    assert (value.fact_ids, value.flagged) == ([fact.pk], False)


def test_a_first_use_is_not_flagged_if_it_makes_the_balance_sheet_balance(team):
    def term(name, negated=False):
        return RowDescription(LABELS[name], Place(StatementKind.BALANCE), negated=negated)

    fact = write_for_all(team, "total_liabilities", FormulaLesson((term("total_assets"), term("total_equity", True))))

    value = row(team.receive(2020, labels={"total_liabilities": None}), "total_liabilities")
    assert (value.text, value.fact_ids, value.flagged) == (amount("total_liabilities", 2020), [fact.pk], False)
