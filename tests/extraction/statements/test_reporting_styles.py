"""Made-up filings in the house styles of many industries and countries, each with its right values.

In a page of styles/*.toml, the first line is the title. Then ">" starts a caption, "^" the headings that span
columns, "#" the columns' own headings (";" breaks a line) and "!" a footer. A row is `label | figure`, and may have
`| note` after it. `cells` says what each column prints: c the figure, n the note, and a digit that multiple of it.
A page with no "#" is prose. single_statements.toml has one statement an entry, and names the values to expect.
"""

import re
import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

from extraction.checks.run import run_checks
from extraction.classify import classify
from extraction.run import extract
from tests.filings import REPORT_FIELDS, Sheet, opened, write_pages


def styles_in(name):
    return tomllib.loads((Path(__file__).parent / "styles" / f"{name}.toml").read_text(encoding="utf-8"))


STYLES = styles_in("united_states") | styles_in("elsewhere") | styles_in("languages")
STATEMENTS = styles_in("single_statements")


def in_house_style(figure, times, marks):
    """`marks` gives the thousands separator and the decimal mark."""

    def multiplied(match):
        return f"{Decimal(match[0].replace(',', '')) * times:,}".translate(str.maketrans(",.", marks))

    return re.sub(r"\d[\d,.]*", multiplied, figure)


def page_from(text, style):
    title, *lines = text.strip("\n").split("\n")
    if not any(line.startswith("#") for line in lines):
        return [title, *lines]
    sheet = Sheet(title, rows=[], captions=[], column_width=style.get("column_width", 70))
    layout = style.get("cells", "c2")
    for line in lines:
        parts = [part.strip() for part in line[1:].split("|")]
        if line.startswith(">"):
            sheet.captions.append(parts[0])
        elif line.startswith("^"):
            sheet.spans = parts
        elif line.startswith("!"):
            sheet.footer = parts[0]
        elif line.startswith("="):
            layout = parts[0]
        elif line.startswith("#"):
            sheet.columns = [part.replace(";", "\n") for part in parts]
        elif "|" in line:
            label, figure, note = [*line.split("|"), ""][:3]
            times = {"c": 1} | {str(digit): digit for digit in range(10)}
            marks = style.get("marks", ",.")
            cells = [note if key == "n" else in_house_style(figure, times[key], marks) for key in layout]
            sheet.rows.append((label.rstrip(), *(cell.strip() for cell in cells)))
        else:
            sheet.rows.append(line)
    return sheet


def pages_of(style):
    cover = []
    if form := style.get("form"):
        period = "quarterly period" if form == "10-Q" else "fiscal year"
        cover = [
            [
                "SECURITIES AND EXCHANGE COMMISSION, Washington, D.C. 20549",
                f"FORM {form}",
                f"For the {period} ended {style['ended']}",
                style["issuer"],
                "(Exact name of registrant as specified in its charter)",
                *style.get("cover", ()),
            ]
        ]
    return [*cover, *(page_from(page, style) for page in style["pages"].split("\n---\n"))]


@pytest.mark.parametrize("name", STYLES)
def test_a_filing_in_this_style_is_read_rightly(name, tmp_path):
    style = STYLES[name]
    with opened(write_pages(tmp_path / "filing.pdf", pages_of(style))) as document:
        classification = classify(document)
        extraction = extract(document, doc_type=classification.doc_type, fields=REPORT_FIELDS)
    checks = run_checks(
        extraction.values, fields=REPORT_FIELDS, doc_type=classification.doc_type, supporting=extraction.witnesses
    )

    found = [value.text or "-" for value in extraction.values.values()]
    names = list(extraction.values)
    wrong = {
        n: (got, want)
        for n, got, want in zip(names, found, style["values"].split(), strict=True)
        if not same(got, want)
    }
    flagged = {name: value.doubts for name, value in extraction.values.items() if value.doubts}
    assert (classification.doc_type, classification.issuer) == (style.get("type", "annual_report"), style["issuer"])
    assert wrong == {}
    assert sorted(flagged) == sorted(style.get("flagged", [])), flagged
    assert [check.message for check in checks if not check.passed] == []


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_statement_in_this_style_is_read_rightly(name, tmp_path):
    style = STATEMENTS[name]
    with opened(write_pages(tmp_path / "statement.pdf", pages_of(style))) as document:
        values = extract(document, doc_type=style.get("type", "annual_report"), fields=REPORT_FIELDS).values

    found = {field: values[field].text or "-" for field in style["values"]}
    assert {field: text for field, text in found.items() if not same(text, style["values"][field])} == {}
    assert [field for field in found if values[field].doubts] == style.get("flagged", [])


def same(found, wanted):
    """Amounts are written as 12e6."""
    numeric = re.fullmatch(r"-?[\d.]+(e\d)?", wanted) and found != "-"
    return Decimal(found) == Decimal(wanted) if numeric else found == wanted
