import pytest

from extraction.lessons.find.periods import OTHER_PERIOD
from extraction.lessons.kinds import Place, RowDescription, RowLesson
from tests.extraction.lessons.teaching import MILLION, approved, report
from tests.filings import Sheet

BONDS = {2022: 1217, 2023: 1386, 2024: 1425}
DATED_BY = ["sentence", "title", "columns"]


def holdings(year, dated_by, title="Investments"):
    """A note's table for one year, with columns that are not periods."""
    rows = [
        (label, f"{BONDS[year] + step:,}", f"{BONDS[year] + step + 12:,}")
        for label, step in (("Corporate bonds", 0), ("Time deposits", 310), ("Money market funds", 745))
    ]
    sentence = [f"Our holdings consisted of the following as of December 31, {year}:"] * (dated_by == "sentence")
    columns = [f"{year}\n{name}" if dated_by == "columns" else name for name in ("Cost", "Fair value")]
    title = f"Investments held in {year}" if dated_by == "title" else title
    return Sheet(title, columns, rows, [*sentence, "(in millions)"])


def filing(year, *tables):
    return report(year, extra_pages=tables)


@pytest.mark.parametrize("history", [(), approved("money", BONDS[2023] * MILLION)], ids=["alone", "with history"])
@pytest.mark.parametrize("dated_by", DATED_BY)
def test_last_years_copy_of_a_table_is_passed_over_wherever_it_stands(room, dated_by, history):
    taught = room.correct(filing(2023, holdings(2023, dated_by), holdings(2022, dated_by)), "money", 1386 * MILLION)
    value = room.read(filing(2024, holdings(2023, dated_by), holdings(2024, dated_by)), "money", taught, history)
    assert (value.amount, value.doubts) == (1425 * MILLION, ())


@pytest.mark.parametrize("dated_by", DATED_BY)
def test_a_table_that_is_printed_only_for_last_year_is_never_read_unflagged(room, dated_by):
    taught = room.correct(filing(2023, holdings(2023, dated_by)), "money", 1386 * MILLION)
    assert OTHER_PERIOD in room.read(filing(2024, holdings(2023, dated_by)), "money", taught).doubts


@pytest.mark.parametrize("dated_by", DATED_BY)
def test_a_lesson_taught_on_last_years_table_goes_on_reading_last_years(room, dated_by):
    taught = room.correct(filing(2023, holdings(2023, dated_by), holdings(2022, dated_by)), "money", 1217 * MILLION)
    value = room.read(filing(2024, holdings(2023, dated_by), holdings(2024, dated_by)), "money", taught)
    assert (value.amount, value.doubts) == (1386 * MILLION, ())


def test_a_lesson_taught_on_last_years_table_does_not_read_the_same_year_again_unflagged(room):
    taught = room.correct(filing(2023, holdings(2022, "sentence")), "money", 1217 * MILLION)
    history = approved("money", 1217 * MILLION)
    assert room.read(filing(2024, holdings(2022, "sentence")), "money", taught, history).needs_attention


def test_a_column_beside_last_years_figure_in_last_years_table_is_no_comparative(room):
    lesson = RowLesson((RowDescription("Corporate bonds", Place(title="Pension plans")),))
    pages = filing(2024, holdings(2023, "columns"))
    assert room.read(pages, "money", [lesson], approved("money", (1386 + 12) * MILLION)).text is None


def test_last_periods_figure_in_one_of_two_undated_tables_is_flagged(room):
    def undated(year, title):
        return ["Notes", "to", "the", "accounts", "of the group", holdings(year, None, title)]

    taught = room.correct(filing(2023, undated(2023, "Investments")), "money", 1386 * MILLION)
    pages = filing(2024, undated(2023, "Investments"), undated(2024, "Treasury"))
    value = room.read(pages, "money", taught.explanations[0].lessons, approved("money", 1386 * MILLION))
    assert (value.needs_attention, value.runners_up[0].amount) == (True, 1425 * MILLION)


def test_the_table_whose_comparative_ties_beats_a_look_alike(room):
    def costs(title, year, interest, before, others=("Bank fees", "Other charges")):
        rows = [("Interest expense", interest, before), *((label, "31", "28") for label in others)]
        return Sheet(title, [str(year), str(year - 1)], rows, ["(in millions)"])

    taught = room.correct(filing(2023, costs("Finance costs", 2023, "357", "322")), "money", 357 * MILLION)
    recast = costs("Sundry items", 2024, "448", "357", ("Donations", "Write-downs"))
    pages = filing(2024, costs("Joint ventures", 2024, "129", "114"), recast)
    assert room.read(pages, "money", taught, approved("money", 357 * MILLION)).amount == 448 * MILLION


def test_a_note_under_a_table_with_other_columns_is_read_under_its_own_years(room):
    def expenses(year, *interest):
        rows = [("Interest expense", *interest), ("Interest income", "(80)", "(70)", "(50)")]
        return Sheet("Other expense", [str(year - back) for back in range(3)], rows, ["(in millions)"])

    def under_another_table(canvas):
        rows = [("Severance", "45"), ("Site closures", "54"), ("Total", "99")]
        below = Sheet("Restructuring", ["2022"], rows, ["(in millions)"]).draw(canvas)
        expenses(2024, "448", "357", "322").draw(canvas, right=520, top=below - 16)

    taught = room.correct(filing(2023, expenses(2023, "357", "322", "199")), "money", 357 * MILLION)
    value = room.read(filing(2024, under_another_table), "money", taught, approved("money", 357 * MILLION))
    assert (value.amount, value.doubts) == (448 * MILLION, ())
