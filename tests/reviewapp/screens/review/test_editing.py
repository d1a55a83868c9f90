from datetime import date

from reviewapp.documents.models import FieldState
from reviewapp.documents.originals import open_original
from tests.filings import Sheet
from tests.reviewapp.screens.filings import address, box_of, post, queries_for, save, value_of


def preview(as_reviewer, document, name, **edit):
    return save(as_reviewer, document, name, route="preview", **edit).json()["preview"]


def pick(document, page, printed):
    return {"page": page, "box": box_of(document, page, printed)}


def test_typed_values_are_previewed_as_they_would_be_saved_and_nothing_is_written(filed, as_reviewer):
    document = filed()
    version = document.version
    for name, typed, shown in [
        ("revenue", "0", ">0<"),
        ("revenue", "(12)", "−12"),
        ("revenue", "1.2bn", "1,200,000,000"),
        ("revenue", "1.234,50", "1,234.5"),
        ("eps_diluted", "312.50", "312.5"),
        ("period_end", "Dec. 31, 2023", "31 Dec 2023"),
    ]:
        assert shown in preview(as_reviewer, document, name, kind="typed", text=typed)
    document.refresh_from_db()
    assert document.version == version


def test_a_number_copied_from_the_table_is_offered_in_the_tables_scale(filed, as_reviewer):
    document = filed()

    assert "77,760,000,000" in preview(as_reviewer, document, "revenue", kind="typed", text="77,760")
    assert "The table is in" not in preview(as_reviewer, document, "revenue", kind="typed", text="77,760,000,000")
    assert "The table is in" not in preview(as_reviewer, document, "revenue", kind="typed", text="450k")
    save(as_reviewer, document, "revenue", kind="typed", text="77,760", in_table_scale=True)

    value = document.field_values.get(field="revenue").current
    assert (value.text, value.evidence.figure.text) == ("77760000000", "$77,760")


def test_an_edit_that_is_sent_twice_does_no_more_than_once(filed, as_reviewer):
    document = filed()
    for _ in range(2):
        save(as_reviewer, document, "cash", kind="signed", negative=True)
        save(as_reviewer, document, "cash", kind="scaled", scale="1000")

    value = document.field_values.get(field="cash").current
    assert (value.text, value.scale, value.negated, value.evidence.scale_note) == ("-9350000", 1000, True, None)


def test_edits_that_make_no_sense_are_refused_in_words(filed, as_reviewer):
    document = filed()
    two_pages = [pick(document, 2, "77,760"), pick(document, 3, "5,120")]
    for name, edit, status, words in [
        ("revenue", {"kind": "typed", "text": "12abc"}, 422, "is not a number"),
        ("revenue", {"kind": "scaled", "scale": "7"}, 422, "cannot have that scale"),
        ("revenue", {"kind": "scaled", "scale": "sNaN"}, 422, "cannot have that scale"),
        ("currency", {"kind": "signed", "negative": True}, 422, "has no sign"),
        ("revenue", {"kind": "picked", "picks": [{"page": 99, "box": [0, 0, 1, 1]}]}, 422, "no page 99"),
        (
            "revenue",
            {"kind": "picked", "picks": [{"page": 2, "box": [0, 0.9, 0.01, 0.91]}]},
            422,
            "no number for this field at that place",
        ),
        ("revenue", {"kind": "picked", "picks": []}, 422, "cannot be understood"),
        ("currency", {"kind": "picked", "picks": two_pages}, 422, "from one page"),
        ("revenue", {"kind": "chosen", "text": "5"}, 409, "no longer among the choices"),
        ("revenue", {"kind": "guess"}, 422, "cannot be understood"),
        ("nothing", {"kind": "blank"}, 404, "no field"),
    ]:
        answer = save(as_reviewer, document, name, **edit)
        assert (answer.status_code, words in answer.json()["refusal"]) == (status, True), answer.json()["refusal"]
    assert as_reviewer.post(address(document, "undo")).status_code == 422
    assert not document.corrections.exists()


def test_a_stale_save_is_answered_with_the_values_that_stand(filed, as_reviewer):
    document = filed()
    stale = document.version
    save(as_reviewer, document, "revenue", kind="typed", text="111m")

    answer = post(as_reviewer, document, "save", "revenue", version=stale, edit='{"kind": "blank"}')

    assert (answer.status_code, answer.json()["stale"]) == (409, True)
    assert "111,000,000" in answer.json()["panel"]


