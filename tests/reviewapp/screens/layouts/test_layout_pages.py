"""Layouts on the screens and in the API."""

from django.urls import reverse

from memory.models import Layout
from reviewapp.audit.models import Event
from reviewapp.catalog.models import DocumentType, SecondReview
from reviewapp.workflow import decisions
from tests.documents import Api, row
from tests.memory.layouts.desk import ALDER, BIRCH, CEDAR, DAMSON, TYPE, Desk, under
from tests.team import words_of


def test_a_layout_is_listed_pictured_and_named_on_its_forms_until_its_last_approval_is_withdrawn(team, browsing):
    desk, api = Desk(team), Api(team.admin)
    newest = desk.teach(ALDER, ALDER, BIRCH)
    known, new = desk.receive(CEDAR)[0], desk.receive(ALDER, under)[0]
    layout = Layout.objects.get()

    listed = {each["id"]: each for each in api.ok("GET", "/documents")["items"]}
    for document, wanted in ((newest, layout), (known, layout), (new, None)):
        shown = api.ok("GET", f"/documents/{document.pk}")
        for each in (shown, listed[str(document.pk)]):
            assert (each["layout_id"], each["has_new_layout"]) == (wanted and wanted.pk, not wanted)
        assert str(wanted or "New layout") in words_of(browsing.get(reverse("review:document", args=[document.pk])))

    counts = "3 approved documents · 2 senders · 1 fact Last seen just now · 67% right at first pass"
    assert f"Hire note {layout} {counts}" in words_of(browsing.get(reverse("layouts:list")))
    page = browsing.get(reverse("layouts:show", args=[layout.pk]))
    box = row(newest, "reference").current.evidence.figure.box
    assert f'<svg x="{box.left:.2%}" y="{box.top:.2%}"' in page.text
    assert all(each in words_of(page) for each in ("is right of “Agreement:”. Active", f"{ALDER}2 documents"))
    shown = api.ok("GET", f"/layouts/{layout.pk}")
    assert (shown["example"], shown["suggestions"]) == (str(newest.pk), [])
    assert shown["places"] == [{"field": "reference", "page": 1, "box": list(box)}]
    senders = api.ok("GET", f"/layouts/{layout.pk}/senders")["items"]
    assert [(each["name"], each["documents"]) for each in senders] == [(ALDER, 2), (BIRCH, 1)]
    assert api.ok("GET", f"/layouts/{layout.pk}/documents")["items"][0]["id"] == str(newest.pk)

    desk.finish(new, ALDER, reference=row(new, "reference").text)
    other = api.ok("GET", f"/layouts?doc_type={TYPE}")["items"][1]
    assert "under “Agreement no.”" in api.ok("GET", f"/layouts/{other['id']}")["suggestions"][0]["sentence"]
    assert api.call("PATCH", f"/layouts/{other['id']}", {"name": layout.name.upper()}).status_code == 409
    decisions.reopen(new.pk, user=team.admin, reason="Wrong depot.")
    team.run_jobs()
    assert [each["id"] for each in api.ok("GET", "/layouts")["items"]] == [layout.pk]
    assert "nothing to picture" in words_of(browsing.get(reverse("layouts:show", args=[other["id"]])))


def test_a_chosen_name_is_audited_and_outlasts_learning_and_a_blind_review_shows_nowhere(team, browsing):
    desk, api = Desk(team), Api(team.admin)
    desk.teach(ALDER)
    layout = Layout.objects.get()
    for name in ("", "—", "x" * 121):
        assert api.call("PATCH", f"/layouts/{layout.pk}", {"name": name}).status_code == 422
    browsing.post(reverse("layouts:rename", args=[layout.pk]), {"name": " <b>HireSoft</b>  4 "})
    desk.teach(BIRCH)

    assert api.ok("GET", f"/layouts/{layout.pk}")["name"] == "<b>HireSoft</b> 4"
    assert Event.objects.get(action="layout.renamed").details == {"was": layout.name, "name": "<b>HireSoft</b> 4"}
    assert "Layout renamed" in words_of(browsing.get(reverse("audit:log")))

    DocumentType.objects.filter(name=TYPE).update(second_review=SecondReview.ALWAYS)
    assert desk.teach(DAMSON, prefix="D", first=300).stage == "second"
    page = browsing.get(reverse("layouts:show", args=[layout.pk]))
    assert "2 approved documents" in words_of(page)
    assert not any(each in page.text for each in ("<b>", DAMSON, "Docket"))
