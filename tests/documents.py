"""Putting made-up filings through the real pipeline, in this process."""

import io
import json
from itertools import count

from django.test import Client

from extraction.values import ApprovedFiling, Blank
from memory.issuers.history import issuer_history
from reviewapp.administration import tokens
from reviewapp.documents.lookup import get_document
from reviewapp.documents.models import Status
from reviewapp.workflow import corrections, decisions
from reviewapp.workflow.entered_values import typed_value
from reviewapp.workflow.uploads import first_document, upload
from tests.filings import write_filing


class Inbox:
    def __init__(self, folder, user, run_jobs):
        self.folder, self.user, self.run_jobs = folder, user, run_jobs
        self.numbers = count(1)

    def pdf(self, **options):
        """The bytes of a filing. No two are the same."""
        number = next(self.numbers)
        options["cover_lines"] = [*options.get("cover_lines", ()), f"Copy {number}"]
        return write_filing(self.folder / f"{number}.pdf", **options).read_bytes()

    def upload(self, content, name="filing.pdf", options=None):
        return first_document(upload(io.BytesIO(content), name=name, user=self.user, options=options))

    def ready(self, name="filing.pdf", options=None, **filing):
        document = self.upload(self.pdf(**filing), name, options)
        self.run_jobs()
        return get_document(document.pk)


def values(document):
    return dict(document.field_values.values_list("field", "text"))


def row(document, name):
    return document.field_values.get(field=name)


def type_in(document, name, typed, user, version=None, **entry):
    entry = typed_value(get_document(document.pk), name, typed, **entry)
    return corrections.correct(document.pk, [entry], user=user, version=version)


def approve(document, user, **options):
    return decisions.approve(document.pk, user=user, override_reason="Checked against the source.", **options)


def assert_history_is_what_was_approved(issuer, count):
    """Memory's record of the issuer's filings agrees with the documents themselves."""
    approved = []
    for document in issuer.documents.filter(status=Status.APPROVED).order_by("-period_end"):
        checked = document.field_values.filter(unchecked=False)
        settled = {each.field_id: each.text for each in checked if each.current.blank in (None, Blank.NOT_REPORTED)}
        approved.append(ApprovedFiling(document.doc_type_id, document.period_end, settled))
    assert len(approved) == count
    assert issuer_history("another document", issuer.pk, None) == approved


class Api(Client):
    """Paths are below /api/v1, and bodies are JSON."""

    def __init__(self, user):
        super().__init__(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {tokens.issue(user)}"})

    def call(self, method, path, body=None):
        content = "" if body is None else json.dumps(body)
        return self.generic(method, f"/api/v1{path}", content, content_type="application/json")

    def ok(self, method, path, body=None):
        response = self.call(method, path, body)
        assert response.status_code == 200, response.content
        return response.json()

    def send_file(self, path, content, name="filing.pdf", **fields):
        file = io.BytesIO(content)
        file.name = name
        return self.post(f"/api/v1{path}", {"file": file, **fields})
