"""Generated filings, taken through the real pipeline to the review screen."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from extraction.capture import figures_on
from reviewapp.documents.originals import open_original
from tests.documents import Inbox


@pytest.fixture
def filed(tmp_path, reviewer, run_jobs):
    """Uploads a filing, given as `write_filing`'s options or as bytes, and returns its document once it is read."""
    inbox = Inbox(tmp_path, reviewer, run_jobs)

    def file(content=None, **filing):
        if content is None:
            return inbox.ready(**filing)
        document = inbox.upload(content)
        run_jobs()
        document.refresh_from_db()
        return document

    return file


def address(document, route="document", *arguments):
    return reverse(f"review:{route}", args=[document.pk, *arguments])


def value_of(document, name):
    return document.field_values.get(field=name).text


def box_of(document, page, printed):
    with open_original(document) as source:
        return next(figure.spot.box for figure in figures_on(source, page) if figure.spot.text.strip("$") == printed)


def post(client, document, route, *arguments, **fields):
    """As the screen posts: with the version that the document now has."""
    document.refresh_from_db()
    return client.post(address(document, route, *arguments), {"version": document.version, **fields})


def save(client, document, name, *, route="save", **edit):
    return post(client, document, route, name, edit=json.dumps(edit))


def queries_for(client, path):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(path).status_code == 200
    return len(queries)
