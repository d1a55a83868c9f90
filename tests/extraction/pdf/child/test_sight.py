import io

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from extraction.layout.lines import lines_of, upright_tokens
from extraction.pages import TextSource
from tests.extraction.pdf.drawing import open_bytes, pdf_bytes, texts
from tests.extraction.pdf.marking import LABEL, NEW, OLD, OLD_PLACE, form, marked, typed

WHITE_BOX = b"q 1 g 298 697 45 13 re f Q "
PICTURE = b"q 45 0 0 13 298 697 cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID f0c8> EI Q "
FIELD = b"/Subtype/Widget/FT/Tx/T(total)/DA(/F 10 Tf 0 g)" + OLD_PLACE
ACROFORM = b"/AcroForm<</Fields[9 0 R]/DR<</Font<</F 5 0 R>>>>%b>>"
TEXT_BOX = b"/Subtype/FreeText/DA(/F 10 Tf 0 g)/Contents(1,987)" + OLD_PLACE
QUADS = b"/Rect[299 697 326 709]/QuadPoints[299 709 326 709 299 697 326 697]"


def appearance(content):
    return form(content, b"298 697 345 710")


def assert_reads(folder, content, expected, number=1):
    document = open_bytes(folder, content)
    assert texts(document, number) == document.text(number).split() == expected.split()
    return document


def rows(document):
    return [line.whole.text for line in lines_of(upright_tokens(document.page(1))[0])]


REPLACED = {
    "layer": {"content": b"/OC/Off BDC " + OLD + b"EMC /OC/On BDC " + NEW + b"EMC"},
    "layer on top": {"content": NEW + b"/OC/Off BDC " + OLD + b"EMC"},
    "same figure in a layer": {"content": b"/OC/Off BDC " + NEW + b"EMC " + NEW},
    "form in a layer": {"content": b"/X Do " + NEW, "extra": form(OLD, entries=b"/OC 6 0 R")},
    "clip path": {"content": b"q 0 0 9 9 re W n " + OLD + b"Q " + NEW},
    "form's box": {"content": NEW + b"/X Do", "extra": form(OLD, b"0 0 9 9")},
    "clipped and moved form": {
        "content": b"q 0 0 9 9 re W n 2 0 0 2 100 300 cm /X Do Q " + NEW,
        "extra": form(typed("1,234", 100, 200)),
    },
    "white box": {"content": OLD + WHITE_BOX + NEW},
    "picture": {"content": OLD + PICTURE + NEW},
    "white on white": {"content": b"q 1 g " + OLD + b"Q " + NEW},
    "letter by letter": {
        "content": b"".join(
            typed(letter, x) for letter, x in zip("1,234", (300, 305.6, 308.4, 314, 319.6), strict=True)
        )
        + WHITE_BOX
        + NEW
    },
    "text box": {"content": OLD, "annotation": TEXT_BOX + b"/AP<</N 8 0 R>>", "extra": appearance(WHITE_BOX + NEW)},
    "text box without an appearance": {"content": OLD, "annotation": TEXT_BOX + b"/C[1 1 1]"},
    "stamp": {
        "content": OLD,
        "annotation": b"/Subtype/Stamp/AP<</N 8 0 R>>" + OLD_PLACE,
        "extra": appearance(WHITE_BOX + NEW),
    },
    "field that no form lists": {"content": b"", "annotation": FIELD + b"/V(1,987)"},
    "filled field": {"content": OLD, "annotation": FIELD + b"/V(1,987)/MK<</BG[1]>>", "catalog": ACROFORM % b""},
}


@pytest.mark.parametrize("number", [1, 2])
@pytest.mark.parametrize("kind", REPLACED)
def test_of_two_figures_in_one_place_only_the_one_that_shows_is_read(tmp_path, kind, number):
    parts = REPLACED[kind] | {"content": LABEL + REPLACED[kind]["content"]}
    document = assert_reads(tmp_path, marked(**parts, number=number), "Total assets 1,987", number)
    assert (len(document.search("1,987")), document.search("1,234")) == (1, [])


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_hidden_and_struck_text_is_left_out_of_a_turned_page(tmp_path, rotation):
    content = LABEL + OLD + WHITE_BOX + NEW + typed("5,555", 400) + b"400 703 m 425 703 l S"
    assert_reads(tmp_path, marked(content, page=b"/Rotate %d" % rotation), "Total assets 1,987")


