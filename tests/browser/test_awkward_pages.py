"""Taking values from pages that are turned, sideways or only a picture."""

from playwright.sync_api import expect
from reportlab.lib.utils import ImageReader

from tests.extraction.pdf.drawing import scanned
from tests.filings import Filing, Sheet, opened, write_pages
from tests.reviewapp.screens.filings import box_of


def assert_highlighted(screen, page_number, box):
    mark = screen.page.locator(".page-view .mark-figure").bounding_box()
    x, y = screen.point(page_number, *box.centre)
    assert mark["x"] < x < mark["x"] + mark["width"]
    assert mark["y"] < y < mark["y"] + mark["height"]
    return mark


def test_a_statement_printed_sideways_is_shown_upright_and_can_be_turned_further(filed, open_screen, tmp_path):
    def sideways(canvas):
        canvas.translate(792, 0)
        canvas.rotate(90)
        Filing().income_statement().draw(canvas)

    cover, _, *others = Filing().pages()
    document = filed(write_pages(tmp_path / "sideways.pdf", [cover, sideways, *others]).read_bytes())
    screen = open_screen(document)

    screen.select("revenue")

    revenue, below = (box_of(document, 2, printed).turned(90) for printed in ("86,400", "12,900"))
    mark = assert_highlighted(screen, 2, revenue)
    assert mark["width"] > mark["height"]
    assert revenue.top < below.top

    screen.press("r", "b")
    assert_highlighted(screen, 2, revenue.turned(90))
    screen.click(2, below.turned(90))
    expect(screen.preview).to_contain_text("Saves as 12,900,000,000")


def test_a_click_on_a_scanned_page_has_it_read_and_then_takes_the_number(filed, open_screen, run_jobs, tmp_path):
    note = Sheet(
        "Deposits", ["2024", "2023"], [("North", "4,107", "3,900"), ("South", "750", "600")], ["(in thousands)"]
    )
    [picture] = scanned(tmp_path, [note], angle=0)
    with opened(tmp_path / "typed.pdf") as typed:
        [spot] = typed.search("4,107")
    document = filed(extra_pages=[lambda canvas: canvas.drawImage(ImageReader(picture), 0, 0, 612, 792)])
    screen = open_screen(document)
    screen.select("cash")
    screen.press("/")
    screen.page.keyboard.type("deposits")
    expect(screen.page.locator("#status-line")).to_contain_text("not searched: 1 of 5")
    screen.press("Escape", "g", "5", "Enter")

    screen.click(5, spot.box)
    expect(screen.page.locator("#status-line")).to_have_text("Reading the text of page 5…")
    run_jobs("scans")

    expect(screen.preview).to_contain_text("Saves as 4,107,000")
