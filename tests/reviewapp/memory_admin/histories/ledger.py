"""The test's own record of which lesson gave which value, and of the values that a recall must take back.

A lesson here is what a person would call one: a field and the label of the row to read it from.
"""

from dataclasses import dataclass

from extraction.lessons.kinds import RowLesson, lesson_from_json
from extraction.lessons.wordings import wordings_of
from extraction.values import Value
from memory.models import FactVersion, Finding
from memory.models.facts import RETIRED
from reviewapp.documents.models import Document, FieldState, FieldValue, Status
from tests.reviewapp.memory_admin.histories.reports import ROWS, brief_of


def lessons_in(rule):
    """By the key of each wording. Whatever reads no single row goes by its key."""
    wordings = wordings_of(lesson_from_json(rule)).items()
    return {key: each.sightings[0].label if isinstance(each, RowLesson) else key for key, each in wordings}


@dataclass
class Entry:
    proposed: Value
    # What gave it. A recall that finds it the same without a lesson hands it on to whatever gave it then.
    givers: tuple
    is_recalled: bool = False


class Ledger:
    def __init__(self, reader):
        self.reader, self.entries, self.lessons, self.documents = reader, {}, {}, []

    def note_values(self):
        self.documents = list(Document.objects.all())
        for model in (Finding, FactVersion):
            for rule in model.objects.values_list("rule", flat=True):
                self.lessons |= lessons_in(rule)
        for row in FieldValue.objects.filter(field__in=ROWS):
            known = self.entries.get((row.document_id, row.field_id))
            if not known or known.proposed != row.proposed:
                self.entries[row.document_id, row.field_id] = Entry(row.proposed, row.proposed.influences)

    def check(self):
        for row in standing_values().filter(field__in=ROWS):
            entry = self.entries[row.document_id, row.field_id]
            assert not entry.is_recalled, f"{row.document} is approved on a recalled lesson: {entry}"

    def resting_on(self, lesson):
        """For each document, how the lesson reached its value."""
        return {
            document.pk: way
            for document in self.documents
            if (way := lesson.way_into(document, self.entries[document.pk, lesson.field].givers, self.lessons))
        }

    def recalled(self, lesson, resting, keep):
        """Once the recall has finished. A value is spared only by choice, or if it is the same without the lesson."""
        for document in Document.objects.filter(issuer__in=lesson.issuers).distinct("issuer", "doc_type").order_by():
            given = [each for each in brief_of(document).advice if each.field == lesson.field]
            left = [each for each in given if lesson.labels & set(lessons_in(each.rule).values())]
            assert not left, f"{document} is still given the recalled lesson: {left}"
        standing = set(standing_values().filter(field=lesson.field).values_list("document", flat=True))
        for document in Document.objects.filter(pk__in=resting):
            entry = self.entries[document.pk, lesson.field]
            entry.is_recalled = document.pk not in keep
            if document.pk in standing:
                now = self.reader.value(document, lesson.field)
                if now.text == entry.proposed.text and not lesson.way_into(document, now.influences, self.lessons):
                    entry.givers, entry.is_recalled = now.influences, False


def standing_values():
    """Those that are approved and that no person entered."""
    return FieldValue.objects.filter(document__status=Status.APPROVED).exclude(state=FieldState.CORRECTED)


class RecalledLesson:
    """All that a fact has ever said, or what one version said and the fact no longer does."""

    def __init__(self, fact, number, ledger):
        self.fact, self.field, self.number = fact, fact.field, number
        versions = [each for each in fact.versions.all() if number in (None, each.number)]
        self.labels = {label for each in versions for label in lessons_in(each.rule).values()}
        if number and fact.status not in RETIRED:
            self.labels -= set(lessons_in(fact.rule).values())
        self.issuers = {fact.issuer_id, *(each.issuer_pk for each in versions)} - {None}
        for document in ledger.documents:
            givers = ledger.entries[document.pk, fact.field].givers
            shaped = any(each.fact_id == fact.pk and number in (None, each.fact_version) for each in givers)
            if shaped or not (number or fact.issuer_id):
                self.issuers.add(document.issuer_id)

    def way_into(self, document, givers, lessons):
        for each in givers:
            says_it = lessons[each.wording] in self.labels
            if each.fact_id != self.fact.pk:
                if says_it and document.issuer_id in self.issuers:
                    return "twin" if each.fact_id else "suggestion"
            elif not self.number or says_it or self._is_left_behind(document, each):
                return "fact"
        return None

    def _is_left_behind(self, document, giver):
        """That version gave the value, and only the scope has changed since."""
        covers = self.fact.issuer_id in (None, document.issuer_id) and self.fact.doc_type in ("", document.doc_type_id)
        return giver.fact_version == self.number and not self.labels and not covers
