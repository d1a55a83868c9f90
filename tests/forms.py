"""Made-up forms for tests. `tests.form_layouts` has the layouts.

form = write_form(path, bill_of_lading, seed=3, shift=(9, -14), long=True)     # `Variant` lists the options
form.fields, form.values, form.clicks
"""

import random
from collections.abc import Container
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from benchmarks.scanner import scan
from extraction.fields import FieldSpec, FieldType
from extraction.geometry import Box
from extraction.lessons.learn.explanation import Pointer
from extraction.values import plain

WIDTH, HEIGHT = 612, 792
_NAMES = "Alder Birch Cedar Damson Elder Fenwick Garnet Harrow Ingram Juniper Kestrel Linden Marlow Norcott Osprey"
_TRADES = "Tools Foods Textiles Plastics Motors Timber Optics Paper Metals Ceramics Marine Dairy"
_PEOPLE = (
    "Ana Boris Chloe Dmitri Esther Farid Greta Hugo Imani Jonas",
    "Okafor Lindqvist Moreau Tanaka Reyes Novak Shah",
)
_TOWNS = ("Dayton, OH", "Tacoma, WA", "Mobile, AL", "Santa Fe, NM", "Duluth, MN", "Salem, OR", "Baton Rouge, LA")
_GOODS = ("Steel brackets", "Copper pipe", "Packing crates", "Site survey", "Pump seals", "Cable, grey", "Oak panels")
_BOLD = {"Helvetica": "Helvetica-Bold", "Times-Roman": "Times-Bold", "Courier": "Courier-Bold"}


@dataclass(frozen=True)
class Variant:
    seed: int = 0
    sender: str = ""
    # In points, to the right and down.
    shift: tuple[float, float] = (0, 0)
    scale: float = 1
    # Names are so long that they wrap or overflow.
    long: bool = False
    empty: Container[str] = ()
    # The rows of its list of items. Forty take a second page.
    items: int = 3
    fax_cover: bool = False
    # The page is displayed turned by so many degrees.
    turn: int = 0
    # The values that stand alone are form fields, and no part of the page's own text.
    fillable: bool = False
    scanned: bool = False


@dataclass
class Form:
    path: Path
    sender: str
    fields: dict[str, FieldSpec] = field(default_factory=dict)
    # As they are stored. An empty box has None.
    values: dict[str, str | None] = field(default_factory=dict)
    clicks: dict[str, Pointer] = field(default_factory=dict)


class Filled(str):
    """The printed text of a field."""

    name: str


class Bold(str):
    pass