def test_a_scale_fix_spreads_to_its_own_table_and_is_undone_in_one_step(filed, as_reviewer):
    document = filed()
    panel = save(as_reviewer, document, "revenue", kind="scaled", scale="1000").json()["panel"]
    assert "Use thousands for operating income and net income too" in panel

    post(as_reviewer, document, "same_fix", "revenue")
    names = ("operating_income", "net_income", "eps_diluted", "cash")
    assert [value_of(document, name) for name in names] == ["12900000", "8600000", "2.15", "9350000000"]

    post(as_reviewer, document, "undo")
    assert (value_of(document, "revenue"), value_of(document, "net_income")) == ("86400000", "8600000000")


def test_a_column_fix_keeps_each_fields_sign_convention(filed, as_reviewer):
    document = filed()
    save(as_reviewer, document, "operating_cash_flow", kind="picked", picks=[pick(document, 4, "12,375")])

    post(as_reviewer, document, "same_fix", "operating_cash_flow")

    assert value_of(document, "capital_expenditure") == "3834000000"


def test_taking_another_row_offers_no_fix_for_the_table(filed, as_reviewer):
    document = filed()
    answer = save(as_reviewer, document, "cash", kind="picked", picks=[pick(document, 3, "5,120")])

    assert "same-fix" not in answer.json()["panel"]
    assert post(as_reviewer, document, "same_fix", "cash").status_code == 409


def test_a_note_is_kept_with_its_correction_and_shown_as_text(filed, as_reviewer):
    document = filed()
    save(as_reviewer, document, "revenue", kind="blank", note="first")
    panel = save(as_reviewer, document, "revenue", kind="note", note="<img src=x>").json()["panel"]

    assert document.corrections.standing().get().note == "<img src=x>"
    assert "&lt;img src=x&gt;" in panel
    assert "<img src=x>" not in panel


def test_a_field_shows_last_periods_approved_value_and_the_change(filed, as_reviewer):
    earlier = filed(period_end=date(2023, 12, 31), figures={"revenue": 80000})
    post(as_reviewer, earlier, "approve", reason="As printed")

    card = next(
        card for card in as_reviewer.get(address(filed())).context["panel"].cards if card.field.name == "revenue"
    )

    assert (card.earlier.text, card.earlier.approved, str(card.earlier.change)) == ("80000000000", True, "0.08")


def test_a_value_from_another_table_comes_with_that_tables_scale(filed, as_reviewer):
    note = Sheet("Segments", ["2024", "2023"], [("North", "410", "390"), ("South", "75", "60")], ["(in thousands)"])
    document = filed(extra_pages=[note])

    save(as_reviewer, document, "revenue", kind="picked", picks=[pick(document, 5, "410")])

    row = document.field_values.get(field="revenue")
    assert (row.text, row.state) == ("410000", FieldState.CORRECTED)


def test_a_sum_takes_terms_from_several_pages_each_in_its_own_scale(filed, as_reviewer):
    note = Sheet("Deposits", ["2024", "2023"], [("North", "410", "390"), ("South", "75", "60")], ["(in thousands)"])
    document = filed(extra_pages=[note])
    picks = [pick(document, 3, "9,350"), pick(document, 5, "410"), pick(document, 3, "5,120")]

    save(as_reviewer, document, "cash", kind="picked", picks=picks)

    value = document.field_values.get(field="cash").current
    assert value.text == "14470410000"
    assert [(spot.page, spot.text) for spot in value.evidence.addends] == [(3, "5,120"), (5, "410")]


def test_the_number_of_queries_does_not_grow_with_the_work_done(filed, as_reviewer):
    document = filed()
    save(as_reviewer, document, "revenue", kind="blank")
    after_one = queries_for(as_reviewer, address(document))
    for name in ("net_income", "cash", "total_assets", "total_equity"):
        save(as_reviewer, document, name, kind="blank")

    assert queries_for(as_reviewer, address(document)) == after_one


def test_a_card_that_was_drawn_before_shows_a_check_that_another_field_broke(filed, as_reviewer):
    def assets_card(panel):
        return panel.partition('id="field-total_assets"')[2].partition("</li>")[0]

    document = filed()
    assert "fails a check" not in assets_card(as_reviewer.get(address(document)).text)
    saved = save(as_reviewer, document, "total_liabilities", kind="typed", text="1,234,567")
    assert "fails a check" in assets_card(saved.json()["panel"])


def test_a_date_is_picked_from_the_page_without_being_summed(filed, as_reviewer):
    document = filed(cover_lines=["Signed on 14 February 2025 in Dover"])
    with open_original(document) as source:
        [spot] = source.search("14 February 2025")

    save(as_reviewer, document, "period_end", kind="picked", picks=[{"page": 1, "box": spot.box}])

    assert value_of(document, "period_end") == "2025-02-14"
