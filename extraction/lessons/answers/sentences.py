"""A phrase lesson in words."""

from extraction.field_types import Boolean
from extraction.lessons.kinds import PhraseLesson, PhraseWording
from extraction.lessons.phrases import WORDINGS_SHOWN, listed


def phrase_predicate(lesson: PhraseLesson) -> str:
    by_answer: dict[str, dict[str, None]] = {}
    for wording in lesson.wordings:
        by_answer.setdefault(wording.answer, {})[_where(wording)] = None
    parts = []
    for answer, known in by_answer.items():
        places = list(known)
        if len(places) > WORDINGS_SHOWN:
            places[WORDINGS_SHOWN - 1 :] = [f"in {len(places) - WORDINGS_SHOWN + 1} other wordings"]
        parts.append(f"{_shown(answer)} {listed(places, 'or')}" if answer else listed(places, "or"))
    if lesson.otherwise:
        parts.append(f"{'otherwise ' * bool(parts)}{_shown(lesson.otherwise)}")
    unless = "" if lesson.wordings else " where no phrase for another answer is printed"
    return f"is {', and '.join(parts)}{unless}"


def _shown(answer: str) -> str:
    return Boolean().show(answer) if answer in Boolean().answers else f"“{answer}”"


def _where(wording: PhraseWording) -> str:
    if not wording.answer:
        option = "the option that is ticked" if wording.boxed else "the answer that is printed"
        return f"{option} at “{wording.words}”" if wording.words else option
    if wording.boxed:
        return f"where “{wording.words}” is ticked"
    return f"where “{wording.words}” is printed" + (f" with “{wording.despite}”" if wording.despite else "")
