"""Reading a value again without a lesson, in the way that its document would be read if it were reopened."""

from dataclasses import replace

from extraction.errors import UnreadableFileError
from extraction.run import extract
from extraction.text.equality import same_text
from extraction.values import ApprovedFiling, Value
from memory.facts.tracing import TracedLesson
from memory.facts.withdrawal import remaining_advice
from memory.models.values import value_to_json
from memory.scopes import Scope
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.checking import remembered_filings
from reviewapp.documents.models import Document, FieldState, Status
from reviewapp.documents.originals import open_original
from reviewapp.learning.briefing import brief_for
from reviewapp.memory_admin.models import REOPENED_BY_DEFAULT, Choice, Effect, Rereading


def read_again(rereading: Rereading, lesson: TracedLesson) -> None:
    """Saves what the value would be without the lesson. No model is asked."""
    document, field = rereading.document, lesson.fact.field
    waiting = Rereading.objects.filter(pk=rereading.pk, effect=Effect.WAITING)
    if document.field_values.filter(field=field, state=FieldState.CORRECTED).exists():
        waiting.update(effect=Effect.CORRECTED)
        return
    doc_type, fields = str(document.doc_type_id), fields_of(document.doc_type_id)
    remains = remaining_advice(lesson, document_key=str(document.pk), issuer_id=document.issuer_id)
    brief = brief_for(document, only=remains)
    history = _history_without_changes(rereading, document, field)
    try:
        with open_original(document) as source:
            values = extract(source, doc_type=doc_type, fields=fields, brief=brief, history=history).values
    except (UnreadableFileError, OSError):
        waiting.update(effect=Effect.UNREADABLE)
        return
    value, scope = values.get(field, Value()), Scope(document.issuer_id, doc_type)
    # A wide twin can have no exception for a document whose issuer is unknown, and so may give the value again.
    has_come_back = any(each.fact_id and lesson.footprint.made(each, scope) for each in value.influences)
    effect = Effect.SAME if same_text(value.text, rereading.shaped) and not has_come_back else Effect.CHANGES
    waiting.update(effect=effect, without=value.text, without_json=value_to_json(value))


def _history_without_changes(rereading: Rereading, document: Document, field: str) -> list[ApprovedFiling]:
    """Leaves out the values that this recall takes back. As comparatives, they would lead to the same wrong row."""
    others = Rereading.objects.filter(
        recall=rereading.recall_id, document__issuer=document.issuer_id, document__status=Status.APPROVED
    )
    going = others.filter(effect__in=REOPENED_BY_DEFAULT).exclude(choice=Choice.KEEP)
    periods = set(
        (going | others.filter(choice=Choice.REOPEN)).values_list("document__doc_type", "document__period_end")
    )
    return [
        replace(each, values={name: text for name, text in each.values.items() if name != field})
        if (each.doc_type, each.period_end) in periods
        else each
        for each in remembered_filings(document)
    ]
