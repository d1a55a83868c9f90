"""A small income statement to vary, and the values that are read from a file."""

from extraction.run import extract
from tests.filings import REPORT_FIELDS, Sheet, opened

TITLE = "Consolidated Statements of Income"
YEARS = ["2024", "2023"]
THOUSANDS = ["(in thousands of dollars)"]
REST = [("Operating income", "120", "110"), ("Income taxes", "30", "25"), ("Net income", "90", "85")]


def values_in(path, doc_type="annual_report", fields=REPORT_FIELDS):
    with opened(path) as document:
        return extract(document, doc_type=doc_type, fields=fields).values


def statement(*rows, captions=THOUSANDS, columns=YEARS, **options):
    return Sheet(TITLE, columns, [*rows, *REST], captions, **options)
