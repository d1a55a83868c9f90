import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from extraction.errors import LimitExceededError, PasswordNeededError, UnreadableFileError
from extraction.geometry import Box
from extraction.pages import TextSource
from extraction.pdf.document import open_document
from extraction.pdf.limits import Limits
from extraction.statements.candidate_pages import likeliest_pages
from tests.extraction.pdf.drawing import inked_box, open_bytes, pdf_bytes, reboxed, texts
from tests.filings import write_filing

THREE_PAGES = pdf_bytes("First page", "Second page", "Third page")
REVISION = b"12 0 obj\n<</Producer(An editor)>>\nendobj\nxref\n12 1\n0000002000 00000 n \ntrailer"


def picture_page(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 0, 0, 612, 792)
    canvas.drawString(20, 770, "Envelope 4711")


def size_of(webp):
    return Image.open(io.BytesIO(webp)).size


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "The file is empty"),
        (b"Revenue,86400\n", "not a PDF. Upload a PDF"),
        (b"<!DOCTYPE html><html><body>Sign in</body></html>", "looks like a web page"),
        (b"PK\x03\x04" + bytes(26) + b"[Content_Types].xml", "looks like an office document"),
        (b"%PDF-1.7\nnothing of use\n%%EOF\n", "damaged"),
        (THREE_PAGES + REVISION[:30], "cut off"),
        (THREE_PAGES + REVISION, "cut off"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        open_bytes(tmp_path, content)


def test_a_file_that_is_cut_off_anywhere_is_refused(tmp_path):
    for length in range(20, THREE_PAGES.rindex(b"%%EOF"), 7):
        with pytest.raises(UnreadableFileError, match="cut off"):
            open_bytes(tmp_path, THREE_PAGES[:length])


@pytest.mark.parametrize(
    "content",
    [
        THREE_PAGES + b"\r\n<html>Served in 12 ms</html>",
        THREE_PAGES + bytes(2_000_000),
        b"\xef\xbb\xbfContent-Type: application/pdf\r\n\r\n" + THREE_PAGES,
        THREE_PAGES.replace(b"startxref\n", b"startxref\n9"),
        THREE_PAGES.replace(b" 00000 n", b"7 0000 n"),
        THREE_PAGES.removesuffix(b"%%EOF\n"),
    ],
    ids=["trailing junk", "padding", "leading junk", "wrong pointer", "wrong offsets", "no end marker"],
)
def test_a_whole_file_opens_despite_junk_or_a_broken_index(tmp_path, content):
    document = open_bytes(tmp_path, content)
    assert [document.text(number) for number in (1, 2, 3)] == ["First page", "Second page", "Third page"]


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        (Limits(max_bytes=1049), "larger than the limit of 0.001 MB"),
        (Limits(max_pages=2), "has 3 pages; the limit is 2"),
    ],
)
def test_a_file_past_a_limit_is_refused_by_name(tmp_path, limits, message):
    with pytest.raises(LimitExceededError, match=message):
        open_bytes(tmp_path, THREE_PAGES, limits=limits)


def test_a_password_is_asked_for_checked_and_then_no_longer_needed(tmp_path):
    locked = pdf_bytes("Secret figures", encrypt="sesame")
    with pytest.raises(PasswordNeededError, match="protected by a password"):
        open_bytes(tmp_path, locked)
    with pytest.raises(PasswordNeededError, match="password is wrong"):
        open_bytes(tmp_path, locked, password="barley")
    assert open_bytes(tmp_path, locked, password="sesame").text(1) == "Secret figures"
    assert texts(open_bytes(tmp_path, locked)) == ["Secret", "figures"]


def test_a_long_file_keeps_its_pages_in_order_and_reports_progress(tmp_path):
    reports = []
    content = pdf_bytes(*(f"Page {number}" for number in range(1, 61)))
    document = open_bytes(tmp_path, content, progress=lambda *report: reports.append(report))
    assert [document.text(number) for number in range(1, 61)] == [f"Page {number}" for number in range(1, 61)]
    assert reports[-1] == ("Reading text", 60, 60)


