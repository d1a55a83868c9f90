"""Label and region facts are edited, scoped, expired and recalled like any other."""

import re

import pytest
from django.urls import reverse

from memory.models import Fact, Issuer, Layout
from reviewapp.audit.models import Event
from reviewapp.documents.lookup import get_document
from reviewapp.memory_admin.lesson_values import unrecalled_versions
from reviewapp.tallies.models import Mistake
from reviewapp.workflow import issuers
from reviewapp.workflow.type_and_issuer import identify_as
from tests.documents import Api, row, type_in
from tests.filings import grid
from tests.memory.layouts.desk import ALDER, BIRCH, CEDAR, DAMSON, TYPE, Desk, machine, under
from tests.reviewapp.memory_admin.recalling import check, recall, resting
from tests.team import proposed, words_of

pytestmark = pytest.mark.usefixtures("word_embedder")


@pytest.fixture
def desk(team):
    return Desk(team)


@pytest.fixture
def api(admin):
    return Api(admin)


def save(browsing, address, **changes):
    """Tests the form as it is shown, with these changes, and saves it. A change to None leaves the input out."""
    forms = browsing.get(address).context["forms"]
    shown = {each.html_name: each.value() for form in (forms.rule, forms.scope, forms.subject or ()) for each in form}
    changes = {name.replace("rule_", "rule-"): value for name, value in changes.items()}
    sent = {name: value for name, value in (shown | changes).items() if value is not None}
    tested = browsing.post(address, sent | {"step": "test"})
    tried = re.search(r'name="tried" value="(\w+)"', tested.text)
    return browsing.post(address, sent | {"step": "save", "tried": tried[1]}) if tried else tested


def reference(team, document):
    return row(team.settled(document), "reference").text


def test_every_place_that_words_a_facts_scope_names_its_layout(desk, api, browsing):
    desk.teach(ALDER, ALDER)
    fact, layout = Fact.objects.get(), Layout.objects.get()
    pages = [
        "/inbox",
        f"/memory?layout={layout.pk}",
        f"/memory?q=layout+{layout.pk}",
        f"/memory/facts/{fact.pk}/versions/1",
        f"/issuers/{Issuer.objects.get(name=ALDER).pk}",
        "/audit/",
    ]
    for address in pages:
        assert all(each in words_of(browsing.get(address)) for each in (layout.name, fact.sentence)), address
    page = words_of(browsing.get(f"/memory/facts/{fact.pk}"))
    assert f"Every issuer · Hire note · {layout}" in page
    assert "right for 2 of 2 documents" in page
    assert "did not teach it" not in page.lower()
    notice = Event.objects.get(action="fact.awaiting_decision").details
    shown = api.ok("GET", f"/facts/{fact.pk}")
    for each in (notice, shown, shown["versions"][0]):
        assert (each["layout"], each["layout_id"]) == (layout.name, layout.pk)
    for items in ("facts", "episodes"):
        assert [bool(api.ok("GET", f"/{items}?layout_id={pk}")["count"]) for pk in (layout.pk, 0)] == [True, False]


def test_a_layouts_fact_is_edited_narrowed_excepted_rolled_back_and_expired_on_its_layout(desk, team, api, browsing):
    desk.teach(ALDER, BIRCH, CEDAR)
    fact, (waiting, n), (stranger, m) = Fact.objects.get(), desk.receive(ALDER), desk.receive(DAMSON)
    path, edit, learned = f"/facts/{fact.pk}", reverse("memory:edit", args=[fact.pk]), fact.version

    save(browsing, edit, rule_label="Docket:", layout=None)
    assert (api.ok("GET", path)["scope"], reference(team, waiting)) == ("layout", f"D{300 + n}")
    narrowed = api.ok("PATCH", path, {"scope": {"issuer_id": waiting.issuer_id}})
    assert (narrowed["scope"], narrowed["layout_id"], narrowed["doc_type"]) == ("issuer", fact.layout_id, TYPE)
    assert (reference(team, waiting), reference(team, stranger)) == (f"D{300 + n}", f"A{7000 + m}")
    assert api.ok("PATCH", path, {"scope": {"doc_type": TYPE, "layout_id": None}})["scope"] == "doc_type"
    assert f"{ALDER} · Hire note · {fact.layout} →" in words_of(browsing.get(f"/memory{path}/versions"))
    assert api.ok("POST", f"{path}/roll-back", {"to": learned})["layout_id"] == fact.layout_id
    assert reference(team, waiting) == f"A{7000 + n}"

    for wrong in ({"rule": {"kind": "absent"}}, {"scope": {"doc_type": "other"}}, {"scope": {"layout_id": 0}}):
        assert api.call("PATCH", path, wrong).status_code == 422
    api.ok("PUT", f"{path}/exceptions/{stranger.issuer_id}")
    assert reference(team, stranger) is None

    assert not proposed(waiting, "reference").doubts
    api.ok("POST", f"{path}/expire")
    assert proposed(team.settled(waiting), "reference").doubts
    assert api.ok("POST", f"{path}/reconfirm")["backtest"]["fixed"] == 3