def test_one_figure_of_a_row_that_is_set_in_one_piece_is_replaced(tmp_path):
    row = b"BT /F 10 Tf 250 700 Td [(Cash) -2665 (1,234)] TJ ET "
    assert_reads(tmp_path, marked(row + WHITE_BOX + NEW), "Cash 1,987")


@pytest.mark.parametrize(
    "parts",
    [
        {"content": OLD + PICTURE},
        {"content": PICTURE + b"/OC/Off BDC " + OLD + b"EMC"},
        {"content": OLD + b"298 697 45 13 re f"},
        {"content": OLD, "annotation": b"/Subtype/Square/IC[1 1 1]/C[1 1 1]/Rect[296 695 345 712]"},
        {"content": b"", "annotation": TEXT_BOX + b"/F 2"},
        {"content": b"", "annotation": TEXT_BOX + b"/F 32"},
        {"content": b"", "annotation": TEXT_BOX + b"/OC 6 0 R"},
        {"content": b"", "annotation": b"/Subtype/Text/Contents(1,987)" + OLD_PLACE},
    ],
    ids=["picture", "layer", "black box", "square", "hidden", "only printed", "text box in a layer", "closed note"],
)
def test_a_figure_that_does_not_show_is_not_read(tmp_path, parts):
    assert_reads(tmp_path, marked(**parts | {"content": LABEL + parts["content"]}), "Total assets")


def test_a_page_that_is_wholly_covered_has_no_words(tmp_path):
    assert_reads(tmp_path, marked(LABEL + OLD + b"1 g 0 0 595 842 re f"), "")


def test_a_sign_that_is_covered_is_not_read(tmp_path):
    covers = b"1 g 299 696 4.3 14 re f 328.4 696 5 14 re f"
    assert_reads(tmp_path, marked(LABEL + typed("\\(1,234\\)") + covers), "Total assets 1,234")


def test_the_last_digits_of_a_figure_are_replaced(tmp_path):
    content = LABEL + OLD + b"q 1 g 308.4 697 30 13 re f Q " + typed("987", 308.4)
    assert_reads(tmp_path, marked(content), "Total assets 1,987")


def test_a_figure_that_overflows_its_cell_is_not_shortened(tmp_path):
    assert_reads(tmp_path, marked(LABEL + b"290 690 35 30 re W n " + typed("1,234,567")), "Total assets 1,234,567")


@pytest.mark.parametrize(
    "parts",
    [
        {"annotation": FIELD + b"/V(1,987)/AP<</N 8 0 R>>", "extra": appearance(NEW), "catalog": ACROFORM % b""},
        {"annotation": FIELD + b"/V(1987)/AP<</N 8 0 R>>", "extra": appearance(NEW), "catalog": ACROFORM % b""},
        {"annotation": FIELD + b"/V(1,987)", "catalog": ACROFORM % b""},
        {"annotation": FIELD + b"/V(1,987)/Q 2", "catalog": ACROFORM % b"/NeedAppearances true"},
        {"annotation": FIELD + b"/V(1,987)/AP<</N 8 0 R>>", "extra": appearance(NEW)},
        {"annotation": TEXT_BOX + b"/OC 7 0 R"},
    ],
    ids=["appearance", "formatted", "no appearance", "appearance asked for", "no form", "text box"],
)
def test_what_was_filled_in_is_read_in_its_row(tmp_path, parts):
    document = open_bytes(tmp_path, marked(LABEL + typed("Cash", 72, 680), **parts))
    assert document.text(1).splitlines() == rows(document) == ["Total assets 1,987", "Cash"]
    assert document.sizes() == ((595, 842),)


