"""The values that a fact's lesson shaped, and which of them rest on it now."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet

from extraction.agent.confidence import BUILT_IN_FIELDS
from extraction.funds.share_classes import is_added_column
from extraction.values import Influence
from memory.facts.abandoned import abandoned_versions, same_mistake
from memory.facts.footprint import Footprint
from memory.facts.tracing import TracedLesson, trace
from memory.influences import influences_about
from memory.models import Episode, EpisodeStatus, Fact, FactStatus, Intent
from memory.models.facts import RETIRED
from memory.scopes import Scope
from reviewapp.documents.models import Document, FieldState, FieldValue, Status
from reviewapp.learning.document_layouts import layouts_of_documents
from reviewapp.memory_admin.lookup import document_id
from reviewapp.memory_admin.models import Effect, Rereading
from reviewapp.memory_admin.shaped_cells import ShapedCells, shaped_cells
from reviewapp.memory_admin.shaped_values import values_of

Influences = tuple[Influence, ...]


class _OwnValue(NamedTuple):
    """The field or column that the lesson is about, in one document."""

    document_id: UUID
    status: str
    scope: Scope
    text: str | None
    influences: Influences
    is_corrected: bool


@dataclass(frozen=True, slots=True)
class LessonValue:
    """A field's value or a column, together with any other cells that followed it."""

    document_id: UUID
    status: str
    # How the lesson reached it: by the fact, a twin or a suggestion.
    source: Influence
    # The other columns that have an uncorrected cell which the lesson shaped, as "table.column".
    columns: tuple[str, ...]
    is_corrected: bool
    # A recall found it the same without some lesson, since when it rests on whatever gave it then.
    was_found_same: bool
    # That was not this lesson.
    is_cleared: bool
    # An admin chose to keep it approved.
    is_kept: bool

    @property
    def is_approved(self) -> bool:
        return self.status == Status.APPROVED

    @property
    def rests(self) -> bool:
        """A rejected document's values are never used."""
        return not (self.is_corrected or self.is_cleared or self.status == Status.REJECTED)


def values_resting_on(fact: Fact, version: int | None = None) -> list[LessonValue]:
    """The values that rest on the fact's lesson now, or on what that version said and the fact no longer does.

    After a recall has finished, each that `is_approved` also `is_kept`.
    """
    return [each for each in shaped_by(fact.field, lesson_of(fact, version).footprint) if each.rests]


def listed_values(fact: Fact, version: int | None = None) -> list[LessonValue]:
    """All that the lesson shaped. For a version that the fact has not abandoned, those that name that very version."""
    if version is None or same_mistake(fact, version):
        return shaped_by(fact.field, lesson_of(fact, version).footprint)
    return [
        each for each in listed_values(fact) if (each.source.fact_id, each.source.fact_version) == (fact.pk, version)
    ]


def lesson_of(fact: Fact, version: int | None = None) -> TracedLesson:
    used_for: dict[int, set[int | None]] = defaultdict(set)
    if fact.issuer_id or version is not None:
        shaped = FieldValue.objects.filter(fact_ids__contains=[fact.pk], field=fact.field)
        # A recall's own record counts too, as the values that it took back no longer name the fact.
        recalled = Rereading.objects.filter(recall__fact=fact, shaped_json__isnull=False)
        stored = (
            *shaped.values_list("document__issuer", "proposed_json__influences").distinct(),
            *recalled.values_list("document__issuer", "shaped_json__influences").distinct(),
        )
        uses: list[tuple[int | None, Iterable[Influence]]] = [(pk, _influences(each)) for pk, each in stored]
        for cells in shaped_cells(fact.field, [fact.pk], Q(pk=None)).values():
            uses += [(cells.scope.issuer_id, each) for each in cells.proposed.values()]
        for issuer_id, influences in uses:
            for each in influences:
                if each.fact_id == fact.pk and each.fact_version:
                    used_for[each.fact_version].add(issuer_id)
    return trace(fact, version, used_for)


