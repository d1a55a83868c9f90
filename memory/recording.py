"""Writing down what happens in review. All of it is quick, and belongs in the review's own transaction."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

import msgspec
from django.db import transaction
from django.utils import timezone

from extraction.fields import WITH_READERS, FieldSpec
from extraction.layout.marks import Mark, is_form
from extraction.lessons.keys import printed_subject
from extraction.lessons.learn.explanation import NOWHERE, Pointer
from extraction.text.equality import same_text
from extraction.values import Blank, Value
from memory import hooks
from memory.episodes.summaries import rebuild_summary
from memory.influences import influences_about
from memory.models import Episode, EpisodeStatus, Fact, Filing, Finding, Intent, Use
from memory.models.values import value_to_json
from memory.trust.records import is_suggestion, record_wording_uses, what_was_kept

_UNDIAGNOSED: dict[str, object] = {"diagnosed_at": None, "explanations": [], "sentence": "", "cause": ""}


@dataclass(frozen=True, slots=True)
class Cover:
    """What a document says that it is, before memory or a person changes that."""

    name: str = ""
    title: str = ""
    doc_type: str = ""
    # As in `Classification`.
    phrases: Sequence[str] = ()
    marks: Sequence[Mark] = ()


@dataclass(frozen=True, slots=True)
class DocumentInfo:
    key: str
    title: str
    issuer_id: int | None
    doc_type: str
    fields: Sequence[FieldSpec]
    period_end: date | None = None
    cover: Cover = Cover()
    # The names of the tools that read it.
    steps: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Change:
    """One correction. `source` is its permanent name, so recording it again updates the same episode."""

    source: str
    field: str
    produced: Value
    corrected: Value
    pointer: Pointer = NOWHERE
    note: str = ""
    reviewer: str = ""


@transaction.atomic(savepoint=False)
def record_correction(document: DocumentInfo, change: Change) -> Episode:
    """A draft, which teaches nothing until its document is approved."""
    return _draft_episode(_update_filing(document), change, document.steps)


@transaction.atomic
def record_identity(document: DocumentInfo, *, reviewer: str = "") -> None:
    """A person has changed the document's issuer or type."""
    filing = _update_filing(document)
    episode = _episode(filing, f"identity:{filing.key}", Intent.IDENTITY)
    episode.reviewer, episode.diagnosed_at = reviewer, None
    _save(episode, EpisodeStatus.DRAFT)


def undo_correction(source: str) -> None:
    Episode.objects.filter(source=source).update(status=EpisodeStatus.WITHDRAWN, outcome="undone")


@transaction.atomic
def admit(
    document: DocumentInfo,
    *,
    proposed: Mapping[str, Value],
    changes: Sequence[Change],
    reviewer: str = "",
    accepted: Container[str] | None = None,
) -> Filing:
    """The document is approved; `memory.learning` does the rest.

    `proposed` holds only the fields and columns that were checked. `accepted` names those whose value a person
    accepted, and is all of them by default. A flagged value that nobody accepted is no evidence,
    and nor is a blank that was not found and not accepted.
    """
    filing = _update_filing(document)
    # A field may have been taken off the type while the document was in review.
    specs = filing.specs
    given = {name: value for name, value in proposed.items() if name in specs}
    proposed = {name: _with_own_influences(name, value) for name, value in given.items()}
    counted = [each for each in changes if each.field in proposed]
    counted = [replace(each, produced=_with_own_influences(each.field, each.produced)) for each in counted]
    counted = [each for each in counted if not same_text(each.produced.text, each.corrected.text)]
    filing.approved = {name: value.text for name, value in proposed.items() if _is_settled(name, value, accepted)}
    filing.approved |= {each.field: each.corrected.text for each in changes if each.field in proposed}
    shaped = {name: value for name, value in given.items() if value.influences and not specs[name].table}
    filing.followed = {name: value_to_json(value) for name, value in shaped.items()} if given != proposed else {}
    filing.approved_at = timezone.now()
    filing.save()

    kept = what_was_kept(filing, proposed, accepted)
    run = _episode(filing, f"run:{filing.key}", Intent.RUN)
    run.steps, run.reviewer, run.diagnosed_at = list(document.steps), reviewer, None
    run.produced = {name: value_to_json(each) for name, each in proposed.items() if kept[name] and is_suggestion(each)}
    run.sentence = _run_sentence(len(proposed), [specs[each.field].label for each in counted])
    identity = filing.episodes.filter(intent=Intent.IDENTITY)
    for episode in (*(_draft_episode(filing, each, document.steps) for each in counted), *identity, run):
        episode.admitted_at = filing.approved_at
        _save(episode, EpisodeStatus.ADMITTED, "approved")
    filing.episodes.filter(status=EpisodeStatus.DRAFT).update(status=EpisodeStatus.WITHDRAWN, outcome="not counted")
    _record_uses(filing, proposed, kept)
    record_wording_uses(filing, proposed, kept)
    hooks.on_review_end.notify(filing, "approved")
    return filing


