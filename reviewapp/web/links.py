"""Links that carry a query."""

from django.urls import reverse


def url_for(route: str, *arguments: object, **query: object) -> str:
    """Empty parameters are left out."""
    return reverse(route, args=arguments, query={name: str(value) for name, value in query.items() if value})
