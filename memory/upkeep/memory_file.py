"""The format of a memory export. Later versions of Errata must go on reading every version of it."""

import json
import math
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec

from extraction.fields import FieldType
from extraction.lessons.kinds import LessonError, lesson_from_json
from extraction.lessons.validation import validate
from memory.facts.authoring import validate_scope
from memory.issuers.names import name_key
from memory.models.issuers import NAME_LENGTH
from memory.models.layouts import NAME_LENGTH as LAYOUT_NAME_LENGTH
from memory.scopes import Scope

FORMAT = "errata-memory"
# Version 2 added layouts. An earlier Errata would take a layout's fact for one about every form of its type.
VERSION = 2
_ESCAPED_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")

Name = Annotated[str, msgspec.Meta(max_length=100)]
IssuerName = Annotated[str, msgspec.Meta(max_length=NAME_LENGTH)]
Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]
LayoutId = Annotated[int, msgspec.Meta(ge=1)]
# A fraction of the page. A word may lie beyond its edge.
Coordinate = Annotated[float, msgspec.Meta(ge=-1000, le=1000)]
Places = Annotated[tuple[tuple[Coordinate, Coordinate], ...], msgspec.Meta(min_length=1, max_length=10)]
Moment = Annotated[datetime, msgspec.Meta(tz=True)]
# "suggestion" is a lesson that episodes teach, but that has not become a fact.
ExportedStatus = Literal["suggestion", "candidate", "pending", "active", "suspended", "expired", "rejected", "decayed"]


class MemoryFileError(ValueError):
    """The file cannot be used; the message says why."""


@dataclass(frozen=True, slots=True)
class IssuerRecord:
    name: IssuerName
    aliases: tuple[IssuerName, ...] = ()


@dataclass(frozen=True, slots=True)
class LayoutRecord:
    """As `memory.models.Layout`. Its id means nothing outside the file."""

    id: LayoutId
    doc_type: Name
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=LAYOUT_NAME_LENGTH)]
    words: Annotated[dict[str, Places], msgspec.Meta(max_length=2000)]
    is_named: bool = False
    title: Annotated[str, msgspec.Meta(max_length=1000)] = ""
    labels: tuple[str, ...] = ()
    name_places: tuple[tuple[Coordinate, Coordinate, bool], ...] = ()
    issuer_count: Count = 0


@dataclass(frozen=True, slots=True)
class BacktestRecord:
    fixed: Count = 0
    broken: Count = 0
    unchanged: Count = 0


@dataclass(frozen=True, slots=True)
class VersionRecord:
    number: Count
    action: str
    by: str | None
    at: Moment
    reason: str
    status: str
    sentence: str


@dataclass(frozen=True, slots=True)
class FactRecord:
    field: Name
    rule: dict[str, Any]
    # Both must be given, since a misspelt key would otherwise widen the fact to everybody.
    issuer: IssuerName | None
    doc_type: Name | None
    status: ExportedStatus
    field_type: FieldType | None = None
    sentence: str = ""
    exceptions: tuple[IssuerName, ...] = ()
    confidence: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0
    support: Count = 0
    backtest: BacktestRecord = BacktestRecord()
    versions: tuple[VersionRecord, ...] = ()
    layout: LayoutId | None = None


@dataclass(frozen=True, slots=True)
class EpisodeRecord:
    source: Name
    at: Moment
    intent: Literal["correction", "identity", "run"]
    document: str
    issuer: IssuerName | None
    doc_type: Name
    field: Name = ""
    produced: str | None = None
    corrected: str | None = None
    cause: Annotated[str, msgspec.Meta(max_length=20)] = ""
    sentence: str = ""
    note: str = ""
    reviewer: Annotated[str, msgspec.Meta(max_length=150)] = ""


@dataclass(frozen=True, slots=True)
class MemoryFile:
    facts: tuple[FactRecord, ...]
    issuers: tuple[IssuerRecord, ...] = ()
    episodes: tuple[EpisodeRecord, ...] = ()
    layouts: tuple[LayoutRecord, ...] = ()


def read_memory_file(content: bytes) -> MemoryFile:
    """Checks all of it, so that a fault anywhere is known before anything is brought in."""
    parsed = _parsed(content)
    if not isinstance(parsed, dict) or parsed.get("format") != FORMAT:
        raise MemoryFileError(f"This is not an export of Errata's memory: it does not name the format “{FORMAT}”.")
    if (version := str(parsed.get("version"))) not in map(str, range(1, VERSION + 1)):
        raise MemoryFileError(f"This Errata reads the format up to version {VERSION}, and the file's is {version:.20}.")
    try:
        memory = msgspec.convert(parsed, MemoryFile, strict=False)
    except msgspec.ValidationError as error:
        raise MemoryFileError(f"The file has been altered or damaged: {error}.") from error
    _check(memory)
    return memory


def _parsed(content: bytes) -> object:
    if not content.strip():
        raise MemoryFileError("The file is empty.")
    try:
        parsed: object = json.loads(content, parse_float=_number, parse_constant=_number)
        if _ESCAPED_NUL.search(msgspec.json.encode(parsed)):
            raise MemoryFileError("The file holds a NUL character, which no export of Errata's memory does.")
    except UnicodeError as error:
        raise MemoryFileError("The file is not Unicode text. If it was edited, save it as UTF-8.") from error
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise MemoryFileError(f"The file is cut off or is not JSON: reading stops at {place}.") from error
    except MemoryFileError:
        raise
    except (RecursionError, ValueError) as error:
        raise MemoryFileError("The file is nested too deeply, or holds an absurdly long number.") from error
    return parsed


def _number(text: str) -> float:
    """Some tools write 2 as 2.0, and some write NaN, which the database cannot hold."""
    number = float(text)
    if not math.isfinite(number):
        raise MemoryFileError(f"The file has “{text:.20}” where a number belongs.")
    return int(number) if number.is_integer() else number


def _check(memory: MemoryFile) -> None:
    names = {each.name for each in memory.issuers} | {each.issuer for each in memory.episodes}
    types = {each.id: each.doc_type for each in memory.layouts}
    if len(types) < len(memory.layouts):
        raise MemoryFileError("Two layouts in the file have the same id.")
    for number, fact in enumerate(memory.facts, 1):
        names |= {fact.issuer, *fact.exceptions}
        try:
            validate(lesson := lesson_from_json(fact.rule), fact.field_type)
            validate_scope(lesson, Scope(layout_id=fact.layout))
            if fact.layout and (fact.layout, fact.doc_type) not in types.items():
                raise LessonError(f"The file has no layout {fact.layout} of its type.")
        except LessonError as error:
            raise MemoryFileError(f"Fact {number} in the file, for “{fact.field}”, cannot be used. {error}") from error
    for name in names:
        if name is not None and not name_key(name).stem:
            raise MemoryFileError(f"The file names an issuer “{name}”, but a name needs a letter or a digit.")
