from decimal import Decimal

import pytest

from extraction.values import Value
from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.documents.locking import StaleVersionError
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import FieldState, Status
from reviewapp.workflow import corrections, decisions, type_and_issuer
from reviewapp.workflow.entered_values import NOWHERE_WARNING, clicked_value, typed_value
from tests.documents import Api, approve, row, type_in, values


@pytest.fixture
def document(inbox):
    return inbox.ready()


def standing(document):
    return [correction.value.text for correction in document.corrections.standing()]


def test_a_typed_value_is_found_on_the_page_with_its_row(document):
    entry = typed_value(document, "cash", "5,120m")
    assert (entry.value.text, entry.value.evidence.row.text, entry.warning) == ("5120000000", "Inventories", "")


def test_a_change_of_scale_or_sign_keeps_the_printed_figure(document):
    value = typed_value(document, "revenue", "(86.4m)").value
    assert value.evidence.figure == row(document, "revenue").proposed.evidence.figure
    assert (value.scale, value.negated, value.evidence.scale_note) == (Decimal(1000), True, None)


def test_a_typed_date_is_found_however_it_is_printed(document):
    entry = typed_value(document, "period_end", "2023-12-31")
    assert (entry.warning, "2023" in entry.value.evidence.figure.text) == ("", True)


def test_a_value_that_is_printed_nowhere_is_saved_after_a_warning(document, reviewer):
    entry = typed_value(document, "revenue", "86,401m")
    corrections.correct(document.pk, [entry], user=reviewer)
    assert (entry.warning, values(document)["revenue"]) == (NOWHERE_WARNING, "86401000000")


def test_clicked_figures_are_scaled_and_summed(document):
    boxes = [row(document, name).proposed.evidence.figure.box for name in ("cash", "total_liabilities")]
    assert clicked_value(document, "cash", page=3, boxes=boxes).value.text == "50650000000"


def test_a_value_that_is_not_understood_changes_nothing(document, reviewer):
    with pytest.raises(InvalidInputError, match="Revenue: “12abc” is not a number"):
        type_in(document, "revenue", "12abc", reviewer)
    assert get_document(document.pk).version == document.version


def test_zero_and_not_reported_are_different_values(document, reviewer):
    type_in(document, "revenue", "0", reviewer)
    type_in(document, "cash", None, reviewer)
    assert (values(document)["revenue"], values(document)["cash"]) == ("0", None)


def test_the_second_of_two_saves_from_one_version_is_refused(document, reviewer):
    type_in(document, "revenue", "1", reviewer, document.version)
    with pytest.raises(StaleVersionError):
        type_in(document, "revenue", "2", reviewer, document.version)
    assert values(document)["revenue"] == "1"


def test_typing_the_proposed_value_back_leaves_no_correction(document, reviewer):
    type_in(document, "revenue", "1", reviewer)
    type_in(document, "revenue", "86.4bn", reviewer)
    assert (standing(document), row(document, "revenue").state) == ([], FieldState.ACCEPTED)


def test_undo_goes_back_one_step_at_a_time(document, reviewer):
    type_in(document, "revenue", "1", reviewer, note="first")
    type_in(document, "revenue", "2", reviewer, note="second")

    corrections.undo(document.pk, user=reviewer)
    assert (standing(document), row(document, "revenue").note) == (["1"], "first")
    corrections.undo(document.pk, user=reviewer)
    assert (standing(document), values(document)["revenue"]) == ([], "86400000000")
    with pytest.raises(ConflictError, match="nothing to undo"):
        corrections.undo(document.pk, user=reviewer)


def test_a_note_is_stored_whatever_characters_it_holds(document, reviewer):
    type_in(document, "revenue", "1", reviewer)
    corrections.set_note(document.pk, "revenue", "see\0 the <b>footer</b> \ud800", user=reviewer)
    assert document.corrections.standing().get().note == "see the <b>footer</b> ?"


