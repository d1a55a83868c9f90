"""What the frame around every page needs."""

from dataclasses import dataclass

from django import template
from django.conf import settings
from django.template import Context
from django.urls import NoReverseMatch, reverse

register = template.Library()

# Route, label, and the permission that shows it.
SECTIONS = (
    ("desk:queue", "Queue", "read"),
    ("desk:issuers", "Issuers", "read"),
    ("governance:inbox", "Inbox", "decide_facts"),
    ("governance:search", "Memory", "read"),
    ("dashboards:home", "Dashboards", "read"),
    ("exports:form", "Export", "read"),
    ("governance:fields", "Fields", "administer"),
    ("accounts:users", "Users", "administer"),
)


@dataclass(frozen=True, slots=True)
class Section:
    route: str
    label: str
    url: str
    current: bool


@register.simple_tag(takes_context=True)
def sections(context: Context) -> list[Section]:
    """The sections this user may open. The current one is that whose address is the longest start of this page's."""
    request = context.get("request")
    if request is None or not request.user.is_authenticated:
        return []
    allowed = [
        (route, label, url)
        for route, label, permission in SECTIONS
        if template.Variable(f"can.{permission}").resolve(context) and (url := _address(route))
    ]
    current = max((url for *_, url in allowed if request.path.startswith(url)), key=len, default=None)
    return [Section(route, label, url, url == current) for route, label, url in allowed]


def _address(route: str) -> str | None:
    try:
        return reverse(route)
    except NoReverseMatch:
        return None


@register.simple_tag
def csrf_cookie_name() -> str:
    return str(settings.CSRF_COOKIE_NAME)
