import pytest

from extraction.geometry import WHOLE_PAGE, Box
from extraction.lessons.dragging import dragged_rows, dragged_table
from tests.extraction.lessons.columns.teaching import AMOUNTS, millions, report
from tests.extraction.lessons.columns.test_taught_tables import BEFORE, ITEMS, blocks, down, order


def dragged(document, page, box, spec):
    layout = dragged_table(document, page, box, spec).layouts[0]
    return layout, dragged_rows(document, "annual_report", page, box, spec, layout.direction, layout.guess)


def texts(rows):
    return [tuple(cell.text for cell in row.cells.values()) for row in rows]


def test_a_box_round_part_of_a_table_gives_its_rows_with_evidence_and_scale(room):
    document = room.open(report(2023, down(2023, BEFORE)))

    layout, rows = dragged(document, 2, Box(0, 0.13, 1, 0.225), AMOUNTS)

    assert [column.heading for column in layout.columns] == ["Name", "Heading above", "2023", "2022"]
    assert [layout.columns[0].cells[index] for index in layout.totals] == ["Eliminations", "Total"]
    assert texts(rows) == millions(**BEFORE)
    assert rows[0].cells["amount"].evidence.figure.text == "4,312"


def test_blocks_and_columns_of_text_and_dates_are_guessed(room):
    pages, items = order([("A-17", "Oak shelf", 25, 1, 120.5), ("B-204", "Brass hinge", 14, 4, 14.25)])
    document = room.open(report(2023, blocks(2023, BEFORE), *pages))

    assert texts(dragged(document, 2, WHOLE_PAGE, AMOUNTS)[1]) == millions(**BEFORE)
    assert texts(dragged(document, 3, WHOLE_PAGE, ITEMS)[1]) == items


@pytest.mark.parametrize(
    ("page", "direction", "naming", "message"),
    [
        (1, "down", {"name": 0}, "no table in that box"),
        (9, "down", {"name": 0}, "no page 9"),
        (2, "sideways", {"name": 0}, "that way round"),
        (2, "down", {"name": 0, "amount": 9}, "not in the table, or not in the box"),
        (2, "down", {"amount": 2}, "which printed column is Name"),
    ],
)
def test_a_drag_that_cannot_be_read_says_why(room, page, direction, naming, message):
    document = room.open(report(2023, down(2023, BEFORE)))

    with pytest.raises(ValueError, match=message):
        dragged_rows(document, "annual_report", page, WHOLE_PAGE, AMOUNTS, direction, naming)
