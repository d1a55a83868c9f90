"""What memory makes of approved forms: their layouts, their type, their senders and the facts of each layout."""

import pytest

from extraction.fields import FieldType
from memory.facts import decisions as fact_decisions
from memory.layouts.senders import is_date_or_address
from memory.models import Fact, Finding, Layout
from reviewapp.administration import catalog
from reviewapp.workflow import decisions
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import row
from tests.filings import grid
from tests.memory.layouts.desk import ALDER, BIRCH, CEDAR, DAMSON, TYPE, Desk, under
from tests.team import proposed


@pytest.fixture
def desk(team):
    return Desk(team)


def remarks(document):
    return " ".join(remark["text"] for remark in document.remarks)


def test_one_approval_gives_waiting_forms_their_type_sender_and_value(desk, team):
    waiting, n = desk.receive(BIRCH, top=715)
    assert waiting.doc_type_id == "other"

    desk.teach(ALDER)

    waiting = team.settled(waiting)
    assert (waiting.doc_type_id, waiting.issuer.name, remarks(waiting)) == (TYPE, BIRCH, "")
    assert (row(waiting, "reference").text, row(waiting, "reference").needs_attention) == (f"A{7000 + n}", True)
    assert Layout.objects.get().name.startswith("Hire note")
    assert not Finding.objects.filter(kind="identity").exists()


def test_a_receiver_that_is_an_issuer_too_is_not_taken_for_the_sender(desk):
    desk.teach(ALDER, BIRCH)
    assert desk.receive(BIRCH, customer=ALDER)[0].issuer.name == BIRCH
    assert desk.receive(CEDAR, customer=ALDER)[0].issuer.name == CEDAR


def test_a_layouts_fact_is_trusted_on_its_layout_and_only_guesses_on_another(desk):
    desk.teach(ALDER, ALDER, ALDER)
    fact = Fact.objects.get()
    assert (fact.scope, fact.status) == ("layout", "active")
    assert fact.sentence.endswith(" is right of “Agreement:”.")
    assert not proposed(desk.receive(ALDER)[0], "reference").doubts
    assert proposed(desk.receive(BIRCH)[0], "reference").doubts

    other, n = desk.receive(ALDER, under)
    assert (other.doc_type_id, other.issuer.name) == (TYPE, ALDER)
    assert "similar words" in remarks(other)
    value = proposed(other, "reference")
    assert value.text == f"A{7000 + n}"
    assert "another layout" in value.doubts[0]

    desk.finish(other, ALDER, reference="Southern yard")
    fact.refresh_from_db()
    assert (fact.status, Layout.objects.count(), fact.contradictions.count()) == ("active", 2, 0)


def test_a_sender_that_fills_a_layout_otherwise_gets_a_fact_of_its_own(desk):
    desk.teach(ALDER, BIRCH, CEDAR)
    desk.teach(DAMSON, DAMSON, DAMSON, prefix="D", first=300)

    assert sorted(Fact.objects.values_list("issuer__name", "status"), key=str) == [(DAMSON, "active"), (None, "active")]
    (own, n), (other, m) = desk.receive(DAMSON), desk.receive(ALDER)
    assert (proposed(own, "reference").text, proposed(own, "reference").doubts) == (f"D{300 + n}", ())
    assert proposed(other, "reference").text == f"A{7000 + m}"


def test_a_value_that_is_printed_nowhere_only_flags_that_senders_next_form(desk):
    desk.teach(ALDER, BIRCH, CEDAR)
    desk.finish(desk.receive(ALDER)[0], ALDER, reference="Z999")

    document, n = desk.receive(ALDER)
    assert (row(document, "reference").text, row(document, "reference").flagged) == (f"A{7000 + n}", True)


def test_a_letterhead_that_is_corrected_to_another_issuer_teaches_that(desk):
    desk.teach(ALDER, layout=under)
    first, n = desk.receive("Zephyr Billing Inc")
    assert first.issuer.name == "Zephyr Billing Inc"
    desk.finish(first, BIRCH, reference=f"A{7000 + n}")

    assert desk.receive("Zephyr Billing Inc")[0].issuer.name == BIRCH


