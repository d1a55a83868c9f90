"""A page's clickable figures and its rotation, for the viewer. Workers cache them, to spare the web processes."""

from collections.abc import Iterable
from statistics import mode

import msgspec

from extraction.capture import Figure, figures_on
from extraction.geometry import Box
from extraction.pdf.document import PdfDocument
from extraction.values import Value


class Target(msgspec.Struct, frozen=True):
    """A figure that can be clicked, and the row and column that it stands under."""

    box: Box
    context: str


def targets_on(source: PdfDocument, page: int) -> list[Target]:
    return source.derived(page, "targets", list[Target], lambda: list(map(_target, figures_on(source, page))))


def rotation_of(source: PdfDocument, page: int) -> int:
    """How far the page must turn, in degrees, for most of it to read upright."""
    return source.derived(page, "turn", int, lambda: mode([word.turn for word in source.page(page).words] or [0]))


def prepare_overlays(source: PdfDocument, values: Iterable[Value]) -> None:
    """Caches the overlays of the pages that these values cite. That is quick just after extraction has read them."""
    for page in {value.evidence.figure.page for value in values if value.evidence}:
        targets_on(source, page)
        rotation_of(source, page)


def _target(figure: Figure) -> Target:
    return Target(figure.spot.box, " · ".join(spot.text for spot in (figure.row, figure.column) if spot))
