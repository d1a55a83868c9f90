"""A file's scanned pages, straightened for showing and for OCR.

Importing this costs more than reading a whole text filing, and the OCR models more again, so both wait until needed.
"""

import numpy as np
from msgspec.structs import replace
from PIL import Image

from extraction.geometry import Box
from extraction.pages import Page, TextSource
from extraction.pdf.child.ocr.straighten import SKEW_SCALE, skew_of, straightened
from extraction.pdf.child.ocr.struck_figures import with_struck_figures_doubted
from extraction.pdf.child.pdf_file import PdfFile
from extraction.pdf.child.picture_file import PictureFile
from extraction.pdf.child.pixels import pixel_window
from extraction.pdf.messages import ROWS_OF_A_TABLE, OcrPage, Skim

_SKIM_SCALE = 2.0
_READING_SCALE = 3.0
# Some scanners make a page as many points as it has pixels. It is read as if it were at most this long.
_LONGEST_PAPER = 1200


def show(file: PdfFile | PictureFile, number: int, scale: float, box: Box) -> Image.Image:
    page = straightened(file.render(number, scale), _skew(file, number))
    return page.crop(pixel_window(page.size, 1, box)[1])


def skim(file: PdfFile | PictureFile, number: int) -> Skim:
    from extraction.pdf.child.ocr import skimming

    return skimming.skim(np.asarray(straightened(_grey(file, number, _SKIM_SCALE), _skew(file, number))), _SKIM_SCALE)


def recognise(file: PdfFile | PictureFile, number: int, *, straighten: bool) -> OcrPage:
    from extraction.pdf.child.ocr import full_page

    skew = _skew(file, number) if straighten else 0
    picture = np.asarray(straightened(_grey(file, number, _READING_SCALE), skew))
    seen = full_page.recognise(picture, _READING_SCALE, number, file.size(number))
    return replace(seen, page=with_struck_figures_doubted(seen.page, picture, _READING_SCALE))


def proofread(file: PdfFile, number: int) -> Page:
    """The page's own words, with its figures as the picture shows them.

    Labels are read again only in a table that another program read, where they are as doubtful as the figures.
    """
    from extraction.pdf.child.ocr import full_page, proofreading

    page = file.words(number)

    with_labels = page.source is TextSource.OCR and sum(map(proofreading.is_figure, page.words)) >= 2 * ROWS_OF_A_TABLE

    def is_wanted(line: Box) -> bool:
        words = [word for word in page.words if proofreading.overlap(word.box, line)]
        return with_labels or not words or any(map(proofreading.is_figure, words))

    picture = np.asarray(_grey(file, number, _READING_SCALE))
    seen = full_page.recognise(picture, _READING_SCALE, number, file.size(number), wanted=is_wanted)
    page = proofreading.proofread(page, seen.page.words, with_labels=with_labels)
    return with_struck_figures_doubted(page, picture, _READING_SCALE)


def _skew(file: PdfFile | PictureFile, number: int) -> float:
    """Always from the same rendering, so that the image and the words agree."""
    return skew_of(_grey(file, number, SKEW_SCALE), SKEW_SCALE)


def _grey(file: PdfFile | PictureFile, number: int, scale: float) -> Image.Image:
    longest = max(file.size(number))
    return file.render(number, scale * (842 / longest if longest > _LONGEST_PAPER else 1), grey=True)