@pytest.mark.parametrize("number", [0, -1, 4])
def test_there_is_no_page_outside_the_file(tmp_path, number):
    document = open_bytes(tmp_path, THREE_PAGES)
    for read in (document.text, document.page, document.image):
        with pytest.raises(IndexError):
            read(number)


def test_what_was_read_once_is_served_without_the_file(tmp_path):
    first = open_bytes(tmp_path, THREE_PAGES)
    page, image = first.page(2), first.image(2)
    again = open_document(tmp_path / "gone.pdf", cache_dir=tmp_path / "cache")
    assert (again.text(3), again.page(2), again.image(2)) == ("Third page", page, image)


def test_a_damaged_cache_entry_is_read_afresh(tmp_path):
    open_bytes(tmp_path, THREE_PAGES).page(1)
    for entry in (tmp_path / "cache").glob("*/*"):
        entry.write_bytes(entry.read_bytes()[:9])
    assert texts(open_bytes(tmp_path, THREE_PAGES)) == ["First", "page"]


def test_many_threads_get_their_own_pages(tmp_path):
    document = open_bytes(tmp_path, pdf_bytes(*(f"Page {number}" for number in range(1, 25))))
    with ThreadPoolExecutor(12) as threads:
        pages = list(threads.map(lambda number: texts(document, number), range(1, 25)))
    assert pages == [["Page", str(number)] for number in range(1, 25)]


def test_an_image_has_two_pixels_a_point_unless_the_page_is_huge(tmp_path_factory):
    poster = reboxed(THREE_PAGES, media=(0, 0, 14_000, 3_500), crop=(0, 0, 14_000, 3_500), rotation=0)
    assert size_of(open_bytes(tmp_path_factory.mktemp("letter"), THREE_PAGES).image(1)) == (1224, 1584)
    assert size_of(open_bytes(tmp_path_factory.mktemp("poster"), poster).image(1)) == (8000, 2000)


def test_a_crop_shows_its_box_and_survives_an_empty_one(tmp_path):
    document = open_bytes(tmp_path, pdf_bytes("Revenue 86,400"))
    left, _, right, _ = inked_box(document.crop(1, document.page(1).words[1].box))
    assert (left, right) == pytest.approx((0, 1), abs=0.06)
    assert size_of(document.crop(1, Box(1.2, 0.5, 1.4, 0.5))) == (1, 1)


def test_search_ignores_case_accents_and_spacing(tmp_path):
    document = open_bytes(tmp_path, pdf_bytes("Nothing here", "Société  Générale’s total", "SOCIETE GENERALE'S"))
    found = document.search("societe generale's")
    assert [(spot.page, spot.text) for spot in found] == [(2, "Société Générale’s"), (3, "SOCIETE GENERALE'S")]
    assert document.search("  ") == document.search("(.*") == []


def test_a_report_with_a_picture_page_is_not_a_scan_and_a_blank_page_is_not_unreadable(tmp_path):
    document = open_bytes(tmp_path, pdf_bytes("Cover", picture_page, "", "Notes", "More notes"))
    assert (document.unreadable_pages(), document.needs_ocr) == ((2,), False)
    assert (document.page(2).source, texts(document, 2)) == (TextSource.UNREADABLE, ["Envelope", "4711"])


def test_a_scan_is_one_despite_a_stamp_of_real_text(tmp_path):
    assert open_bytes(tmp_path, pdf_bytes("A typed cover", picture_page, picture_page)).needs_ocr


def test_pages_that_were_read_ahead_are_the_same_as_those_read_when_asked_for(tmp_path):
    path = write_filing(tmp_path / "f.pdf", extra_pages=[["Notes"]])
    with open_document(path, cache_dir=tmp_path / "a") as ahead, open_document(path, cache_dir=tmp_path / "b") as plain:
        assert list(likeliest_pages(ahead)) == [1, 2, 3, 4]
        ahead.read_ahead(likeliest_pages(ahead))
        assert [ahead.page(number) for number in range(1, 6)] == [plain.page(number) for number in range(1, 6)]
