"""What an event is about, by the name that it has now."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.urls import reverse

from memory.models import Collection, Fact, Issuer
from memory.playbooks.models import Playbook
from reviewapp.accounts.models import User
from reviewapp.catalog.models import DocumentType, Field
from reviewapp.documents.models import Document


@dataclass(frozen=True, slots=True)
class Subject:
    type: str
    id: str
    name: str
    url: str | None = None


@dataclass(frozen=True, slots=True)
class _Kind:
    model: type[Model]
    # The column that names one. Without it, its number does.
    column: str = "pk"
    # A page that everyone who reads the log may open.
    route: str = ""


_KINDS = {
    "document": _Kind(Document, "file_name", "review:document"),
    "issuer": _Kind(Issuer, "name", "issuers:issuer"),
    "fact": _Kind(Fact, route="memory:fact"),
    "playbook": _Kind(Playbook, route="playbooks:playbook"),
    "user": _Kind(User, "username"),
    "field": _Kind(Field, "label"),
    "documenttype": _Kind(DocumentType, "label"),
    "collection": _Kind(Collection, "name"),
}
_NOUNS = {"policy": "Memory", "documenttype": "Type {}", "endpoint": "Webhook {}", "historyimport": "Import {}"}


def subjects_of(keys: Sequence[tuple[str, str]]) -> list[Subject]:
    """One for each pair of a type and an id. What is no longer there keeps its id, and has no page."""
    found = {
        (subject.type, subject.id): subject
        for subject_type in {subject_type for subject_type, _ in keys} & _KINDS.keys()
        for subject in _existing(subject_type, {pk for each, pk in keys if each == subject_type})
    }
    return [found.get(key) or Subject(*key, _numbered(*key)) for key in keys]


def _existing(subject_type: str, ids: set[str]) -> list[Subject]:
    kind = _KINDS[subject_type]
    try:
        names = dict(kind.model._default_manager.filter(pk__in=ids).values_list("pk", kind.column))
    except (ValueError, ValidationError):  # An id from a filter, which none of this kind could have.
        return []
    return [
        Subject(
            subject_type,
            str(pk),
            _numbered(subject_type, pk) if kind.column == "pk" else name,
            reverse(kind.route, args=[pk]) if kind.route else None,
        )
        for pk, name in names.items()
    ]


def _numbered(subject_type: str, pk: object) -> str:
    return _NOUNS[subject_type].format(pk) if subject_type in _NOUNS else f"{subject_type.capitalize()} {pk}"
