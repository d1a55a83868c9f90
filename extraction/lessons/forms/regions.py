"""Running a region lesson: finding the phrase that stands where a value without a label stood."""

from statistics import median

from extraction.fields import FieldSpec
from extraction.geometry import Box
from extraction.layout.form_page import FormPage, form_page
from extraction.layout.page import Phrase
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.forms.boxes import read_box
from extraction.lessons.kinds import Landmark, Lesson, RegionLesson
from extraction.lessons.result import LessonResult

_LANDMARKS_MOVED = "The words round this place are not where this layout has them."
# As parts of the page: how far a landmark may have moved, and how far from the other landmarks' shift.
_MOVED, _TOGETHER = 0.15, 0.012


def apply_region(filing: FilingIndex, spec: FieldSpec, lesson: RegionLesson) -> LessonResult | None:
    number = filing.pages[-1] if lesson.page == -1 else lesson.page
    if number not in filing.pages:
        return None
    page = form_page(filing.document.page(number))
    shifts = [shift for each in lesson.landmarks if (shift := _shift_of(page, each))]
    across, down = (median(each[axis] for each in shifts[:3]) if shifts else 0 for axis in (0, 1))
    agreeing = sum(abs(x - across) < _TOGETHER and abs(y - down) < _TOGETHER for x, y in shifts)
    left, top, right, bottom = lesson.box
    box = _phrase_at(page, Box(left + across, top + down, right + across, bottom + down))
    if not (value := box and read_box(filing, page, box, spec, lesson.filling)):
        return None
    if agreeing < min(len(lesson.landmarks), 2) or (shifts and abs(shifts[0][1] - down) >= _TOGETHER):
        value = value.doubted(_LANDMARKS_MOVED)
    return LessonResult(value, sure=not value.doubts)


def is_same_region(one: RegionLesson, other: Lesson) -> bool:
    """Whether two documents' regions start at the same distance from the landmarks that they share."""
    if not isinstance(other, RegionLesson) or (one.page, one.filling.piece) != (other.page, other.filling.piece):
        return False
    theirs = {each.text: each for each in other.landmarks}
    pairs = [(each, theirs[each.text]) for each in one.landmarks if each.text in theirs]
    across, down = next(((mine.left - its.left, mine.top - its.top) for mine, its in pairs), (0, 0))
    is_aligned = any(abs(one.box[edge] - other.box[edge] - across) < 2 * _TOGETHER for edge in (0, 2))
    is_read_alike = (one.filling.scale, one.filling.negated) == (other.filling.scale, other.filling.negated)
    return is_aligned and is_read_alike and abs(one.box[1] - other.box[1] - down) < _TOGETHER / 2


def _shift_of(page: FormPage, landmark: Landmark) -> tuple[float, float] | None:
    places = map(page.place, page.printings(landmark.text))
    shifts = ((each.left - landmark.left, each.top - landmark.top) for each in places)
    return min((each for each in shifts if max(map(abs, each)) < _MOVED), key=lambda each: abs(each[1]), default=None)


def _phrase_at(page: FormPage, wanted: Box) -> Phrase | None:
    """It is level with the place, and shares its left edge, its right edge or its centre."""

    def across(place: Box) -> float:
        return min(
            abs(place.left - wanted.left), abs(place.right - wanted.right), abs(place.centre[0] - wanted.centre[0])
        )

    places = ((page.place(each), each) for each in page.phrases)
    level = ((across(place), each) for place, each in places if wanted.top < place.centre[1] < wanted.bottom)
    distance, phrase = min(level, key=lambda pair: pair[0], default=(1, None))
    return phrase if distance < 2 * _TOGETHER else None
