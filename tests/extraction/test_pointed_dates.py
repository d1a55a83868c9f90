import pytest

from extraction.capture import capture
from extraction.fields import FieldSpec, FieldType
from tests.filings import opened, write_pages


@pytest.mark.parametrize(("other", "day"), [("01/26/20", "2020-03-04"), ("26/01/20", "2020-04-03")])
def test_the_page_s_other_dates_show_whether_the_day_comes_first(tmp_path, other, day):
    with opened(write_pages(tmp_path / "f.pdf", [["From 03/04/20", f"Billed {other}"]])) as document:
        box = next(word.box for word in document.page(1).words if word.text == "03/04/20")
        assert capture(document, page=1, boxes=[box], field=FieldSpec("day", "Day", FieldType.DATE)).text == day
