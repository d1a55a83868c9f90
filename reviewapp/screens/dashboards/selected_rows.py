"""The rows that a dashboard's filters select, ways to count them, and links that keep the filters."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, TypeVar

from django.db.models import (
    Aggregate,
    Exists,
    F,
    FloatField,
    Func,
    IntegerField,
    Max,
    Min,
    OuterRef,
    Q,
    QuerySet,
    Sum,
    Value,
)
from django.db.models.functions import TruncMinute
from django.utils import timezone

from reviewapp.base.queries import matching, on_days, start_of
from reviewapp.catalog.models import Field, TypeTable
from reviewapp.documents.models import UNDECIDED, Document
from reviewapp.documents.table_labels import TableLabels
from reviewapp.exports.selection import Selection
from reviewapp.screens.dashboards.periods import ChartPeriod, periods_between, periods_within_day
from reviewapp.tallies.models import ColumnTally, Counted, Mistake, RunTally, Standing, Tally
from reviewapp.web.links import url_for

APPROVED = Q(standing=Standing.APPROVED)
_IMPORTED = Q(standing=Standing.IMPORTED)
# A table that is switched off counts nowhere, as it is in no export.
_IS_ON = Q(Exists(TypeTable.objects.filter(doc_type=OuterRef("doc_type"), name=OuterRef("table"), enabled=True)))
Row = TypeVar("Row", bound=Counted)


class Percentile(Aggregate):
    template = "percentile_cont(%(share)s) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field = FloatField()


@dataclass(frozen=True, slots=True)
class SelectedRows:
    selection: Selection
    may_decide_facts: bool = False
    after: datetime | None = None
    before: datetime | None = None
    table_labels: TableLabels = field(default_factory=TableLabels)

    @property
    def doc_type_name(self) -> str | None:
        return self.selection.doc_type.name if self.selection.doc_type else None

    @property
    def field_name(self) -> str | None:
        return self.selection.field.name if self.selection.field else None

    @property
    def issuer_id(self) -> int | None:
        return self.selection.issuer.pk if self.selection.issuer else None

    def label_of(self, field: Field) -> str:
        return field.spec_on(self.selection.doc_type).label

    def table_label(self, name: str) -> str:
        return table.label if (table := self.table_labels.table(name, self.doc_type_name)) else name

    def column_label(self, name: str) -> str:
        return column.label if (column := self.table_labels.column(name, self.doc_type_name)) else name

    def tallies(self) -> QuerySet[Tally]:
        """Those of people's reviews."""
        return self._selected(Tally.objects.filter(~_IMPORTED, matching(reviewer=self.selection.reviewer)))

    def imports(self) -> QuerySet[Tally]:
        return self._selected(Tally.objects.filter(_IMPORTED, matching(reviewer=self.selection.reviewer)))

    def mistakes(self, *, of_columns: bool = False) -> QuerySet[Mistake]:
        return self._selected(Mistake.objects.filter(self._of_field(), _IS_ON if of_columns else Q(table="")))

    def columns(self) -> QuerySet[ColumnTally]:
        """None, if a field is chosen."""
        return self._selected(ColumnTally.objects.filter(self._of_field(), _IS_ON))

    def runs(self) -> QuerySet[RunTally]:
        reviewer = self.selection.reviewer
        theirs = Tally.objects.filter(~_IMPORTED, reviewer=reviewer).values("pk") if reviewer else None
        return self._selected(RunTally.objects.filter(matching(document__in=theirs)))

    def waiting(self) -> QuerySet[Document]:
        chosen = self.selection
        wanted = matching(doc_type=chosen.doc_type, issuer=chosen.issuer, assignee=chosen.reviewer)
        return Document.objects.filter(wanted, status__in=UNDECIDED)

    def count_values(self, column: str) -> Aggregate:
        return Sum(self.values_in(column), default=0)

    def values_in(self, column: str) -> Func:
        """How many values one of a tally's arrays names; with a field chosen, whether it names that one."""
        named = Func(F(column), Value(self.field_name), function="array_positions") if self.field_name else F(column)
        return Func(named, function="cardinality", output_field=IntegerField())

    def periods(self, rows: QuerySet[Tally] | QuerySet[RunTally]) -> list[ChartPeriod]:
        """From the first day that has a row to the last."""
        span = rows.aggregate(first=Min("at"), last=Max("at"))
        if span["first"] is None:
            return []
        first, last = timezone.localdate(span["first"]), timezone.localdate(span["last"])
        if first == last:
            minutes = rows.values_list(TruncMinute("at", tzinfo=UTC), flat=True).distinct()
            if len(parts := periods_within_day(first, list(minutes))) > 1:
                return parts
        return periods_between(first, last)

    def within(self, period: ChartPeriod) -> "SelectedRows":
        return replace(self.narrowed(since=period.first, until=period.last), after=period.after, before=period.before)

    def narrowed(self, **filters: Any) -> "SelectedRows":
        return replace(self, selection=replace(self.selection, **filters))

    def link(self, figure: str, **details: object) -> str:
        """To the documents behind a figure of `drilldown.DRILLDOWNS`."""
        chosen = self.selection
        filters = {
            "since": chosen.since,
            "until": chosen.until,
            "doc_type": self.doc_type_name,
            "issuer": chosen.issuer and chosen.issuer.name,
            "field": self.field_name,
            "reviewer": chosen.reviewer and chosen.reviewer.username,
            "after": self.after and self.after.isoformat(),
            "before": self.before and self.before.isoformat(),
        }
        return url_for("dashboards:documents", figure, **filters, **details)

    def _of_field(self) -> Q:
        return matching(field=self.field_name, reviewer=self.selection.reviewer)

    def _selected(self, rows: QuerySet[Row]) -> QuerySet[Row]:
        chosen = self.selection
        wanted = matching(at__gte=self.after, at__lt=self.before, doc_type=self.doc_type_name, issuer=chosen.issuer)
        return rows.filter(wanted, on_days("at", chosen.since, chosen.until))


def by_period(rows: QuerySet[Any], periods: Sequence[ChartPeriod], **aggregates: Aggregate) -> list[Counter[str]]:
    """The aggregates for each period, in order. In a period with no rows they are all 0."""
    if not periods:
        return []
    starts = Value([period.after or start_of(period.first) for period in periods])
    # Buckets are numbered from 1. What precedes the first period is in bucket 0.
    numbered = rows.values(number=Func(F("at"), starts, function="width_bucket", output_field=IntegerField()))
    # An aggregate may not share its name with a column.
    grouped = numbered.annotate(**{f"_{name}": aggregate for name, aggregate in aggregates.items()})
    found = {row["number"]: Counter({name: row[f"_{name}"] for name in aggregates}) for row in grouped}
    return [found.get(number, Counter()) for number in range(1, len(periods) + 1)]


def total(counts: Iterable[Mapping[str, int]], name: str) -> int:
    return sum(each[name] for each in counts)
