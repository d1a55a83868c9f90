"""Pages of a list that is too long to count."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from reviewapp.web.form_handling import whole_number

# PostgreSQL refuses an offset beyond 64 bits.
_LAST_PAGE = 10**9


class UncountedPage:
    """As much of Django's `Page` as the templates use. One extra row tells whether another page follows."""

    def __init__(self, items: QuerySet[Any], size: int, number: str | None) -> None:
        self.number = min(whole_number(number) or 1, _LAST_PAGE)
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
