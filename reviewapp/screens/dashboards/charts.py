"""Charts as inline SVG. They carry no script or style: the stylesheet colours them, in light and in dark."""

from math import ceil
from typing import Any
from xml.etree.ElementTree import Element

import pygal
from django.utils.safestring import SafeString
from pygal.style import Style

from reviewapp.screens.dashboards.cells import ReportCell, duration_in_words
from reviewapp.screens.dashboards.report import Chart, Column, ReportPanel

_KINDS = {"line": pygal.Line, "bar": pygal.Bar, "stacked": pygal.StackedBar}
# In pixels, as shown on a screen 1366 wide.
_WIDE, _NARROW, _HEIGHT, _LABEL_WIDTH = 1280, 620, 230, 75
_STYLE = Style(label_font_size=11, major_label_font_size=11)


def draw(panel: ReportPanel, chart: Chart) -> SafeString:
    titles = [column.title for column in panel.columns]
    plotted = [titles.index(title) for title in chart.series]
    graph = _graph(panel, chart, panel.columns[plotted[0]])
    heights = []
    for place in plotted:
        points = [_point(row[0], titles[place], row[place]) for row in panel.rows]
        graph.add(titles[place], points)
        heights += [point["value"] for point in points if point["value"] is not None]
    if len(set(heights) | ({0} if chart.from_zero else set())) < 2:
        # Set the range by hand, because pygal cannot scale an axis to a single value.
        level = max(heights, default=0)
        graph.range = (max(level - 4, 0), level or 4)
    graph.add_xml_filter(_strip_unused)
    # pygal builds an element tree, which escapes all text as it is written.
    return SafeString(graph.render(is_unicode=True))


def _graph(panel: ReportPanel, chart: Chart, measured: Column) -> Any:
    width = _WIDE if panel.wide else _NARROW
    labels = [row[0].text for row in panel.rows]
    return _KINDS[chart.kind](
        width=width,
        height=_HEIGHT,
        style=_STYLE,
        css=[],
        js=[],
        no_prefix=True,
        disable_xml_declaration=True,
        show_legend=False,
        margin=8,
        margin_left=2,
        margin_right=30 if chart.kind == "line" else 4,
        x_labels=labels,
        x_labels_major_every=ceil(len(labels) * _LABEL_WIDTH / width),
        show_minor_x_labels=False,
        truncate_label=-1,
        include_x_axis=chart.from_zero,
        min_scale=2,
        max_scale=5,
        order_min=None if measured.unit else 0,
        value_formatter=lambda height: _tick(height, measured.unit),
        allow_interruptions=True,
        dots_size=4,
        rounded_bars=2,
        no_data_text="",
    )


def _tick(height: float, unit: str) -> str:
    if unit == "seconds":
        return f"{height:,g} s" if height < 300 else duration_in_words(height)
    return f"{height:,.8g}%" if unit == "%" else f"{height:,.8g}"


def _point(label: ReportCell, title: str, cell: ReportCell) -> dict[str, Any]:
    basis = f" ({cell.basis}{', too few to lean on' if cell.few_cases else ''})" if cell.basis else ""
    point = {
        "value": None if cell.raw is None else float(str(cell.raw)),
        "tooltip": f"{label.text} · {title}: {cell.text}{basis}",
        "node": {"data-few-cases": "true"} if cell.few_cases else {},
    }
    # The keyboard reaches the same links in the table.
    return point | ({"xlink": {"href": cell.url, "tabindex": "-1"}} if cell.url else {})


def _strip_unused(root: Element) -> Element:
    """Drops what the content policy forbids, and what only pygal's own script would use."""
    for parent in list(root.iter()):
        for child in list(parent):
            unused = child.tag in ("defs", "desc") or "tooltip" in child.get("class", "").split()
            if unused or (parent is root and child.tag != "g"):
                parent.remove(child)
        parent.attrib.pop("id", None)
        if link := parent.attrib.pop("{http://www.w3.org/1999/xlink}href", None):
            parent.set("href", link)
    root.set("aria-hidden", "true")
    return root