class Pen:
    """Makes up a form's values and draws them. Places are in points from the top left."""

    def __init__(self, canvas, path, variant):
        self.canvas, self.variant, self.chance = canvas, variant, random.Random(variant.seed)
        self.font, self.size = "Helvetica", 9
        sender = f"{self.pick(_NAMES)} {self.pick(_TRADES)} Supply Inc"
        self.form = Form(path, variant.sender or sender)
        self.sender = self.form.sender
        self.day = date(2023, 1, 1) + timedelta(self.chance.randrange(700))

    def pick(self, choices):
        return self.chance.choice(choices.split() if isinstance(choices, str) else choices)

    def fill(self, name, printed, stored=None, kind=FieldType.TEXT):
        """With no name, it is no field."""
        if not name:
            return printed
        is_empty = name in self.variant.empty
        self.form.fields[name] = FieldSpec(name, name.replace("_", " ").capitalize(), kind)
        self.form.values[name] = None if is_empty else stored or printed
        filled = Filled("" if is_empty else printed)
        filled.name = name
        return filled

    def company(self, name=""):
        more = f"and {self.pick(_NAMES)} International Wholesale Distribution " * self.variant.long
        return self.fill(name, f"{self.pick(_NAMES)} {self.pick(_TRADES)} {more}{self.pick('LLC Ltd Corp')}")

    def person(self, name=""):
        given, family = _PEOPLE
        more = f" {self.pick(given)} Featherstone-{self.pick(family)}" if self.variant.long else ""
        return self.fill(name, f"{self.pick(given)}{more or ' ' + self.pick(family)}")

    def code(self, name, pattern):
        """Each # becomes a digit, and each @ a letter."""
        choices = {"#": "123456789", "@": "ABCDEFGHKMNPRTUVWX"}
        return self.fill(name, "".join(self.chance.choice(choices.get(each, each)) for each in pattern))

    def date(self, name="", written="%m/%d/%Y", later=0):
        day = self.day + timedelta(later)
        return self.fill(name, day.strftime(written), day.isoformat(), FieldType.DATE)

    def amount(self, most=9000):
        return Decimal(self.chance.randrange(most * 10, most * 100)) / 100

    def money(self, name, amount, written="{:,.2f}", marks=",."):
        printed = written.format(amount).translate(str.maketrans(",.", marks))
        return self.fill(name, printed, plain(Decimal(amount)), FieldType.MONEY)

    def count(self, name, most):
        number = self.chance.randrange(most // 10, most)
        return self.fill(name, f"{number:,}", str(number), FieldType.COUNT)

    def address(self):
        street = f"{self.chance.randrange(10, 999)} {self.pick(_NAMES)} {self.pick('Street Road Avenue')}"
        return [street, f"{self.pick(_TOWNS)} {self.code('', '#####')}"]

    def goods(self):
        """Each item's description, quantity, price and amount."""
        rows = [(self.pick(_GOODS), self.chance.randrange(1, 30), self.amount(200)) for _ in range(self.variant.items)]
        return [(*row, row[1] * row[2]) for row in rows]

    def text(self, x, y, *parts, size=None, font=None, bold=False, align=0.0):
        """`align` is 0.5 to centre the parts on x, and 1 to end them there."""
        size, font = size or self.size, font or self.font
        fonts = [_BOLD[font] if bold or isinstance(part, Bold) else font for part in parts]
        widths = [stringWidth(part, each, size) for part, each in zip(parts, fonts, strict=True)]
        x -= align * sum(widths)
        for part, each, width in zip(parts, fonts, widths, strict=True):
            if isinstance(part, Filled) and part:
                self._note_click(part.name, x, y - size, x + width, y + size / 4)
            if isinstance(part, Filled) and self.variant.fillable and len(parts) == 1 and part.isascii():
                box = {"x": x - 2, "y": HEIGHT - y - 4, "width": width + 12, "height": size + 5, "borderWidth": 0}
                self.canvas.acroForm.textfield(value=str(part), fontName=each, fontSize=size, maxlen=0, **box)
            else:
                self.canvas.setFont(each, size)
                self.canvas.drawString(x, HEIGHT - y, part)
            x += width

    def lines(self, x, y, texts, width=500, **style):
        """One under the other, each wrapped to the width. Returns the place of the next line."""
        size = style.get("size") or self.size
        for text in texts:
            for line in simpleSplit(text, style.get("font") or self.font, size, width):
                self.text(x, y, self._line_of(text, line), **style)
                y += 1.25 * size
        return y

    @staticmethod
    def _line_of(whole, part):
        if isinstance(whole, Filled):
            part = Filled(part)
            part.name = whole.name
        return Bold(part) if isinstance(whole, Bold) else part

    def row(self, y, places, cells, **style):
        """A negative place is a right edge. Returns the place of the next row, which may be on a new page."""
        for place, cell in zip(places, cells, strict=False):
            self.text(abs(place), y, cell, **{"align": float(place < 0)} | style)
        return y + 16 if y < HEIGHT - 90 else self.next_page()

    def box(self, x, y, width, height):
        self.canvas.setLineWidth(0.5)
        self.canvas.rect(x, HEIGHT - y - height, width, height)

    def next_page(self):
        self.canvas.showPage()
        self.start_page()
        return 70

    def start_page(self):
        (across, down), scale = self.variant.shift, self.variant.scale
        self.canvas.translate(across, HEIGHT * (1 - scale) - down)
        self.canvas.scale(scale, scale)

    def _note_click(self, name, *edges):
        sizes, shifts, page = (WIDTH, HEIGHT) * 2, self.variant.shift * 2, self.canvas.getPageNumber()
        box = Box(*((e * self.variant.scale + by) / size for e, by, size in zip(edges, shifts, sizes, strict=True)))
        self.form.clicks.setdefault(name, Pointer(page, (box.turned(self.variant.turn),)))


def _fax_cover(pen):
    pen.text(72, 110, "FAX COVER SHEET", size=26, bold=True)
    boxes = {"To:": "Accounts", "From:": "Front desk", "Fax:": "555-0142", "Date:": "", "Pages:": "2", "Re:": "Papers"}
    for number, (label, text) in enumerate(boxes.items()):
        pen.row(170 + 30 * number, (72, 140), (Bold(label), text), size=12)
    pen.text(72, 380, "Please call if you do not receive all pages.")
    pen.next_page()


def write_form(path, layout, **options) -> Form:
    """`layout` draws with a Pen. The same options always give the same form."""
    variant = Variant(**options)
    typed = path.with_suffix(".typed") if variant.scanned else path
    # ReportLab swaps the sides of a page that it turns.
    size = (HEIGHT, WIDTH) if variant.turn % 180 else (WIDTH, HEIGHT)
    canvas = Canvas(str(typed), pagesize=size, invariant=True)
    canvas.setPageRotation(variant.turn)
    pen = Pen(canvas, path, variant)
    pen.start_page()
    if variant.fax_cover:
        _fax_cover(pen)
    layout(pen)
    canvas.save()
    if variant.scanned:
        scan(typed, path)
    return pen.form
