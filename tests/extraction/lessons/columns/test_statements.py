from dataclasses import replace
from datetime import date
from decimal import Decimal

from extraction.lessons.kinds import lesson_from_json
from extraction.lessons.sentences import describe
from extraction.values import plain
from tests.extraction.lessons.columns.teaching import doubts, read, teach, texts
from tests.filings import STATEMENT_TABLES, Filing

INCOME = STATEMENT_TABLES[0]


def filing(year, **options):
    return Filing(period_end=date(year, 12, 31), figures={"revenue": 80000 + 3 * year}, **options)


def lines(room, pages, advice=()):
    return read(room, pages, advice, INCOME)


def test_a_scale_and_a_line_to_leave_out_teach_the_next_statement(room):
    def corrected(value):
        def scaled(row, text):
            return text if row.figure_type else plain(Decimal(text) / 1000)

        rows = (row for row in value.rows if row.text("line") != "Interest expense")
        return [
            (row.text("line"), scaled(row, row.text("amount")), scaled(row, row.text("prior_amount"))) for row in rows
        ]

    old, new = filing(2023).pages(), filing(2024).pages()
    advice = teach(room, old, corrected(lines(room, old)), INCOME)

    value = lines(room, new, advice)

    assert (texts(value), doubts(value)) == (corrected(lines(room, new)), set())
    assert describe(lesson_from_json(advice[0].rule), "Amount") == (
        "Amount is printed in thousands although the table is in millions and leaves out “Interest expense”."
    )
    assert [value.rows[part].text("line") for part, _ in value.rows[2].parts] == ["Total revenue", "Cost of revenue"]


def test_the_other_column_is_taken_next_time(room):
    def swapped(pages):
        return [(line, prior, amount) for line, amount, prior in texts(lines(room, pages))]

    old, new = filing(2023).pages(), filing(2024).pages()

    assert texts(lines(room, new, teach(room, old, swapped(old), INCOME))) == swapped(new)


def test_the_other_statement_is_taken_next_time(room):
    def both(year):
        own = replace(filing(year), figures={"revenue": 61000 + year, "operating_income": 9100, "net_income": 5300})
        second = replace(own.income_statement(), title="Parent Company Statements of Income")
        return [*filing(year).pages(), ["Notes"], second], texts(lines(room, own.pages()))

    pages, rows = both(2024)

    value = lines(room, pages, teach(room, *both(2023), INCOME))

    assert texts(value) == rows
    assert {cell.evidence.figure.page for row in value.rows for cell in row.cells.values()} == {6}
