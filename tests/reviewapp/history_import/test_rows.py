import io

import pytest
from openpyxl import Workbook
from openpyxl.styles import Font

from reviewapp.base.errors import InvalidInputError
from reviewapp.history_import.plan import plan_import


def workbook(merged=(), style=lambda sheet: None, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Old" else "visible"
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
        style(sheet)
    book.save(content := io.BytesIO())
    return content.getvalue()


def planned(sheet):
    return plan_import(sheet.encode() if isinstance(sheet, str) else sheet)


def read(sheet):
    plan = planned(sheet)
    return plan.problems or [each.values for each in plan.documents]


def test_a_sheet_is_read_as_a_person_would_and_what_is_left_out_is_named(reports):
    plan = planned(
        """Checked values,,,,,
Issuer,Period,Revenue,Cash,,
Quiet Mills,12/31/23,"5,000", -   ,,restated later
,12/31/24,"6,000",7,see page 4,
Total,,"11,000",7,,
Checked by,J. Smith,1/5/25,,,
Amounts are as filed.,,,,,
"""
    )
    meant = [{"revenue": "5000", "cash": "0"}, {"revenue": "6000", "cash": "7"}]
    assert (plan.problems, [each.values for each in plan.documents]) == ([], meant)
    assert plan.ignored_columns == ["column F (no heading)", "column E (no heading)"]
    assert sorted(plan.ignored_rows) == [
        "Row 1: “Checked values” is above the header.",
        "Row 5: “Total” is a total or a remark.",
        "Row 6: “Checked by” is a total or a remark.",
        "Row 7: “Amounts are as filed.” has no values.",
    ]


def test_a_merged_name_holds_for_each_of_its_rows(reports):
    wide = [["Issuer", "Period", "Cash"], ["Quiet Mills", "2023-12-31", 1], [None, "2024-12-31", 2, "a note"]]
    assert read(workbook(["A2:A3"], Values=wide)) == [{"cash": "1"}, {"cash": "2"}]
    long = [["File", "Field", "Value"], ["2023.pdf", "Cash", 1], [None, "Total assets", 2], [None, "Total", 3]]
    assert read(workbook(["A2:A4"], Values=long)) == [{"cash": "1", "total_assets": "2"}]


def test_a_row_of_a_missing_document_is_not_taken_for_a_total(db):
    (problem,) = read("field,file,value\nTotal assets,Total 2023.pdf,5\n")
    assert problem.startswith("Row 2: no uploaded document fits")


def test_a_second_table_is_read_by_its_own_header(reports):
    sheet = "file,cash,revenue\n2023,1,2\n\nfile,revenue,cash\n2024,3,4\n"
    assert read(sheet) == [{"cash": "1", "revenue": "2"}, {"cash": "4", "revenue": "3"}]


def test_a_column_of_percentages_or_changes_is_not_the_field_and_is_named(reports):
    others = ["Net income (%)", "Revenue +/-", "Cash %", "Revenue (2022)", "Total assets (prior year in thousands)"]
    plan = planned(f"file,Cash (USD),{','.join(others)}\n2023.pdf,5,12.8,3,4,5,6\n")
    assert (plan.documents[0].values, plan.ignored_columns) == ({"cash": "5"}, others)


def test_a_row_of_units_goes_on_with_the_headings(reports):
    plan = planned("file,Cash,Cash,Currency\n,USD m,%,code\n2023.pdf,5,12.8,USD\n")
    assert (plan.documents[0].values, plan.ignored_columns) == ({"cash": "5000000", "currency": "USD"}, ["Cash (%)"])
    with pytest.raises(InvalidInputError, match=r"gives “Cash \(kg\)” a unit that this field cannot have"):
        planned("file,Revenue,Cash\n,USD,kg\n2023.pdf,5,6\n")


def test_a_columns_own_cells_settle_its_decimal_mark_and_a_dash_is_no_unit(reports):
    first, _ = read("file;eps_diluted;cash\n;-;USD\n2023;1,125;10.5\n2024;2,15;7\n")
    assert first == {"eps_diluted": "1.125", "cash": "10.5"}


def test_a_date_that_lost_its_format_is_refused_with_the_fix(reports):
    (problem,) = read(workbook(Values=[["File", "Period end"], ["2023.pdf", 45291]]))
    assert problem.endswith("“45291” is a spreadsheet's count of days. Format the cell as a date.")


def test_a_scale_in_a_title_or_heading_multiplies_amounts_but_not_those_per_share(reports):
    sheets = [
        "Quiet Mills (Rs 000)\nfile,revenue,eps_diluted\n2023.pdf,5,2.15\n",
        '"In thousands, except per share data"\nfile,revenue,eps_diluted\n2023.pdf,5,2.15\n',
        "file,Revenue ($'000),Diluted EPS (cents)\n2023.pdf,5,215\n",
        "In millions\nfile,Revenue in thousands,eps_diluted\n2023.pdf,5,2.15\n",
        "file,revenue,eps_diluted\n,TEUR,EUR\n2023.pdf,5,2.15\n",
        "file,field,value\n2023.pdf,Revenue (000),5\n2023.pdf,eps_diluted,2.15\n",
    ]
    assert {sheet: read(sheet) for sheet in sheets} == {
        sheet: [{"revenue": "5000", "eps_diluted": "2.15"}] for sheet in sheets
    }


@pytest.mark.parametrize("later", ["fine", '"fine, too"', '"also open'])
@pytest.mark.parametrize("delimiter", [",", ";"])
def test_a_quotation_mark_that_is_never_closed_does_not_swallow_rows(db, delimiter, later):
    sheet = f'file|cash|remark\n2023.pdf|1|"see note\n2024.pdf|2|{later}\n'.replace("|", delimiter)
    with pytest.raises(InvalidInputError, match="Row 2: a quotation mark is never closed"):
        planned(sheet)


def test_a_remark_may_have_several_lines_or_quotation_marks(reports):
    sheet = 'remark;file;cash\n"two\nlines";2023.pdf;1\n"Best" guess;2024.pdf;2\n'
    assert read(sheet) == [{"cash": "1"}, {"cash": "2"}]


def test_a_mark_under_unchecked_is_understood_or_refused(reports):
    def marked(mark):
        return read(f"file,cash,revenue,unchecked\n2023.pdf,1,2,{mark}\n")

    assert [marked(mark) for mark in ("x", "Y", "WAHR", "VRAI", "Sí")] == [[]] * 5
    assert [marked(mark) for mark in ("", "N", "FALSCH", "FAUX")] == [[{"cash": "1", "revenue": "2"}]] * 4
    assert marked("Revenue") == [{"cash": "1"}]
    assert marked("?") == ["Row 2: “?” under “unchecked” is neither yes nor no."]


def test_a_value_that_was_not_found_is_not_taken_as_not_reported(reports):
    sheet = "file,field,value,blank\n2023,cash,,not_found\n2023,revenue,Not found,\n2023,net_income,,not_reported\n"
    assert read(sheet) == [{"net_income": None}]


def test_each_sheet_that_is_not_read_is_named(reports):
    table = [["File", "Cash"], ["2023.pdf", 1]]
    plan = planned(workbook(Values=table, More=[["Datei", "Cash"], ["2024.pdf", 2]], Old=table))
    assert plan.ignored_sheets == ["“More” has no header row.", "“Old” is hidden."]


def test_hidden_rows_and_columns_of_values_are_left_out_and_named(reports):
    def hide(sheet):
        sheet.row_dimensions[2].hidden = True
        sheet.column_dimensions.group("C", "D", hidden=True)

    rows = [
        ["Issuer", "Period", "Cash", "Revenue", "Cash"],
        ["Quiet Mills", "2023-12-31", 1, 2, 3],
        [None, "2024-12-31", 4, 5, 6],
    ]
    plan = planned(workbook(style=hide, Values=rows))

    assert (plan.problems, [each.values for each in plan.documents]) == ([], [{"cash": "6"}])
    assert plan.ignored_rows == ["Sheet “Values”, row 2: “Quiet Mills” is hidden."]
    assert plan.ignored_columns == ["Cash (hidden) on sheet “Values”", "Revenue (hidden) on sheet “Values”"]


def test_a_hidden_column_still_names_documents_and_marks_values_as_unchecked(reports):
    rows = [["File", "Unchecked", "Cash"], ["2023.pdf", "x", 1], ["2024.pdf", None, 2]]
    sheet = workbook(style=lambda sheet: sheet.column_dimensions.group("A", "B", hidden=True), Values=rows)
    assert read(sheet) == [{"cash": "2"}]


def test_a_merged_mark_or_text_holds_for_each_of_its_rows(reports):
    rows = [["File", "Currency", "Unchecked"], ["2023.pdf", "EUR", None], ["2024.pdf", None, None]]
    assert read(workbook(["B2:B3"], Values=rows)) == [{"currency": "EUR"}] * 2
    rows = [["File", "Cash", "Unchecked"], ["2023.pdf", 1, "x"], ["2024.pdf", 2, None]]
    assert read(workbook(["C2:C3"], Values=rows)) == []


def test_a_merged_value_is_not_taken_as_not_reported(reports):
    rows = [["File", "Field", "Value"], ["2023.pdf", "Revenue", 5], ["2023.pdf", "Cash", None]]
    (problem,) = read(workbook(["C2:C3"], Values=rows))
    assert problem.endswith("the number is in a cell that is merged with the row above. Give each row its own.")
    assert read(workbook(["B3:C3"], Values=rows)) == [{"revenue": "5"}]


def test_a_number_that_is_struck_out_is_refused(reports):
    def strike(sheet):
        sheet["B2"].font = Font(strike=True)

    (problem,) = read(workbook(style=strike, Values=[["File", "Cash"], ["2023.pdf", 1]]))
    assert problem.endswith("the number is struck out. Delete it, or take the line off.")
