from extraction.fields import FieldSpec, FieldType, TableSpec
from extraction.table_values import MOST_ROWS, column_value
from extraction.text.equality import same_text
from extraction.values import Blank, TableRow, Value

COLUMNS = (FieldSpec("region", "Region", FieldType.TEXT), FieldSpec("sales", "Sales", FieldType.MONEY))
SALES = TableSpec("regions", "Regions", COLUMNS, ("region",)).column_fields[1]


def rows(sales, name="Region"):
    return [TableRow({"region": Value(f"{name} {number}"), "sales": each}) for number, each in enumerate(sales)]


def test_the_text_of_the_longest_column_is_short_and_still_tells_its_last_cell():
    sales = [Value(str(number)) for number in range(MOST_ROWS)]
    text = column_value(SALES, rows(sales)).text

    assert len(text) < 2000
    assert same_text(text, column_value(SALES, rows(sales, "REGION")).text)
    assert not same_text(text, column_value(SALES, rows([*sales[:-1], Value("-4999")])).text)


def test_a_column_is_not_reported_only_if_every_cell_is():
    assert column_value(SALES, rows([Value(absent=True)] * 2)).blank == Blank.NOT_REPORTED
    assert column_value(SALES, rows([Value(absent=True), Value()])).blank == Blank.NOT_FOUND
