"""Turn a table's lines into rows: join wrapped labels, and note the headings that each row stands under."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from extraction.layout.lines import Token, joined
from extraction.tables.model import Cell, Row
from extraction.text.folding import spaced
from extraction.text.labels import is_a
from extraction.text.vocabulary import has_word, word_pattern

_INDENT = 3.0
_CENTRED = 90.0
_DEEPEST = 4


@dataclass(slots=True)
class DraftRow:
    """A row or, with no cells, a heading. `label` has a token for each line that it takes."""

    label: list[Token]
    cells: tuple[Cell, ...]
    middle: float
    # All the line's words, on either side of its figures.
    phrases: Sequence[Token] = ()

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.label)


@dataclass(slots=True)
class _Section:
    text: str
    indent: float
    bold: bool
    row_indents: list[float] = field(default_factory=list)


def rows_from(drafts: Sequence[DraftRow], page: int) -> tuple[Row, ...]:
    labels = [line for draft in drafts for line in draft.label]
    margin = min((line.left for line in labels), default=0.0)
    edge = max((line.right for draft in drafts if draft.cells for line in draft.label), default=0.0)
    sections: list[_Section] = []
    rows = []
    for draft in _unwrapped(drafts, edge):
        if not draft.cells:
            if not _is_table_note(draft.text):
                _open_section(sections, draft, margin)
            continue
        is_total = has_word("row.total", draft.text)
        if draft.label:
            _leave_sections(sections, draft.label[0].left, is_total)
        label = joined(draft.label).spot(page) if draft.label else None
        rows.append(
            Row(label, tuple(section.text for section in sections[-_DEEPEST:]), draft.cells, _may_have_heading(draft))
        )
        for section in sections:
            section.row_indents.append(draft.label[0].left if draft.label else section.indent)
        if is_total and sections and _is_total_of(draft.text, sections[-1].text):
            sections.pop()
    return tuple(rows)


def _may_have_heading(draft: DraftRow) -> bool:
    """A label that is wrapped before a capital, where the line above could have ended."""
    return any(
        lower.text[0].isupper()
        and upper.text.split()[-1].islower()
        and not ends_mid_phrase(upper.text)
        and upper.text.count("(") == upper.text.count(")")
        for upper, lower in pairwise(draft.label[:2])
    )


def _is_table_note(text: str) -> bool:
    """Whether it is a note such as "(in millions, except per share data)", which heads no section."""
    return has_word("scale.excepting", text) and has_word("scale.per_share", text)


def _unwrapped(drafts: Sequence[DraftRow], edge: float) -> list[DraftRow]:
    merged: list[DraftRow] = []
    for index, draft in enumerate(drafts):
        last = merged[-1] if merged else None
        following = drafts[index + 1] if index + 1 < len(drafts) else None
        if last and not (last.cells and draft.cells) and _continues(last, draft, following, edge):
            last.label += draft.label
            if draft.cells:
                last.cells, last.middle = draft.cells, draft.middle
        else:
            merged.append(draft)
    return merged


def _continues(last: DraftRow, draft: DraftRow, following: DraftRow | None, edge: float) -> bool:
    if not draft.label:
        # Figures set a little lower than their label, or level with the middle of its two lines.
        line = last.label[-1]
        return draft.middle - line.middle < (1.0 if line.text.endswith(":") else 1.7) * line.height
    line = draft.label[0]
    if not last.label:
        # In a tight table, the next section's heading may start almost level with an unlabelled total.
        return line.middle - last.middle < 0.8 * line.height and not is_a("row.section_name", line.text)
    previous = last.label[-1]
    if line.top - previous.bottom > 0.8 * line.height or previous.text.endswith(":"):
        return False
    if _opens_list(draft, following):
        return False
    if last.cells and abs(line.middle - last.middle) < 0.8 * line.height:
        return True
    if last.text.count("(") > last.text.count(")") or ends_mid_phrase(previous.text):
        return True
    if line.text[0].islower() and not is_a("row.subordinate", line.text):
        return not (last.cells and line.text.endswith(":"))
    if line.text.isupper() and previous.text.isupper() and _is_connector(line.text.split()[0]):
        return True
    if last.cells:
        return line.text.startswith("(") and line.text.endswith(")") and not (following and not following.label)
    first_word = (line.right - line.left) * len(line.text.split()[0]) / len(line.text)
    no_room = previous.right + first_word > edge and len(previous.text) > 45
    stands_alone = is_a("row.subordinate", line.text) or is_a("row.under_heading", line.text)
    return no_room and previous.bold == line.bold and not stands_alone


def _opens_list(draft: DraftRow, following: DraftRow | None) -> bool:
    """Rows such as "from continuing operations" and "from discontinued operations" both complete the line above."""
    if following is None or not (draft.cells and following.cells and following.label):
        return False
    first, second = draft.label[0], following.label[0]
    return (
        first.text[0].islower()
        and second.text[0].islower()
        and abs(first.left - second.left) < _INDENT
        and not is_a("row.subordinate", second.text)
    )


def ends_mid_phrase(text: str) -> bool:
    return not is_a("row.attribution", text) and (text.endswith((",", ";", "/")) or _is_connector(text.split()[-1]))


def _is_connector(word: str) -> bool:
    return (word[-1].isalpha() or word == "&") and word_pattern("row.connector").fullmatch(spaced(word)) is not None


def _open_section(sections: list[_Section], heading: DraftRow, margin: float) -> None:
    line = heading.label[0]
    centred = line.left > margin + _CENTRED
    if centred and sections and has_word("scale.unit_heading", line.text):
        sections[-1].text += f" {heading.text}"
        return
    indent = margin - 2 * _INDENT if centred else line.left
    while sections and _is_ended_by(sections[-1], indent, heading):
        sections.pop()
    sections.append(_Section(heading.text, indent, line.bold))


def _is_ended_by(section: _Section, indent: float, heading: DraftRow) -> bool:
    """Whether a new heading ends the section, rather than opening another inside it."""
    if not section.row_indents:
        return False
    if abs(indent - section.indent) > _INDENT:
        return indent < section.indent
    capitals = section.text.isupper() and not heading.text.isupper()
    return not (capitals or (section.bold and not heading.label[0].bold))


def _leave_sections(sections: list[_Section], indent: float, is_total: bool) -> None:
    """A row that steps back out to a heading's own margin is no longer under it, unless it is its total."""
    while sections and sections[-1].row_indents:
        section = sections[-1]
        stepped_back = section.row_indents[0] > section.indent + _INDENT >= indent and not is_total
        if not stepped_back and indent >= section.indent - _INDENT:
            return
        sections.pop()


def _is_total_of(total: str, heading: str) -> bool:
    words = {word[:5] for word in spaced(heading).split() if len(word) > 3}
    own = {word[:5] for word in word_pattern("row.total").sub("", spaced(total)).split() if len(word) > 3}
    return not own or (bool(words) and words <= own)
