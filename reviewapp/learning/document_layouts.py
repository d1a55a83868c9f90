"""The layouts of documents. Memory stores an approved form's, and any other is recognised as its reading does."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from uuid import UUID

from extraction.fields import OTHER, WITH_READERS
from extraction.layout.marks import is_form
from memory.layouts.recognising import best_fit, layouts_of
from memory.models import Filing, Layout
from reviewapp.documents.models import Document, Status
from reviewapp.learning.memory_records import marks_of


@dataclass(frozen=True, slots=True)
class DocumentLayout:
    layout: Layout | None = None
    # It is a form, and no layout of its type fits it.
    is_new: bool = False

    @property
    def layout_id(self) -> int | None:
        return self.layout.pk if self.layout else None


def layouts_of_documents(documents: Collection[Document]) -> dict[UUID, DocumentLayout]:
    """Each type's layouts are loaded once, and so are the documents' marks, which lists defer."""
    own = Document.objects.filter(pk__in=[each.pk for each in documents if each.doc_type_id not in WITH_READERS])
    marks = {each.pk: marks_of(each) for each in own.only("classification")}
    forms = [each for each in documents if each.doc_type_id and is_form(marks.get(each.pk, ()))]
    approved = Filing.objects.filter(key__in=[str(each.pk) for each in forms if each.status == Status.APPROVED])
    stored = {(key, doc_type): pk for key, doc_type, pk in approved.values_list("key", "doc_type", "layout")}
    placed, of_type = Layout.objects.only("name").in_bulk(set(stored.values())), cache(layouts_of)
    found = dict.fromkeys((each.pk for each in documents), DocumentLayout())
    for form in forms:
        layout = placed.get(stored.get((str(form.pk), str(form.doc_type_id))))
        if not layout and (known := best_fit(marks[form.pk], of_type(form.doc_type_id))):
            layout = known.layout
        found[form.pk] = DocumentLayout(layout, is_new=not layout and form.doc_type_id != OTHER)
    return found
