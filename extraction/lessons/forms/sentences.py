"""What a label or a region lesson says, as the end of a sentence about its field."""

from extraction.lessons.kinds import Filling, LabelLesson, Piece, RegionLesson, Side
from extraction.text.scales import scale_name

_SIDES = {Side.RIGHT: "right of", Side.BELOW: "under", Side.ABOVE: "over"}
_RANKS = {0: "first", 1: "second", 2: "third", -1: "last"}


def label_predicate(lesson: LabelLesson) -> str:
    label = f"“{lesson.label}”"
    if lesson.heading:
        label += f" beside “{lesson.heading}”"
    elif lesson.of > 1 or lesson.occurrence:
        label = f"the {_RANKS.get(lesson.occurrence, f'{lesson.occurrence + 1}th')} {label}"
    row = f" in the row “{lesson.row}”" if lesson.row else ""
    return _filled(f"{'further ' * lesson.further}{_SIDES[lesson.side]} {label}{row}", lesson.filling)


def region_predicate(lesson: RegionLesson) -> str:
    left, top, right, _ = lesson.box
    corner = f"{('top', 'middle', 'bottom')[min(int(3 * top), 2)]} {'left' if left + right < 1 else 'right'}"
    near = " and ".join(f"“{each.text}”" for each in lesson.landmarks[:2])
    page = "the last page" if lesson.page == -1 else f"page {lesson.page}"
    return _filled(f"at the {corner} of {page}" + (f", near {near}" if near else ""), lesson.filling)


def _filled(place: str, how: Filling) -> str:
    what = "is" if how.piece == Piece.WHOLE else f"is the {how.piece} part of what is"
    scale = f", in {scale_name(how.scale)}" if how.scale != 1 else ""
    return f"{what} {place}{scale}" + (", with its printed sign reversed" if how.negated else "")
