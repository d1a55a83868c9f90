from dataclasses import replace

import pytest

from extraction.brief import Reach
from extraction.lessons.apply_brief import advise
from extraction.lessons.columns.advice import taught_columns
from extraction.lessons.columns.joining import COLUMNS_DISAGREE, NOT_FOUND
from extraction.lessons.columns.taught_tables import (
    BY_COMPARATIVE,
    DOES_NOT_FOOT,
    MORE_LINES,
    NO_CELL,
    NOT_QUITE,
    REPRINTED,
)
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.signs import CONVENTION_CHANGED
from extraction.lessons.influence import FIRST_PLACE, SUGGESTED
from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import lesson_from_json
from extraction.lessons.learn.blame import wrong_result
from extraction.lessons.learn.merging import consensus
from extraction.lessons.printed.turning import turned
from extraction.lessons.sentences import describe
from extraction.lessons.table_parts import Direction
from extraction.statements.reading import Reading
from extraction.table_values import column_value
from extraction.values import Value
from tests.extraction.lessons.columns.teaching import AMOUNTS, doubts, millions, read, report, table, teach, texts
from tests.filings import Sheet, grid

BEFORE = {"Rivers": 4312, "Lakes": 2875, "Coasts": 1169}
AFTER = {"Rivers": 4577, "Inland Lakes": 3018, "Deltas": 642, "Coasts": 1254}
INTRODUCTION = "The following table gives the results of each of the Company's areas (in millions):"


def figures(*amounts):
    return [f"({-each:,})" if each < 0 else f"{each:,}" for each in amounts]


def before(name, earlier):
    return (earlier or {}).get(name, 1000 + 37 * len(name))


def down(year, areas, earlier=None, subject="Turnover", introduction=INTRODUCTION):
    rows = [(f"  {name} (1)", *figures(amount, before(name, earlier))) for name, amount in areas.items()]
    total = figures(sum(areas.values()) - 95, sum(before(name, earlier) for name in areas) - 80)
    assets = [(f"  {name}", *figures(3 * amount + 1, 77)) for name, amount in areas.items()]
    lines = [subject, *rows, ("  Eliminations", "(95)", "(80)"), ("Total", *total), "Assets", *assets]
    return Sheet("", [str(year), str(year - 1)], lines, [introduction])


def across(year, areas, earlier=None):
    def lines(amounts):
        turnover = figures(*amounts, sum(amounts))
        return [("  Turnover", *turnover), ("  Assets", *figures(*(3 * each + 1 for each in amounts), 9))]

    rows = [str(year), *lines(list(areas.values())), str(year - 1), *lines([before(each, earlier) for each in areas])]
    return Sheet("", [*(name.replace(" ", "\n") for name in areas), "Total"], rows, [INTRODUCTION])


def blocks(year, areas, earlier=None):
    rows = []
    for name, amount in (areas | {"Consolidated": sum(areas.values())}).items():
        rows += [f"{name}:", ("  Turnover", *figures(before(name, earlier), amount)), ("  Assets", "77", "81")]
    return Sheet("", [str(year - 1), str(year)], rows, [INTRODUCTION])


@pytest.mark.parametrize("layout", [down, across, blocks])
def test_next_years_table_is_read_though_rows_come_and_are_renamed(room, layout):
    advice = teach(room, report(2023, layout(2023, BEFORE)), millions(**BEFORE))
    pages = report(2024, ["Other matters"], layout(2024, AFTER))

    value = read(room, pages, advice)

    assert (texts(value), doubts(value)) == (millions(**AFTER), set())
    assert value.rows[0].cells["amount"].evidence.figure.page == 3
    assert [each.sentence for each in value.influences] == ["A fact."]
    again = teach(room, pages, millions(**AFTER))
    assert lesson_key(lesson_from_json(again[0].rule)) == lesson_key(lesson_from_json(advice[0].rule))


