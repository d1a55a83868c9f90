from memory.models import Finding
from reviewapp.catalog.lookup import fields_of
from tests.documents import Api, row, values
from tests.reviewapp.screens.filings import box_of, post, save
from tests.tables import switch

INVENTORIES, PLANT = "balance_sheet.2", "balance_sheet.3"


def test_a_line_fills_a_field_as_a_click_does_in_one_step_and_teaches_its_row(team, as_reviewer):
    switch(team.admin, "balance_sheet")
    for name in ("wages", "goods", "plant_and_equipment"):
        team.add_field(name)
    document, api = team.next_filing(), Api(team.reviewer)
    path = f"/documents/{document.pk}"

    def likeliest(cell):
        return api.ok("GET", f"{path}/cells/{cell}/likely-fields")["fields"]

    assert likeliest(f"{PLANT}.line")[:3] == ["plant_and_equipment", "wages", "goods"]
    assert likeliest("balance_sheet.4.amount")[0] == "total_assets"
    assert "period_end" not in likeliest(f"{PLANT}.line")

    box = box_of(document, 3, "5,120")
    save(
        as_reviewer,
        document,
        "goods",
        kind="picked",
        picks=[{"page": 3, "box": [box.left, box.top, box.right, box.bottom]}],
    )
    clicked = row(document, "goods").current
    post(as_reviewer, document, "undo")
    assert post(as_reviewer, document, "from_cell", "goods", cell=f"{INVENTORIES}.line").status_code == 200
    assert row(document, "goods").current == clicked
    post(as_reviewer, document, "undo")
    assert values(document)["goods"] is None

    for name, cell, status in (
        ("period_end", f"{PLANT}.line", 422),
        ("goods", "balance_sheet.99.line", 404),
        ("goods", "cash", 404),
    ):
        assert api.call("POST", f"{path}/fields/{name}/from-cell", {"cell": cell}).status_code == status
    api.ok("POST", f"{path}/fields/goods/from-cell", {"cell": f"{INVENTORIES}.amount"})
    team.finish(document)
    assert Finding.objects.filter(field="goods", kind="row").exists()
    assert values(team.next_filing(figures={"inventory": 6001}))["goods"] == "6001000000"


def test_only_an_admin_who_may_edit_the_document_adds_a_field_from_a_line(team, as_reviewer, browsing):
    switch(team.admin, "balance_sheet")
    Api(team.admin).ok("PATCH", "/document-types/annual_report/fields/cash", {"group": "Assets"})
    document, before = team.next_filing(), fields_of("annual_report")

    def add(client, label="Goods"):
        return post(client, document, "new_field", f"{INVENTORIES}.line", label=label).status_code

    assert "A new field" not in post(as_reviewer, document, "offers", f"{INVENTORIES}.line").text
    assert (add(as_reviewer), add(browsing, " "), add(browsing, "revenue")) == (403, 422, 409)
    post(as_reviewer, document, "claim")
    assert (add(browsing), fields_of("annual_report")) == (409, before)

    post(as_reviewer, document, "release")
    assert add(browsing) == 200
    assert values(document)["goods"] == "5120000000"
    assert document.doc_type.placements.get(field="goods").group == "Assets"
