import csv
import io

import pytest
from openpyxl import Workbook, load_workbook

from reviewapp.administration import catalog
from reviewapp.base.errors import RefusedError
from reviewapp.catalog.lookup import document_type_named, fields_of
from reviewapp.catalog.models import Field
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Run
from reviewapp.field_lists.plan import add_list, plan_list
from reviewapp.field_lists.reading import pasted_list, uploaded_list
from reviewapp.learning.reading_inputs import is_outdated
from tests.documents import Api, values

LIST = "/document-types/claim/field-list"


@pytest.fixture
def claim(admin):
    return catalog.add_type(name="claim", label="Claim", user=admin)


def planned(doc_type, listed):
    plan = plan_list(doc_type, listed, {})
    assert not plan.problems
    return [
        (field.label, field.field.type, field.group, field.description, field.choices, field.formula)
        for field in (each.definition for each in plan.fields)
    ]


def workbook(rows, merged=None):
    book, content = Workbook(), io.BytesIO()
    book.active.append(["How to fill this in"])
    sheet = book.create_sheet("Ours")
    for row in rows:
        sheet.append(row)
    if merged:
        sheet.merge_cells(merged)
    book.save(content)
    return io.BytesIO(content.getvalue())


def test_a_list_reads_the_same_however_it_is_laid_out(claim):
    rows = [
        ["Paid, in all", "money", "Sums", "", "", "Loss + Legal fees"],
        ["Loss", "Amount", "Sums", "As assessed.", "", ""],
        ["Legal fees", "", "Sums", "", "", ""],
        ["Cause", "choice", "Über", "", "Fire, Flood", ""],
    ]
    headings = ["Field", "Data type", "Section", "Definition", "Options", "Formula"]

    def written(rows, delimiter):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows(rows)
        return text.getvalue()

    ungrouped = [[*row[:2], *row[3:]] for row in rows]
    merged = [headings, rows[0], *([*row[:2], None, *row[3:]] for row in rows[1:3]), rows[3]]
    for listed in (
        pasted_list(written(rows, "\t")),
        pasted_list(f"```csv\nsep=,\n{written(rows, ',')}```"),
        pasted_list(written([[row[-1], *row[:-1]] for row in rows], "\t")),
        pasted_list(written([["# Sums"], *ungrouped[:3], [], ["Über:"], ungrouped[3]], "\t")),
        pasted_list(written([[number, row[2], *row[:2], *row[3:]] for number, row in enumerate(rows)], "\t")),
        uploaded_list(
            io.BytesIO(written([["Our fields"], *(row[::-1] for row in (headings, *rows))], ";").encode("cp1252"))
        ),
        uploaded_list(workbook(merged, "C2:C4")),
    ):
        assert planned(claim, listed) == [
            ("Paid, in all", "money", "Sums", "", [], "loss + legal_fees"),
            ("Loss", "money", "Sums", "As assessed.", [], ""),
            ("Legal fees", "money", "Sums", "", [], ""),
            ("Cause", "choice", "Über", "", ["Fire", "Flood"], ""),
        ]


def test_bare_labels_keep_their_commas_and_get_a_guessed_type(claim):
    guesses = {
        "Name": "text",
        "Tax ID": "text",
        "Due date": "date",
        "# of units": "count",
        "Tax rate": "percent",
        "Is it signed": "boolean",
        "Diluted EPS": "per_share",
        "Plant, tools and vans": "text",
        "Paid to date, net": "money",
    }
    for text in ("\n".join(guesses), "\r\n".join(f"- {label}:" for label in guesses)):
        assert [each[:3] for each in planned(claim, pasted_list(text))] == [(*each, "") for each in guesses.items()]
    among_amounts = planned(claim, pasted_list("Assets:\nCash\nLand\nTotal = Cash + Land"))
    assert among_amounts[2] == ("Total", "money", "Assets", "", [], "cash + land")
    assert among_amounts[1][:3] == ("Land", "money", "Assets")


