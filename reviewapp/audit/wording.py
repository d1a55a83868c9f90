"""Events as people read them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse

from reviewapp.audit.lineage import LoggedEvent
from reviewapp.documents.models import Document

_ROUTES = {"document": "desk:document", "fact": "governance:fact", "playbook": "playbooks:playbook"}
_FIRST = ("username", "field", "was", "value")
_BULKY = {"run", "sha256"}


@dataclass(frozen=True, slots=True)
class Line:
    at: datetime
    actor: str | None
    what: str
    subject: str
    url: str | None
    details: list[tuple[str, str]]
    digest: str | None


def describe(events: Iterable[LoggedEvent], *, only_field: str | None = None) -> list[Line]:
    events = list(events)
    documents = Document.objects.filter(pk__in=[e.subject_id for e in events if e.subject_type == "document"])
    names = {str(pk): name for pk, name in documents.values_list("pk", "file_name")}
    return [
        Line(
            at=event.at,
            actor=event.actor,
            what=_words(event.action).capitalize(),
            subject=names.get(event.subject_id) or f"{event.subject_type} {event.subject_id}",
            url=reverse(route, args=[event.subject_id]) if (route := _ROUTES.get(event.subject_type)) else None,
            details=list(_details(event.details, only_field)),
            digest=event.digest,
        )
        for event in events
    ]


def _details(details: Mapping[str, object], only_field: str | None) -> Iterator[tuple[str, str]]:
    # The database keeps no order of its own.
    for name in sorted(details, key=lambda name: (_FIRST.index(name) if name in _FIRST else len(_FIRST), name)):
        content = details[name]
        if name in _BULKY or content in ("", []) or (name == "field" and only_field):
            continue
        if name == "values" and isinstance(content, dict):
            if only_field in content:
                yield "value", _text(content[only_field])
            elif not only_field:
                yield "values", str(len(content))
        else:
            yield _words(name), _text(content)


def _words(name: str) -> str:
    return name.replace(".", " ").replace("_", " ")


def _text(content: object) -> str:
    match content:
        case None:
            return "none"
        case bool():
            return "yes" if content else "no"
        case list():
            return ", ".join(map(_text, content))
        case dict():
            return ", ".join(f"{_words(name)} {_text(each)}" for name, each in content.items())
    return str(content)
