"""What an upload asks of a file that Errata already has."""

from collections.abc import Mapping
from datetime import date

from django.db import transaction

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Permission
from reviewapp.audit.log import record
from reviewapp.catalog.lookup import fields_of
from reviewapp.catalog.models import Field
from reviewapp.documents.checking import recheck
from reviewapp.documents.locking import LockedDocument, lock, save_next_version
from reviewapp.documents.models import UNDECIDED, Document, Priority, Status
from reviewapp.workflow import assignments


@transaction.atomic
def apply_to_known(
    known: Document, *, priority: Priority | None, due_on: date | None, expected: Mapping[str, str], user: User | None
) -> list[str]:
    """Applies what it can, and says why not of the rest. `known` is brought up to date."""
    document = lock(known.pk)
    if document.status in UNDECIDED:
        # The expected values come first, because they save the whole row.
        reasons = _expect(document, expected, user) + _schedule(document, priority, due_on, user)
    else:
        asked = {"priority": priority is not None, "due date": due_on, "expected values": expected}
        state = document.get_status_display().lower()
        unused = " or ".join(what for what, given in asked.items() if given)
        reasons = [f"It is already {state}, so it takes no {unused}."] if unused else []
    known.refresh_from_db()
    return reasons


def why_not_identified(*, doc_type: str, issuer: str) -> str:
    """An upload never overrules a review, so a known file keeps its type and issuer. Empty if neither was given."""
    given = " and ".join(what for what, name in (("type", doc_type), ("issuer", issuer)) if name)
    return f"It was uploaded before, so this upload did not change its {given}." if given else ""


def _schedule(document: Document, priority: Priority | None, due_on: date | None, user: User | None) -> list[str]:
    """Whoever may upload may hurry a document. To put it off is for those who assign work."""
    may_put_off, reasons = user is None or user.can(Permission.ASSIGN), []
    if priority is not None and priority != document.priority:
        if may_put_off or priority > document.priority:
            assignments.set_priority([document.pk], priority=priority, user=user)
        else:
            kept = document.get_priority_display().lower()
            reasons.append(f"Its priority stays {kept}: only managers and admins can lower it.")
    if due_on and due_on != document.due_on:
        if may_put_off or due_on < (document.due_on or date.max):
            assignments.set_due_date([document.pk], due_on=due_on, user=user)
        else:
            reasons.append("It keeps its earlier due date: only managers and admins can put it off.")
    return reasons


def _expect(document: LockedDocument, expected: Mapping[str, str], user: User | None) -> list[str]:
    changed = {name: text for name, text in expected.items() if document.expected.get(name) != text}
    for name, text in changed.items():
        record(user, "value.expected", document, field=name, value=text)
    document.expected = document.expected | changed
    if changed and document.status == Status.IN_REVIEW:
        recheck(document, list(document.field_values.all()))
        # No value has changed, so an edit that somebody has open can still be saved.
        save_next_version(document, is_refresh=True)
    elif changed:
        document.save(update_fields=["expected"])
    absent = expected.keys() - {field.name for field in fields_of(document.doc_type_id)} if document.doc_type else ()
    return [f"Its type has no field “{field}” to compare." for field in Field.objects.filter(name__in=absent)]
