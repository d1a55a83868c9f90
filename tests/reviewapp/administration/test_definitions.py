import pytest

from reviewapp.catalog.lookup import fields_of
from tests.documents import Api
from tests.reviewapp.screens.catalog.test_fields import post
from tests.team import words_of

TYPE = "/document-types/claim"
FIELDS = f"{TYPE}/fields"


@pytest.fixture
def api(admin):
    api = Api(admin)
    api.ok("POST", "/document-types", {"name": "claim", "label": "Claim"})
    return api


def add(api, name, kind="money", **more):
    return api.ok("POST", FIELDS, {"name": name, "label": name.capitalize(), "type": kind, **more})


def order(api):
    return " ".join(f"{each['group']}:{each['name']}" for each in api.ok("GET", TYPE)["fields"])


def test_a_groups_fields_stand_together_through_every_change(api, browsing):
    for name, group in (("a", "One"), ("b", "Two"), ("c", "one"), ("d", None), ("e", "Two")):
        add(api, name, group=group)
    assert order(api) == ":d One:a One:c Two:b Two:e"
    api.ok("PATCH", f"{FIELDS}/a", {"group": "Two"})
    assert order(api) == ":d One:c Two:b Two:e Two:a"

    places = [{"name": "a"}, {"name": "c"}, {"name": "e"}, {"name": "d", "group": "One"}, {"name": "b", "group": ""}]
    for faulty, status in ((places[1:], 409), ([*places, places[0]], 422), ([*places, {"name": "z"}], 409)):
        assert api.call("PUT", f"{TYPE}/field-order", {"fields": faulty}).status_code == status
    api.ok("PUT", f"{TYPE}/field-order", {"fields": places})
    assert order(api) == ":b Two:a Two:e One:c One:d"
    api.ok("DELETE", f"{FIELDS}/a")
    add(api, "a")
    assert order(api) == ":b Two:a Two:e One:c One:d"
    assert "One (C), Two (B, E, A) → Two (A, E), One (C, D)" in words_of(browsing.get("/audit/"))


def test_choices_and_formulas_are_checked_logged_and_kept_with_a_removed_field(api, browsing):
    add(api, "loss")
    assert add(api, "twice", formula="= Loss * 2")["formula"] == "loss * 2"
    assert add(api, "cause", "choice", choices=["Fire ", "Flood"])["choices"] == ["Fire", "Flood"]
    for name, change, cause in (
        ("loss", {"formula": "twice / 2"}, "circular"),
        ("loss", {"formula": "cause + 1"}, "“cause” is not a numeric field"),
        ("loss", {"choices": ["A", "B"]}, "Only a field of the type"),
        ("cause", {"choices": []}, "needs from 2"),
        ("cause", {"formula": "loss"}, "cannot have a formula"),
    ):
        refused = api.call("PATCH", f"{FIELDS}/{name}", change)
        assert (refused.status_code, cause in refused.json()["detail"]) == (422, True)
    assert api.ok("GET", f"{FIELDS}/loss/removal")["formulas"] == ["twice"]
    assert "The formula of “Twice” uses" in api.call("DELETE", f"{FIELDS}/loss").json()["detail"]

    post(browsing, "change_field", "claim", "cause", prefix="field-cause", label="Cause", choices="Fire\r\nHail")
    page = post(browsing, "add_field", "claim", prefix="new-field", label="Rest", type="money", formula="Twice − Loss")
    assert "Fire | Hail" in words_of(page) and "= Twice − Loss" in words_of(page)
    log = words_of(browsing.get("/audit/"))
    assert "Fire, Flood → Fire, Hail" in log and "Twice − Loss" in log

    before = fields_of("claim")
    for name in ("cause", "rest", "twice"):
        api.ok("DELETE", f"{FIELDS}/{name}")
    assert "is not a numeric field" in words_of(post(browsing, "bring_back_field", "claim", "rest"))
    for name in ("cause", "twice", "rest"):
        post(browsing, "bring_back_field", "claim", name)
    assert fields_of("claim") == before
