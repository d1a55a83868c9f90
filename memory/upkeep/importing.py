"""Bringing in another instance's memory. Doing it twice adds nothing, so an interrupted import can be run again."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import msgspec
from django.db import transaction

from extraction.fields import FieldSpec
from extraction.lessons.keys import lesson_key, lesson_subject
from extraction.lessons.kinds import IdentityLesson, Lesson, LessonError, lesson_from_json
from memory.episodes.type_and_issuer import identity_field
from memory.facts.authoring import adopt
from memory.facts.decisions import set_exception
from memory.facts.transactions import short_transaction
from memory.facts.versions import Actor
from memory.issuers.registry import find_issuer, find_or_create_issuer, issuer_of_filing
from memory.layouts.placing import DESCRIPTION, describe_layout, lock_type
from memory.layouts.recognising import layouts_of, same_layout_as
from memory.models import Cause, Collection, Episode, EpisodeStatus, Filing, Intent, Issuer, Layout
from memory.models.facts import BLOCKED
from memory.scopes import Scope
from memory.upkeep.memory_file import EpisodeRecord, FactRecord, MemoryFile

IMPORTED = "imported"
_BATCH = 1000
# The fields and columns of each document type here.
Catalog = Mapping[str, Sequence[FieldSpec]]


@dataclass(frozen=True, slots=True)
class Imported:
    facts: int
    episodes: int
    # How many facts were left out, by reason.
    skipped: dict[str, int]


class _SkippedError(Exception):
    """Why one fact is left out, as the end of a sentence."""


def import_memory(memory: MemoryFile, *, into: Collection, catalog: Catalog, actor: Actor, origin: str) -> Imported:
    """Facts arrive pending, backtested on the documents here. Episodes arrive as a record only, and teach nothing."""
    importer = _Importer(memory, into, catalog, actor, origin)
    skipped: Counter[str] = Counter()
    for record in memory.facts:
        try:
            importer.add_fact(record)
        except _SkippedError as reason:
            skipped[str(reason)] += 1
    before = into.episodes.count()
    for start in range(0, len(memory.episodes), _BATCH):
        importer.add_episodes(memory.episodes[start : start + _BATCH])
    return Imported(len(memory.facts) - skipped.total(), into.episodes.count() - before, dict(skipped))


class _Importer:
    def __init__(self, memory: MemoryFile, collection: Collection, catalog: Catalog, actor: Actor, origin: str) -> None:
        self._collection, self._catalog, self._actor, self._origin = collection, catalog, actor, origin
        self._aliases = {each.name: each.aliases for each in memory.issuers}
        self._issuer = cache(self._find_or_create_issuer)
        self._layouts = {each.id: each for each in memory.layouts}
        self._layout = cache(self._find_or_create_layout)
        self._made_layouts: set[Layout] = set()

    def add_fact(self, record: FactRecord) -> None:
        _require_in_use(record)
        lesson = lesson_from_json(record.rule)
        field = self._field(record, lesson)
        layout_id = self._layout(record.layout).pk if record.layout else None
        scope = Scope(self._issuer(record.issuer).pk if record.issuer else None, record.doc_type or "", layout_id)
        self._require_new(lesson, field, scope)
        excepted = set() if record.issuer else set(map(self._issuer, record.exceptions))
        try:
            self._adopt(lesson, field, scope, excepted, f"From {self._origin}, where {_status_in_words(record)}.")
        except LessonError:
            raise _SkippedError(f"the rule does not suit the field “{field.label}” here") from None

    @short_transaction
    def _adopt(self, lesson: Lesson, field: FieldSpec, scope: Scope, excepted: set[Issuer], reason: str) -> None:
        fact = adopt(lesson, field=field, scope=scope, collection=self._collection, actor=self._actor, reason=reason)
        for issuer in excepted:
            set_exception(fact, issuer, excepted=True, actor=self._actor, reason=f"As in {self._origin}.")

    @transaction.atomic
    def add_episodes(self, records: Sequence[EpisodeRecord]) -> None:
        filings = [self._filing(record) for record in records]
        Filing.objects.bulk_create(filings, ignore_conflicts=True)
        stored = Filing.objects.in_bulk({filing.key for filing in filings}, field_name="key")
        episodes = [self._episode(record, stored[filing.key]) for record, filing in zip(records, filings, strict=True)]
        Episode.objects.bulk_create(episodes, ignore_conflicts=True)

    def _field(self, record: FactRecord, lesson: Lesson) -> FieldSpec:
        for doc_type in (record.doc_type, lesson.doc_type if isinstance(lesson, IdentityLesson) else None):
            if doc_type and doc_type not in self._catalog:
                raise _SkippedError(f"there is no document type “{doc_type}” here; add it and import again")
        if isinstance(lesson, IdentityLesson):
            return identity_field(lesson)
        offered = (each for name, fields in self._catalog.items() if record.doc_type in (None, name) for each in fields)
        field = next((each for each in offered if each.name == record.field), None)
        if field is None and "." in record.field:
            raise _SkippedError(f"there is no column “{record.field}” here; add it or switch it on, and import again")
        if field is None:
            raise _SkippedError(f"there is no field “{record.field}” here; add it and import again")
        if record.field_type not in (None, field.type):
            raise _SkippedError(f"the field “{field.label}” holds another type of value here")
        return field

    def _require_new(self, lesson: Lesson, field: FieldSpec, scope: Scope) -> None:
        in_slot = scope.facts_in_slot(field.name, lesson.kind, lesson_subject(lesson))
        key = lesson_key(lesson)
        same = {fact.status for fact in in_slot.only("rule", "status") if lesson_key(fact.lesson) == key}
        if same:
            raise _SkippedError("it has been turned down here" if same <= set(BLOCKED) else "it is already known here")
        if in_slot.filter(collection=self._collection).exclude(status__in=BLOCKED).exists():
            raise _SkippedError("the collection already has a fact for that field, kind and scope")

    def _find_or_create_issuer(self, name: str) -> Issuer:
        """An issuer that is known here keeps its names as they are, since an alias takes effect without a decision."""
        aliases = self._aliases.get(name, ())
        known = next(filter(None, map(find_issuer, (name, *aliases))), None)
        return known or issuer_of_filing(name, aliases, {}) or find_or_create_issuer(name)

    @transaction.atomic
    def _find_or_create_layout(self, layout_id: int) -> Layout:
        """One that is known here stays as it is. Two that the other instance told apart are not made one."""
        record = self._layouts[layout_id]
        if not record.words:
            raise _SkippedError("its layout had no approved document where it came from")
        description = msgspec.to_builtins({name: getattr(record, name) for name in DESCRIPTION})
        layout = Layout(doc_type=record.doc_type, name=record.name, is_named=record.is_named, **description)
        lock_type(record.doc_type)
        here = (each for each in layouts_of(record.doc_type, switched_off=True) if each not in self._made_layouts)
        if known := same_layout_as(layout, here):
            return known
        layout.collection, layout.as_imported = self._collection, description
        layout.save()
        describe_layout(layout)
        self._made_layouts.add(layout)
        return layout

    def _filing(self, record: EpisodeRecord) -> Filing:
        return Filing(
            key=_imported_key(record.issuer, record.doc_type, record.document),
            title=record.document,
            issuer=self._issuer(record.issuer) if record.issuer else None,
            doc_type=record.doc_type,
        )

    def _episode(self, record: EpisodeRecord, filing: Filing) -> Episode:
        is_correction = Intent(record.intent) == Intent.CORRECTION
        return Episode(
            source=_imported_key(record.source, record.at.timestamp()),
            collection=self._collection,
            filing=filing,
            issuer_id=filing.issuer_id,
            # Its document is not here to bear it out, so it is never recalled or counted.
            status=EpisodeStatus.WITHDRAWN,
            outcome=IMPORTED,
            produced={"text": record.produced} if is_correction else None,
            corrected={"text": record.corrected} if is_correction else None,
            cause=record.cause if record.cause in Cause.values else "",
            created_at=record.at,
            diagnosed_at=record.at,
            **{name: getattr(record, name) for name in ("doc_type", "field", "intent", "sentence", "note", "reviewer")},
        )


def _require_in_use(record: FactRecord) -> None:
    """Skip a fact that was not in use where it came from: as a pending fact here, it would fill values."""
    if record.status in BLOCKED:
        raise _SkippedError(f"it was {record.status} where it came from")
    if record.status == "candidate" and (record.backtest.broken or not (record.issuer or record.layout)):
        raise _SkippedError("it was a candidate that was not in use where it came from")


def _status_in_words(record: FactRecord) -> str:
    if record.status == "suggestion":
        return "a reviewer's correction suggested it"
    documents = f"{record.support} {'document' if record.support == 1 else 'documents'}"
    return f"it was {record.status}, with {record.confidence:.0%} confidence from {documents}"


def _imported_key(*parts: object) -> str:
    return f"{IMPORTED}:{hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()}"
