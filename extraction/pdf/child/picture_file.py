"""A PNG, JPEG or TIFF, opened as a scanned document."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image, ImageOps

from extraction.errors import LimitExceededError, UnreadableFileError
from extraction.geometry import WHOLE_PAGE, Box
from extraction.pdf.child.pixels import pixel_window
from extraction.pdf.messages import PageText, Source, TextLayer

# A3 at 600 dpi is 70 million. Pillow warns above its limit and refuses at twice that.
MAX_MEGAPIXELS = 120
Image.MAX_IMAGE_PIXELS = MAX_MEGAPIXELS * 1_000_000
warnings.simplefilter("error", Image.DecompressionBombWarning)
# Make an error of Pillow's warning about a TIFF whose list of pages runs past the end of the file.
warnings.filterwarnings("error", message="Corrupt EXIF data|Truncated File Read", module="PIL.TiffImagePlugin")

_A4_HEIGHT = 842
_PAPER_HEIGHTS = (500, 1300)


class PictureFile:
    def __init__(self, source: Source) -> None:
        # Pillow is given a stream. Given a path, it maps a TIFF into memory, and scrambles one with an orientation.
        self._stream = Path(source.path).open("rb")  # noqa: SIM115
        with _plain_errors():
            self._file = Image.open(self._stream, formats=("PNG", "JPEG", "TIFF"))
            # Only a TIFF's frames are pages. A JPEG's further frames are previews, and a PNG's an animation.
            self.page_count: int = getattr(self._file, "n_frames", 1) if self._file.format == "TIFF" else 1
        self._last: tuple[int, Image.Image, tuple[float, float]] | None = None

    def close(self) -> None:
        self._stream.close()

    def text(self, number: int) -> PageText:
        return PageText(*self.size(number), "", TextLayer.MISSING)

    def size(self, number: int) -> tuple[float, float]:
        return self._frame(number)[1]

    def render(self, number: int, scale: float, box: Box = WHOLE_PAGE, *, grey: bool = False) -> Image.Image:
        frame, size = self._frame(number)
        pixels, window = pixel_window(size, scale, box)
        return frame.convert("L" if grey else frame.mode).resize(pixels, Image.Resampling.LANCZOS).crop(window)

    def _frame(self, number: int) -> tuple[Image.Image, tuple[float, float]]:
        if self._last is None or self._last[0] != number:
            with _plain_errors():
                self._file.seek(number - 1)
                self._file.load()
                frame = _opaque(ImageOps.exif_transpose(self._file))
            across, down = (float(dots) for dots in self._file.info.get("dpi", (0, 0)))
            turned = frame.size != self._file.size
            self._last = number, frame, _points(frame.size, *((down, across) if turned else (across, down)))
        return self._last[1:]


def _opaque(frame: Image.Image) -> Image.Image:
    if frame.mode.startswith("I"):  # Converting sixteen bits would clip them, leaving a white page.
        return frame.convert("I").point(lambda shade: shade / 257).convert("L")
    if frame.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA")).convert("RGB")
    return frame.convert("L" if frame.mode in ("1", "L") else "RGB")


def _points(pixels: tuple[int, int], across: float, down: float) -> tuple[float, float]:
    """The size in points. A fax has oblong pixels; a picture with no believable resolution is taken as A4."""
    known = across > 0 and down > 0
    width, height = (pixels[0] * 72 / across, pixels[1] * 72 / down) if known else pixels
    is_paper = known and across != 72 and _PAPER_HEIGHTS[0] <= max(width, height) <= _PAPER_HEIGHTS[1]
    factor = 1 if is_paper else _A4_HEIGHT / max(width, height)
    return width * factor, height * factor


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise LimitExceededError(f"The image is larger than the limit of {MAX_MEGAPIXELS} megapixels.") from None
    except (OSError, EOFError, SyntaxError, ValueError, TypeError, KeyError, UserWarning):
        raise UnreadableFileError("The image is cut off or damaged. Get a complete copy.") from None
