import re
import threading
import traceback

import pytest
from django.db import connection, transaction

from extraction.fields import FieldType
from reviewapp.administration import catalog
from reviewapp.audit.verification import value_faults
from reviewapp.catalog.lookup import document_type_named
from reviewapp.workflow import decisions, issuers
from tests.documents import approve, type_in, values
from tests.instances import wait_for


class VersionWatch:
    """Sees every statement, and notes for each rise of a version which code asked for it and whether it had locked."""

    def __init__(self):
        self.locked, self.rises = False, []

    def __call__(self, execute, sql, *arguments):
        self.locked |= bool(re.search(r'FROM "documents_document".* FOR NO KEY UPDATE', sql))
        if not sql.startswith('UPDATE "documents_document"'):
            return execute(sql, *arguments)
        before, result = self.total(), execute(sql, *arguments)
        if self.total() != before:
            by, caller = [frame.name for frame in reversed(traceback.extract_stack()) if self.is_ours(frame)][:2]
            self.rises.append((by, self.locked, caller))
            self.locked = False
        return result

    def total(self):
        return connection.connection.execute("SELECT sum(version) FROM documents_document").fetchone()

    def is_ours(self, frame):
        return "/reviewapp/" in frame.filename and "/tests/" not in frame.filename


def test_whatever_happens_to_a_document_its_version_rises_in_one_place_under_the_lock(inbox, admin):
    watch, annual = VersionWatch(), document_type_named("annual_report")
    with connection.execute_wrapper(watch):
        document, other, broken = inbox.ready(), inbox.ready(issuer="Other Inc"), inbox.upload(inbox.pdf()[:900])
        inbox.run_jobs()
        decisions.retry(broken.pk, user=admin)
        type_in(document, "cash", "7", admin)
        catalog.add_field(annual, name="stock", label="Stock", field_type=FieldType.MONEY, user=admin)
        catalog.add_rule(annual, "cash >= total_assets", user=admin)
        issuers.merge_issuers(source=other.issuer, target=document.issuer, user=admin)
        inbox.run_jobs()
        approve(document, admin)
        decisions.reopen(document.pk, user=admin, reason="To look again.")

    assert {(by, locked) for by, locked, _ in watch.rises} == {("save_next_version", True)}
    callers = {"changing", "_begin", "_finish", "fail", "follow_catalog", "merge_issuers"}
    assert {caller for *_, caller in watch.rises} == callers


@pytest.mark.django_db(transaction=True)
def test_a_field_added_during_an_approval_leaves_the_approved_values_alone(inbox, admin):
    document = inbox.ready()

    def add_field():
        try:
            catalog.add_field(document.doc_type, name="stock", label="Stock", field_type=FieldType.MONEY, user=admin)
        finally:
            connection.close()

    def is_waiting():
        return connection.connection.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone()

    adding = threading.Thread(target=add_field)
    with transaction.atomic():
        approve(document, admin)
        adding.start()
        wait_for(lambda: is_waiting() or not adding.is_alive(), "the field to be added, or to wait for the lock")
    adding.join()

    assert "stock" not in values(document)
    assert list(value_faults()) == []
