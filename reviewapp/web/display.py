"""How values, times and icons look on every screen. Templates use these filters without loading them."""

from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from functools import cache

from django import template
from django.templatetags.static import static
from django.utils import dateformat, timezone
from django.utils.html import format_html

from extraction.fields import FieldSpec, FieldType
from extraction.table_values import count_rows_in
from extraction.text import scales
from extraction.values import Blank, Value, grouped
from reviewapp.accounts.names import actor_name
from reviewapp.documents.models import Document

register = template.Library()
register.filter(actor_name)

MINUS = "−"
NOTHING = "–"
SHORT_SCALES = ((10**12, "tn"), (10**9, "bn"), (10**6, "m"), (10**3, "k"))
Number = Decimal | int | float | str


@register.filter
def amount(number: Number | None) -> str:
    """Every digit, grouped: −7,215,000."""
    if number is None or number == "":
        return NOTHING
    return grouped(Decimal(str(number))).replace("-", MINUS)


@register.filter
def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 document", "1,200 documents"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@register.filter
def compact(number: Number | None) -> str:
    """Rounded for a glance: 280.52bn."""
    if number is None or number == "":
        return NOTHING
    exact = Decimal(str(number))
    for size, suffix in SHORT_SCALES:
        if abs(exact) >= size:
            return f"{exact / size:,.2f}{suffix}".replace("-", MINUS)
    return amount(exact)


@register.filter
def percent(share: Number | None, places: int = 0) -> str:
    """A share of one: 0.934 is 93%."""
    if share is None or share == "":
        return NOTHING
    return f"{Decimal(str(share)) * 100:,.{places}f}%".replace("-", MINUS)


@register.filter
def field_value(value: Value | Blank | str | None, field_type: str | FieldSpec) -> str:
    """A value, or its stored text, as people read it. Pass the whole value where it may be blank.

    Given a table's column in place of a type, the value is that whole column, of which only the size is told.
    """
    text = (value.blank or value.text) if isinstance(value, Value) else value
    if text is None or isinstance(text, Blank):
        return (text or Blank.NOT_FOUND).wording
    if isinstance(field_type, FieldSpec):
        return counted(len(value.rows) if isinstance(value, Value) and value.rows else count_rows_in(text), "row")
    try:
        return FieldType(field_type).handler.show(text)
    except (InvalidOperation, ValueError):
        # The field's type was changed after this value was stored.
        return text


@register.filter
def checked_value(text: str | None, field_type: str | FieldSpec) -> str:
    """As `field_value`, for a text that a person gave or confirmed, so that a blank is not reported."""
    return field_value(Blank.NOT_REPORTED if text is None else text, field_type)


@register.filter
def scale_name(scale: Number) -> str:
    return scales.scale_name(Decimal(str(scale)))


@register.filter
def day(moment: date | None) -> str:
    if not moment:
        return NOTHING
    return dateformat.format(timezone.localtime(moment) if isinstance(moment, datetime) else moment, "j M Y")


@register.filter
def ago(moment: datetime | None) -> str:
    """A time element such as "5 min ago" or "in 3 days", with the exact time as its tooltip."""
    if not moment:
        return NOTHING
    exact = dateformat.format(timezone.localtime(moment), "j M Y, H:i T")
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), exact, _relative(moment))


def _relative(moment: datetime) -> str:
    seconds = (timezone.now() - moment).total_seconds()
    minutes = round(abs(seconds) / 60)
    if minutes < 1:
        return "just now"
    if minutes < 60:
        span = f"{minutes} min"
    elif minutes < 48 * 60:
        span = f"{round(minutes / 60)} h"
    elif minutes <= 90 * 24 * 60:
        span = f"{round(minutes / (24 * 60))} days"
    else:
        return day(moment)
    return f"{span} ago" if seconds > 0 else f"in {span}"


@register.simple_tag
@cache
def icon(name: str) -> str:
    """One of the symbols in static/img/icons.svg. It is decoration: put the meaning in text beside it."""
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("img/icons.svg"), name)


@register.filter
def label_in(name: str, labels: Mapping[str, str]) -> str:
    return labels.get(name, name)


@register.filter
def document_title(document: Document) -> str:
    if document.issuer is None:
        return document.file_name
    return f"{document.issuer.name}, {day(document.period_end)}" if document.period_end else document.issuer.name
