"""Having a language model turn a correction's note into a lesson. From there it is evidence like any other."""

import msgspec
from django.db import transaction
from django.db.models import Q

from extraction.lessons.kinds import Kind
from extraction.lessons.learn.explanation import Explanation
from extraction.lessons.sentences import describe_all
from extraction.llm.messages import Model
from extraction.llm.reviewer_notes import lesson_in_note
from extraction.llm.untrusted import gives_orders
from memory.episodes.diagnosis import explanations_of
from memory.models import Episode, EpisodeStatus, Filing, Finding, Intent
from memory.models.facts import BLOCKED
from memory.models.values import value_from_json
from memory.scopes import Scope
from memory.shelf import OpenFilings

_FROM_NOTE = {"lesson_from": "the reviewer's note"}


def noted_corrections(filing: Filing) -> list[Episode]:
    corrections = filing.episodes.filter(status=EpisodeStatus.ADMITTED, intent=Intent.CORRECTION).exclude(note="")
    # A model words lessons only for single fields.
    corrections = corrections.exclude(field__contains=".")
    return [episode for episode in corrections.defer("embedding").order_by("pk") if not gives_orders(episode.note)]


def read_note(episode: Episode, model: Model) -> bool:
    """Call it after diagnosis, outside any transaction. Returns whether the episode now teaches something else."""
    spec, corrected = episode.filing.specs.get(episode.field), value_from_json(episode.corrected).text
    with OpenFilings() as files:
        if not (spec and (opened := files.get(episode.filing))):
            return False
        baseline = opened.baseline(spec.name)
        stated = lesson_in_note(model, opened.index, spec, episode.note, corrected=corrected, baseline=baseline)
    if stated is None:
        return False
    known = explanations_of(episode)
    # Diagnosis knows more than a note says, such as a row's neighbours, so its own wording is the one to keep.
    first = next((each for each in known if _agree(each, stated)), stated)
    if known[:1] == [first]:
        return False
    with transaction.atomic():
        unchanged = Episode.objects.filter(pk=episode.pk, note=episode.note, diagnosed_at=episode.diagnosed_at)
        updated = unchanged.update(
            explanations=msgspec.to_builtins([first, *(each for each in known if each is not first)]),
            cause=episode.cause if known else first.lessons[0].kind.value,
            sentence=describe_all(first.lessons, spec.label),
            metadata=episode.metadata | _FROM_NOTE,
            embedding=None,
            embedding_model="",
        )
        if updated:
            episode.findings.filter(kind=Kind.GUIDANCE).update(standing=False)
    return bool(updated)


def record_findings_for_note_lessons(filing: Filing) -> None:
    """Record a finding for each accepted suggestion that came from a note, since diagnosis may not find that lesson."""
    run = filing.episodes.filter(intent=Intent.RUN, status=EpisodeStatus.ADMITTED).defer("embedding").first()
    stated = Finding.objects.filter(episode__metadata__contains=_FROM_NOTE, rank=0, standing=True, refuted_by=None)
    for name, stored in (run.produced or {}).items() if run else ():
        value = value_from_json(stored)
        episodes = [pk for influence in value.influences for pk in influence.episode_ids]
        used = Q(episode__in=episodes) | Q(facts__in=[each.fact_id for each in value.influences if each.fact_id])
        sources = stated.filter(used, field=name, sentence__in=[each.sentence for each in value.influences])
        if source := sources.exclude(facts__status__in=BLOCKED).first():
            lesson = {part: getattr(source, part) for part in ("kind", "subject", "rule", "sentence")}
            here = {"filing": filing, "standing": True, **Scope.of(filing).on_any_layout.columns}
            seen = {"evidence": stored["evidence"], "seen_at": filing.approved_at}
            Finding.objects.update_or_create(episode=run, field=name, key=source.key, defaults=lesson | here | seen)


def _agree(found: Explanation, stated: Explanation) -> bool:
    """Both read the same printed figures."""
    one, other = (each.evidence and {each.evidence.figure, *each.evidence.addends} for each in (found, stated))
    return one == other
