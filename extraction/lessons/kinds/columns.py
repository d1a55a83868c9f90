"""The kinds of lesson about a column of a table of values."""

from dataclasses import dataclass, field
from typing import ClassVar

from extraction.lessons.kinds.values import Anchor, ColumnLesson, Kind, Place, ScaleLesson, SignRule
from extraction.lessons.table_parts import ColumnDescription, Direction, LineChange, TaughtRow


@dataclass(frozen=True, slots=True)
class TableLesson:
    """One column of a table of values, with its rows and their names. The place's landmarks are the other columns."""

    kind: ClassVar[Kind] = Kind.TABLE
    place: Place
    direction: Direction = Direction.DOWN
    column: ColumnDescription = field(default_factory=ColumnDescription)
    # Where each of the key's columns is printed.
    names: tuple[ColumnDescription, ...] = ()
    # The headings that all its rows stood under, outermost first.
    section: tuple[str, ...] = ()
    # The rows that stood there. They tell which of the next filing's rows count, and are not a list to fill in.
    rows: tuple[TaughtRow, ...] = ()
    # The titles of other tables that listed the same rows and were not the answer.
    look_alikes: tuple[str, ...] = ()
    scale: ScaleLesson | None = None
    sign: SignRule = SignRule.AS_PRINTED
    # A printed total was the sum of its rows.
    foots: bool = False
    # What the reviewer did with a row that had a dash or nothing in this column.
    skips_empty_rows: bool = False
    dash_is_blank: bool = False
    # Some row that was taken had nothing in this column.
    has_blanks: bool = False
    earlier_period: bool = False
    # For dates written in digits alone. None if they did not show it.
    day_first: bool | None = None


@dataclass(frozen=True, slots=True)
class StatementLesson:
    """A column of a built-in statement's lines. Whatever it does not set stays as built-in knowledge reads it."""

    kind: ClassVar[Kind] = Kind.STATEMENT
    place: Place | None = None
    column: ColumnLesson | None = None
    # For the amounts of money, and not for numbers of shares or amounts per share.
    scale: ScaleLesson | None = None
    lines: tuple[LineChange, ...] = ()


@dataclass(frozen=True, slots=True)
class ClassWording:
    """Where one family prints a value of each share class. Its texts leave out the names of fund and classes."""

    # In a table. Either may be all that is left of a class's name, which is nothing.
    line: str = ""
    column: str = ""
    # Or in a sentence that names the classes, or in running text that is about the whole fund.
    passage: str = ""
    anchor: Anchor | None = None
    # Its line was its class's first under that column.
    first_line: bool = False
    # A class had several such cells, and this is the rank of the right one, from 0.
    repeated: bool = False
    occurrence: int = 0
    # The table had a total of the same name, which was not meant.
    beside_total: bool = False
    # It was printed once: for all the fund's classes, or for the one that the text before it names.
    for_all: bool = False
    for_one: bool = False
    # Some classes had none.
    for_some: bool = False
    sign: SignRule = SignRule.AS_PRINTED
    # What the reviewer made of "none", "n/a" and "-".
    zeros: tuple[str, ...] = ()
    blanks: tuple[str, ...] = ()
    # Only one issuer is known to word it so, and a match elsewhere is a guess.
    tentative: bool = False


@dataclass(frozen=True, slots=True)
class ClassLesson:
    """A column of `share_classes`, whose rows are known: each row's value is found by the name of its class."""

    kind: ClassVar[Kind] = Kind.CLASS
    wordings: tuple[ClassWording, ...]