STRUCK = {
    "line": {"content": b"1 0 0 RG 0.5 w 299 703 m 326 703 l S"},
    "hairline": {"content": b"0.2 w 299 702.6 m 326 702.6 l S"},
    "thin box": {"content": b"300 702.5 25 0.8 re f"},
    "thick line": {"content": b"2 w 299 703.3 m 326 703.3 l S"},
    "double line": {"content": b"0.5 w 299 702.5 m 326 702.5 l 299 704.3 m 326 704.3 l S"},
    "slash": {"content": b"299 700 m 326 707 l S"},
    "cross": {"content": b"299 699 m 326 708 l 299 708 m 326 699 l S"},
    "typed dashes": {"content": typed("--------")},
    "across the cell": {"content": b"270 703 m 330 703 l S"},
    "annotation": {"content": b"", "annotation": b"/Subtype/StrikeOut/C[1 0 0]" + QUADS},
    "pen": {"content": b"", "annotation": b"/Subtype/Ink/C[0 0 1]/InkList[[299 702 312 704 326 703]]" + OLD_PLACE},
}


@pytest.mark.parametrize("kind", STRUCK)
def test_a_struck_out_figure_is_not_read(tmp_path, kind):
    parts = STRUCK[kind] | {"content": LABEL + OLD + typed("900", 400) + STRUCK[kind]["content"]}
    assert_reads(tmp_path, marked(**parts), "Total assets 900")


def test_a_struck_out_row_is_not_read(tmp_path):
    assert_reads(tmp_path, marked(LABEL + OLD + typed("Cash", 72, 680) + b"70 703 m 330 703 l S"), "Cash")


def test_a_tracked_change_leaves_the_new_figure(tmp_path):
    assert_reads(tmp_path, marked(LABEL + OLD + typed("1,987", 325) + b"300 703 m 325 703 l S"), "Total assets 1,987")


@pytest.mark.parametrize("y", [709, 691])
def test_a_correction_between_the_lines_is_read_in_the_row_that_it_corrects(tmp_path, y):
    document = open_bytes(tmp_path, marked(LABEL + OLD + typed("1,987", 302, y) + STRUCK["line"]["content"]))
    assert rows(document) == ["Total assets 1,987"]
    assert document.search("1,987")[0].box.contains(310 / 595, 1 - (y + 3) / 842)


def test_a_correction_in_the_margin_is_read_in_the_cell_that_it_corrects(tmp_path):
    other_row = typed("Cash", 72, 680) + typed("500", 308, 680) + typed("400", 400, 680)
    content = LABEL + OLD + typed("900", 400) + typed("1,987", 500) + other_row + STRUCK["line"]["content"]
    assert rows(open_bytes(tmp_path, marked(content))) == ["Total assets 1,987 900", "Cash 500 400"]


def test_a_correction_beside_a_struck_figure_is_read_in_its_column(tmp_path):
    others = b"".join(typed("Cash", 72, y) + typed("5,000", 300, y) for y in (680, 660))
    content = LABEL + OLD + typed("1,987", 268) + others + STRUCK["line"]["content"]
    shifts = {word.text: word.shift for word in open_bytes(tmp_path, marked(content)).page(1).words if word.shift}
    assert shifts == {"1,987": pytest.approx((32, 0), abs=0.1)}


def test_a_figure_at_the_top_of_a_tall_field_is_read_in_its_label_s_row(tmp_path):
    field = b"/Subtype/Widget/FT/Tx/Rect[298 697 345 717]/AP<</N 8 0 R>>"
    content = marked(LABEL, annotation=field, extra=form(typed("1,987", y=707), b"298 697 345 717"))
    assert rows(open_bytes(tmp_path, content)) == ["Total assets 1,987"]


@pytest.mark.parametrize(("state", "expected"), [(b"", ""), (b"/V/Yes", "X"), (b"/AS/Yes", "X"), (b"/AS/Off", "")])
def test_a_box_is_ticked_only_if_its_state_says_so(tmp_path, state, expected):
    box = b"/Subtype/Widget/FT/Btn/AP<</N<</Yes 8 0 R>>>>" + OLD_PLACE + state
    assert_reads(tmp_path, marked(LABEL, annotation=box, extra=appearance(typed("X"))), f"Total assets {expected}")