def test_a_rejected_fact_does_not_return_as_its_rival(desk, team):
    desk.add_field("day", FieldType.DATE)
    for sender in (ALDER, BIRCH):
        document, n = desk.receive(sender)
        desk.finish(document, sender, day=f"2024-03-{n % 9 + 13}")
    fact_decisions.reject(Fact.objects.get(field="day"), actor=team.admin)

    assert row(desk.receive(CEDAR)[0], "day").text is None


def test_two_boxes_that_always_agreed_flag_the_first_form_on_which_they_differ(desk):
    desk.add_field("day", FieldType.DATE)
    for sender in (ALDER, ALDER, ALDER):
        document, n = desk.receive(sender)
        desk.finish(document, sender, reference=f"A{7000 + n}", day=f"2024-03-{n % 9 + 13}")
    assert Fact.objects.get(field="day").status == "active"

    document, _ = desk.receive(ALDER, returned="28 March 2024")
    assert "now differs" in " ".join(proposed(document, "day").doubts)
    desk.finish(document, ALDER, day="2024-03-28")

    assert proposed(desk.receive(ALDER, returned="29 March 2024")[0], "day").text == "2024-03-29"


def test_a_value_without_a_label_is_found_by_its_place_though_the_page_shifts(desk):
    for sender, top in ((ALDER, 740), (BIRCH, 722)):
        document, n = desk.receive(sender, top=top)
        desk.finish(document, sender, reference=f"Excavator {'ABCDEFGHIJ'[n % 10] * 4}")
    assert (Fact.objects.get().kind, Fact.objects.get().support) == ("region", 2)

    document, n = desk.receive(CEDAR, top=758)
    assert row(document, "reference").text == f"Excavator {'ABCDEFGHIJ'[n % 10] * 4}"


def test_the_same_boxes_under_another_title_are_another_layout(desk):
    desk.teach(ALDER, ALDER, ALDER)
    document, _ = desk.receive(ALDER, title="CREDIT ADVICE")
    assert "Please check" in remarks(document)
    assert proposed(document, "reference").doubts


def test_a_rejected_fact_does_not_return_as_a_guess(desk, team):
    desk.teach(ALDER, BIRCH)
    desk.teach(CEDAR, layout=under)
    fact_decisions.reject(Fact.objects.get(), actor=team.admin)
    assert row(desk.receive(ALDER)[0], "reference").text is None


@pytest.mark.parametrize("learns_in_between", [True, False])
def test_a_form_that_is_given_another_type_leaves_nothing_of_itself_in_the_old(desk, team, learns_in_between):
    approved = desk.teach(ALDER)
    catalog.add_type(name="docket", label="Docket", user=team.admin)
    decisions.reopen(approved.pk, user=team.admin, reason="It is no hire note.")
    if learns_in_between:
        team.run_jobs()
    identify_as(approved.pk, user=team.reviewer, doc_type="docket")
    team.run_jobs()

    layout = Layout.objects.get()
    assert (layout.words, layout.labels, layout.title) == ({}, [], "")
    assert desk.receive(BIRCH)[0].doc_type_id == "other"


def test_a_page_that_shares_few_words_is_only_offered_the_type(desk, team):
    desk.teach(ALDER)
    lines = [["Customer", "Depot"], *([f"Seedling {word}", "potted"] for word in ("elm", "fig", "oak", "yew", "ash"))]
    document = team.receive_pages([grid([*lines, ["Nursery", "Collected"]], [60, 300])])
    assert (document.doc_type_id, [each.get("doc_type") for each in document.remarks]) == ("other", [TYPE])


def test_a_date_or_an_address_is_no_name_or_title():
    assert all(map(is_date_or_address, ["Print Date 05/21/20", "125 West 55th St", "Conway, SC 29526", "3 May 2024"]))
    assert not any(map(is_date_or_address, ["2024 Capital Call Notice", "3M Company", "Trading update 3 May 2024"]))
