from extraction.layout.marks import Mark
from memory.layouts.placing import _title


def test_a_town_that_forms_share_by_chance_is_not_their_title():
    page = [
        Mark("Bill", 0.1, 0.08, 0.13, 1.3),
        Mark("Alder Toys", 0.1, 0.26, 0.17),
        Mark("CAWDLE", 0.1, 0.279, 0.16, 1.4),
    ]
    assert _title([page[1:]], []) == ""
    assert _title([page, page], []) == "Bill"
