import csv
import io
import random
from contextlib import suppress
from decimal import Decimal

import pytest

from extraction.fields import FieldType
from memory.models import Episode, Filing
from reviewapp.administration import catalog
from reviewapp.audit.verification import value_faults
from reviewapp.base.errors import ConflictError, InvalidInputError
from reviewapp.catalog.models import DocumentType, Field, SecondReview
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Stage, Status
from reviewapp.history_import import importing
from reviewapp.tallies.models import Tally
from reviewapp.workflow import corrections, decisions, type_and_issuer
from reviewapp.workflow.extracted_values import store_proposals
from reviewapp.workflow.rereading import take_back
from tests.documents import Api, approve, row, type_in, values

COSTS = "73500000000"


def define(admin, name, formula, doc_type="annual_report"):
    doc_type = DocumentType.objects.get(name=doc_type)
    if field := Field.objects.filter(name=name, placements__doc_type=doc_type).first():
        catalog.update_field(doc_type, field, formula=formula, user=admin)
    else:
        catalog.add_field(
            doc_type, name=name, label=name.title(), field_type=FieldType.MONEY, formula=formula, user=admin
        )


@pytest.fixture
def document(inbox, admin):
    define(admin, "costs", "revenue - operating_income")
    define(admin, "cover", "costs / cash")
    return inbox.ready()


def test_each_formula_equals_its_terms_after_random_edits_and_undos(document, reviewer, admin):
    chance, terms = random.Random(1), ["revenue", "operating_income", "cash"]
    edits = [
        lambda name: type_in(document, name, chance.choice(["86400000000", "12900000000", "0", None]), reviewer),
        lambda name: type_in(document, name, "9350000000", reviewer),
        lambda name: corrections.accept(document.pk, [name, "costs"], user=reviewer),
        lambda name: corrections.mark_unchecked(document.pk, name, unchecked=chance.random() < 0.5, user=reviewer),
        lambda name: take_back(document.pk, name, user=admin, reason="Look again."),
        *[lambda _: corrections.undo(document.pk, user=reviewer)] * 2,
    ]
    seen = set()
    for _ in range(60):
        with suppress(ConflictError):  # there is nothing to undo
            chance.choice(edits)(chance.choice(terms))
        rows = {each.name: each for each in document.field_values.all()}
        revenue, income, cash = (rows[name].current.amount for name in terms)
        costs = None if None in (revenue, income) else revenue - income
        cover = round(costs / cash, 8) if cash and costs is not None else None
        assert (rows["costs"].current.amount, rows["cover"].current.amount) == (costs, cover)
        unchecked = any(rows[name].unchecked for name in terms)
        flagged = any(rows[name].needs_attention for name in terms) and not unchecked
        assert (rows["cover"].unchecked, rows["cover"].needs_attention) == (unchecked, flagged)
        seen |= {("blank", cover is None), ("unchecked", unchecked), ("flagged", flagged)}
    assert len(seen) == 6


def test_a_formula_has_its_terms_evidence_and_takes_no_write(document, reviewer):
    api, path = Api(reviewer), f"/documents/{document.pk}"
    fields = api.ok("GET", path)["fields"]
    costs, place = fields["costs"], {"page": fields["cash"]["page"], "boxes": [fields["cash"]["box"]]}
    assert (costs["value"], costs["box"], costs["origin"]) == (COSTS, fields["revenue"]["box"], "formula")
    assert (costs["formula"], fields["cash"]["formula"]) == ("revenue - operating_income", None)

    refused = [
        api.call("PUT", f"{path}/fields/costs", {"value": "1"}),
        api.call("PUT", f"{path}/fields/costs", {"value": None}),
        api.call("POST", f"{path}/fields/costs/capture", place),
        api.call("POST", f"{path}/approve", {"unchecked": ["costs"]}),
    ]
    assert all(each.status_code == 422 and b"Operating income" in each.content for each in refused)
    with pytest.raises(InvalidInputError, match="is worked out as"):
        corrections.set_note(document.pk, "costs", "A note.", user=reviewer)
    with pytest.raises(InvalidInputError, match="is worked out as"):
        corrections.mark_unchecked(document.pk, "costs", unchecked=True, user=reviewer)
    assert api.ok("POST", f"{path}/fields/costs/accept")["fields"]["costs"] == costs
    assert api.call("POST", f"{path}/undo").status_code == 409


def test_a_failed_check_of_a_formula_flags_its_terms_and_only_they_need_a_keystroke(inbox, admin, reviewer):
    define(admin, "costs", "revenue - operating_income")
    catalog.add_rule(DocumentType.objects.get(name="annual_report"), "costs < cash", user=admin)
    document = inbox.ready()
    assert (row(document, "costs").needs_attention, document.open_flags) == (True, 3)
    assert not store_proposals(document, {"revenue": row(document, "revenue").proposed})

    corrections.accept(document.pk, ["revenue", "cash"], user=reviewer)
    assert row(document, "costs").current.doubts == ("It is worked out from Operating income, which is flagged.",)
    document = corrections.accept(document.pk, ["operating_income"], user=reviewer)
    assert (row(document, "costs").needs_attention, document.open_flags) == (False, 0)


