"""Writing memory out. Collections that are switched off stay behind."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from itertools import chain
from typing import cast

import msgspec
from django.db.models import Exists, OuterRef, Prefetch
from django.utils import timezone

from extraction.fields import FieldType
from memory.models import Contradiction, Episode, EpisodeStatus, Fact, FactVersion, Finding, Issuer, Layout
from memory.models.episodes import without_cells
from memory.models.facts import RETIRED
from memory.scopes import WIDE
from memory.upkeep import memory_file as records

_CHUNK = 500
FieldTypes = Mapping[str, FieldType]


def export_memory(field_types: FieldTypes, *, with_episodes: bool = True) -> Iterator[bytes]:
    """The file in pieces, a record to a line, so that its size does not matter and two exports can be compared."""
    head = {"format": records.FORMAT, "version": records.VERSION, "exported_at": timezone.now()}
    yield msgspec.json.encode(head).removesuffix(b"}")
    yield from _listed("issuers", _issuers())
    named: set[int] = set()
    yield from _listed("facts", _noting_layouts(named, _facts(field_types), _suggestions(field_types)))
    yield from _listed("layouts", _layouts(named))
    yield from _listed("episodes", _episodes() if with_episodes else ())
    yield b"}\n"


def _listed(name: str, items: Iterable[object]) -> Iterator[bytes]:
    yield f',\n"{name}":['.encode()
    separator = b"\n"
    for record in items:
        yield separator + msgspec.json.encode(record)
        separator = b",\n"
    yield b"\n]"


def _issuers() -> Iterator[records.IssuerRecord]:
    for issuer in Issuer.objects.order_by("name").prefetch_related("names").iterator(_CHUNK):
        aliases = sorted(each.name for each in issuer.names.all() if each.name != issuer.name)
        yield records.IssuerRecord(issuer.name, tuple(aliases))


def _noting_layouts(named: set[int], *parts: Iterable[records.FactRecord]) -> Iterator[records.FactRecord]:
    """Reviews go on meanwhile, so only this makes sure that the file has every layout that its facts name."""
    for record in chain(*parts):
        named.update(filter(None, [record.layout]))
        yield record


def _layouts(named: set[int]) -> Iterator[records.LayoutRecord]:
    for layout in Layout.objects.filter(pk__in=named).order_by("pk").iterator(_CHUNK):
        yield records.LayoutRecord(**{each.name: getattr(layout, each.name) for each in fields(records.LayoutRecord)})


def _facts(field_types: FieldTypes) -> Iterator[records.FactRecord]:
    excepted = Contradiction.objects.filter(fact__in=Fact.objects.filter(WIDE), is_open=True, issuer__isnull=False)
    facts = Fact.objects.exclude(collection__enabled=False).select_related("issuer").defer("embedding")
    facts = facts.prefetch_related(
        Prefetch("contradictions", excepted.select_related("issuer")),
        Prefetch("versions", FactVersion.objects.select_related("actor").defer("backtest", "rule")),
    )
    # Where two would take one slot on import, the first wins: "active" sorts before every other status.
    for fact in facts.order_by("status", "pk").iterator(_CHUNK):
        yield replace(
            _lesson_record(fact, cast(records.ExportedStatus, fact.status), field_types),
            exceptions=tuple(sorted({str(each.issuer) for each in fact.contradictions.all()})),
            confidence=fact.confidence,
            support=fact.support,
            backtest=msgspec.convert(fact.backtest, records.BacktestRecord),
            versions=tuple(map(_version, fact.versions.all())),
        )


def _version(version: FactVersion) -> records.VersionRecord:
    by = version.actor.get_username() if version.actor else None
    return records.VersionRecord(
        version.number, version.action, by, version.created_at, version.reason, version.status, version.sentence
    )


def _suggestions(field_types: FieldTypes) -> Iterator[records.FactRecord]:
    """Each issuer's latest lesson of each kind, if it belongs to no fact yet.

    A layout's is for all its senders, unless the layout has a fact for the field.
    """
    slot = ("issuer_id", "doc_type", "layout_id", "field", "kind", "subject")
    findings = Finding.objects.filter(standing=True, refuted_by=None, rank=0, facts=None)
    findings = findings.exclude(episode__collection__enabled=False).select_related("issuer").defer("evidence")
    facts = Fact.objects.filter(WIDE, layout=OuterRef("layout"), field=OuterRef("field")).exclude(status__in=RETIRED)
    shared = findings.filter(~Exists(facts), layout__isnull=False)
    own = findings.filter(~Exists(facts.filter(key=OuterRef("key"))), issuer__isnull=False).exclude(pk__in=shared)
    for finding in own.order_by(*slot, "-seen_at").distinct(*slot).iterator(_CHUNK):
        yield _lesson_record(finding, "suggestion", field_types)
    for finding in shared.order_by("layout_id", "field", "-seen_at").distinct("layout_id", "field").iterator(_CHUNK):
        yield replace(_lesson_record(finding, "suggestion", field_types), issuer=None)


def _lesson_record(item: Fact | Finding, status: records.ExportedStatus, types: FieldTypes) -> records.FactRecord:
    issuer, field_type = item.issuer.name if item.issuer else None, types.get(item.field)
    return records.FactRecord(
        item.field, item.rule, issuer, item.doc_type or None, status, field_type, item.sentence, layout=item.layout_id
    )


def _episodes() -> Iterator[records.EpisodeRecord]:
    admitted = Episode.objects.filter(status=EpisodeStatus.ADMITTED).exclude(collection__enabled=False)
    shown = admitted.select_related("issuer", "filing").defer(
        "embedding", "explanations", "filing__unaided", "filing__approved"
    )
    for episode in without_cells(shown).order_by("pk").iterator(_CHUNK):
        produced, corrected = ((value or {}).get("text") for value in (episode.produced_alone, episode.corrected_alone))
        yield records.EpisodeRecord(
            source=episode.source,
            at=episode.created_at,
            intent=episode.intent,
            document=episode.filing.title,
            issuer=episode.issuer.name if episode.issuer else None,
            doc_type=episode.doc_type,
            field=episode.field,
            produced=produced,
            corrected=corrected,
            cause=episode.cause,
            sentence=episode.sentence,
            note=episode.note,
            reviewer=episode.reviewer,
        )
