"""What one extraction takes."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Avg, Count, Q, Sum

from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.cells import ReportCell
from reviewapp.screens.dashboards.report import Chart, Column, Report, ReportPanel, Stat, period_column
from reviewapp.screens.dashboards.selected_rows import Percentile, SelectedRows, by_period
from reviewapp.web.display import counted

_FIGURES = {
    "runs": Count("*"),
    "mean_steps": Avg("steps"),
    "median": Percentile("seconds", share=0.5),
    "slow": Percentile("seconds", share=0.95),
    "mean_tokens": Avg("tokens"),
    "mean_cost": Avg("cost"),
}
_COLUMNS = (
    Column("Runs"),
    Column("Steps", "mean"),
    Column("Median", "seconds"),
    Column("95th percentile", "seconds"),
    Column("Tokens", "mean"),
    Column("Cost", "mean, USD"),
)


def build(selected: SelectedRows) -> Report:
    periods = selected.periods(selected.runs())
    overall = selected.runs().aggregate(
        **_FIGURES,
        with_model=Count("pk", filter=Q(tokens__gt=0)),
        unpriced=Count("pk", filter=Q(cost=None)),
        spent=Sum("cost", default=0),
    )
    columns = [period_column(periods), *_COLUMNS]
    rows = [
        [cells.period_name(period), *_cells(selected.within(period), each)]
        for period, each in zip(periods, by_period(selected.runs(), periods, **_FIGURES), strict=True)
    ]
    model_rows, no_model = rows if overall["with_model"] else [], "No run called a model."
    panels = [
        ReportPanel(
            "Steps per run", "The mean number of tools run.", columns, rows, Chart("line", {"Steps": "accent"})
        ),
        ReportPanel(
            "Seconds per run",
            "From opening the file to having its values, without the wait in the queue.",
            columns,
            rows,
            Chart("line", {"95th percentile": "plain", "Median": "accent"}),
        ),
        ReportPanel(
            "Tokens per run",
            "Sent to the model and received from it.",
            columns,
            model_rows,
            Chart("bar", {"Tokens": "accent"}),
            empty=no_model,
        ),
        ReportPanel(
            "Cost per run",
            "In US dollars, at the model's list price.",
            columns,
            model_rows,
            Chart("bar", {"Cost": "accent"}),
            empty=no_model,
        ),
    ]
    return Report(_stats(selected, overall), panels)


def _cells(selected: SelectedRows, figures: Mapping[str, Any]) -> list[ReportCell]:
    link = selected.link("runs")
    known: Mapping[str, Any] = figures if figures["runs"] else dict.fromkeys(_FIGURES)
    return [
        cells.count(figures["runs"], link),
        cells.number(known["mean_steps"], link),
        cells.duration(known["median"], link),
        cells.duration(known["slow"], link),
        cells.number(known["mean_tokens"], link, places=0),
        cells.number(known["mean_cost"], link, places=4, prefix="$"),
    ]


def _stats(selected: SelectedRows, figures: Mapping[str, Any]) -> list[Stat]:
    runs, steps, median, slow, tokens, cost = _cells(selected, figures)
    unpriced = f"; price unknown for {counted(figures['unpriced'], 'run')}" if figures["unpriced"] else ""
    return [
        Stat(
            "Steps per run",
            steps,
            f"mean of {counted(figures['runs'], 'run')}",
            "A run is one finished extraction, counted on the day it ended. A waiting document that a new lesson "
            "changes has another. The background readings without memory are not counted.",
        ),
        Stat(
            "Seconds per run",
            median,
            f"median; 95% within {slow.text}",
            "Time from opening the file to having its values.",
            "seconds",
        ),
        Stat(
            "Tokens per run",
            tokens,
            f"{figures['with_model']:,} of {runs.text} runs called a model",
            "The mean over all runs, including those that needed no model.",
        ),
        Stat(
            "Cost per run",
            cost,
            f"${figures['spent']:,.2f} in all{unpriced}",
            "The mean over the runs whose price is known. A run with no model costs nothing.",
            "USD",
        ),
    ]
