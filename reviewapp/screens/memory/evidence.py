"""The documents for and against a fact, each with a picture of the place that matters."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import msgspec

from extraction.values import Evidence
from memory.facts.assessment import evidence_for
from memory.facts.backtest import BacktestOutcome, BacktestValue
from memory.models import Episode, Fact, Finding, Intent
from memory.models.values import value_from_json
from reviewapp.documents.models import Document
from reviewapp.memory_admin.lookup import document_id
from reviewapp.screens.memory.column_cells import marked_cells
from reviewapp.web.display import document_title
from reviewapp.web.evidence_pictures import Picture, picture_of

# Evidence is chosen from this many of the newest findings.
_NEWEST_FINDINGS = 60
_BULKY = ("episode__embedding", "episode__explanations", "episode__filing__unaided", "episode__filing__field_specs")


@dataclass(frozen=True, slots=True)
class EvidenceItem:
    """From a review if it has an episode, and otherwise from a backtest."""

    document: str
    title: str
    picture: Picture | None
    against: bool = False
    episode: Episode | None = None
    tested: BacktestValue | None = None


def evidence_in_favour(
    fact: Fact, values: Sequence[BacktestValue], blind: set[str], *, limit: int
) -> list[EvidenceItem]:
    """From the fact's findings. A fact with none, such as one written by hand, shows what its backtest read."""
    newest = evidence_for(fact).exclude(filing__key__in=blind).order_by("-seen_at", "rank")
    keys = _one_per_document(newest.values_list("pk", "filing", "issuer")[:_NEWEST_FINDINGS])[:limit]
    loaded = Finding.objects.select_related("episode__filing").defer(*_BULKY).in_bulk(keys)
    chosen = [loaded[key] for key in keys if key in loaded]
    if chosen:
        return [_from_review(each.episode, _place_of(each)) for each in chosen]
    return evidence_from_backtest([each for each in values if each.outcome != BacktestOutcome.BROKEN], limit=limit)


def evidence_from_backtest(values: Sequence[BacktestValue], *, limit: int) -> list[EvidenceItem]:
    return [_from_backtest(tested) for tested in values if tested.figure][:limit]


def evidence_against(fact: Fact, values: Sequence[BacktestValue], blind: set[str], *, limit: int) -> list[EvidenceItem]:
    overruled = fact.contradictions.filter(episode__status="admitted")
    overruled = overruled.exclude(episode__filing__key__in=blind).select_related("episode__filing")
    episodes = [each.episode for each in overruled.defer(*_BULKY).order_by("-created_at")[:limit] if each.episode]
    shown = {episode.filing.key for episode in episodes}
    broken = [each for each in values if each.outcome == BacktestOutcome.BROKEN and each.document not in shown]
    reviews = [_from_review(each, _best_explained(each), against=True) for each in episodes]
    return [*reviews, *map(_from_backtest, broken)][:limit]


def _best_explained(episode: Episode) -> Evidence | None:
    """Where diagnosis found the reviewer's value, which they may only have typed."""
    finding = episode.findings.order_by("rank").first()
    return _place_of(finding) if finding else None


def _place_of(finding: Finding) -> Evidence | None:
    """A column shows several of its cells, unless the reviewer's were taken to be elsewhere than diagnosis found."""
    evidence: Evidence | None = msgspec.convert(finding.evidence, Evidence | None)
    if not (evidence and "." in finding.field):
        return evidence
    episode = finding.episode
    stored = episode.produced.get(finding.field) if episode.intent == Intent.RUN else episode.corrected
    cells = marked_cells(finding.field, value_from_json(stored))
    return replace(evidence, addends=cells.addends) if cells and cells.figure == evidence.figure else evidence


def _one_per_document(findings: Iterable[tuple[int, int, int | None]]) -> list[int]:
    """The key of one finding for each document. Each issuer's newest document comes before any issuer's second."""
    per_issuer: Counter[int | None] = Counter()
    ranked: dict[int, tuple[int, int]] = {}
    for key, filing_id, issuer_id in findings:
        if filing_id not in ranked:
            per_issuer[issuer_id] += 1
            ranked[filing_id] = (per_issuer[issuer_id], key)
    return [key for _, key in sorted(ranked.values(), key=lambda each: each[0])]


def _from_review(episode: Episode, evidence: Evidence | None, *, against: bool = False) -> EvidenceItem:
    if evidence is None and episode.intent == Intent.CORRECTION:
        # A value that is not reported has no place of its own, so show what was mistaken for it.
        evidence = value_from_json(episode.corrected).evidence or value_from_json(episode.produced).evidence
    filing = episode.filing
    title = titles_of([filing.key]).get(filing.key, filing.title)
    return EvidenceItem(filing.key, title, picture_of(document_id(filing.key), evidence), against, episode=episode)


def _from_backtest(tested: BacktestValue) -> EvidenceItem:
    picture = picture_of(document_id(tested.document), Evidence(tested.figure) if tested.figure else None)
    return EvidenceItem(tested.document, tested.title, picture, tested.outcome == BacktestOutcome.BROKEN, tested=tested)


def titles_of(keys: Iterable[str]) -> dict[str, str]:
    """By memory's key. Memory knows only the file's name, which often says nothing."""
    documents = Document.objects.filter(pk__in=[document_id(key) for key in keys], issuer__isnull=False)
    named = documents.select_related("issuer").only("file_name", "period_end", "issuer__name")
    return {str(document.pk): f"{document_title(document)} · {document.file_name}" for document in named}