def shaped_by(field: str, footprint: Footprint, *, document: UUID | None = None) -> list[LessonValue]:
    """One for each document, newest first, in documents of every status."""
    one_document = Q(document=document) if document else Q()
    settled = Rereading.objects.filter(one_document, recall__fact__field=field, recall__ordered_by__isnull=False)
    kept = set(settled.filter(effect=Effect.KEPT).values_list("document", "shaped"))
    found_same = _found_same(settled)
    facts = [footprint.fact_id, *{pk for pk, _ in footprint.twin_versions}]
    issuers = set(Episode.objects.filter(pk__in=footprint.episodes).values_list("issuer", flat=True))
    others = Q(document__issuer__in=issuers) | Q(document__issuer=None) | Q(document__in={pk for pk, *_ in found_same})
    cells = shaped_cells(field, facts, Q() if is_added_column(field) else others, only=one_document)
    on_cells = {each for found in cells.values() for influences in found.proposed.values() for each in influences}
    about = influences_about(field, on_cells) if on_cells else set()
    if "." in field:
        own_values = _columns(field, cells, {each[0] for each in kept} | {each[0] for each in found_same})
    else:
        # One issuer's lesson about an added field, or an added column of share classes, is suggested to the others.
        suggested = (
            others if field in BUILT_IN_FIELDS else others | Q(proposed_json__influences__contains=[{"fact_id": None}])
        )
        by_memory = (Q(fact_ids__overlap=facts) | suggested) & Q(shaped_by_memory=True)
        own_values = _fields(field, one_document & (by_memory | Q(document__in=cells)))
    if footprint.still_said and footprint.scope.layout_id:
        own_values = _with_layouts(list(own_values))
    values = []
    for own in own_values:
        without = found_same.get((own.document_id, own.text, frozenset(own.influences)))
        shaped = cells.get(own.document_id)
        followed = [each for influences in shaped.proposed.values() for each in influences] if shaped else []
        first = (*(() if "." in field else own.influences), *(each for each in followed if each in about))
        now = first if without is None else without
        if made := [each for each in (*now, *first) if footprint.made(each, own.scope)]:
            # A value that was found the same stands in for its cells, which still name the lesson that was recalled.
            behind = set(made if without is None else first)
            columns = [name for name, each in shaped.uncorrected.items() if each & behind] if shaped else []
            values.append(
                LessonValue(
                    own.document_id,
                    own.status,
                    source=made[0],
                    columns=tuple(name for name in columns if name != field),
                    is_corrected=not columns and (own.is_corrected or behind.isdisjoint(own.influences)),
                    was_found_same=without is not None,
                    is_cleared=made[0] not in now,
                    is_kept=(own.document_id, own.text) in kept,
                )
            )
    return values


def teaching_documents(lesson: TracedLesson) -> QuerySet[Document]:
    """Those that stand approved with a reviewer's own correction that taught the lesson."""
    episodes = Episode.objects.filter(
        pk__in=lesson.footprint.episodes, intent=Intent.CORRECTION, status=EpisodeStatus.ADMITTED
    )
    keys = [document_id(key) for key in episodes.values_list("filing__key", flat=True)]
    return Document.objects.filter(pk__in=[pk for pk in keys if pk], status=Status.APPROVED)


def count_unrecalled(fact: Fact) -> int:
    """How many approved values rest on a rejected fact's lesson, though nobody chose to keep them."""
    return _count_unchosen(fact, lesson_of(fact).footprint) if fact.status == FactStatus.REJECTED else 0


def unrecalled_versions(fact: Fact) -> dict[int, int]:
    """For each rule that a live fact has abandoned: its first version, and how many approved values rest on it."""
    if fact.status in RETIRED:
        return {}
    counts: dict[int, int] = {}
    covered: set[int] = set()
    for version in abandoned_versions(fact):
        if version.number not in covered:
            footprint = lesson_of(fact, version.number).footprint
            covered |= footprint.versions
            if count := _count_unchosen(fact, footprint):
                counts[version.number] = count
    return counts


def _count_unchosen(fact: Fact, footprint: Footprint) -> int:
    return sum(each.rests and each.is_approved and not each.is_kept for each in shaped_by(fact.field, footprint))


def _found_same(settled: QuerySet[Rereading]) -> dict[tuple[UUID, str | None, frozenset[Influence]], Influences]:
    """The influences that each unchanged value had without the lesson, by its document, text and own influences."""
    same = settled.filter(effect=Effect.SAME, without_json__isnull=False).order_by("recall")
    rows = same.values_list("document", "shaped", "shaped_json__influences", "without_json__influences")
    return {(pk, text, frozenset(_influences(before))): _influences(after) for pk, text, before, after in rows}


def _influences(stored: Any) -> Influences:
    return msgspec.convert(stored or [], Influences)


def _fields(field: str, wanted: Q) -> Iterator[_OwnValue]:
    rows = FieldValue.objects.filter(wanted, field=field).order_by("-pk")
    columns = ("document__status", "document__issuer", "document__doc_type", "proposed_json__influences")
    for row in rows.values_list("document", "state", "proposed_text", *columns):
        pk, state, text, status, issuer_id, doc_type, stored = row
        scope = Scope(issuer_id, doc_type or "")
        yield _OwnValue(pk, status, scope, text, _influences(stored), state == FieldState.CORRECTED)


def _with_layouts(values: list[_OwnValue]) -> Iterator[_OwnValue]:
    """They cost loading the documents, and only matter where a layout's fact still says what gave a value."""
    documents = Document.objects.filter(pk__in=[each.document_id for each in values])
    layouts = layouts_of_documents(list(documents.only("doc_type", "status")))
    return (each._replace(scope=replace(each.scope, layout_id=layouts[each.document_id].layout_id)) for each in values)


def _columns(field: str, cells: Mapping[UUID, ShapedCells], settled: Collection[UUID]) -> Iterator[_OwnValue]:
    """A column's text costs loading its table, and only matters where a recall has `settled` it."""
    texts = {each.document.pk: each.shaped.text for each in values_of(field, cells.keys() & settled)}
    for pk, each in cells.items():
        influences, is_corrected = tuple(each.proposed.get(field, ())), not each.uncorrected.get(field)
        yield _OwnValue(pk, each.status, each.scope, texts.get(pk), influences, is_corrected)
