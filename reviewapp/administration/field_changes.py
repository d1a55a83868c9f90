"""What follows, in the background, when a field or a table is added to a type, changed or taken off."""

from dataclasses import replace

from django.db import transaction

from extraction.lessons.columns.advice import taught_columns
from memory.episodes.findings import record_findings
from memory.models import Fact, Filing, Finding
from memory.scopes import resting
from memory.shelf import OpenFilings
from memory.upkeep.expiry_dates import resume
from memory.upkeep.renaming import follow_definition
from reviewapp.catalog.models import Field, RemovedField, TypeField, TypeTable
from reviewapp.jobs.queue import enqueue
from reviewapp.learning.fact_changes import refresh_scope
from reviewapp.workflow.removed_fields import restore_to_approved_documents


def follow_field(*, doc_type: str, name: str) -> None:
    """Brings approved documents and memory in line with the catalog as it is now."""
    if placement := TypeField.objects.filter(doc_type=doc_type, field=name).first():
        # What memory holds of it is from the time when it was read.
        follow_definition(doc_type, replace(placement.spec, formula=""))
        restore_to_approved_documents(doc_type, name)
        _wake_facts(doc_type, name)
    if field := Field.objects.filter(name=name).first():
        follow_definition("", field.spec)
    # Related types are read again too, because lessons carry to them.
    refresh_scope(doc_type=doc_type)
    enqueue("embed")


def follow_table(*, doc_type: str, name: str) -> None:
    """Gives the facts about its columns their present labels, and wakes them if it has been switched on again."""
    namesakes = TypeTable.objects.filter(name=name).prefetch_related("columns")
    # A fact that holds for every type has the first type's label.
    for scope, table in ((doc_type, namesakes.filter(doc_type=doc_type).first()), ("", namesakes.first())):
        for column in taught_columns(table.spec) if table else ():
            follow_definition(scope, column)
    with transaction.atomic():
        # The lock waits for an admin who is switching it off again.
        woken = TypeTable.objects.filter(doc_type=doc_type, name=name, enabled=True, resting_since__isnull=False)
        if since := woken.select_for_update(no_key=True).values_list("resting_since", flat=True).first():
            about = {"field__startswith": f"{name}.", "doc_type__in": [doc_type, ""]}
            resume(Fact.objects.filter(resting(), **about), rested_since=since)
            woken.update(resting_since=None)
            # The facts were not assessed for the approvals that were withdrawn meanwhile.
            for key in set(Finding.objects.filter(standing=False, **about).values_list("filing__key", flat=True)):
                enqueue("learn", document_id=key)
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
