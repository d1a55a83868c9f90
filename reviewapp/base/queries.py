"""Building conditions from filters that may be unset."""

from datetime import date, datetime, time

from django.db.models import Q
from django.utils import timezone


def matching(**conditions: object) -> Q:
    """The conditions that are neither None nor empty text."""
    return Q(**{name: value for name, value in conditions.items() if value not in (None, "")})


def on_days(column: str, since: date | None, until: date | None) -> Q:
    """For a column of moments, in a form that can use its index. Both days count, in the instance's time zone."""
    # The midnight after `until` would overflow on the last possible day. With `fold`, an hour that is repeated when the
    # clocks go back at midnight counts both times.
    last_moment = until and timezone.make_aware(datetime.combine(until, time.max.replace(fold=1)))
    return matching(**{f"{column}__gte": since and start_of(since), f"{column}__lte": last_moment})


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))
