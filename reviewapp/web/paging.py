"""The page of a list that a request asks for with `?page=`."""

from collections.abc import Iterator
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from reviewapp.web.form_handling import whole_number

# PostgreSQL refuses an offset beyond 64 bits.
_LAST_PAGE = 10**9


def page_of(
    request: HttpRequest, items: QuerySet[Any] | list[Any], size: int, *, count: int | None = None
) -> "Page[Any]":
    """Give `count` if it is already known, to save a query."""
    paginator = Paginator(items, size)
    if count is not None:
        paginator.count = count
    return paginator.get_page(request.GET.get("page"))


class UncountedPage:
    """Stands in for Django's `Page` where a list is too long to count. One extra row tells whether a page follows."""

    def __init__(self, request: HttpRequest, items: QuerySet[Any], size: int) -> None:
        self.number = min(whole_number(request.GET.get("page")) or 1, _LAST_PAGE)
        skipped = (self.number - 1) * size
        rows = list(items[skipped : skipped + size + 1])
        self._rows = rows[:size]
        self.start_index, self.end_index = skipped + 1, skipped + len(self._rows)
        self.has_previous, self.has_next = self.number > 1, len(rows) > size
        self.previous_page_number, self.next_page_number = self.number - 1, self.number + 1

    def has_other_pages(self) -> bool:
        return self.has_previous or self.has_next

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)