def test_a_lesson_reads_as_a_sentence_and_a_backtest_gives_the_same_cells(room):
    [advice] = teach(room, report(2023, down(2023, BEFORE)), millions(**BEFORE))
    pages, [spec], lesson = report(2024, down(2024, AFTER)), taught_columns(AMOUNTS), lesson_from_json(advice.rule)
    filing = FilingIndex(Reading(room.open(pages), "annual_report"))

    value = advise(filing, spec, Value(), [advice])

    assert value == column_value(spec, read(room, pages, [advice]).rows)
    assert describe(lesson, "Amount") == (
        f"Amount is read from the table “{INTRODUCTION}”, with a row for each line under “Turnover”, "
        "for the latest period, without “Eliminations”."
    )
    blamed = [
        wrong_result(filing, spec, lesson, Reach.ISSUER, approved, shown=value, baseline=Value())
        for approved in (value.text.upper(), value.text.replace("642", "643"))
    ]
    assert [each is not None for each in blamed] == [False, True]


def payments(year, amounts):
    labels = [*(f"Fiscal {year + ahead}" for ahead in range(1, len(amounts))), f"After {year + len(amounts) - 1}"]
    rows = [(label, "12", *figures(-amount)) for label, amount in zip(labels, amounts, strict=True)]
    rows += [("Total due", "48", *figures(-sum(amounts))), ("Less interest", "(5)", "61")]
    introduction = f"At December 31, {year}, the Company's commitments fall due as follows (in millions):"
    return Sheet("", ["Ships", "Warehouses"], rows, [introduction])


def test_years_move_and_the_reviewers_names_and_sign_are_kept_beside_last_years_table(room):
    rows = millions(FY2024=311, FY2025=287, FY2026=154, Later=902)
    advice = teach(room, report(2023, payments(2023, [311, 287, 154, 902])), rows)
    both = [payments(2023, [311, 287, 154, 902]), payments(2024, [295, 163, 140, 871])]

    value = read(room, report(2024, both), advice)

    assert (texts(value), doubts(value)) == (millions(FY2025=295, FY2026=163, FY2027=140, Later=871), set())


@pytest.mark.parametrize("slip", [{"Lakes": 2857}, {"Lakse": 2875}])
def test_one_slip_of_the_typist_neither_stops_the_lesson_nor_is_learned(room, slip):
    rows = millions(Rivers=4312, **slip, Coasts=1169)
    advice = teach(room, report(2023, down(2023, BEFORE)), rows)
    areas = {"Rivers": 4577, "Lakes": 3018, "Coasts": 1254}

    assert texts(read(room, report(2024, down(2024, areas)), advice)) == millions(**areas)


def test_rows_that_are_printed_nowhere_teach_nothing(room):
    assert teach(room, report(2023, down(2023, BEFORE)), millions(Rivers=4312, Lakes=9931, Coasts=8842)) == []


def test_a_table_that_is_reworded_or_laid_out_anew_is_found_and_flagged(room):
    advice = teach(room, report(2023, down(2023, BEFORE)), millions(**BEFORE))
    renamed = {"North": 4577, "South": 3018, "West": 1254}
    new = down(2024, renamed, dict(zip(renamed, BEFORE.values(), strict=True)), "Takings", "(in millions)")

    relaid = read(room, report(2024, across(2024, AFTER)), advice)
    by_figures = read(room, report(2024, new), advice, last_year=millions(**BEFORE))
    gone = read(room, report(2024, payments(2024, [295, 163, 140, 871])), advice)

    assert (texts(relaid), doubts(relaid)) == (millions(**AFTER), {NOT_QUITE})
    assert (texts(by_figures), doubts(by_figures)) == (millions(**renamed), {BY_COMPARATIVE})
    assert (gone.rows, gone.doubts) == ((), (NOT_FOUND,))


