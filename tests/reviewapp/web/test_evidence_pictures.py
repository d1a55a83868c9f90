import io

import numpy
from PIL import Image, ImageDraw

from extraction.geometry import Box
from reviewapp.web.evidence_pictures import draw

SIZE = 1000
FIGURE, NEXT_FIGURE, HEADING = Box(0.3, 0.5, 0.36, 0.515), Box(0.42, 0.5, 0.5, 0.515), Box(0.3, 0.48, 0.45, 0.495)
BRIDGE = Box(0.3, 0.48, 0.9, 0.495)


def page_with(*words):
    """Each word is a run of upright strokes."""
    page, output = Image.new("RGB", (SIZE, SIZE), "white"), io.BytesIO()
    for box in words:
        for x in range(int(box.left * SIZE), int(box.right * SIZE), 4):
            ImageDraw.Draw(page).rectangle((x, box.top * SIZE, x + 1, box.bottom * SIZE - 1), "black")
    page.save(output, "PNG")
    return output.getvalue()


def shape(picture):
    return numpy.asarray(Image.open(io.BytesIO(picture))).shape[:2]


def test_a_neighbouring_figure_is_not_cut_through_under_a_wide_heading():
    _, width = shape(draw(page_with(FIGURE, NEXT_FIGURE, BRIDGE), [FIGURE], [HEADING]))
    assert width > (NEXT_FIGURE.right - FIGURE.left) * SIZE + 20


def test_a_scale_note_is_added_only_if_the_picture_lacks_it():
    footer = Box(0.3, 0.9, 0.4, 0.915)
    page = page_with(FIGURE, HEADING, footer)
    plain, with_heading, with_footer = (
        shape(draw(page, [FIGURE], [HEADING], note)) for note in (None, HEADING, footer)
    )
    assert plain == with_heading
    assert with_footer[0] > plain[0]
