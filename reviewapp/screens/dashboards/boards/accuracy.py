"""How much is right before anyone touches it, with memory and without it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from django.conf import settings
from django.db.models import Count

from reviewapp.catalog.models import Field
from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.cells import ReportCell
from reviewapp.screens.dashboards.rates import Rate
from reviewapp.screens.dashboards.report import Chart, Column, Report, ReportPanel, Stat, label_column, period_column
from reviewapp.screens.dashboards.selected_rows import APPROVED, SelectedRows, by_period, total

_ARRAYS = ("checked", "wrong", "avoided", "harmed")
_COLUMNS = (
    Column("Values checked"),
    Column("With memory", "%"),
    Column("Without memory", "%"),
    Column("Corrections avoided"),
    Column("Made wrong"),
)


def build(selected: SelectedRows) -> Report:
    compared = selected.tallies().filter(compared=True)
    periods = selected.periods(compared)
    counts = by_period(compared, periods, **{name: selected.count_values(name) for name in _ARRAYS})
    over_time = [
        [cells.period_name(period), *_cells(selected.within(period), each)]
        for period, each in zip(periods, counts, strict=True)
    ]
    columns = [period_column(periods), *_COLUMNS]
    panels = [
        ReportPanel(
            "First-pass accuracy over time",
            "Values offered just as they were later approved. The scale does not start at zero.",
            columns,
            over_time,
            Chart("line", {"Without memory": "plain", "With memory": "memory"}, from_zero=False),
        ),
        ReportPanel(
            "Corrections avoided over time",
            "Values that were right only with memory, beside those that were right only without it.",
            columns,
            over_time,
            Chart("bar", {"Corrections avoided": "memory", "Made wrong": "danger"}),
        ),
        ReportPanel(
            "Accuracy by field",
            "The least accurate first.",
            [label_column("Field"), *_COLUMNS],
            _by_field(selected),
            wide=True,
        ),
    ]
    return Report(_stats(selected, {name: total(counts, name) for name in _ARRAYS}), panels, _caveat(selected))


def _rates(counts: Mapping[str, int]) -> tuple[Rate, Rate]:
    right = counts["checked"] - counts["wrong"]
    return Rate(right, counts["checked"]), Rate(right - counts["avoided"] + counts["harmed"], counts["checked"])


def _cells(selected: SelectedRows, counts: Mapping[str, int]) -> Sequence[ReportCell]:
    with_memory, baseline = _rates(counts)
    return (
        cells.count(counts["checked"], selected.link("compared")),
        cells.share(with_memory, selected.link("wrong" if with_memory.part < with_memory.whole else "compared")),
        cells.share(baseline, selected.link("wrong-unaided" if baseline.part < baseline.whole else "compared")),
        cells.count(counts["avoided"], selected.link("avoided")),
        cells.count(counts["harmed"], selected.link("harmed")),
    )


def _stats(selected: SelectedRows, counts: Mapping[str, int]) -> list[Stat]:
    with_memory, baseline = _rates(counts)
    _, accuracy, baseline_accuracy, avoided, harmed = _cells(selected, counts)
    return [
        Stat(
            "First-pass accuracy",
            accuracy,
            f"{with_memory.basis} values right",
            "Of the values checked on approved documents, the share that the first reviewer was offered just as they "
            "were approved. A blank that was approved as “not reported” is right. An error that every reviewer "
            "overlooked counts as right too: the Team dashboard estimates those.",
            "%",
        ),
        Stat(
            "Without memory",
            baseline_accuracy,
            f"{baseline.basis} values right",
            "The same for a second reading of the same documents, made in the background with no lessons and no "
            "earlier filings. Where memory shaped nothing, the first reading serves as both. A model is not asked "
            "again, so memory gets the credit for a value that the model might also have found.",
            "%",
        ),
        Stat(
            "Corrections avoided",
            avoided,
            "right only with memory",
            "Values that were offered right, and that the reading without memory got wrong.",
        ),
        Stat(
            "Made wrong by memory",
            harmed,
            "right only without it",
            "Values that were offered wrong, and that the reading without memory got right.",
        ),
    ]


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
        [cells.text(selected.label_of(field)), *_cells(selected.narrowed(field=field), counts[field.name])]
        for field in fields
    ]


def _caveat(selected: SelectedRows) -> str:
    missing = selected.tallies().filter(APPROVED, compared=False).count()
    documents = "1 approved document is" if missing == 1 else f"{missing:,} approved documents are"
    caveats = {
        f"{documents} left out of this page, because the reading without memory has not finished.": missing,
        "The reading without memory does not ask the model, so it can overstate what memory adds.": (
            settings.ERRATA_LLM_MODEL
        ),
    }
    return " ".join(text for text, applies in caveats.items() if applies)
