"""Fetching an export, and reading it as a program or a spreadsheet would."""

import csv
import io

from openpyxl import load_workbook

from tests.documents import Api


def exported(user, kind, table=None, **filters):
    response = Api(user).get(f"/api/v1/exports/{f'tables/{table}' if table else 'values'}.{kind}", filters)
    assert response.status_code == 200, response.content
    return b"".join(response.streaming_content)


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def xlsx_rows(content):
    header, *rows = load_workbook(io.BytesIO(content)).active.iter_rows()
    return [{title.value: cell for title, cell in zip(header, row, strict=True)} for row in rows]


def sheet_by_document(content):
    return list(load_workbook(io.BytesIO(content))["By document"].values)


def by_field(rows):
    return {getattr(row["field"], "value", row["field"]): row for row in rows}
