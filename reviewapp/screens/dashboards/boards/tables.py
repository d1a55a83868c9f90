"""What each dashboard says of tables. Cells are counted apart from fields, which their number would drown."""

from typing import Any

from django.db.models import Count, Q, Sum

from reviewapp.screens.dashboards import cells
from reviewapp.screens.dashboards.boards.most_repeated import most_repeated_panel
from reviewapp.screens.dashboards.cells import ReportCell
from reviewapp.screens.dashboards.report import Column, Report, ReportPanel, Stat, label_column
from reviewapp.screens.dashboards.selected_rows import SelectedRows, total
from reviewapp.tallies.rates import Rate

# What each drilldown of cells or rows adds up, over the columns' tallies.
SUMS = {
    "cells": Sum("checked"),
    "cells-right": Sum("checked") - Sum("wrong__len"),
    "cells-wrong": Sum("wrong__len"),
    "rows-added": Sum("added__len"),
    "rows-removed": Sum("removed"),
    "cells-rechecked": Sum("rechecked"),
    "cells-escaped": Sum("escaped__len"),
    "cells-amended": Sum("amended__len"),
}
_NOTHING = Report([], [])
_ACCURACY = (Column("Cells checked"), Column("Right", "%"), Column("Wrong"))


def accuracy(selected: SelectedRows) -> Report:
    columns = _by_column(
        selected, Q(checked__gt=0) | Q(removed__gt=0), "cells", "cells-wrong", "rows-added", "rows-removed"
    )
    if not columns:
        return _NOTHING
    rate = _right(columns)
    stat = Stat(
        "First-pass accuracy of cells",
        cells.share(rate, selected.link("cells-right")),
        f"{rate.basis} cells right",
        "The same as first-pass accuracy, for the cells of tables, which no other figure here counts. Every cell of a "
        "row that a reviewer had to add is wrong. A row that they removed has no cells, and is counted by itself.",
        "%",
    )
    tables = {name: [each for each in columns if each["table"] == name] for name in {each["table"] for each in columns}}
    by_table = [
        [
            cells.text(selected.table_label(name)),
            *_accuracy_cells(selected, own, table=name),
            *(_count(selected, own, figure, table=name) for figure in ("rows-added", "rows-removed")),
        ]
        for name, own in sorted(tables.items(), key=lambda each: (_right(each[1]).share or 0, each[0]))
    ]
    by_column = [
        [cells.text(selected.column_label(each["field"])), *_accuracy_cells(selected, [each], column=each["field"])]
        for each in sorted(columns, key=lambda each: _right([each]).share or 0)
    ]
    of_rows, order = (Column("Rows added"), Column("Rows removed")), "The least accurate first."
    return Report(
        [stat],
        [
            ReportPanel("Accuracy by table", order, [label_column("Table"), *_ACCURACY, *of_rows], by_table, wide=True),
            ReportPanel("Accuracy by column", order, [label_column("Column"), *_ACCURACY], by_column, wide=True),
        ],
    )


def repeats(selected: SelectedRows) -> Report:
    mistakes = selected.mistakes(of_columns=True)
    counts = mistakes.values("field").annotate(corrections=Count("*"), repeats=Count("pk", filter=Q(repeated=True)))
    if not (groups := list(counts.order_by("-repeats", "-corrections", "field"))):
        return _NOTHING
    rate = Rate(sum(each["repeats"] for each in groups), selected.columns().filter(checked__gt=0).count())
    stat = Stat(
        "Repeated errors in tables",
        cells.share(rate, selected.link("column-repeats")),
        f"{rate.basis} columns checked",
        "The repeated-error rate of tables, which no other figure here counts. A column counts once for each "
        "document, however many of its cells were corrected. A removed row counts for the column that names it.",
        "%",
    )
    rows = [
        [
            cells.text(selected.column_label(each["field"])),
            *(
                cells.count(each[name], selected.link(f"column-{name}", column=each["field"]))
                for name in ("corrections", "repeats")
            ),
        ]
        for each in groups
    ]
    columns = [label_column("Column"), Column("Corrections"), Column("Repeats")]
    by_column = ReportPanel("By column", "A column counts once for each document.", columns, rows, wide=True)
    return Report([stat], [most_repeated_panel(selected, of_columns=True), by_column])


def escapes(selected: SelectedRows) -> Report:
    columns = _by_column(
        selected, Q(rechecked__gt=0) | ~Q(amended=[]), "cells-rechecked", "cells-escaped", "cells-amended"
    )
    if not columns:
        return _NOTHING
    rate = _escaped(columns)
    stat = Stat(
        "Escaped cells",
        cells.share(rate, selected.link("cells-escaped")),
        f"{rate.basis} cells" if rate.whole else "unknown without second reviews",
        "The same as escaped first review, for the cells of tables, which no other figure here counts. A row that "
        "was missed, or should have been removed, is one wrong cell in the column that names it.",
        "%",
    )
    rows = [
        [
            cells.text(selected.column_label(each["field"])),
            *(
                _count(selected, [each], figure, column=each["field"])
                for figure in ("cells-rechecked", "cells-escaped")
            ),
            cells.share(_escaped([each]), selected.link("cells-escaped", column=each["field"])),
            _count(selected, [each], "cells-amended", column=each["field"]),
        ]
        for each in sorted(columns, key=lambda each: -each["cells-escaped"] - each["cells-amended"])
    ]
    titles = (Column("Cells rechecked"), Column("Escaped"), Column("Escape rate", "%"), Column("Changed on reopening"))
    definition = "As found by second reviews, and after approval."
    return Report(
        [stat], [ReportPanel("Escapes by column", definition, [label_column("Column"), *titles], rows, wide=True)]
    )


def _by_column(selected: SelectedRows, only: Q, *figures: str) -> list[dict[str, Any]]:
    sums = {name.replace("-", "_"): SUMS[name] for name in figures}
    groups = selected.columns().filter(only).values("table", "field").annotate(**sums).order_by("field")
    return [{name.replace("_", "-"): figure for name, figure in group.items()} for group in groups]


def _right(columns: list[dict[str, Any]]) -> Rate:
    checked = total(columns, "cells")
    return Rate(checked - total(columns, "cells-wrong"), checked)


def _escaped(columns: list[dict[str, Any]]) -> Rate:
    return Rate(total(columns, "cells-escaped"), total(columns, "cells-rechecked"))


def _count(selected: SelectedRows, columns: list[dict[str, Any]], figure: str, **details: str) -> ReportCell:
    return cells.count(total(columns, figure), selected.link(figure, **details))


def _accuracy_cells(selected: SelectedRows, columns: list[dict[str, Any]], **details: str) -> list[ReportCell]:
    return [
        _count(selected, columns, "cells", **details),
        cells.share(_right(columns), selected.link("cells-right", **details)),
        _count(selected, columns, "cells-wrong", **details),
    ]
