import pytest

from extraction.geometry import Box
from extraction.pages import Page, Word
from extraction.pdf.child.characters import LOST_DIGIT
from extraction.pdf.child.ocr.proofreading import proofread

BOX = Box(0.7, 0.3, 0.8, 0.32)


@pytest.mark.parametrize(
    ("said", "shown", "confidence", "kept", "is_uncertain"),
    [
        ("2.45", "2.46", 0.99, "2.46", False),
        ("246", "2.46", 0.99, "2.46", False),
        ("2.45", "2.46", 0.85, "2.45", True),
        ("2.45", "2.45", 0.6, "2.45", False),
        ("2,690", "2690", 0.99, "2,690", False),
        ("£7000", "£'000", 0.99, "£'000", False),
        ("“58,240_", "58,240", 0.99, "58,240", False),
        ("7,350", "7,350-", 0.99, "7,350-", False),
        ("1.2", "12", 0.99, "1.2", True),
        ("-7,350", "7,350", 0.99, "-7,350", True),
        ("17,350", "7,350", 0.99, "17,350", True),
        (f"{LOST_DIGIT}7,350", "27,350", 0.99, "27,350", True),
    ],
)
def test_a_reading_overrules_the_layer_only_where_it_can_be_sure(said, shown, confidence, kept, is_uncertain):
    (word,) = proofread(Page(1, 612, 792, (Word(said, BOX),)), [Word(shown, BOX, confidence=confidence)]).words
    assert (word.text, word.is_uncertain) == (kept, is_uncertain)