def test_an_approved_formula_is_passed_on_and_neither_teaches_nor_counts(inbox, document, reviewer, admin):
    type_in(document, "operating_income", "8600000000", reviewer)
    approve(document, reviewer, unchecked=["cash"])
    inbox.run_jobs()

    api = Api(admin)
    lineage = api.ok("GET", f"/documents/{document.pk}/fields/costs/lineage")
    assert [each["value"] for each in lineage["worked_out_from"]] == ["86400000000", "8600000000"]
    assert [each["text"] for each in lineage["terms"]] == ["$86,400", "8,600"]
    assert "value.corrected" in [each["action"] for each in lineage["events"]]
    sheet = api.call("GET", "/exports/values.csv").getvalue().decode("utf-8-sig")
    exported = {each["field"]: each for each in csv.DictReader(io.StringIO(sheet))}
    assert (exported["costs"]["value"], exported["costs"]["printed"]) == ("77800000000", "$86,400; 8,600")
    assert [exported[name]["unchecked"].lower() for name in ("costs", "cover")] == ["false", "true"]
    filing, tally = Filing.objects.get(), Tally.objects.get()
    assert {"costs", "cover"}.isdisjoint([*filing.specs, *filing.approved, *tally.checked])
    assert tally.wrong == ["operating_income"]
    fact = {"field": "costs", "doc_type": "annual_report", "rule": {"kind": "absent"}, "reason": "To try."}
    assert b"worked out by a formula" in api.call("POST", "/facts", fact).content


def test_a_second_review_is_blind_to_a_formula_and_disputes_only_its_terms(document, reviewer, admin, make_user):
    DocumentType.objects.update(second_review=SecondReview.ALWAYS)
    type_in(document, "operating_income", "8600000000", reviewer)
    approve(document, reviewer, unchecked=["cash"])
    assert (row(document, "costs").text, row(document, "cover").unchecked) == (COSTS, False)

    assert approve(document, make_user("second")).stage == Stage.SETTLEMENT
    assert {each.name for each in document.field_values.filter(disputed=True)} == {"operating_income", "cash"}
    assert row(document, "costs").needs_attention

    type_in(document, "operating_income", "8600000000", admin)
    corrections.accept(document.pk, ["cash"], user=admin)
    assert decisions.approve(document.pk, user=admin, override_reason="Checked.").status == Status.APPROVED
    assert (values(document)["costs"], document.reviews.earliest("id").rechecked) == ("77800000000", 11)


def test_a_changed_formula_moves_waiting_documents_at_once_and_approved_ones_when_reopened(inbox, document, admin):
    approve(document, admin)
    waiting = inbox.ready(issuer="Other Corp")

    define(admin, "costs", "cash * 2")
    define(admin, "spare", "cover + 1")
    assert [values(waiting)[name] for name in ("costs", "cover", "spare")] == ["18700000000", "2", "3"]
    assert get_document(waiting.pk).edited_version > waiting.version
    inbox.run_jobs()
    assert (values(document)["costs"], row(document, "costs").formula) == (COSTS, "revenue - operating_income")
    assert list(value_faults()) == []

    decisions.reopen(document.pk, user=admin, reason="The formula changed.")
    assert values(document) == values(waiting)


def test_a_correction_waits_while_its_field_has_a_formula(inbox, document, reviewer, admin):
    type_in(document, "operating_income", "8600000000", reviewer)

    define(admin, "operating_income", "revenue / 2")
    inbox.run_jobs()
    assert values(document)["costs"] == "43200000000"
    assert not Episode.objects.filter(field="operating_income", status="draft").exists()
    with pytest.raises(ConflictError, match="nothing to undo"):
        corrections.undo(document.pk, user=reviewer)

    define(admin, "operating_income", "")
    assert values(document)["costs"] == "77800000000"
    corrections.undo(document.pk, user=reviewer)
    assert values(document)["costs"] == COSTS

    define(admin, "costs", "")
    assert (values(document)["cover"], row(document, "cover").needs_attention) == (None, True)


def test_an_approved_value_that_was_read_stays_when_its_field_gets_a_formula(inbox, document, admin):
    approve(document, admin)
    define(admin, "cash", "revenue / 2")
    later = inbox.ready(issuer="Other Corp")
    approve(later, admin)
    define(admin, "cash", "")
    inbox.run_jobs()

    assert (values(document)["cash"], values(later)["cash"]) == ("9350000000", "43200000000")
    assert list(value_faults()) == []
    decisions.reopen(later.pk, user=admin, reason="Read it.")
    inbox.run_jobs()
    assert (values(later)["cash"], values(later)["cover"]) == ("9350000000", values(document)["cover"])


def test_a_formula_that_is_listed_before_its_term_waits_for_it(document, admin):
    text = "Label,Type,Formula\nStock cover,Money,Stock / Cash\nStock,Money,"
    Api(admin).ok("POST", "/document-types/annual_report/field-list", {"text": text})
    assert (values(document)["stock_cover"], row(document, "stock_cover").needs_attention) == (None, True)

    type_in(document, "stock", "4675000000", admin)
    assert values(document)["stock_cover"] == "0.5"


def test_another_type_has_its_own_formulas(inbox, document, reviewer, admin):
    define(admin, "costs", "cash + 1", doc_type="quarterly_report")

    type_and_issuer.identify_as(document.pk, user=reviewer, doc_type="quarterly_report")
    inbox.run_jobs()

    assert (values(document)["costs"], "cover" in values(document)) == ("9350000001", False)


def test_an_import_works_a_formula_out_and_leaves_the_sheets_value(inbox, document, admin):
    content = b"file,revenue,operating_income,costs\nfiling.pdf,86400000000,8600000000,5\n"

    sheet, preview = importing.preview(io.BytesIO(content), name="history.csv", user=admin)
    assert (values(document)["costs"], preview.problems) == (COSTS, [])
    assert "Costs: it is worked out" in preview.ignored_rows[0]
    importing.confirm(sheet, user=admin, despite_objections=[document.pk])
    inbox.run_jobs()

    assert get_document(document.pk).status == Status.APPROVED
    costs, cover = row(document, "costs"), row(document, "cover")
    assert (costs.current.amount, costs.unchecked, cover.unchecked) == (Decimal(77800000000), False, True)
