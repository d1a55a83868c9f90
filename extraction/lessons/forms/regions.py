"""Region lessons: describing where a value without a label stands, and finding the phrase that stands there."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from extraction.fields import FieldSpec
from extraction.geometry import Box
from extraction.layout.form_labels import has_figure, head_of
from extraction.layout.form_page import FormPage, form_key, form_page, scale_between
from extraction.layout.marks import Fit, form_pages
from extraction.layout.page import Phrase
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.forms.boxes import read_box
from extraction.lessons.forms.wrapping import is_label
from extraction.lessons.kinds import Filling, Landmark, Lesson, RegionLesson
from extraction.lessons.result import LessonResult

_LANDMARKS_MOVED = "The words round this place are not where this layout has them."
# As parts of the page: how far a landmark may have moved sideways, and how far from the other landmarks' shift.
_MOVED, _TOGETHER = 0.15, 0.012
_LANDMARKS = 6


def describe_region(filing: FilingIndex, page: FormPage, box: Phrase, how: Filling) -> RegionLesson:
    """Its landmarks are the nearest words that are printed once and have no figures. Known labels come first."""
    here, own = page.place(box), page.whole_of(box)

    def distance(phrase: Phrase) -> float:
        there = page.place(phrase)
        apart = abs(there.left - here.left) / 2 + abs(there.top - here.top)
        # Words before a figure, as in an address, are likely to be a value.
        return apart / 4 if is_label(filing, phrase) else apart + has_figure(page.whole_of(phrase))

    others = (each for each in _printed_once(page) if page.whole_of(each) is not own)
    landmarks = (_landmark(page, each) for each in sorted(others, key=distance)[:_LANDMARKS])
    pages, (left, top, right, bottom) = form_pages(filing.document), (round(edge, 3) for edge in here)
    number = -1 if pages[0] < page.page.number == pages[-1] else page.page.number - pages[0] + 1
    return RegionLesson(number, (left, top, right, bottom), tuple(landmarks), how)


def apply_region(filing: FilingIndex, spec: FieldSpec, lesson: RegionLesson) -> LessonResult | None:
    pages = form_pages(filing.document)
    if lesson.page > len(pages):
        return None
    page = form_page(filing.document.page(pages[lesson.page - (lesson.page > 0)]))
    left, top, right, bottom = lesson.box
    for shift, is_sure in _shifts(page, lesson):
        box = _phrase_at(page, Box(*shift.on_page(left, top), *shift.on_page(right, bottom)))
        if value := box and read_box(filing, page, box, spec, lesson.filling):
            value = value if is_sure else value.doubted(_LANDMARKS_MOVED)
            return LessonResult(value, sure=not value.doubts)
    return None


def is_same_region(one: RegionLesson, other: Lesson) -> bool:
    """Whether two documents' regions are at one place on the page, or at one distance from a shared landmark."""
    if not isinstance(other, RegionLesson) or (one.page, one.filling.piece) != (other.page, other.filling.piece):
        return False
    theirs = {each.text: each for each in other.landmarks}
    pairs = [(each, theirs[each.text]) for each in one.landmarks if each.text in theirs]
    shifts = [(0.0, 0.0), *((mine.left - its.left, mine.top - its.top) for mine, its in pairs[:1])]
    return (one.filling.scale, one.filling.negated) == (other.filling.scale, other.filling.negated) and any(
        abs(one.box[1] - other.box[1] - down) < _TOGETHER / 2
        and any(abs(one.box[edge] - other.box[edge] - across) < 2 * _TOGETHER for edge in (0, 2))
        for across, down in shifts
    )


def _landmark(page: FormPage, words: Phrase) -> Landmark:
    at = page.place(words)
    return Landmark(words.whole.text, round(at.left, 3), round(at.top, 3), round(at.right - at.left, 4))


@lru_cache(maxsize=32)
def _printed_once(page: FormPage) -> list[Phrase]:
    heads = [each for each in map(head_of, page.phrases) if each.whole.is_wordy and not has_figure(each)]
    printings = Counter(form_key(each.whole.text) for each in heads)
    return [each for each in heads if printings[form_key(each.whole.text)] == 1]


def _shifts(page: FormPage, lesson: RegionLesson) -> Iterator[tuple[Fit, bool]]:
    """How the place may have moved, the likeliest first, and whether that is sure."""
    found = [(each, place) for each in lesson.landmarks if (place := _place_of(page, each))]
    scale = scale_between(sum(at.right - at.left for _, at in found), sum(each.width for each, _ in found))
    shifts = [Fit(0, at.left - scale * each.left, at.top - scale * each.top, scale) for each, at in found]
    agreed = [one for one in shifts if sum(_agree(one, other) for other in shifts) >= min(len(lesson.landmarks), 2)]
    likeliest = next(iter(agreed or shifts), Fit())
    # What grows pushes down only what is under it, so the landmarks over the place may know better.
    over = [shift for shift, (each, _) in zip(shifts, found, strict=True) if each.top < lesson.box[3]]
    is_sure = not lesson.landmarks or (bool(agreed) and all(_agree(likeliest, each) for each in shifts[:1] + over[:1]))
    may_have_stayed = not over and scale == 1 and abs(likeliest.across) < _TOGETHER / 4 and not _agree(likeliest, Fit())
    if may_have_stayed and not all(_agree(likeliest, each) for each in shifts):
        yield Fit(), False
    yield likeliest, is_sure
    if may_have_stayed:
        yield Fit(), False
    yield from ((each, False) for each in over[:1] if not is_sure)


def _agree(one: Fit, other: Fit) -> bool:
    return abs(one.across - other.across) < _TOGETHER and abs(one.down - other.down) < _TOGETHER


def _place_of(page: FormPage, landmark: Landmark) -> Box | None:
    places = (
        each for each in map(page.place, page.printings(landmark.text)) if abs(each.left - landmark.left) < _MOVED
    )
    return min(places, key=lambda each: abs(each.top - landmark.top) + abs(each.left - landmark.left), default=None)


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
