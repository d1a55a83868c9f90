"""Setting covers, prose, tables and forms as a PDF. The same content always gives the same bytes."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import letter
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import HRFlowable, PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

MADE_UP = "Made up for the Errata demo. Neither this issuer nor its figures are real."
_MARGIN = 62
_WIDTH = letter[0] - 2 * _MARGIN - 12
_FIGURE_WIDTH = 92
_INK, _GREY, _BAND = HexColor("#1b1f27"), HexColor("#5b6472"), HexColor("#f2f4f7")

TextStyle = Literal["name", "title", "heading", "caption", "body", "footnote"]


@dataclass(frozen=True, slots=True)
class Text:
    words: str
    style: TextStyle = "body"


@dataclass(frozen=True, slots=True)
class GridRow:
    """With no figures, it is a section's heading."""

    label: str
    figures: Sequence[str] = ()
    total: bool = False


@dataclass(frozen=True, slots=True)
class Grid:
    headers: Sequence[str]
    lines: Sequence[GridRow]
    # Stands over all of the headers.
    spanning: str = ""


@dataclass(frozen=True, slots=True)
class Placed:
    block: Text | Grid
    # In points, from the left margin and from the top of the page.
    left: float
    top: float


Page = Sequence[Text | Grid]


def typeset(cover: Sequence[Text], pages: Sequence[Page], *, colour: str) -> bytes:
    """The cover's first text also heads every other page."""
    accent, owner = HexColor(colour), cover[0].words
    flowable = partial(_flowable, styles=_styles(accent), accent=accent)
    decorate_page = partial(_header_and_footer, owner=owner, accent=accent)
    rule = HRFlowable(width=70, thickness=3, color=accent, hAlign="LEFT", spaceAfter=22)
    story = [Spacer(0, 170), rule, *map(flowable, cover)]
    for page in pages:
        story += [PageBreak(), *map(flowable, page)]
    file = io.BytesIO()
    margins = {"leftMargin": _MARGIN, "rightMargin": _MARGIN, "topMargin": 76, "bottomMargin": 60}
    document = SimpleDocTemplate(file, pagesize=letter, invariant=True, title=owner, author="Errata demo", **margins)
    document.build(story, onFirstPage=decorate_page, onLaterPages=decorate_page)
    return file.getvalue()


def typeset_form(owner: str, blocks: Sequence[Placed], *, colour: str) -> bytes:
    """One page, on which each block has a place of its own."""
    accent, file = HexColor(colour), io.BytesIO()
    styles, canvas = _styles(accent), Canvas(file, pagesize=letter, invariant=True)
    canvas.setTitle(owner)
    canvas.setAuthor("Errata demo")
    _header_and_footer(canvas, None, owner, accent)
    for placed in blocks:
        flowable = _flowable(placed.block, styles, accent)
        _, height = flowable.wrapOn(canvas, _WIDTH - placed.left, letter[1])
        flowable.drawOn(canvas, _MARGIN + 6 + placed.left, letter[1] - placed.top - height)
    canvas.save()
    return file.getvalue()


def _flowable(block: Text | Grid, styles: dict[TextStyle, Any], accent: Any) -> Any:
    return _table(block, accent) if isinstance(block, Grid) else Paragraph(escape(block.words), styles[block.style])


def _styles(accent: Any) -> dict[TextStyle, Any]:
    def style(font: str, size: float, colour: Any, before: float = 0, after: float = 6) -> Any:
        spacing = {"leading": size * 1.4, "spaceBefore": before, "spaceAfter": after}
        return ParagraphStyle("", fontName=font, fontSize=size, textColor=colour, **spacing)

    return {
        "name": style("Times-Bold", 28, accent, after=14),
        "title": style("Times-Bold", 17, accent, after=3),
        "heading": style("Helvetica-Bold", 10.5, _INK, before=14, after=4),
        "caption": style("Helvetica", 9.5, _GREY, after=10),
        "body": style("Times-Roman", 11, _INK, after=8),
        "footnote": style("Helvetica-Oblique", 8.5, _GREY, before=12, after=0),
    }


def _header_and_footer(canvas: Any, _document: Any, owner: str, accent: Any) -> None:
    width, height = letter
    canvas.saveState()
    canvas.setFillColor(accent)
    canvas.rect(0, height - 12, width, 12, stroke=0, fill=1)
    canvas.setFont("Helvetica", 8)
    canvas.setFillColor(_GREY)
    canvas.drawString(_MARGIN + 6, 34, MADE_UP)
    if canvas.getPageNumber() > 1:
        canvas.drawString(_MARGIN + 6, height - 44, owner)
        canvas.drawRightString(width - _MARGIN - 6, 34, f"Page {canvas.getPageNumber()}")
    canvas.restoreState()


def _table(grid: Grid, accent: Any) -> Any:
    columns = len(grid.headers)
    top = [["", grid.spanning, *[""] * (columns - 1)]] if grid.spanning else []
    top.append(["", *grid.headers])
    style: list[tuple[Any, ...]] = [
        ("FONT", (0, 0), (-1, -1), "Helvetica", 9.5),
        ("TEXTCOLOR", (0, 0), (-1, -1), _INK),
        ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
        ("FONT", (0, 0), (-1, len(top) - 1), "Helvetica-Bold", 9),
        ("LINEBELOW", (0, len(top) - 1), (-1, len(top) - 1), 1, accent),
    ]
    if grid.spanning:
        style += [("SPAN", (1, 0), (-1, 0)), ("ALIGN", (1, 0), (-1, 0), "CENTER")]
    for row, line in enumerate(grid.lines, len(top)):
        if line.total or not line.figures:
            style.append(("FONT", (0, row), (-1, row), "Helvetica-Bold", 9.5))
        else:
            style.append(("LEFTPADDING", (0, row), (0, row), 16))
        if line.total:
            style += [("BACKGROUND", (0, row), (-1, row), _BAND), ("LINEABOVE", (1, row), (-1, row), 0.4, _GREY)]
    rows = [[line.label, *(line.figures or [""] * columns)] for line in grid.lines]
    return Table(top + rows, [_WIDTH - columns * _FIGURE_WIDTH, *[_FIGURE_WIDTH] * columns], style=style)
