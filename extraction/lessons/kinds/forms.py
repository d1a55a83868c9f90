"""The kinds of lesson about a box on a form. Each belongs to a layout. Places are fractions of the upright page."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import ClassVar

from extraction.lessons.kinds.values import Kind


class Side(StrEnum):
    """Where the value is, seen from its label."""

    RIGHT = "right"
    BELOW = "below"
    ABOVE = "above"


class Piece(StrEnum):
    """Of a range such as "3/9/20 - 3/24/20", or of a code such as "4021/2"."""

    WHOLE = "whole"
    FIRST = "first"
    LAST = "last"


@dataclass(frozen=True, slots=True)
class Filling:
    """How what a box holds is read."""

    piece: Piece = Piece.WHOLE
    # What it looked like, as `extraction.lessons.forms.boxes.shape_of` puts it. Empty sets no condition.
    shape: str = ""
    # For text that ended before its phrase did: the words that followed, and how many it had itself.
    stop: str = ""
    length: int = 0
    # Whether a line right under a text is part of it. None if there has never been one.
    wraps: bool | None = None
    # The words that stood under the text and were no part of it, such as the next box's label. See `wrapping`.
    next_line: str = ""
    # For dates written in digits alone. None if nothing has shown it.
    day_first: bool | None = None
    scale: Decimal = Decimal(1)
    negated: bool = False


@dataclass(frozen=True, slots=True)
class LabelLesson:
    """The value is right of, below or above these words."""

    kind: ClassVar[Kind] = Kind.LABEL
    label: str
    side: Side = Side.RIGHT
    # Its rank among the page's `of` printings of the label, from 0. The last of several is -1.
    occurrence: int = 0
    of: int = 0
    # The words before a label that is printed several times, such as "Buyer" before "Name".
    heading: str = ""
    # Under a column's heading: the label of the value's row, such as "Total".
    row: str = ""
    # Other figures stand between the label and the value.
    further: bool = False
    # Which page counts if several print the label: the last, or else the first. None if only one ever has.
    last_page: bool | None = None
    # Where the label began, and the value's edges measured from there. A person's lesson has neither.
    at: tuple[float, float] | None = None
    span: tuple[float, float] | None = None
    # The label's own, which shows the size at which a page is printed.
    width: float = 0
    # The label and its value were one phrase.
    joined: bool = False
    # How many lines' heights lay between a label and the value under or over it.
    gap: float = 1.0
    filling: Filling = Filling()


@dataclass(frozen=True, slots=True)
class Landmark:
    text: str
    left: float
    top: float
    width: float = 0


@dataclass(frozen=True, slots=True)
class RegionLesson:
    """The value has no label. It starts here, and moves with these landmarks, of which the nearest is first."""

    kind: ClassVar[Kind] = Kind.REGION
    # From 1, without a fax's cover. The last page is -1.
    page: int
    box: tuple[float, float, float, float]
    landmarks: tuple[Landmark, ...] = ()
    filling: Filling = Filling()
