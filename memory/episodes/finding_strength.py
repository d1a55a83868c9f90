"""Whether a finding's document could have gone against its lesson."""

import msgspec

from extraction.lessons.kinds import PhraseLesson
from extraction.lessons.learn.coincidence import is_printed_in_many_places, is_statement_figure, says_where
from extraction.lessons.learn.explanation import Pointer
from extraction.values import Evidence
from memory.models import Finding, Intent
from memory.models.values import value_from_json
from memory.shelf import OpenFiling


def set_strength(finding: Finding, opened: OpenFiling) -> None:
    """Set `tests_lesson` and `typed`, in place and unsaved."""
    finding.tests_lesson, finding.typed = True, ""
    if finding.episode.intent == Intent.RUN and opened.filing.wording_uses.filter(field=finding.field, kept=None):
        # An earlier release counted this suggestion, though nobody had accepted it.
        finding.tests_lesson = False
        return
    text, spec = opened.filing.approved.get(finding.field), opened.filing.specs.get(finding.field)
    if isinstance(lesson := finding.lesson, PhraseLesson):
        finding.typed = "" if any(each.boxed for each in lesson.wordings) or _was_marked(finding) else text or ""
        return
    if not (text and spec and finding.evidence and says_where(finding.lesson)):
        return
    episode, figure = finding.episode, msgspec.convert(finding.evidence, Evidence).figure
    if episode.intent == Intent.CORRECTION:
        pointer = msgspec.convert(episode.pointer, Pointer)
        if pointer.hits(figure):
            return
    else:
        # The suggestion named its place before anyone had looked, so it could have been wrong.
        pointer = Pointer.at(value_from_json(episode.produced.get(finding.field)).evidence)
        if pointer.hits(figure) and _was_clicked(finding):
            return
    if is_statement_figure(opened.index, spec, text, figure):
        return
    finding.typed = text
    finding.tests_lesson = pointer.hits(figure) or not is_printed_in_many_places(
        opened.index, spec, text, figure.page, page_given=pointer.page == figure.page
    )


def _was_marked(finding: Finding) -> bool:
    """Whether somebody marked a phrase for the field. Each answer since, from absence too, was then a real test."""
    if finding.episode.pointer.get("boxes"):
        return True
    same = Finding.objects.filter(doc_type=finding.doc_type, field=finding.field, kind=finding.kind, standing=True)
    return same.filter(episode__intent=Intent.CORRECTION, episode__pointer__boxes__0__isnull=False).exists()


def _was_clicked(finding: Finding) -> bool:
    """Whether somebody pointed at this lesson's place on another of the issuer's documents."""
    same = Finding.objects.filter(issuer=finding.issuer_id, field=finding.field, key=finding.key, standing=True)
    return same.filter(typed="", episode__intent=Intent.CORRECTION).exists()
