"""How much is right before anyone touches it, with memory and without it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from django.db.models import Count

from reviewapp.catalog.models import Field
from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.boards import tables
from reviewapp.screens.dashboards.cells import ReportCell
from reviewapp.screens.dashboards.report import Chart, Column, Report, ReportPanel, Stat, label_column, period_column
from reviewapp.screens.dashboards.selected_rows import SelectedRows, by_period, total
from reviewapp.tallies.rates import Rate

_ARRAYS = ("checked", "wrong", "avoided", "harmed")
# Each column, by the name of the drilldown that its cells open.
_COLUMNS = {
    "compared": Column("Values checked"),
    "right": Column("With memory", "%"),
    "right-unaided": Column("Without memory", "%"),
    "avoided": Column("Corrections avoided"),
    "harmed": Column("Made wrong"),
    "wrong": Column("Wrong with memory"),
    "wrong-unaided": Column("Wrong without"),
}


def build(selected: SelectedRows) -> Report:
    compared = selected.tallies().filter(compared=True)
    periods, arrays = selected.periods(compared), (*_ARRAYS, "spared_model")
    counts = by_period(compared, periods, **{name: selected.count_values(name) for name in arrays})
    figures = [(period, _cells(selected.within(period), each)) for period, each in zip(periods, counts, strict=True)]

    def over_time(title: str, definition: str, chart: Chart, shown: Sequence[str]) -> ReportPanel:
        rows = [[cells.period_name(period), *(each[name] for name in shown)] for period, each in figures]
        return ReportPanel(
            title, definition, [period_column(periods), *(_COLUMNS[name] for name in shown)], rows, chart
        )

    panels = [
        over_time(
            "First-pass accuracy over time",
            "Values offered just as they were later approved. The scale does not start at zero.",
            Chart("line", {"Without memory": "plain", "With memory": "memory"}, from_zero=False),
            ("compared", "right", "right-unaided", "wrong", "wrong-unaided"),
        ),
        over_time(
            "Corrections avoided over time",
            "Values that were right only with memory, beside those that were right only without it.",
            Chart("bar", {"Corrections avoided": "memory", "Made wrong": "danger"}),
            ("compared", "avoided", "harmed"),
        ),
        ReportPanel(
            "Accuracy by field",
            "The least accurate first.",
            [label_column("Field"), *_COLUMNS.values()],
            _by_field(selected),
            wide=True,
        ),
    ]
    report = Report(_stats(selected, {name: total(counts, name) for name in arrays}), panels, _caveat(selected))
    return report.with_tables(tables.accuracy(selected))


def _rates(counts: Mapping[str, int]) -> tuple[Rate, Rate]:
    right = counts["checked"] - counts["wrong"]
    return Rate(right, counts["checked"]), Rate(right - counts["avoided"] + counts["harmed"], counts["checked"])


def _cells(selected: SelectedRows, counts: Mapping[str, int]) -> dict[str, ReportCell]:
    with_memory, baseline = _rates(counts)
    return {
        "compared": cells.count(counts["checked"], selected.link("compared")),
        "right": cells.share(with_memory, selected.link("right")),
        "right-unaided": cells.share(baseline, selected.link("right-unaided")),
        **{name: cells.count(counts[name], selected.link(name)) for name in ("avoided", "harmed", "wrong")},
        "wrong-unaided": cells.count(baseline.whole - baseline.part, selected.link("wrong-unaided")),
    }


def _stats(selected: SelectedRows, counts: Mapping[str, int]) -> list[Stat]:
    with_memory, baseline = _rates(counts)
    figures = _cells(selected, counts)
    stats = [
        Stat(
            "First-pass accuracy",
            figures["right"],
            f"{with_memory.basis} values right",
            "Of the values checked on approved documents, the share that the first reviewer was offered just as they "
            "were approved. A blank that was approved as “not reported” is right, and one left as “not found” "
            "is not counted. An error that every reviewer overlooked counts as right too: the Team dashboard "
            "estimates those.",
            "%",
        ),
        Stat(
            "Without memory",
            figures["right-unaided"],
            f"{baseline.basis} values right",
            "The same for a second reading of the same documents, made in the background with no lessons and no "
            "earlier filings. Where memory shaped nothing, the first reading serves as both. A value that is "
            "right with memory, and that would have gone to a model without it, counts as right here too.",
            "%",
        ),
        Stat(
            "Corrections avoided",
            figures["avoided"],
            "right only with memory",
            "Values that were offered right, and that the reading without memory got wrong.",
        ),
        Stat(
            "Made wrong by memory",
            figures["harmed"],
            "right only without it",
            "Values that were offered wrong, and that the reading without memory got right.",
        ),
    ]
    spared = Stat(
        "Model not needed",
        cells.count(counts["spared_model"], selected.link("spared-model")),
        "left to the model without memory",
        "Values that were offered right, and that the reading without memory would have put to the model. The model "
        "is not paid to try them, and might have been right, so they do not count as corrections avoided.",
    )
    return [*stats, spared] if counts["spared_model"] else stats


def _by_field(selected: SelectedRows) -> list[list[ReportCell]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    # Most documents have just the same arrays, so grouping by them is far quicker than unnesting them.
    for *arrays, documents in selected.tallies().filter(compared=True).values_list(*_ARRAYS).annotate(Count("pk")):
        for array, names in zip(_ARRAYS, arrays, strict=True):
            for name in names:
                counts[name][array] += documents
    chosen = selected.selection.field
    fields = [field for field in ([chosen] if chosen else Field.objects.order_by("label")) if field.name in counts]
    fields.sort(key=lambda field: (_rates(counts[field.name])[0].share or 0, -counts[field.name]["checked"]))
    return [
        [cells.text(selected.label_of(field)), *_cells(selected.narrowed(field=field), counts[field.name]).values()]
        for field in fields
    ]


def _caveat(selected: SelectedRows) -> str:
    missing = selected.tallies().filter(compared=False).exclude(checked=[]).count()
    documents = "1 approved document is" if missing == 1 else f"{missing:,} approved documents are"
    why = "because the reading without memory has not finished"
    return f"{documents} left out of the figures about fields, {why}." if missing else ""