def test_a_corrected_currency_is_that_of_every_amount(document, reviewer):
    type_in(document, "currency", "cad", reviewer)
    approve(document, reviewer)
    fields = Api(reviewer).ok("GET", f"/documents/{document.pk}")["fields"]
    exported = b"".join(Api(reviewer).call("GET", "/exports/values.csv?field=revenue"))
    assert (fields["revenue"]["currency"], b",86400000000,CAD," in exported) == ("CAD", True)


def test_a_mistaken_change_of_type_loses_no_correction(inbox, document, reviewer):
    type_in(document, "revenue", "1", reviewer, note="Mine.")
    for doc_type in ("other", "annual_report"):
        type_and_issuer.identify_as(document.pk, user=reviewer, doc_type=doc_type)
        inbox.run_jobs()
    assert (values(document)["revenue"], row(document, "revenue").note, standing(document)) == ("1", "Mine.", ["1"])


def test_a_note_on_an_uncorrected_value_outlasts_another_reading(inbox, document, reviewer):
    corrections.set_note(document.pk, "cash", "Ask about this.", user=reviewer)
    type_and_issuer.identify_as(document.pk, user=reviewer, issuer="Another Name Ltd")
    inbox.run_jobs()
    assert row(document, "cash").note == "Ask about this."


def test_a_clean_filing_is_approved_without_a_reason(document, reviewer):
    assert decisions.approve(document.pk, user=reviewer).status == Status.APPROVED


def test_a_failed_check_blocks_approval_until_it_is_overridden(document, reviewer):
    type_in(document, "total_assets", "5,120m", reviewer)
    with pytest.raises(decisions.OverrideNeededError, match="A check fails"):
        decisions.approve(document.pk, user=reviewer, override_reason="  ")

    decisions.approve(document.pk, user=reviewer, override_reason="The filing itself is wrong.")
    assert document.reviews.get().reason == "The filing itself is wrong."


def test_a_flagged_value_blocks_approval_until_it_is_looked_at(inbox, reviewer):
    document = inbox.ready(scale_note="")
    with pytest.raises(decisions.OverrideNeededError, match="Revenue"):
        decisions.approve(document.pk, user=reviewer)

    corrections.accept(document.pk, [name for name in values(document) if name != "cash"], user=reviewer)
    assert decisions.approve(document.pk, user=reviewer, unchecked=["cash"]).status == Status.APPROVED
    assert row(document, "cash").unchecked


def test_an_approved_document_cannot_be_changed_until_it_is_reopened(document, reviewer, admin):
    approve(document, reviewer)
    with pytest.raises(ConflictError, match="is approved"):
        type_in(document, "revenue", "1", reviewer)

    decisions.reopen(document.pk, user=admin, reason="The client disagrees.")
    type_in(document, "revenue", "1", reviewer)
    approve(document, reviewer)

    first, second = document.reviews.order_by("id")
    assert (first.values["revenue"].text, first.reopened_because) == ("86400000000", "The client disagrees.")
    assert (second.values["revenue"].text, second.reopened_at) == ("1", None)


def test_a_rejected_document_can_be_retried_and_keeps_its_corrections(inbox, document, reviewer):
    type_in(document, "revenue", "1", reviewer)
    with pytest.raises(InvalidInputError, match="reason"):
        decisions.reject(document.pk, user=reviewer, reason="")
    decisions.reject(document.pk, user=reviewer, reason="A draft.")

    decisions.retry(document.pk, user=reviewer)
    inbox.run_jobs()
    assert (get_document(document.pk).status, values(document)["revenue"]) == (Status.IN_REVIEW, "1")


def test_a_blank_from_an_unreadable_page_can_be_declared_not_reported(document, reviewer):
    cash = row(document, "cash")
    cash.propose(Value(unreadable=True))
    cash.save()

    type_in(document, "cash", None, reviewer)
    assert not row(document, "cash").current.unreadable and not document.corrections.exists()
    corrections.undo(document.pk, user=reviewer)
    assert row(document, "cash").current.unreadable
