"""Executing a brief: which lesson wins, what it does to the value, and when the reviewer must look."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from extraction.brief import Advice, Brief, Reach
from extraction.fields import FieldSpec
from extraction.lessons.apply_lesson import ADJUSTING, adjust, locate, rules_out
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.result import LessonResult
from extraction.lessons.kinds import LOCATING, AbsentLesson, Kind, RowLesson, lesson_from_json
from extraction.statements.reading import Reading
from extraction.values import ApprovedFiling, Origin, Value

SUGGESTED = "Memory suggests this from earlier corrections; no active fact vouches for it yet."
CARRIED_OVER = "Memory suggests this from another type of report."
NOT_FOUND = "Nothing here is like what other filings printed for this field. It may not be reported."
BLANK_AGAIN = "Not found, and this issuer's last filing did not report it either."
_SUGGESTION_CONFIDENCE = 0.8
_FACT_CONFIDENCE = 0.98


def apply_brief(
    reading: Reading,
    fields: Sequence[FieldSpec],
    values: Mapping[str, Value],
    brief: Brief,
    history: Sequence[ApprovedFiling] = (),
) -> dict[str, Value]:
    view = FilingIndex(reading, history)
    shaped = dict(values)
    for spec in fields:
        if advice := [each for each in brief.advice if each.field == spec.name]:
            shaped[spec.name] = advise(view, spec, values.get(spec.name, Value()), advice)
    return shaped


def advise(view: FilingIndex, spec: FieldSpec, unaided: Value, advice: Sequence[Advice]) -> Value:
    """`unaided` is the value as read with no memory. The narrower advice wins, and among equals the earlier."""
    ordered = sorted(advice, key=lambda each: each.reach)
    value = _shaped(view, spec, unaided, ordered)
    trusted = [each for each in ordered if not each.influence.suggestion]
    if any(each.suggestion for each in value.influences):
        # A suggestion that only repeats what is already trusted is no reason to trouble the reviewer.
        vouched = _shaped(view, spec, unaided, trusted)
        if (
            spec.handler.same(vouched.text, value.text)
            and not vouched.doubts
            and set(value.doubts) <= {SUGGESTED, CARRIED_OVER}
        ):
            value = vouched
    for each in ordered:
        if each.rule["kind"] == Kind.GUIDANCE:
            value = replace(value, influences=(*value.influences, each.influence))
            value = value.doubted(each.influence.sentence) if each.influence.suggestion else value
    return value


def _shaped(view: FilingIndex, spec: FieldSpec, unaided: Value, advice: Sequence[Advice]) -> Value:
    value, reach = _located(view, spec, unaided, [each for each in advice if each.rule["kind"] in LOCATING])
    for kind in ADJUSTING:
        for each in advice:
            applies = each.rule["kind"] == kind and each.reach <= reach
            if applies and (outcome := adjust(view, spec, lesson_from_json(each.rule), each.reach, value)):
                value = _credited(outcome, each)
                break
    if value is unaided or not value.influences:
        return value
    rivals = [unaided, *value.runners_up, *unaided.runners_up] if reach < Reach.OTHER_TYPE else [unaided]
    confidence = min(value.confidence, _SUGGESTION_CONFIDENCE) if value.doubts else _FACT_CONFIDENCE
    value = replace(value, origin=Origin.MEMORY, confidence=confidence, runners_up=())
    return value.with_runners_up(each for each in rivals if each.text is not None)


def _located(view: FilingIndex, spec: FieldSpec, unaided: Value, advice: Sequence[Advice]) -> tuple[Value, Reach]:
    """The value, and the reach of the lesson that found it: a wider lesson may not then adjust it."""
    found: list[tuple[LessonResult, Advice]] = []
    absences: list[tuple[AbsentLesson, Advice]] = []
    for each in advice:
        lesson = lesson_from_json(each.rule)
        if isinstance(lesson, AbsentLesson):
            absences += [] if found else [(lesson, each)]
        elif outcome := locate(view, spec, lesson, each.reach, unaided):
            if any(not outcome.sure or rules_out(view, absent, outcome.value) for absent, _ in absences):
                continue
            found.append((outcome, each))
            if outcome.tied or (outcome.sure and not (outcome.at_odds and each.influence.fact_id is None)):
                break
    if found:
        outcome, source = max(found, key=lambda pair: _merit(*pair))
        value = replace(outcome.value, runners_up=(*(other.value for other, _ in found), *outcome.value.runners_up))
        outcome = _against_rivals(view, spec, unaided, replace(outcome, value=value), source, advice)
        return _despite(absences, _credited(outcome, source)), source.reach
    for absent, source in absences:
        blank = unaided.text is None and not unaided.unreadable and source.reach.is_own
        if blank or (unaided.text is not None and rules_out(view, absent, unaided)):
            return _credited(LessonResult(Value(confidence=_FACT_CONFIDENCE)), source), source.reach
    if unaided.text is not None and absences:
        return _despite(absences, unaided), Reach.OTHER_TYPE
    return _unfound(view, spec, unaided, advice), Reach.OTHER_TYPE


def _against_rivals(
    view: FilingIndex, spec: FieldSpec, unaided: Value, outcome: LessonResult, source: Advice, advice: Sequence[Advice]
) -> LessonResult:
    """Two rows that have always printed the same figure may part. Only a reviewer can say which was meant."""
    for each in advice:
        lesson = lesson_from_json(each.rule)
        is_rival = each is not source and each.reach == source.reach == Reach.ISSUER and each.influence.episode_ids
        if is_rival and isinstance(lesson, RowLesson) and lesson.sightings[0].place.is_primary:
            rival = locate(view, spec, lesson, each.reach, unaided)
            if rival and rival.sure and not rival.at_odds and rival.value.text != outcome.value.text:
                doubt = f"Earlier filings also fitted another reading, which now differs: {each.influence.sentence}"
                value = replace(outcome.value.doubted(doubt), runners_up=(rival.value, *outcome.value.runners_up))
                return replace(outcome, value=value, sure=False)
    return outcome


def _merit(outcome: LessonResult, advice: Advice) -> tuple[int, int, float]:
    """Among sure outcomes the score is not compared, so that the order of the brief decides."""
    own = advice.reach.is_own
    grades = (
        own and outcome.sure and outcome.tied,
        advice.reach == Reach.ISSUER and outcome.sure,
        own and outcome.tied,
        outcome.sure or outcome.tied,
        True,
    )
    return -grades.index(True), -advice.reach, 0.0 if outcome.sure else outcome.score


def _despite(absences: Sequence[tuple[AbsentLesson, Advice]], value: Value) -> Value:
    own = any(advice.reach == Reach.ISSUER for _, advice in absences)
    return value.doubted("Earlier filings of this issuer did not report this, but this one seems to.") if own else value


def _unfound(view: FilingIndex, spec: FieldSpec, unaided: Value, advice: Sequence[Advice]) -> Value:
    if unaided.text is None and not (unaided.confidence or unaided.unreadable) and advice:
        # The field has no built-in reading, whose reasons would be worth keeping.
        last = next((each.values for each in view.history if each.doc_type == view.reading.doc_type), {})
        unaided = replace(unaided, doubts=(BLANK_AGAIN if last.get(spec.name, "") is None else NOT_FOUND,))
    missed = next((each for each in advice if each.reach == Reach.ISSUER and each.rule["kind"] != Kind.ABSENT), None)
    return unaided.doubted(f"Not found as memory expects: {missed.influence.sentence}") if missed else unaided


def _credited(outcome: LessonResult, advice: Advice) -> Value:
    """A fact's guess is a suggestion too: if the reviewer lets it stand, that is new evidence."""
    influence = replace(advice.influence, suggestion=advice.influence.suggestion or not outcome.sure)
    value = replace(outcome.value, influences=(*outcome.value.influences, influence))
    if not advice.influence.suggestion:
        return value
    return value.doubted(CARRIED_OVER if advice.reach.is_carried else SUGGESTED, confidence=_SUGGESTION_CONFIDENCE)
