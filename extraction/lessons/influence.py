"""Recording on a value which advice shaped it, and flagging it if that advice is not yet trusted here."""

from dataclasses import replace

from extraction.brief import Advice
from extraction.lessons.keys import lesson_key
from extraction.lessons.kinds import LOCATING, lesson_from_json
from extraction.lessons.result import LessonResult
from extraction.values import Value

SUGGESTED = "Errata learned this from earlier corrections, and is not sure of it yet."
CARRIED_OVER = "Errata learned this on another type of report, so it may not hold for this one."
FIRST_PLACE = "Errata learned where to find this on other documents, and has not yet tried it on one like this."
FIRST_READING = "Errata learned how to read this on other documents, and has not yet tried it on one like this."
# These ask for a person's look, and say nothing against the reading itself.
UNTRUSTED = frozenset({SUGGESTED, CARRIED_OVER, FIRST_PLACE, FIRST_READING})
SUGGESTION_CONFIDENCE = 0.8
FACT_CONFIDENCE = 0.98


def with_influence(result: LessonResult, advice: Advice) -> Value:
    """Records the advice on the value. An unsure result counts as a suggestion, so accepting it is new evidence."""
    wording = result.wording or lesson_key(lesson_from_json(advice.rule))
    influence = replace(advice.influence, suggestion=advice.influence.suggestion or not result.sure, wording=wording)
    value = replace(result.value, influences=(*result.value.influences, influence))
    if advice.influence.suggestion:
        doubt = CARRIED_OVER if advice.reach.is_carried else SUGGESTED
    elif result.sure and not result.confirmed and advice.proven is not None and wording not in advice.proven:
        doubt = FIRST_PLACE if advice.rule["kind"] in LOCATING else FIRST_READING
    else:
        return value
    return value.doubted(doubt, confidence=SUGGESTION_CONFIDENCE)
