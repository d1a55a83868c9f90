"""A page's picture in grey, looked at where its text stands."""

from PIL import Image

from extraction.pdf.child.glyphs import Ink, Run


class Shades:
    """Places are in points, measured as a `Run` is. What lies off the page has no shades."""

    def __init__(self, picture: Image.Image, size: tuple[float, float]) -> None:
        self._picture = picture
        self._turned: dict[int, tuple[bytes, int, int]] = {}
        self._scales = picture.width / size[0], picture.height / size[1]

    def row(self, run: Run, start: float, end: float, y: float) -> bytes:
        shades, width, left, top, right, bottom = self._window(run, start, y, end, y)
        return shades[top * width + left : top * width + right] if top < bottom else b""

    def column(self, run: Run, x: float, low: float, high: float) -> bytes:
        """From `high` ems above the run's baseline down to `low`."""
        size = run.style.size
        shades, width, left, top, right, bottom = self._window(
            run, x, run.baseline - high * size, x, run.baseline - low * size
        )
        return shades[top * width + left : bottom * width : width] if left < right else b""

    def height_in_column(self, run: Run, high: float, index: int) -> float:
        """How many ems above the baseline that pixel of a `column` is."""
        size, down = run.style.size, self._scales[0 if run.style.turn % 180 else 1]
        return (run.baseline - ((run.baseline - high * size) * down // 1 + index + 0.5) / down) / size

    def patch(self, run: Run, ink: Ink) -> bytes:
        shades, width, left, top, right, bottom = self._window(run, *ink)
        return b"".join([shades[row + left : row + right] for row in range(top * width, bottom * width, width)])

    def _window(
        self, run: Run, left: float, top: float, right: float, bottom: float
    ) -> tuple[bytes, int, int, int, int, int]:
        turn = run.style.turn
        if turn not in self._turned:
            picture = self._picture.rotate(-turn, expand=True)
            self._turned[turn] = picture.tobytes(), picture.width, picture.height
        shades, width, height = self._turned[turn]
        # Turning about the top left corner leaves the page to the left of it, or above.
        x, y = width if turn in (90, 180) else 0, height if turn >= 180 else 0
        across, down = self._scales[::-1] if turn % 180 else self._scales
        return (
            shades,
            width,
            max(0, int(x + left * across)),
            max(0, int(y + top * down)),
            max(0, min(width, int(x + right * across) + 1)),
            max(0, min(height, int(y + bottom * down) + 1)),
        )
