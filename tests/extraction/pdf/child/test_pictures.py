import io

import pytest
from PIL import ExifTags, Image

from extraction.errors import LimitExceededError, UnreadableFileError
from tests.extraction.pdf.drawing import inked_box, open_bytes

MARK = (0.1, 0.1, 0.4, 0.2)


def sheet(size=(425, 550)):
    """White, with a black mark at the top left."""
    picture = Image.new("L", size, 255)
    picture.paste(0, [round(side * size[index % 2]) for index, side in enumerate(MARK)])
    return picture


def saved(picture, kind, **options):
    content = io.BytesIO()
    picture.save(content, kind, **options)
    return content.getvalue()


def transparent():
    picture = Image.new("RGBA", sheet().size, "black")
    picture.putalpha(sheet().point(lambda shade: 255 - shade))
    return picture


@pytest.mark.parametrize(
    ("picture", "kind"),
    [
        (sheet(), "PNG"),
        (sheet().convert("P"), "PNG"),
        (transparent(), "PNG"),
        (sheet().convert("I").point(lambda shade: shade * 200 + 9000).convert("I;16"), "PNG"),
        (sheet().convert("CMYK"), "JPEG"),
        (sheet().convert("1"), "TIFF"),
    ],
    ids=["grey", "palette", "transparent", "sixteen bits", "CMYK", "one bit"],
)
def test_a_picture_opens_as_a_one_page_scan(tmp_path, picture, kind):
    document = open_bytes(tmp_path, saved(picture, kind, dpi=(50, 50)))
    assert (document.page_count, document.needs_ocr, document.unreadable_pages()) == (1, True, (1,))
    assert document.sizes()[0] == pytest.approx((612, 792), abs=1)
    assert inked_box(document.image(1, scale=0.5)) == pytest.approx(MARK, abs=0.01)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_a_photograph_is_turned_as_its_camera_says(tmp_path, kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    document = open_bytes(tmp_path, saved(sheet().transpose(Image.Transpose.ROTATE_90), kind, exif=exif))
    assert document.sizes()[0] == pytest.approx((651, 842), abs=1)
    assert inked_box(document.image(1, scale=0.5)) == pytest.approx(MARK, abs=0.01)


def test_a_fax_has_a_page_for_each_frame_and_oblong_pixels(tmp_path):
    first, second = sheet((1734, 1078)).convert("1"), sheet((1734, 1372)).convert("1")
    content = saved(first, "TIFF", save_all=True, append_images=[second], dpi=(204, 98), compression="group4")
    assert open_bytes(tmp_path, content).sizes() == ((612, 792), (612, 1008))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_a_picture_that_is_cut_off_is_refused(tmp_path, kind):
    noise = Image.effect_noise((300, 300), 60)
    content = saved(noise, kind, **({"save_all": True, "append_images": [noise]} if kind == "TIFF" else {}))
    with pytest.raises(UnreadableFileError, match="cut off or damaged"):
        open_bytes(tmp_path, content[: len(content) * 2 // 3])


def test_a_small_file_of_very_many_pixels_is_refused(tmp_path):
    with pytest.raises(LimitExceededError, match="limit of 120 megapixels"):
        open_bytes(tmp_path, saved(Image.new("1", (11_500, 11_500)), "PNG"))
