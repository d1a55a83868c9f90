"""What the frame around every page needs."""

from dataclasses import dataclass

from django import template
from django.conf import settings
from django.template import Context
from django.urls import reverse

register = template.Library()

# Route, label, and the permission that shows it.
SECTIONS = (
    ("queue:queue", "Queue", "read"),
    ("issuers:issuers", "Issuers", "read"),
    ("memory:inbox", "Inbox", "read"),
    ("memory:search", "Memory", "read"),
    ("dashboards:home", "Dashboards", "read"),
    ("exports:form", "Export", "read"),
    ("audit:log", "Audit", "audit"),
)
SETTINGS = (
    ("catalog:fields", "Types and fields", "administer"),
    ("memory:settings", "Memory settings", "administer"),
    ("playbooks:list", "Playbooks", "administer"),
    ("accounts:users", "Users", "administer"),
    ("webhooks:webhooks", "Webhooks", "administer"),
    ("history_import:history", "Import history", "administer"),
)


@dataclass(frozen=True, slots=True)
class NavigationLink:
    route: str
    label: str
    url: str
    current: bool


@register.simple_tag(takes_context=True)
def navigation(context: Context) -> dict[str, list[NavigationLink]]:
    """What this user may open. The current link is the one whose address shares most with this page's."""
    can, path = context.get("can") or {}, getattr(context.get("request"), "path", "")
    addresses = {route: reverse(route) for route, _, permission in SECTIONS + SETTINGS if can.get(permission)}
    starts = [url for url in addresses.values() if path.startswith(url)]
    current = max(starts, key=len, default=None)
    if current == "/" and path != "/" and not path.startswith("/documents/"):
        current = None
    # Whoever assigns work starts at the backlog.
    opens = {"dashboards:home": reverse("dashboards:board", args=["backlog"])} if can.get("assign") else {}
    return {
        menu: [
            NavigationLink(route, label, opens.get(route, url), url == current)
            for route, label, _ in entries
            if (url := addresses.get(route))
        ]
        for menu, entries in {"sections": SECTIONS, "settings": SETTINGS}.items()
    }


@register.simple_tag
def csrf_cookie_name() -> str:
    return str(settings.CSRF_COOKIE_NAME)
