"""A page with a label and a figure, and things laid on it that no PDF library would write."""

from tests.extraction.pdf.drawing import HELVETICA, numbered, stream

FONTS = b"/Font<</F 5 0 R>>"
LAYERS = b"/OCProperties<</OCGs[6 0 R 7 0 R]/D<</OFF[6 0 R]>>>>"
OLD_PLACE = b"/Rect[298 697 345 710]"


def typed(text, x=300, y=700):
    return b"BT /F 10 Tf %g %g Td (%b) Tj ET " % (x, y, text.encode())


LABEL = typed("Total assets", 72)
OLD, NEW = typed("1,234"), typed("1,987")


def form(content, box=b"0 0 612 792", entries=b""):
    return stream(content, b"/Type/XObject/Subtype/Form/BBox[%b]/Resources<<%b>>%b" % (box, FONTS, entries))


def marked(content, *, annotation=None, extra=b"null", catalog=b"", page=b"", number=1):
    """Object 8 is `extra`, also known as /X, and 9 the annotation. Layer 6, or /Off, is off, and 7, or /On, is on.

    The page inherits its size, and follows a plain one if its number is 2.
    """
    resources = b"/Resources<<%b/XObject<</X 8 0 R>>/Properties<</Off 6 0 R/On 7 0 R>>>>" % FONTS
    annotations = b"/Annots[9 0 R]" if annotation else b""
    return numbered(
        b"<</Type/Catalog/Pages 2 0 R%b%b>>" % (LAYERS, catalog),
        b"<</Type/Pages/Kids[%b3 0 R]/Count %d/MediaBox[0 0 595 842]>>" % (b"10 0 R " * (number - 1), number),
        b"<</Type/Page/Parent 2 0 R/Contents 4 0 R%b%b%b>>" % (resources, annotations, page),
        stream(content),
        HELVETICA % b"/Encoding/WinAnsiEncoding",
        b"<</Type/OCG/Name(Proof)>>",
        b"<</Type/OCG/Name(Final)>>",
        extra,
        b"<</Type/Annot%b>>" % (annotation or b""),
        b"<</Type/Page/Parent 2 0 R>>",
    )


def with_files(files, *, portfolio=True, number=1):
    names = b"".join(
        b"(%b)<</Type/Filespec/F(%b)/EF<</F %d 0 R>>>>" % (name.encode(), name.encode(), index)
        for index, name in enumerate(files, 7)
    )
    return numbered(
        b"<</Type/Catalog/Pages 2 0 R/Names<</EmbeddedFiles<</Names[%b]>>>>%b>>"
        % (names, b"/Collection<<>>" * portfolio),
        b"<</Type/Pages/Kids[3 0 R%b]/Count %d/MediaBox[0 0 595 842]>>" % (b" 6 0 R" * (number - 1), number),
        b"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<<%b>>>>" % FONTS,
        stream(typed("Cover")),
        HELVETICA % b"",
        b"<</Type/Page/Parent 2 0 R>>",
        *(stream(content, b"/Type/EmbeddedFile") for content in files.values()),
    )
