"""Small PDFs for the reader's tests."""

import io
from pathlib import Path

import pypdfium2 as pdfium
import reportlab
from PIL import Image, ImageFilter, ImageOps
from reportlab.pdfbase.ttfonts import TTFontFile
from reportlab.pdfgen.canvas import Canvas

from extraction.pdf.document import open_document
from tests.filings import opened, write_pages

HELVETICA = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica%b>>"


def pdf_bytes(*pages, **options):
    """Each page is a line of text, or a function that draws on a canvas set to 10 pt Helvetica."""
    content = io.BytesIO()
    canvas = Canvas(content, pagesize=(612, 792), invariant=True, **options)
    for page in pages:
        canvas.setFont("Helvetica", 10)
        page(canvas) if callable(page) else canvas.drawString(72, 700, page)
        canvas.showPage()
    canvas.save()
    return content.getvalue()


def assembled(*objects):
    """A one-page PDF whose content is object 4 and whose font is object 5, for what no PDF library would write."""
    head = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
    ]
    return numbered(*head, *objects)


def numbered(*objects):
    """A PDF of these objects, counted from 1. The first is the catalog."""
    content, offsets = b"%PDF-1.5\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(len(content))
        content += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    table = b"".join(b"%010d 00000 n \n" % offset for offset in offsets)
    size = len(offsets) + 1
    return content + b"xref\n0 %d\n0000000000 65535 f \n%btrailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (
        size, table, size, len(content)
    )  # fmt: skip


def stream(data, entries=b""):
    return b"<</Length %d%b>>\nstream\n%b\nendstream" % (len(data), entries, data)


def in_glyph_numbers(line, *, font_has_map=True):
    """A page that gives its text as glyph numbers. Only the embedded font's own map says which letters they are."""
    path = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"
    font = TTFontFile(str(path))
    glyphs = "".join(f"{font.charToGlyph[ord(character)]:04x}" for character in line).encode()
    widths = " ".join(f"{font.charToGlyph[ord(c)]} [{font.charWidths[ord(c)]:.0f}]" for c in sorted(set(line))).encode()
    return assembled(
        stream(b"BT /F 10 Tf 150 600 Td <%b> Tj ET" % glyphs),
        b"<</Type/Font/Subtype/Type0/BaseFont/Vera/Encoding/Identity-H/DescendantFonts[6 0 R]>>",
        b"<</Type/Font/Subtype/CIDFontType2/BaseFont/Vera/CIDToGIDMap/Identity/FontDescriptor 7 0 R/W[%b]"
        b"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>" % widths,
        b"<</Type/FontDescriptor/FontName/Vera/Flags 4/FontBBox[0 -200 1000 900]/FontFile2 8 0 R>>",
        stream(path.read_bytes() if font_has_map else path.read_bytes().replace(b"cmap", b"cmaq", 1)),
    )


def scanned(folder, pages, *, angle=1.5):
    """A skewed and blurred picture of each page. The pages themselves are left in `folder` as typed.pdf."""
    with opened(write_pages(folder / "typed.pdf", pages)) as typed:
        pictures = [
            Image.open(io.BytesIO(typed.image(number + 1, scale=2.5))).convert("L") for number in range(len(pages))
        ]
    return [
        each.rotate(angle, Image.Resampling.BILINEAR, fillcolor=255).filter(ImageFilter.GaussianBlur(0.7))
        for each in pictures
    ]


def reboxed(content, *, media, crop, rotation):
    pdf = pdfium.PdfDocument(content)
    page = pdf[0]
    page.set_mediabox(*media)
    page.set_cropbox(*crop)
    page.set_rotation(rotation)
    changed = io.BytesIO()
    pdf.save(changed)
    return changed.getvalue()


def open_bytes(folder, content, **options):
    path = folder / "upload"
    path.write_bytes(content)
    return open_document(path, cache_dir=folder / "cache", **options)


def texts(document, number=1):
    return [word.text for word in document.page(number).words]


def inked_box(webp):
    """The part of the picture that is dark, in fractions."""
    picture = Image.open(io.BytesIO(webp)).convert("L")
    left, top, right, bottom = ImageOps.invert(picture).point(lambda shade: 255 * (shade > 100)).getbbox()
    return left / picture.width, top / picture.height, right / picture.width, bottom / picture.height
