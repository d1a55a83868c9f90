"""What an event is about, by the name that it has now."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.urls import reverse

from memory.models import Collection, Fact, Issuer, Layout
from memory.playbooks.models import Playbook
from reviewapp.accounts.models import User
from reviewapp.catalog.models import DocumentType, Field
from reviewapp.documents.models import Document


@dataclass(frozen=True, slots=True)
class EventSubject:
    type: str
    id: str
    name: str
    url: str | None = None


@dataclass(frozen=True, slots=True)
class _SubjectKind:
    model: type[Model]
    # The column that holds its name. By default it is named by its number.
    column: str = "pk"
    # A page that everyone who reads the log may open.
    route: str = ""


_KINDS = {
    "document": _SubjectKind(Document, "file_name", "review:document"),
    "issuer": _SubjectKind(Issuer, "name", "issuers:issuer"),
    "fact": _SubjectKind(Fact, route="memory:fact"),
    "layout": _SubjectKind(Layout, "name", "layouts:show"),
    "playbook": _SubjectKind(Playbook, route="playbooks:playbook"),
    "user": _SubjectKind(User, "username"),
    "field": _SubjectKind(Field, "label"),
    "documenttype": _SubjectKind(DocumentType, "label"),
    "collection": _SubjectKind(Collection, "name"),
}
_NOUNS = {"policy": "Memory", "documenttype": "Type {}", "endpoint": "Webhook {}", "historyimport": "Import {}"}


def subjects_of(keys: Sequence[tuple[str, str]]) -> list[EventSubject]:
    """One for each pair of a type and an id. What is no longer there keeps its id, and has no page."""
    found = {
        (subject.type, subject.id): subject
        for subject_type in {subject_type for subject_type, _ in keys} & _KINDS.keys()
        for subject in _existing(subject_type, {pk for each, pk in keys if each == subject_type})
    }
    return [found.get(key) or EventSubject(*key, _numbered(*key)) for key in keys]


def _existing(subject_type: str, ids: set[str]) -> list[EventSubject]:
    kind = _KINDS[subject_type]
    try:
        names = dict(kind.model._default_manager.filter(pk__in=ids).values_list("pk", kind.column))
    except (ValueError, ValidationError):  # An id from a filter, which none of this kind could have.
        return []
    return [
        EventSubject(
            subject_type,
            str(pk),
            _numbered(subject_type, pk) if kind.column == "pk" else name,
            reverse(kind.route, args=[pk]) if kind.route else None,
        )
        for pk, name in names.items()
    ]


def _numbered(subject_type: str, pk: object) -> str:
    return _NOUNS[subject_type].format(pk) if subject_type in _NOUNS else f"{subject_type.capitalize()} {pk}"
