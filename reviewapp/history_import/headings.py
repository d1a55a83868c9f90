"""What a sheet's headings and titles say: which column is which, and in what scale its numbers are."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from extraction.errors import NotUnderstoodError
from extraction.fields import FieldSpec
from extraction.geometry import Box, Spot
from extraction.tables.scale_notes import scale_note_in
from extraction.text.folding import fold, spaced
from extraction.text.scales import ONE, factor_of, scale_mentions
from reviewapp.sheets.reading import SheetCell

NAMING_ROLES = ("sha256", "document", "file", "issuer", "period")
_ROLES = {
    "sha256": ("sha256", "filesha256", "filehash", "hash"),
    "document": ("documentid", "document"),
    "file": ("filename", "file", "pdf"),
    "issuer": ("issuer", "issuername", "company"),
    "period": ("periodend", "period"),
    "field": ("field", "fieldname"),
    "value": ("value", "approvedvalue"),
    "unchecked": ("unchecked", "uncheckedorunreadable"),
    "unreadable": ("unreadable",),
    "blank": ("blank",),
}
_ROLE_OF = {heading: role for role, headings in _ROLES.items() for heading in headings}
# Signs such as "%" and "+/-" stay, since they make a heading mean something else.
_SEPARATORS = re.compile(r"[\s_.,:;*'’\"“”()\[\]?\u200b\ufeff]+|(?<=\w)[-–/](?=\w)|\s[-–/]\s")
_BEFORE_UNIT = re.compile(r"[\s_(\[,]")
_NO_UNIT = re.compile(r"[-+−±/#<>=]|[1-9]")
_LONGEST_HEADING = 200


@dataclass(frozen=True, slots=True)
class StatedScale:
    """A scale that the sheet states, in these `words`."""

    factor: Decimal
    words: str


@dataclass(frozen=True, slots=True)
class FieldHeading:
    """`key` finds the field in `fields_by_heading`. `scale` is that of the unit after its name, if there is one."""

    key: str
    scale: StatedScale | None = None


def heading_key(text: SheetCell) -> str:
    return _SEPARATORS.sub("", fold(str(text)))


def role_of(heading: SheetCell) -> str | None:
    return _ROLE_OF.get(heading_key(heading))


def fields_by_heading(fields: Iterable[FieldSpec]) -> dict[str, FieldSpec]:
    """A heading may be a field's name or its label. The name wins."""
    fields = list(fields)
    return {heading_key(each.label): each for each in fields} | {heading_key(each.name): each for each in fields}


def field_heading(heading: SheetCell, fields: Mapping[str, FieldSpec]) -> FieldHeading | None:
    """A field's name, alone or with a unit that the field can have: "Revenue ($m)", but not "Revenue (%)"."""
    text = str(heading)[:_LONGEST_HEADING]
    if heading_key(text) in fields:
        return FieldHeading(heading_key(text))
    for gap in reversed(list(_BEFORE_UNIT.finditer(text))):
        key = heading_key(text[: gap.start()])
        if key in fields and (factor := _factor_of_unit(text[gap.start() :], fields[key])):
            return FieldHeading(key, None if factor == ONE else StatedScale(factor, text))
    return None


def scale_in_title(title: str, field: FieldSpec) -> StatedScale | None:
    """Such a note is about amounts of money, and about counts only if it says so."""
    note = scale_note_in(Spot(1, Box(0, 0, 0, 0), title[:_LONGEST_HEADING]), in_prose=True)
    if not note or not (field.handler.has_currency or note.count_stated):
        return None
    factor = note.scale_of(field.type)
    return None if factor == ONE else StatedScale(factor, title)


def _factor_of_unit(words: str, field: FieldSpec) -> Decimal | None:
    """None unless each word is a scale, a currency or another unit of the field's."""
    unit = spaced(words)
    if not field.type.is_numeric or not unit or _NO_UNIT.search(words):
        return None
    mention = scale_mentions().search(unit) if field.handler.is_large else None
    rest = re.sub(r"\b(?:in|of)\b", "", unit.replace(mention[0], "") if mention else unit)
    try:
        factor = Decimal(field.handler.parse(f"1 {rest}"))
    except NotUnderstoodError:
        return None
    return factor * factor_of(mention) if mention else factor
