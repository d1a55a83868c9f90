from dataclasses import replace

from extraction.fields import TableSpec
from reviewapp.screens.memory.column_cells import compared_cells
from tests.tables import COLUMNS

REGIONS = TableSpec("regions", "Regions", COLUMNS, ("region",))
SALES, BUILT_IN = REGIONS.column_fields[1], replace(REGIONS, built_in=True).column_fields[1]


def test_a_wrong_cell_is_shown_however_many_others_were_fixed():
    before, after, approved = (
        "; ".join(f"Region {number}: {last if number == 9 else first}" for number in range(10))
        for first, last in ((1, 1), (2, 3000), (2, 2))
    )
    compared = compared_cells(SALES, [before, after, approved])
    assert (compared.rows[0], len(compared.rows), compared.more) == (("Region 9", ["1", "3,000", "2"]), 5, 5)
    assert compared_cells(SALES, [None, after, approved]).rows == [("Region 9", ["No such row", "3,000", "2"])]


def test_rows_without_names_are_lined_up_round_one_that_is_missing():
    assert compared_cells(BUILT_IN, ["1; 3; none", "1; 2; 3; 4"]).rows == [
        ("Row 2", ["No such row", "2"]),
        ("Row 4", ["–", "4"]),
    ]


def test_rows_that_only_moved_are_said_to_differ():
    compared = compared_cells(SALES, ["Asia: 1; Europe: 2", "Europe: 2; Asia: 1"])
    assert (compared.rows, compared.differs_otherwise) == ([], True)