def test_the_next_row_is_no_correction(tmp_path):
    content = LABEL + OLD + typed("Cash", 72, 688) + typed("500", 300, 688) + STRUCK["line"]["content"]
    assert rows(open_bytes(tmp_path, marked(content))) == ["Total assets", "Cash 500"]


@pytest.mark.parametrize(
    "parts",
    [
        {"content": b"299 699 m 326 699 l 299 697 m 326 697 l 299 708 m 326 708 l S"},
        {"content": b"20 703 m 580 703 l S"},
        {"content": b"q 25 0 0 13 300 696 cm BI /W 1 /H 13 /BPC 8 /CS /G /F /AHx ID c8cacccecfd280d4d6d8dadcde> EI Q"},
        {"content": b"314 703 m 320 703 l S"},
        {"content": b"q 0.7 g 290 690 50 13 re f Q"},
        {"content": b"299 703 m 326 703 l S " + WHITE_BOX},
        {"content": b"", "annotation": b"/Subtype/Highlight/C[1 1 0]" + QUADS},
        {"content": b"", "annotation": b"/Subtype/Underline/C[1 0 0]" + QUADS},
        {"content": b"", "annotation": b"/Subtype/Square/C[1 0 0]" + OLD_PLACE},
    ],
    ids=[
        "rules",
        "grid",
        "photograph",
        "stray line",
        "edge of shading",
        "covered line",
        "highlight",
        "underline",
        "frame",
    ],
)
def test_other_marks_neither_strike_nor_cover(tmp_path, parts):
    content = parts["content"] + b" " + LABEL + OLD + b"/OC/Off BDC " + typed("Draft", 72) + b"EMC"
    assert_reads(tmp_path, marked(**parts | {"content": content}), "Total assets 1,234")


def test_text_under_a_scan_is_read_as_the_scan_s_own(tmp_path):
    line = "Total assets of the company at the end of the year were 64,800"

    def draw(canvas):
        for row in range(6):
            canvas.drawString(72, 700 - 14 * row, line)
        canvas.drawImage(ImageReader(Image.effect_noise((612, 792), 90)), 0, 0, 612, 792)

    document = assert_reads(tmp_path, pdf_bytes(draw), f"{line} " * 6)
    assert document.page(1).source is TextSource.OCR


def test_a_scan_needs_ocr_however_much_is_typed_on_it(tmp_path):
    notes = b"".join(typed("These accounts were received by the registrar", 72, 600 - 14 * row) for row in range(9))
    scan = b"q 595 0 0 842 0 0 cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID f0c8> EI Q"
    content = marked(scan, annotation=b"/Subtype/Stamp/AP<</N 8 0 R>>/Rect[0 0 612 792]", extra=form(notes))
    assert open_bytes(tmp_path, content).unreadable_pages() == (1,)


def test_a_searchable_scan_loses_only_the_figure_that_a_text_box_covers(tmp_path):
    line = "Total assets of the company at the end of the year were 88,888"

    def draw(canvas):
        picture = open_bytes(tmp_path, pdf_bytes(lambda typed: write(typed, 0))).image(1, scale=3)
        canvas.drawImage(ImageReader(Image.open(io.BytesIO(picture))), 0, 0, 612, 792)
        write(canvas, 3)
        canvas.setFillGray(1)
        canvas.rect(70, 595, 60, 15, stroke=False, fill=True)
        canvas.setFillGray(0)
        canvas.drawString(72, 600, "1,987", mode=0)
        canvas.drawString(72, 604, "new", mode=0)

    def write(canvas, mode):
        for row in range(6):
            canvas.drawString(72, 700 - 14 * row, line, mode=mode)
        canvas.drawString(72, 600, "1,234", mode=mode)

    (tmp_path / "scan").mkdir()
    assert texts(open_bytes(tmp_path / "scan", pdf_bytes(draw))) == [*line.split() * 6, "1,987", "new"]
