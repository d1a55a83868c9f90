"""Taking the skew out of a scanned page.

The page is shown straightened too, whether or not it has been read, so that words' boxes always fit the image.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from extraction.pdf.child.ocr.ink import letters_of

SKEW_SCALE = 1.4
_WIDEST_ANGLE = 12
_NEGLIGIBLE_ANGLE = 0.08
_SAMPLE = 25_000
_FEWEST_POINTS = 400
# How much sharper than at the usual angle the lines must stand out. A photograph has no such angle.
_CLEAR_PEAK = 2.5


def skew_of(page: Image.Image, scale: float) -> float:
    """Degrees anticlockwise by which to turn a grey page so that its lines run level, or plumb if it is sideways."""
    ys, xs = np.nonzero(letters_of(np.asarray(page), scale).mask)
    if len(xs) < _FEWEST_POINTS:
        return 0.0
    chance = np.random.default_rng(0)
    chosen = chance.permutation(len(xs))[:_SAMPLE]
    # Without the jitter, the grid of pixels would itself look like perfectly level lines.
    points = np.stack([xs[chosen], ys[chosen]]) + chance.random((2, len(chosen)))
    coarse = np.arange(-_WIDEST_ANGLE, _WIDEST_ANGLE + 0.1, 0.4)
    scores = [_sharpness(points, angle) for angle in coarse]
    if max(scores) < _CLEAR_PEAK * np.median(scores):
        return 0.0
    fine = coarse[np.argmax(scores)] + np.arange(-0.4, 0.41, 0.04)
    angle = round(float(max(fine, key=lambda angle: _sharpness(points, angle))), 2)
    return angle if abs(angle) > _NEGLIGIBLE_ANGLE else 0.0


def straightened(page: Image.Image, skew: float) -> Image.Image:
    return page.rotate(skew, Image.Resampling.BICUBIC, fillcolor="white") if skew else page


def _sharpness(points: NDArray[np.float64], angle: float) -> float:
    sine, cosine = np.sin(np.radians(angle)), np.cos(np.radians(angle))
    profiles = (points[1] * cosine - points[0] * sine, points[0] * cosine + points[1] * sine)
    counts = (np.bincount((profile - profile.min()).astype(int) + 2) for profile in profiles)
    return max(float(np.square(count[2:] - count[:-2]).sum()) for count in counts)
