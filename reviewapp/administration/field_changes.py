"""What follows, in the background, when a field is added to a type, changed or removed."""

from django.db import transaction

from memory.episodes.findings import record_findings
from memory.models import Fact, Filing, Finding
from memory.scopes import resting
from memory.shelf import OpenFilings
from memory.upkeep.expiry_dates import resume
from memory.upkeep.renaming import follow_definition
from reviewapp.catalog.models import Field, RemovedField, TypeField
from reviewapp.jobs.queue import enqueue
from reviewapp.learning.fact_changes import refresh_scope
from reviewapp.workflow.removed_fields import restore_to_approved_documents


def follow_field(*, doc_type: str, name: str) -> None:
    """Brings approved documents and memory in line with the catalog as it is now."""
    if placement := TypeField.objects.filter(doc_type=doc_type, field=name).first():
        follow_definition(doc_type, placement.spec)
        restore_to_approved_documents(doc_type, name)
        _wake_facts(doc_type, name)
    if field := Field.objects.filter(name=name).first():
        follow_definition("", field.spec)
    # Related types are read again too, because lessons carry to them.
    refresh_scope(doc_type=doc_type)
    enqueue("embed")


def _wake_facts(doc_type: str, name: str) -> None:
    """They rest until all their evidence is back, so that none is assessed on a part of it."""
    removal = RemovedField.objects.filter(doc_type=doc_type, field=name)
    if not removal.exists():
        return
    withdrawn = Finding.objects.filter(doc_type=doc_type, field=name, standing=False)
    filings = list(Filing.objects.filter(pk__in=withdrawn.values("filing")))
    for filing in filings:
        if filing.approved_at:
            with OpenFilings() as files:
                record_findings(filing, files)
    with transaction.atomic():
        # The lock waits for an admin who is removing the field again.
        if TypeField.objects.select_for_update().filter(doc_type=doc_type, field=name).exists():
            facts, last = Fact.objects.filter(resting(), field=name), RemovedField.objects.filter(field=name)
            resume(facts.filter(doc_type=doc_type), rested_since=removal.get().removed_at)
            resume(facts.filter(doc_type=""), rested_since=last.latest("removed_at").removed_at)
            removal.delete()
            for filing in filings:
                enqueue("learn", document_id=filing.key)
