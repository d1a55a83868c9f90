"""Turn a text PDF into a poor scan of itself."""

import io
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter

DPI = 200
WIDEST_SKEW = 2.0
BLUR_PIXELS = 0.9
NOISE = 6
JPEG_QUALITY = 60


def scan(source: Path, target: Path, pages: Iterable[int] | None = None) -> Path:
    """The same file and pages always give the same scan. Pages count from 1."""
    original, copy = pdfium.PdfDocument(source), pdfium.PdfDocument.new()
    for number in pages or range(1, len(original) + 1):
        page = original[number - 1]
        width, height = page.get_size()
        picture = pdfium.PdfImage.new(copy)
        picture.load_jpeg(_worn(page.render(scale=DPI / 72, grayscale=True).to_pil(), seed=number), inline=True)
        picture.set_matrix(pdfium.PdfMatrix().scale(width, height))
        sheet = copy.new_page(width, height)
        sheet.insert_obj(picture)
        sheet.gen_content()
        page.close()
    copy.save(target)
    return target


def _worn(page: Image.Image, *, seed: int) -> io.BytesIO:
    chance = np.random.default_rng(seed)
    skewed = page.rotate(chance.uniform(-WIDEST_SKEW, WIDEST_SKEW), Image.Resampling.BILINEAR, fillcolor=255)
    blurred = np.asarray(skewed.filter(ImageFilter.GaussianBlur(BLUR_PIXELS)), np.float32)
    # Grey ink on off-white paper, with grain.
    grainy = 25 + 0.85 * blurred + NOISE * chance.standard_normal(blurred.shape, np.float32)
    encoded = io.BytesIO()
    Image.fromarray(grainy.clip(0, 255).astype(np.uint8)).save(encoded, "JPEG", quality=JPEG_QUALITY)
    encoded.seek(0)
    return encoded
