"""How memory looks on screen."""

from django import template
from django.utils.html import format_html

from extraction.fields import FieldSpec
from extraction.values import Value
from memory.facts.judging.verdicts import verdict_on, wants_verdict
from memory.models import Fact
from memory.models.values import value_from_json
from memory.scopes import is_resting
from reviewapp.memory_admin.lookup import RESTING, document_id
from reviewapp.screens.memory.column_cells import ComparedCells, compared_cells
from reviewapp.screens.memory.version_changes import action_of
from reviewapp.web.links import url_for

register = template.Library()
register.filter("action", action_of)
register.filter("as_value", value_from_json)
register.filter(verdict_on)
register.filter(wants_verdict)

_TONES = {"active": "ok", "admitted": "ok", "pending": "memory", "expired": "warn", "suspended": "danger"}
_STATES = {"admitted": "Approved", "draft": "Not yet approved"}


@register.filter
def tone(status: str) -> str:
    return _TONES.get(status, "")


@register.filter
def state(fact: Fact) -> str:
    return RESTING if is_resting(fact) else fact.status


@register.filter
def badge(status: str) -> str:
    """Of a fact or an episode."""
    return format_html('<span class="badge {}">{}</span>', tone(status), _STATES.get(status, status.capitalize()))


@register.simple_tag
def differing_cells(field_type: str | FieldSpec, *values: Value | str | None) -> ComparedCells | None:
    """None unless the values are a column's."""
    return compared_cells(field_type, values) if isinstance(field_type, FieldSpec) else None


@register.simple_tag
def document_link(key: object, title: str, field: str = "") -> str:
    """Opens the document on that field, or on that column's table. An imported episode's document has no link."""
    found = document_id(str(key))
    if found is None:
        return format_html("<span>{}</span>", title)
    address = url_for("review:document", found, field=field.partition(".")[0])
    return format_html('<a href="{}">{}</a>', address, title or "Document")