@transaction.atomic
def withdraw(document: DocumentInfo, *, rejected: bool) -> Filing:
    """The document is rejected or reopened. Its evidence stops counting now; `memory.learning` assesses the facts."""
    filing = _update_filing(document)
    filing.approved_at, filing.approved = None, {}
    filing.save()
    outcome = "rejected" if rejected else "reopened"
    live = filing.episodes.exclude(status=EpisodeStatus.WITHDRAWN)
    live.filter(intent=Intent.RUN).update(status=EpisodeStatus.WITHDRAWN, outcome=outcome)
    live.update(status=EpisodeStatus.WITHDRAWN if rejected else EpisodeStatus.DRAFT, outcome=outcome)
    filing.findings.update(standing=False)
    Finding.objects.filter(refuted_by=filing).update(refuted_by=None)
    filing.uses.all().delete()
    filing.wording_uses.all().delete()
    if filing.issuer_id and filing.episodes.filter(archived_at__isnull=False).update(archived_at=None):
        rebuild_summary(filing.issuer_id)
    hooks.on_review_end.notify(filing, outcome)
    return filing


def _with_own_influences(name: str, value: Value) -> Value:
    """A column is evidence only about its own lessons, and not about those of a field that its cells followed."""
    if not (value.rows and value.influences):
        return value
    own = influences_about(name, value.influences)
    return replace(value, influences=tuple(each for each in value.influences if each in own))


def _is_settled(name: str, value: Value, accepted: Container[str] | None) -> bool:
    """Whether approving the proposed value says anything about the filing."""
    return value.blank in (None, Blank.NOT_REPORTED) or accepted is None or name in accepted


def _update_filing(document: DocumentInfo) -> Filing:
    """Bring memory's record of a document up to date. Its drafts follow it to another issuer or type."""
    filing, _ = Filing.objects.select_for_update(no_key=True).get_or_create(
        key=document.key, defaults={"issuer_id": document.issuer_id, "doc_type": document.doc_type}
    )
    if (filing.issuer_id, filing.doc_type) != (document.issuer_id, document.doc_type):
        filing.issuer_id, filing.doc_type = document.issuer_id, document.doc_type
        filing.episodes.update(issuer_id=document.issuer_id, doc_type=document.doc_type, **_UNDIAGNOSED)
    filing.title, filing.period_end = document.title, document.period_end
    filing.field_specs = msgspec.to_builtins(document.fields)
    filing.marks = [] if filing.doc_type in WITH_READERS else list(map(list, document.cover.marks)) or filing.marks
    # What looks like a form's title is any line of it.
    filing.printed_name = document.cover.name
    filing.printed_title = "" if is_form(filing.first_page) else document.cover.title
    filing.name_subject, filing.title_subject = map(printed_subject, (filing.printed_name, filing.printed_title))
    filing.classified_as, filing.phrases = document.cover.doc_type, list(document.cover.phrases) or filing.phrases
    filing.save()
    return filing


def _draft_episode(filing: Filing, change: Change, steps: Sequence[str]) -> Episode:
    episode = _episode(filing, change.source, Intent.CORRECTION)
    episode.field, episode.note, episode.reviewer = change.field, change.note, change.reviewer
    episode.produced, episode.corrected = value_to_json(change.produced), value_to_json(change.corrected)
    episode.pointer, episode.steps = msgspec.to_builtins(change.pointer), list(steps)
    _save(episode, EpisodeStatus.DRAFT)
    return episode


def _episode(filing: Filing, source: str, intent: Intent) -> Episode:
    known = Episode.objects.select_for_update(no_key=True).filter(source=source).first()
    return known or Episode(
        source=source, filing=filing, issuer_id=filing.issuer_id, doc_type=filing.doc_type, intent=intent
    )


def _save(episode: Episode, status: EpisodeStatus, outcome: str = "") -> None:
    if not episode.pk:
        hooks.enrich.notify(episode)
    episode.status, episode.outcome = status, outcome
    episode.embedding, episode.embedding_model = None, ""
    episode.save()


def _run_sentence(checked: int, corrected: Sequence[str]) -> str:
    changes = f"corrected: {', '.join(corrected)}" if corrected else "none corrected"
    return f"Approved with {checked} {'value' if checked == 1 else 'values'} checked; {changes}."


def _record_uses(filing: Filing, proposed: Mapping[str, Value], kept: Mapping[str, bool | None]) -> None:
    """Which facts shaped the document's values, and whether the reviewer kept each value."""
    shaped = {each.fact_id: (name, each.fact_version) for name, value in proposed.items() for each in value.influences}
    known = Fact.objects.filter(pk__in=[pk for pk in shaped if pk]).values_list("pk", flat=True)
    uses = [
        Use(fact_id=pk, version=shaped[pk][1] or 0, filing=filing, kept=kept[shaped[pk][0]] is not False)
        for pk in known
    ]
    Use.objects.bulk_create(uses, ignore_conflicts=True)
