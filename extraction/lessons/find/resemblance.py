"""How well a row fits a lesson's description of one, by its own words and by its surroundings."""

from dataclasses import dataclass

from extraction.lessons.filing_index import Grid, row_name
from extraction.lessons.kinds import RowDescription
from extraction.text.labels import label_key, spelling_key
from extraction.text.likeness import likeness, likeness_in_context, opposed, terms

_SAME_SECTION = 0.75


@dataclass(frozen=True, slots=True)
class Resemblance:
    """Each score runs from 0 to 1."""

    name: float
    context: float
    # The same label and, where a label alone does not settle it, the same section.
    exact: bool
    # More like a row that was known not to be the answer.
    is_look_alike: bool


def neighbour_fits(description: RowDescription, grid: Grid, index: int) -> tuple[float, float]:
    """How like the remembered ones the rows above and below are."""
    above, below = grid.neighbour(index - 1), grid.neighbour(index + 1)
    return likeness(description.above, above), likeness(description.below, below)


def resemblance(description: RowDescription, grid: Grid, index: int) -> Resemblance:
    wanted, name = row_name(description.label, description.section), grid.names[index]
    heading, section = " ".join(description.section[-2:]), grid.sections[index]
    own_heading = " ".join(section[-2:])
    same_label = label_key(wanted) == grid.keys[index]
    above, below = neighbour_fits(description, grid, index)
    if wanted and name:
        score = likeness_in_context(wanted, name, heading, own_heading, grid.weights)
    else:
        score = above if same_label else 0.0
    in_section, beside = _section_fit(description.section, section), above + below
    exact = same_label and score == 1 and _is_the_one_meant(description, grid, index, in_section, beside)
    is_look_alike = not same_label and any(
        likeness_in_context(other, name, "", own_heading, grid.weights) > max(score, 0.5) + 0.05
        or _adds_the_same_words(wanted, other, name)
        for other in description.look_alikes
    )
    unlike_figures = description.value_sign and description.per_share_figures != grid.is_per_share(index)
    is_opposite = (opposed(terms(f"{wanted} {each}"), terms(f"{name} {own_heading}")) for each in ("", heading))
    if unlike_figures and not (exact and _is_unmistakable(description, grid, index, in_section)):
        score, exact = score * 0.3, False
    elif not exact and any(is_opposite):
        score *= 0.85
    return Resemblance(score, (2 * in_section + beside) / 4, exact, is_look_alike)


def _adds_the_same_words(wanted: str, look_alike: str, name: str) -> bool:
    """Whether the name has the look-alike's extra words, as "Total liabilities and equity" has for "Total equity"."""
    return len(terms(wanted)) > 1 and terms(wanted) < terms(look_alike) <= terms(name)


def _is_unmistakable(description: RowDescription, grid: Grid, index: int, in_section: float) -> bool:
    """Whether the row has the very same heading, or a long label. Its figures may then look different."""
    return in_section == 1 and (bool(description.section) or len(terms(grid.names[index])) > 2)


def _is_the_one_meant(description: RowDescription, grid: Grid, index: int, in_section: float, beside: float) -> bool:
    """Of rows with the same label, the one meant is told by the numbers in it, its section or its neighbours."""
    twins = [other for other, key in enumerate(grid.keys) if key == grid.keys[index] and other != index]
    if not twins and grid.keys[index] not in map(label_key, description.look_alikes):
        heading = grid.sections[index][-1:]
        return not (description.section and heading and opposed(terms(description.section[-1]), terms(heading[0])))
    spelling = spelling_key(description.label)
    found, not_meant = spelling_key(grid.labels[index]), [spelling_key(label) for label in description.look_alikes]
    if found == spelling and spelling not in (*not_meant, *(spelling_key(grid.labels[other]) for other in twins)):
        return True
    if found in not_meant and spelling not in not_meant:
        return False  # taught on "Plant 2" beside "Plant 1", so the number names the row and is no note reference
    if in_section < _SAME_SECTION and beside < 2:
        return False
    for other in twins:
        rival = _section_fit(description.section, grid.sections[other]), sum(neighbour_fits(description, grid, other))
        if rival > (in_section, beside):
            return False
        if rival == (in_section, beside):
            return bool(description.value_sign) and sum(each < index for each in twins) == description.occurrence
    return True


def _section_fit(wanted: tuple[str, ...], section: tuple[str, ...]) -> float:
    if not wanted or not section:
        return 1.0 if wanted == section else 0.3
    nearest = max(likeness(wanted[-1], heading) * (1 if heading == section[-1] else 0.9) for heading in section)
    outer = likeness(wanted[-2], section[-2]) if len(wanted) > 1 and len(section) > 1 else 1.0
    return nearest * (0.8 + 0.2 * outer)