def test_every_bad_line_is_named_with_its_cause_and_nothing_is_added(claim, admin):
    lines = ["Label\tType\tChoices\tFormula", "Fine", "Odd\tcolour", "fine", "Pick\tchoice\tOne", "Revenue\tdate"]
    lines += ["A\t\t\tB + 1", "B\t\t\t=A * 2", "C\t\t\tA - No such thing", "\ttext", "x" * 121, "D\t\t\t#NAME?"]
    causes = [
        "3: “colour” is not a type",
        "4: “fine” is on line 2",
        "5: A choice field needs",
        "6: The field “Revenue”",
    ]
    causes += ["8: The formula is circular", "9: C: “no_such_thing” is not a", "10: The label is missing"]
    causes += ["11: The label is longer", "12: The spreadsheet has no usable text for the formula"]
    api, body = Api(admin), {"text": "\n".join(lines)}

    problems = api.ok("POST", f"{LIST}?preview=true", body)["problems"]
    assert [problem[5:][: len(cause)] for problem, cause in zip(problems, causes, strict=True)] == causes
    refused = api.call("POST", LIST, body)
    assert (refused.status_code, fields_of("claim")) == (422, [])
    assert all(problem in refused.json()["detail"] for problem in problems)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"".join(b"Field %d\n" % n for n in range(201)), "201 fields, which is more than the limit of 200"),
        (b"x\n" * 5000, "limit of 1,000 rows"),
        (b"x" * 2**21, "limit of 1 MB"),
        (b"Label,Type\n", "has no fields"),
        (b"Ours,Type,Group\nTax,money,Sums", "no column has the heading “Label”"),
        (b'One\n"Two\nThree', "Line 2: a quotation mark"),
    ],
    ids=range(6),
)
def test_a_list_that_is_too_long_or_unreadable_is_refused_whole(content, cause):
    with pytest.raises(RefusedError, match=cause):
        uploaded_list(io.BytesIO(content))


def test_a_list_is_added_once_groups_what_exists_and_has_waiting_documents_read_once(inbox, admin):
    annual, waiting = document_type_named("annual_report"), inbox.ready()
    catalog.remove_field(annual, Field.objects.get(name="cash"), user=admin)
    inbox.run_jobs()
    listed, runs = pasted_list("Ours:\nLand\nrevenue\nCash\nMore:\nVans\nTools"), Run.objects.count()

    plan = add_list(annual, listed, {"Land": "count"}, user=admin)
    inbox.run_jobs()
    assert [each.outcome for each in plan.fields] == ["new", "moved", "back", "new", "new"]
    added = [(each.field_id, each.field.type, each.group) for each in annual.placements.exclude(group="")]
    assert added[:3] == [("land", "count", "Ours"), ("revenue", "money", "Ours"), ("cash", "money", "Ours")]
    assert {"land", "vans", "tools", "cash"} <= values(waiting).keys()
    assert Run.objects.count() == runs + 1

    assert {each.outcome for each in add_list(annual, listed, {}, user=admin).fields} == {"exists"}
    assert not inbox.run_jobs()
    assert add_list(annual, pasted_list("More:\nRevenue"), {}, user=admin).moved == 1
    assert not is_outdated(get_document(waiting.pk))


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_downloaded_list_is_safe_in_a_spreadsheet_and_gives_another_type_the_same_fields(claim, admin, manager, kind):
    api = Api(admin)
    for field in (
        {"name": "first", "label": "=SUM(A1):", "type": "money", "description": "@one\ntwo"},
        {"name": "less", "label": "- Less", "type": "money", "formula": "-first", "group": "+More"},
        {"name": "pick", "label": "Pick", "type": "choice", "choices": ["a|b", "c, d"], "group": "+More"},
    ):
        api.ok("POST", "/document-types/claim/fields", field)
    content = b"".join(Api(manager).call("GET", f"{LIST}.{kind}"))
    if kind == "csv":
        assert not [
            cell for row in csv.reader(io.StringIO(content.decode())) for cell in row if cell[:1] in tuple("=+-@")
        ]
    else:
        assert "f" not in {cell.data_type for row in load_workbook(io.BytesIO(content)).active for cell in row}

    api.ok("POST", "/document-types", {"name": "copy", "label": "Copy"})
    assert Api(manager).send_file("/document-types/copy/field-list/file", content).status_code == 403
    assert api.send_file("/document-types/copy/field-list/file", content).json()["added"] == 3
    assert api.ok("GET", "/document-types/copy")["fields"] == api.ok("GET", "/document-types/claim")["fields"]
    assert {(each["outcome"], each["remark"]) for each in api.send_file(f"{LIST}/file", content).json()["lines"]} == {
        ("exists", "")
    }
