"""Running totals of attempts. They are kept in the database, so one scrape of /metrics covers every worker."""

from django.db.models import F

from reviewapp.jobs.models import Tally


def add_attempt(kind: str, *, failed: bool, seconds: float = 0) -> None:
    row = Tally.objects.filter(kind=kind)
    change = {"attempts": F("attempts") + 1, "failures": F("failures") + int(failed), "seconds": F("seconds") + seconds}
    if not row.update(**change):
        Tally.objects.get_or_create(kind=kind)
        row.update(**change)
