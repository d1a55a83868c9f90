"""The kinds of lesson about one value, and the parts that every kind is made of."""

from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from typing import ClassVar

from extraction.tables.model import StatementKind


class Kind(StrEnum):
    ROW = "row"
    PLACE = "place"
    COLUMN = "column"
    SCALE = "scale"
    SIGN = "sign"
    ABSENT = "absent"
    FORMULA = "formula"
    ANCHOR = "anchor"
    PHRASE = "phrase"
    IDENTITY = "identity"
    GUIDANCE = "guidance"
    TABLE = "table"
    STATEMENT = "statement"
    CLASS = "class"
    LABEL = "label"
    REGION = "region"


@dataclass(frozen=True, slots=True)
class Place:
    """A table. With only `statement` it is that primary statement, and with nothing, any primary statement."""

    statement: StatementKind | None = None
    title: str = ""
    # Labels of some of its rows, which find the table again when its title or page changes.
    landmarks: tuple[str, ...] = ()
    # How far through the filing it stood, from 0 to 1, and its rank among tables that look the same.
    depth: float = 0.0
    occurrence: int = 0

    @property
    def is_primary(self) -> bool:
        return not self.title and not self.landmarks


@dataclass(frozen=True, slots=True)
class PlaceLesson:
    """Read the same row, but from this table."""

    kind: ClassVar[Kind] = Kind.PLACE
    place: Place


@dataclass(frozen=True, slots=True)
class ColumnLesson:
    """The column is known by its header. `position`, from 1, decides only between headers that read alike."""

    kind: ClassVar[Kind] = Kind.COLUMN
    header: str = ""
    position: int = 1
    # How many columns the table had; 0 when that does not matter.
    of: int = 0
    months: int | None = None
    years_back: int | None = None


@dataclass(frozen=True, slots=True)
class ScaleLesson:
    """`misread` is the scale that was taken from the page when this was taught; None if no note was seen."""

    kind: ClassVar[Kind] = Kind.SCALE
    scale: Decimal
    misread: Decimal | None = None
    # The words on the page that give the scale, if any do.
    phrase: str = ""


class SignRule(StrEnum):
    NEGATIVE = "negative"
    POSITIVE = "positive"
    REVERSED = "reversed"
    AS_PRINTED = "as_printed"


@dataclass(frozen=True, slots=True)
class SignLesson:
    kind: ClassVar[Kind] = Kind.SIGN
    rule: SignRule
    # The sign that was printed when this was taught, or 0. With it, a change of convention can be noticed.
    printed_sign: int = 0


@dataclass(frozen=True, slots=True)
class RowDescription:
    """A row as one filing printed it. An empty label is an unlabelled total; years are written as [year-1]."""

    label: str
    place: Place = Place()
    section: tuple[str, ...] = ()
    above: str = ""
    below: str = ""
    # Rows of the same table that resemble it and were not the answer.
    look_alikes: tuple[str, ...] = ()
    # Its rank among the table's rows with this label, from 0.
    occurrence: int = 0
    negated: bool = False
    # These two give the sign if the issuer starts printing it the other way round. `effect` is 1 if the value adds
    # to profit and -1 if it is taken off. `value_sign` is the value's own sign. 0 is unknown.
    effect: int = 0
    value_sign: int = 0
    per_share_figures: bool = False
    column: ColumnLesson | None = None
    scale: ScaleLesson | None = None
    # The row that built-in knowledge took instead, or "" if it took none. Another issuer's built-in value is
    # overruled only where it errs in the same way. None sets no such condition.
    instead_of: str | None = None
    # The reconciling row: the one whose figure is the difference between `instead_of` and this row.
    bridge: str = ""
    # Only one issuer is known to word it so, and a match elsewhere is a guess.
    tentative: bool = False
    # Its table was for an earlier period than the filing's, so that is the table to read again.
    earlier_period: bool = False
    # Its figure had no decimals, so a point in it parts thousands even where the page does not show that.
    whole_number: bool = False


@dataclass(frozen=True, slots=True)
class RowLesson:
    """One row, in every wording that it is known by, the most trusted first."""

    kind: ClassVar[Kind] = Kind.ROW
    sightings: tuple[RowDescription, ...]


@dataclass(frozen=True, slots=True)
class AbsentLesson:
    """`mistaken` is the row or text that was wrongly offered. When empty, whatever is found is dropped."""

    kind: ClassVar[Kind] = Kind.ABSENT
    mistaken: str = ""


@dataclass(frozen=True, slots=True)
class FormulaLesson:
    """The sum of these rows; a negated term is subtracted."""

    kind: ClassVar[Kind] = Kind.FORMULA
    terms: tuple[RowDescription, ...]


@dataclass(frozen=True, slots=True)
class Anchor:
    """A value in running text, known by the words around it."""

    before: str
    after: str = ""
    page: int = 1
    # For text: how many words and lines it had, and whether it began and ended a line.
    length: int = 1
    lines: int = 1
    starts_line: bool = False
    ends_line: bool = True
    # For dates written in digits alone.
    day_first: bool = False
    scale: Decimal = Decimal(1)
    negated: bool = False
    # Its own sentence on either side, which says what it is the value of.
    opening: str = ""
    closing: str = ""
    # On a form or in a table, the words right under or over it. With either, its neighbours on the line do not count.
    caption: str = ""
    heading: str = ""
    # What it looked like, as `AnchorText.shape` puts it. Empty sets no condition.
    shape: str = ""
    # A number's power of ten. A guess must come near it.
    magnitude: int | None = None
    # Only one issuer is known to word it so, and a match elsewhere is a guess.
    tentative: bool = False
    # For a date whose month the vocabulary lacks: the word that was printed, and the month that it means.
    month_word: str = ""
    month: int = 0
    # `before` is the whole label of a fee table's row, and the value is its first share class's.
    fee_row: bool = False

    def following(self, words: str) -> "Anchor":
        """A value that is read in the same way, but stands after other words."""
        return replace(self, before=words, after="", opening="", closing="", caption="", heading="", tentative=False)


@dataclass(frozen=True, slots=True)
class AnchorLesson:
    """A value that follows a label or, with `printed` and `means`, what some printed text stands for."""

    kind: ClassVar[Kind] = Kind.ANCHOR
    anchors: tuple[Anchor, ...] = ()
    printed: str = ""
    means: str = ""


@dataclass(frozen=True, slots=True)
class IdentityLesson:
    """A name on a cover means an issuer, or a title means a document type: exactly one of the two is set."""

    kind: ClassVar[Kind] = Kind.IDENTITY
    printed: str
    issuer: str = ""
    doc_type: str = ""


@dataclass(frozen=True, slots=True)
class GuidanceLesson:
    """Shown to people and models. It never changes a value."""

    kind: ClassVar[Kind] = Kind.GUIDANCE
    text: str
