"""Reading a value again without a lesson, in the way that its document would be read if it were reopened."""

from dataclasses import replace

from extraction.errors import UnreadableFileError
from extraction.run import Extraction, extract
from extraction.table_values import column_value
from extraction.text.equality import same_text
from extraction.values import ApprovedFiling, Value
from memory.facts.tracing import TracedLesson
from memory.facts.withdrawal import remaining_advice
from memory.models.values import value_to_json
from memory.scopes import Scope
from reviewapp.catalog.lookup import fields_of
from reviewapp.documents.checking import remembered_filings
from reviewapp.documents.models import Document, Status
from reviewapp.documents.originals import open_original
from reviewapp.documents.tables import with_definitions
from reviewapp.learning.briefing import brief_for
from reviewapp.learning.document_layouts import layouts_of_documents
from reviewapp.memory_admin.lesson_values import shaped_by
from reviewapp.memory_admin.models import REOPENED_BY_DEFAULT, Choice, Effect, Rereading
from reviewapp.memory_admin.shaped_values import ShapedValue, columns_of, values_of


def read_again(rereading: Rereading, lesson: TracedLesson) -> None:
    """Saves what the value would be without the lesson. No model is asked."""
    document, field = rereading.document, lesson.fact.field
    waiting = Rereading.objects.filter(pk=rereading.pk, effect=Effect.WAITING)
    own = next(values_of(field, [document.pk]), None)
    found = shaped_by(field, rereading.recall.footprint or lesson.footprint, document=document.pk)
    followers = columns_of(document, found[0].columns if found else ())
    if own and own.is_corrected and not followers:
        waiting.update(effect=Effect.CORRECTED)
        return
    names = {each.spec.table.name for each in (own, *followers) if each and each.spec.table}
    tables = [table.definition for table in with_definitions(document.tables.filter(name__in=names))]
    doc_type, fields = str(document.doc_type_id), fields_of(document.doc_type_id)
    remains = remaining_advice(lesson, document_key=str(document.pk), issuer_id=document.issuer_id)
    brief = brief_for(document, only=remains)
    history = _history_without_changes(rereading, document, field)
    try:
        with open_original(document) as source:
            # A guess that happens to give the same value does not bear it out.
            read = extract(
                source, doc_type=doc_type, fields=fields, tables=tables, brief=brief, history=history, guess=False
            )
    except (UnreadableFileError, OSError):
        waiting.update(effect=Effect.UNREADABLE)
        return
    value = _value_in(read, own) if own else read.values.get(field, Value())
    scope = Scope(document.issuer_id, doc_type, layouts_of_documents([document])[document.pk].layout_id)
    # A wide twin can have no exception for a document whose issuer is unknown, and so may give the value again.
    has_come_back = any(each.fact_id and lesson.footprint.made(each, scope) for each in value.influences)
    columns = [each.spec.name for each in followers if not _stays(each, _value_in(read, each))]
    stays = same_text(value.text, rereading.shaped) or bool(own and _stays(own, value))
    effect = Effect.SAME if stays and not (columns or has_come_back) else Effect.CHANGES
    waiting.update(effect=effect, without=value.text, without_json=value_to_json(value), columns=columns)


def _value_in(read: Extraction, stored: ShapedValue) -> Value:
    spec = stored.spec
    return column_value(spec, read.tables[spec.table.name].rows) if spec.table else read.values.get(spec.name, Value())


def _stays(stored: ShapedValue, without: Value) -> bool:
    """What a person corrected stands either way, so a column may read as it was proposed or as it is now."""
    if not stored.spec.table:
        return stored.is_corrected
    return any(same_text(without.text, each.text) for each in (stored.proposed, stored.current))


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
