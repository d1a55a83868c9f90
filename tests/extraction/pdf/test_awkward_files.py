"""The corpus's awkward files each do what its index says."""

import json
import re

import pytest

from extraction.errors import PasswordNeededError
from extraction.pages import TextSource
from extraction.pdf.document import open_document
from tests.instances import ROOT

FOLDER = ROOT.parent / "shared" / "corpus" / "awkward"
PLACE = re.compile(r'"(\w+)" is found on page 1 at about x=(\d+), y=(\d+) .* displayed (\d+)x(\d+) page')

pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the corpus is not at ../shared")


def expectations():
    lines = (FOLDER / "index.jsonl").read_text().splitlines() if FOLDER.is_dir() else []
    return [
        (entry["file"], match.groups()) for entry in map(json.loads, lines) if (match := PLACE.search(entry["expect"]))
    ]


@pytest.fixture
def awkward(tmp_path):
    return lambda name, **options: open_document(FOLDER / name, cache_dir=tmp_path, **options)


@pytest.mark.parametrize(("name", "expected"), expectations())
def test_a_word_is_found_where_it_is_displayed(awkward, name, expected):
    text, x, y, width, height = expected
    page = awkward(name, password="test" if "password" in name else None).page(1)
    centres = [
        (word.box.centre[0] * page.width, word.box.centre[1] * page.height) for word in page.words if word.text == text
    ]
    assert (page.width, page.height) == pytest.approx((int(width), int(height)), abs=1)
    assert pytest.approx((int(x), int(y)), abs=7) in centres
    assert all(0 <= side <= 1 for word in page.words for side in word.box)


def test_sideways_words_are_not_reversed(awkward):
    document = awkward("sideways_table.pdf")
    assert document.search("SURVEY") and not document.search("YEVRUS")


def test_overprinted_text_is_not_doubled(awkward):
    assert "ANHUI ANLI ARTIFICIAL LEATHER" in awkward("overprinted_chars.pdf").text(1)


def test_a_file_with_a_broken_index_has_all_its_pages(awkward):
    document = awkward("broken_xref.pdf")
    assert [bool(document.page(number).words) for number in range(1, document.page_count + 1)] == [True] * 8


def test_a_protected_file_asks_for_its_password(awkward):
    with pytest.raises(PasswordNeededError, match="password"):
        awkward("user_password.pdf")


@pytest.mark.parametrize("name", ["no_tounicode_truetype.pdf", "no_tounicode_type3.pdf"])
def test_glyphs_of_unknown_meaning_are_not_offered_as_text(awkward, name):
    document = awkward(name)
    assert (document.text(1), document.page(1).words, document.page(1).source) == ("", (), TextSource.UNREADABLE)


def test_ocr_reads_what_a_garbled_page_shows(awkward):
    document = awkward("no_tounicode_truetype.pdf")
    document.ocr([1])
    assert document.search("Phone")[0].box.right < 0.5


def test_ocr_reads_the_title_of_a_turned_and_skewed_scan(awkward):
    document = awkward("scan_rotated_skewed.pdf")
    assert document.needs_ocr
    document.ocr([1])
    x, y = document.search("LinnSequencer")[0].box.centre
    assert 0.35 < x < 0.65 and y < 0.15