def test_another_table_with_the_same_rows_is_not_taken_unflagged(room):
    def plain(year, subject, areas):
        rows = [(name, *figures(amount, 1000 + amount // 3)) for name, amount in areas.items()]
        return Sheet(
            "", [str(year), str(year - 1)], rows, [f"The {subject} of each area was as follows (in millions):"]
        )

    advice = teach(room, report(2023, plain(2023, "turnover", BEFORE)), millions(**BEFORE))
    other = plain(2024, "goodwill", {name: amount + 5 for name, amount in BEFORE.items()})

    assert all(row.cells["amount"].doubts for row in read(room, report(2024, other), advice).rows)


def test_the_table_says_when_its_rows_no_longer_add_up_or_a_new_one_may_not_count(room):
    advice = teach(room, report(2023, down(2023, BEFORE)), millions(**BEFORE))
    short = down(2024, AFTER)
    short.rows = [row for row in short.rows if "Deltas" not in row[0]]

    assert read(room, report(2024, short), advice).doubts == (DOES_NOT_FOOT,)
    [doubt] = read(room, report(2024, down(2024, BEFORE | {"Head office": -40})), advice).doubts
    assert "Head office" in doubt


def test_a_rival_table_flags_only_the_cell_where_it_comes_to_differ(room):
    advice = teach(room, report(2023, down(2023, BEFORE), blocks(2023, BEFORE)), millions(**BEFORE))

    value = read(room, report(2024, down(2024, AFTER), blocks(2024, AFTER | {"Coasts": 1300})), advice)

    assert [row.text("name") for row in value.rows if row.cells["amount"].doubts] == ["Coasts"]


def test_a_suggestion_and_a_first_use_flag_the_cells_and_the_table(room):
    [fact] = teach(room, report(2023, down(2023, BEFORE)), millions(**BEFORE))
    lesson = lesson_from_json(fact.rule)
    assert consensus([(1, lesson), (2, lesson)], needed=2).lesson == lesson
    suggestion = replace(fact, influence=replace(fact.influence, suggestion=True))
    pages = report(2024, down(2024, AFTER))

    suggested = read(room, pages, [suggestion])
    widened = read(room, pages, [replace(fact, proven=())], reach=Reach.DOC_TYPE)

    assert suggested.doubts == suggested.rows[0].cells["name"].doubts == (SUGGESTED,)
    assert texts(widened) == millions(**AFTER)
    assert FIRST_PLACE in widened.doubts and FIRST_PLACE in widened.rows[0].cells["amount"].doubts


def test_each_figure_can_be_a_row_that_its_line_and_column_name(room):
    spec = table(key=("name", "year"), name="text", year="text", amount="money")

    def rows(year, areas):
        pairs = ((name, ((year, amount), (year - 1, before(name, None)))) for name, amount in areas.items())
        return [(name, str(when), f"{amount}000000") for name, both in pairs for when, amount in both]

    advice = teach(room, report(2023, down(2023, BEFORE)), rows(2023, BEFORE), spec)

    assert texts(read(room, report(2024, down(2024, AFTER)), advice, spec)) == rows(2024, AFTER)


HOLDINGS = table(key=("sector", "name"), sector="text", name="text", country="text", shares="count", worth="money")


def holdings(sectors, first_page):
    """The pages of a list whose headings are on its first page only, and its rows as a reviewer would type them."""
    lines, rows = [], []
    for sector, names in sectors.items():
        own = [(sector, name, "Norway", 1100 * len(name), 7919 * len(name) + ord(name[0])) for name in names]
        lines += [("", sector), *((f"{n:,}", name, land, f"{worth:,}") for _, name, land, n, worth in own)]
        lines.append(("", "", "", f"{sum(row[-1] for row in own):,}"))
        rows += own
    lines.append(("", "Total investments", "", f"{sum(row[-1] for row in rows):,}"))
    lines.append(("", "Other assets less liabilities", "", "1,250"))
    head = [("", "Schedule of Investments"), (), ("Shares", "Security", "Country", "Value ($)")]
    places = (-90, 110, 350, -560)
    pages = [grid(head + lines[:first_page], places), grid(lines[first_page:], places)]
    return pages, [tuple(map(str, row)) for row in rows]


@pytest.mark.parametrize("first_page", [3, 6], ids=["in a section", "under its heading"])
def test_a_list_with_columns_of_text_is_read_over_a_page_break(room, first_page):
    old = {"Energy": ["Fjord Oil", "Tidal Power ASA"], "Banks": ["Harbour Bank", "Sund Credit", "North Savings Co"]}
    new = {
        "Banks": ["Sund Credit", "Polar Trust Group", "Harbour Bank"],
        "Food": ["Cod", "Kelp Farms"],
        "Mining": ["Ore AS"],
    }
    advice = teach(room, *holdings(old, 6), HOLDINGS, "holdings")
    pages, rows = holdings(new, first_page)

    value = read(room, pages, advice, HOLDINGS, "holdings")

    assert (texts(value), doubts(value)) == (rows, set())


def test_a_long_list_is_read_to_its_end_though_every_name_is_new(room):
    def sectors(*names):
        return {name: [f"{name} {'ab'[n // 26]}{chr(97 + n % 26)}x" for n in range(32)] for name in names}

    advice = teach(room, *holdings(sectors("Energy", "Banks"), 40), HOLDINGS, "holdings")
    pages, rows = holdings(sectors("Food", "Mining"), 40)

    assert texts(read(room, pages, advice, HOLDINGS, "holdings")) == rows


ITEMS = table(key=("code",), code="text", item="text", due="date", quantity="count", amount="money")


def order(items, *extra):
    lines = [("Purchase order",), ("Order no. 4471", "", "", "", "Page 1"), ()]
    lines.append(("Code", "Description", "Delivery", "Qty", "Amount"))
    for code, item, day, quantity, amount in items:
        first, *rest = item.split(", ")
        lines.append((code, first + "," * bool(rest), f"{day:02}/03/2024", str(quantity), f"${amount:,.2f}"))
        lines += [("", each) for each in rest]
    total = sum(each[-1] for each in items)
    lines += [("", "", "", "Subtotal", f"${total:,.2f}"), *extra, ("", "", "", "Tax", "$19.00")]
    lines.append(("", "", "", "Total", f"${total + 19:,.2f}"))
    rows = [
        (code, item, f"2024-03-{day:02}", str(quantity), f"{amount:g}") for code, item, day, quantity, amount in items
    ]
    return [grid(lines, (50, 120, 330, -460, -560))], rows


def test_an_orders_items_are_read_though_all_are_new(room):
    old = [("A-17", "Oak shelf", 25, 1, 120.5), ("B-204", "Brass hinge", 4, 1, 14.25), ("C-9", "Glue", 5, 2, 31)]
    new = [("K-1", "Pine table, with two drawers", 6, 3, 1410), ("M-55", "Wax", 2, 12, 66.75)]
    advice = teach(room, *order(old), ITEMS, "order")
    pages, rows = order(new, ("", "", "", "Freight", "$0.00"))

    value = read(room, pages, advice, ITEMS, "order")

    assert (texts(value), doubts(value)) == (rows, set())


def test_a_table_of_text_alone_is_read(room):
    spec = table(name="text", role="text")

    def board(people):
        return [grid([("Members of the board",), (), ("Name", "Position"), *people], (50, 250))]

    old = [("Ada Lind", "Chair"), ("Bo Ek", "Treasurer"), ("Cy Holm", "Secretary")]
    new = [("Bo Ek", "Chair"), ("Di Berg", "Treasurer"), ("Cy Holm", "Secretary"), ("Ed Falk", "Member")]

    assert texts(read(room, board(new), teach(room, board(old), old, spec, "minutes"), spec, "minutes")) == new


def test_columns_from_two_tables_are_joined_by_key_and_say_when_their_rows_differ(room):
    spec = table(name="text", amount="money", staff="count")

    def staff(year, areas):
        rows = [(name, f"{amount // 7:,}") for name, amount in areas.items()]
        return Sheet("", ["Employees"], rows, ["The number of people who worked in each area is given below:"])

    rows = [(name, f"{amount}000000", str(amount // 7)) for name, amount in BEFORE.items()]
    advice = teach(room, report(2023, down(2023, BEFORE), staff(2023, BEFORE)), rows, spec)

    value = read(room, report(2024, down(2024, BEFORE | {"Deltas": 642}), staff(2024, BEFORE)), advice, spec)

    assert texts(value) == [*rows, ("Deltas", "642000000", None)]
    assert COLUMNS_DISAGREE in value.doubts and value.rows[-1].cells["staff"].doubts


def bare_line(year, amounts):
    names = [*map(str, range(year + 1, year + 4)), f"{year + 4} - {year + 8}"]
    return names, [
        INTRODUCTION,
        grid([(*names, "Total"), figures(*amounts, sum(amounts))], (-120, -220, -320, -420, -520), top=715),
    ]


def under_a_comma(year, amounts):
    names = [*map(str, range(year + 1, year + 4)), f"{year + 4} - {year + 8}"]
    rows = ["Due in the year to June 30,", *zip(names, figures(*amounts), strict=True)]
    return names, Sheet("", ["Amount"], rows, [INTRODUCTION])


def table_for_each_year(year, amounts):
    def one(when, own):
        rows = [("Turnover", *figures(*own)), ("Staff costs", "5", "6", "7", "8")]
        return Sheet(f"As of and for the year ended December 31, {when}", list(AFTER), rows, ["(in millions)"])

    return list(AFTER), [one(year - 1, [each - 11 for each in amounts]), one(year, amounts)]


@pytest.mark.parametrize("layout", [bare_line, under_a_comma, table_for_each_year])
def test_tables_that_are_made_of_years_are_read(room, layout):
    def taught(year, amounts):
        names, page = layout(year, amounts)
        return report(year, page), [(name, f"{amount}000000") for name, amount in zip(names, amounts, strict=True)]

    pages, rows = taught(2024, [2295, 1163, 140, 871])

    value = read(room, pages, teach(room, *taught(2023, [1311, 2287, 154, 902])))

    assert (texts(value), doubts(value)) == (rows, set())


def test_figures_that_all_change_sign_and_a_cell_that_is_gone_are_flagged(room):
    rows = millions(FY2024=311, FY2025=287, FY2026=154, Later=902)
    advice = teach(room, report(2023, payments(2023, [311, 287, 154, 902])), rows)
    with_gap = payments(2024, [295, 163, 140, 871])
    with_gap.rows[1] = with_gap.rows[1][:2]

    flipped = read(room, report(2024, payments(2024, [-295, -163, -140, -871])), advice, last_year=rows)
    gap = read(room, report(2024, with_gap), advice)

    assert doubts(flipped) == {CONVENTION_CHANGED}
    assert [row.cells["amount"].doubts for row in gap.rows] == [(), (NO_CELL,), (), ()]


def test_a_reworded_table_is_told_from_one_that_was_passed_over_before(room):
    def due(year, title, amounts):
        rows = [(str(year + ahead), *figures(amount)) for ahead, amount in enumerate(amounts, 1)]
        return Sheet("", [], rows, [f"{title} are as follows (in millions):"])

    def other(year):
        return due(year, "Future fixed payments under binding supply contracts", [1510, 1420, 1330])

    old = due(2023, "Future fixed payments under binding charter contracts", [1311, 1287, 1154])
    advice = teach(room, report(2023, old, other(2023)), millions(**{"2024": 1311, "2025": 1287, "2026": 1154}))

    value = read(room, report(2024, due(2024, "Charter payments", [1295, 1163, 1140]), other(2024)), advice)

    assert texts(value) == millions(**{"2025": 1295, "2026": 1163, "2027": 1140})


def test_a_table_that_is_only_its_key_is_taught_too(room):
    spec = table(name="text")
    advice = teach(room, report(2023, down(2023, BEFORE)), [(name,) for name in BEFORE], spec)

    assert texts(read(room, report(2024, down(2024, AFTER)), advice, spec)) == [(name,) for name in AFTER]


def test_a_heading_of_three_lines_stays_whole_and_one_over_all_columns_names_none(room):
    names = ["Rivers Works", "Lakes Works", "Outer Northern Coasts Works"]
    rows = [("Turnover", *figures(4312, 2875, 1169, 8356))]
    tall = Sheet("", ["Rivers\nWorks", "Lakes\nWorks", "Outer\nNorthern Coasts\nWorks", "Total"], rows, [INTRODUCTION])
    titled = Sheet("", list(BEFORE), [rows[0][:4]], [INTRODUCTION], spans=["Places of business"])
    printed = FilingIndex(Reading(room.open([tall, titled]), "")).printed

    labels = [[row.label for row in turned(printed.tables_on(page)[0], Direction.ACROSS).rows] for page in (1, 2)]

    assert labels == [[*names, "Total"], list(BEFORE)]


def test_this_years_table_is_taken_over_last_years_which_keeps_the_old_title(room):
    rows = millions(FY2024=311, FY2025=287, FY2026=154, Later=902)
    advice = teach(room, report(2023, payments(2023, [311, 287, 154, 902])), rows)
    new = replace(payments(2024, [595, 463, 440, 1871]), captions=["Rents to come (in millions):"])

    value = read(room, report(2024, [new, payments(2023, [311, 287, 154, 902])]), advice, last_year=rows)

    assert texts(value) == millions(FY2025=595, FY2026=463, FY2027=440, Later=1871)


def test_items_are_read_from_between_their_details_and_more_of_them_elsewhere_flag_the_table(room):
    def form(items):
        rows = order(items)[1]
        lines = [("Purchase order",), (), ("Code", "Description", "Delivery", "Qty", "Amount")]
        for code, item, day, quantity, amount in items:
            lines.append((code, item, f"{day:02}/03/2024", str(quantity), f"${amount:,.2f}"))
            lines += [("", "Depot", "Pallets", "Weight"), ("", "North", "2", "14.5")]
        return lines, rows

    def page(lines):
        return grid(lines, (50, 120, 330, -460, -560))

    old, rows = form([("A-17", "Oak shelf", 25, 1, 120.5), ("B-204", "Brass hinge", 4, 1, 14.25)])
    advice = teach(room, [page(old)], rows, ITEMS, "order")
    new, rows = form([("K-1", "Pine table", 6, 3, 1410), ("M-55", "Wax", 2, 12, 66.75), ("P-3", "Glue", 9, 2, 8)])
    loose = [("The following items are on back order:",), (), *new[3:4], ("Z-9", "Nails", "01/04/2024", "5", "$3.00")]

    whole = read(room, [page(new)], advice, ITEMS, "order")
    cut = read(room, [page(new), page(loose)], advice, ITEMS, "order")

    assert (texts(whole), doubts(whole)) == (rows, set())
    assert MORE_LINES.format(2) in cut.doubts


def test_a_table_of_an_earlier_period_is_flagged_when_it_is_only_printed_again(room):
    advice = teach(room, report(2023, down(2022, BEFORE)), millions(**BEFORE))

    moved_on = read(room, report(2024, down(2023, AFTER, BEFORE)), advice, last_year=millions(**BEFORE))
    reprinted = read(room, report(2024, down(2022, BEFORE)), advice, last_year=millions(**BEFORE))

    assert (texts(moved_on), doubts(moved_on)) == (millions(**AFTER), set())
    assert REPRINTED in doubts(reprinted)
