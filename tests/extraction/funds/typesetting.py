"""Made-up fund documents, typeset with real wrapping so that labels break where they happen to."""

from reportlab.lib.pagesizes import letter
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, Table

from extraction.classify import classify
from extraction.funds.fields import read_fund_fields
from extraction.pdf.document import open_document
from tests.extraction.pdf.drawing import reboxed

EXAMPLE = (
    "This example helps you compare the cost of investing in the fund with that of other funds. "
    "It assumes that you invest $10,000 and earn 5% a year. Your costs would be:"
)


def text(words, size=9, *, bold=False, align=0, after=5):
    font = "Helvetica-Bold" if bold else "Helvetica"
    style = ParagraphStyle("", fontName=font, fontSize=size, leading=size * 1.2, alignment=align, spaceAfter=after)
    return Paragraph(words, style)


def heading(words, size=11):
    return text(words, size, bold=True)


def table(rows, widths, *, valign="BOTTOM", align=2, size=8.5, padding=3):
    cells = [
        [text(cell, size, align=align if column else 0, after=0) for column, cell in enumerate(row)] for row in rows
    ]
    sides = [(side, (0, 0), (-1, -1), padding) for side in ("LEFTPADDING", "RIGHTPADDING")]
    ends = [(end, (0, 0), (-1, -1), 1.5) for end in ("TOPPADDING", "BOTTOMPADDING")]
    return Table(
        cells, widths, style=[("VALIGN", (0, 0), (-1, -1), valign), *sides, *ends], hAlign="LEFT", spaceAfter=8
    )


def turnover(rate):
    return [
        heading("Portfolio Turnover"),
        text(
            "The fund pays commissions when it trades. A higher turnover rate may mean higher costs. During the most "
            f"recent fiscal year, the fund's portfolio turnover rate was {rate} of the average value of its portfolio."
        ),
    ]


def example(*costs):
    return [
        heading("Example"),
        text(EXAMPLE),
        table([["", "1 Year", "3 Years"], *(["", c, "$2,345"] for c in costs)], [60, 70, 70]),
    ]


def typeset(path, story, *, columns=1):
    width = (540 - 18 * (columns - 1)) / columns
    frames = [Frame(36 + column * (width + 18), 50, width, 700, 0, 0, 0, 0) for column in range(columns)]

    def footer(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(300, 30, str(document.page))

    BaseDocTemplate(str(path), pagesize=letter, pageTemplates=[PageTemplate("", frames, onPageEnd=footer)]).build(story)
    return path


class Read:
    def __init__(self, folder, story, *, rotation=0, **layout):
        path = typeset(folder / "fund.pdf", story, **layout)
        if rotation:
            path.write_bytes(reboxed(path.read_bytes(), media=(0, 0, *letter), crop=(0, 0, *letter), rotation=rotation))
        self.document = open_document(path, cache_dir=folder / "cache")
        self.identity = classify(self.document)
        self.values = read_fund_fields(self.document)
        self.texts = {name: value.text for name, value in self.values.items() if value.text is not None}
        self.flagged = {name for name, value in self.values.items() if value.needs_attention}