def test_a_region_is_edited_and_a_label_written_in_a_form(desk, team, browsing):
    desk.teach_machine(ALDER, BIRCH)
    region, (waiting, n) = Fact.objects.get(), desk.receive(CEDAR)
    edit = reverse("memory:edit", args=[region.pk])
    assert "needs that layout" in words_of(save(browsing, edit, layout=""))

    save(browsing, edit, rule_right=90)
    edited = Fact.objects.get()
    assert (edited.lesson.box[2], edited.lesson.landmarks) == (0.9, region.lesson.landmarks)
    assert (edited.layout, reference(team, waiting)) == (region.layout, machine(n))

    desk.add_field("docket")
    write = f"{reverse('memory:write')}?layout={region.layout_id}"
    save(browsing, write, field="docket", rule_label="Docket", rule_side="right", rule_piece="whole", rule_occurrence=0)
    assert Fact.objects.get(field="docket").layout == region.layout
    assert row(team.settled(waiting), "docket").text == f"D{300 + n}"


def boxed(sender, n):
    """A third layout that prints the same label."""
    lines = [["PLANT TICKET", "", sender], *([f"{word}:", "none"] for word in ("Fuel", "Hours", "Tyres", "Keys"))]
    return grid([*lines, ["", "Agreement:", f"A{7000 + n}"]], [200, 300, 400], top=500)


@pytest.mark.parametrize("in_its_own_right", [False, True])
def test_a_recall_follows_a_lesson_to_the_layouts_that_had_it_as_a_guess(desk, team, browsing, in_its_own_right):
    if in_its_own_right:
        # It is corrected before the other layout has anything to offer.
        first, n = desk.receive(DAMSON, boxed)
        identify_as(first.pk, user=team.reviewer, doc_type=TYPE, issuer=DAMSON)
        type_in(team.settled(first), "reference", f"A{7000 + n}", team.reviewer)
    desk.teach(ALDER)
    if in_its_own_right:
        team.finish(first)
    suggested, filled = desk.teach(BIRCH), desk.teach(CEDAR, CEDAR)
    fact = Fact.objects.get(layout__filings__key=filled.pk)
    elsewhere = desk.teach(DAMSON, DAMSON, layout=boxed)
    guessed, waiting = desk.receive(ALDER, under)[0], desk.receive(ALDER)[0]
    twin = Fact.objects.exclude(pk=fact.pk).get()
    assert {suggested.pk, filled.pk, waiting.pk} <= resting(fact)
    assert (elsewhere.pk in resting(fact)) != in_its_own_right
    assert str(twin.layout) in words_of(check(team, browsing, fact))

    recall(team, fact)

    twin.refresh_from_db()
    assert twin.status == ("active" if in_its_own_right else "rejected")
    assert get_document(elsewhere.pk).status == ("approved" if in_its_own_right else "in_review")
    for each in (suggested, filled, waiting):
        assert (get_document(each.pk).status, reference(team, each)) == ("in_review", None)
    assert bool(reference(team, guessed)) == in_its_own_right
    assert not resting(fact)


def test_what_a_fact_gave_on_the_layouts_that_it_has_left_can_be_recalled(desk, team, api):
    rule = {"kind": "label", "label": "Agreement:"}
    fact = Fact.objects.get(pk=api.ok("POST", "/facts", {"field": "reference", "doc_type": TYPE, "rule": rule})["id"])
    kept, left = desk.teach(ALDER, ALDER), desk.teach(BIRCH, BIRCH, layout=boxed)
    layout = Layout.objects.get(filings__key=kept.pk)
    api.ok("PATCH", f"/facts/{fact.pk}", {"scope": {"layout_id": layout.pk}})

    assert left.pk in resting(fact, 1)
    assert kept.pk not in resting(fact, 1)
    assert unrecalled_versions(fact) == {1: 2}


def test_a_dashboard_says_that_a_fact_covers_an_error_only_on_its_layout(desk, api, browsing):
    desk.teach(ALDER, ALDER, ALDER)
    Mistake.objects.update(repeated=True)
    board = reverse("dashboards:board", args=["repeats"])
    assert "An active fact now covers it" in words_of(browsing.get(board))

    desk.finish(desk.receive(ALDER, under)[0], ALDER, reference="Southern yard")
    page = browsing.get(board)
    assert "covers it" not in words_of(page)
    assert f"layout={Layout.objects.latest('pk').pk}" in page.text


def test_a_layouts_facts_follow_a_merge_and_their_fields_label_and_removal(desk, team, api, browsing):
    desk.teach(ALDER, BIRCH)
    alder, birch = (Issuer.objects.get(name=name) for name in (ALDER, BIRCH))
    issuers.merge_issuers(source=birch, target=alder, user=team.admin)
    field = f"/document-types/{TYPE}/fields/reference"
    api.ok("PATCH", field, {"label": "Contract"})
    team.run_jobs()
    fact = Fact.objects.get()
    assert (fact.sentence, fact.layout.issuer_count) == ("Contract is right of “Agreement:”.", 1)

    api.ok("DELETE", field)
    assert f"{fact.sentence} Resting" in words_of(browsing.get(reverse("layouts:show", args=[fact.layout_id])))
