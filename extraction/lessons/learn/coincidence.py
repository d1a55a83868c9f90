"""Whether a typed value says where it was read. One that is printed all over the place would fit any rule."""

from itertools import islice

from extraction.fields import FieldSpec
from extraction.geometry import Spot
from extraction.layout.running_text import spans_of
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.kinds import FOR_FORMS, AnchorLesson, Kind, Lesson
from extraction.locate import figures_printing, pages_printing
from extraction.text.equality import text_key
from extraction.text.numbers import TELLING_DIGITS, significant_digits

_MOST_PRINTINGS = 3
_TELLING_LETTERS = 5


def says_where(lesson: Lesson) -> bool:
    """Whether the lesson points at a place. The others, such as a sign or a scale, are tested by any value."""
    if isinstance(lesson, AnchorLesson):
        return not lesson.means
    return lesson.kind in (Kind.ROW, Kind.PLACE, Kind.COLUMN, Kind.FORMULA, *FOR_FORMS)


def is_statement_figure(filing: FilingIndex, spec: FieldSpec, text: str, figure: Spot) -> bool:
    """Whether it is a long figure in a primary statement, where no row prints such a figure by chance."""
    position = filing.position_of(figure) if spec.type.is_numeric and _is_telling(spec, text) else None
    return position is not None and filing.is_primary(position.grid)


def is_printed_in_many_places(filing: FilingIndex, spec: FieldSpec, text: str, page: int, *, page_given: bool) -> bool:
    """On its page or, for a short value whose page the reviewer did not give, on many pages."""
    if (amount := spec.handler.amount(text)) is None:
        on_page = len(list(spans_of(filing.anchor_text(page), spec.handler, text)))
    else:
        on_page = len(list(figures_printing(filing.document, page, amount)))
    if on_page > _MOST_PRINTINGS or page_given or _is_telling(spec, text):
        return on_page > _MOST_PRINTINGS
    pages = islice(pages_printing(filing.document, spec.handler, text), _MOST_PRINTINGS + 1)
    return len(list(pages)) > _MOST_PRINTINGS


def _is_telling(spec: FieldSpec, text: str) -> bool:
    if (amount := spec.handler.amount(text)) is None:
        return len(text_key(text)) >= _TELLING_LETTERS
    return len(significant_digits(amount)) >= TELLING_DIGITS
