"""Executing a brief: which lesson wins, what it does to the value, and when the reviewer must look."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from extraction.brief import Advice, Brief, Reach
from extraction.fields import FieldSpec
from extraction.lessons.answers.reading import as_one_advice
from extraction.lessons.apply_lesson import ADJUSTING, adjust, find_value, is_confident, rules_out
from extraction.lessons.columns.advice import advise_column
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.find.periods import OTHER_PERIOD
from extraction.lessons.influence import (
    FACT_CONFIDENCE,
    FIRST_PLACE,
    FIRST_READING,
    SUGGESTION_CONFIDENCE,
    UNTRUSTED,
    with_influence,
)
from extraction.lessons.kinds import (
    FOR_FORMS,
    LOCATING,
    AbsentLesson,
    Kind,
    Lesson,
    RowLesson,
    lesson_from_json,
    lesson_to_json,
)
from extraction.lessons.result import LessonResult
from extraction.lessons.shapes import misfit
from extraction.lessons.taught_statements import PERIOD_END, with_period_and_currency
from extraction.statements.reading import Reading
from extraction.values import ApprovedFiling, Influence, Origin, Value

NOT_FOUND = "Nothing here is like what other filings printed for this field. It may not be reported."
BLANK_AGAIN = "Not found, and this issuer's last filing did not report it either."


def apply_brief(
    reading: Reading,
    fields: Sequence[FieldSpec],
    values: Mapping[str, Value],
    brief: Brief,
    history: Sequence[ApprovedFiling] = (),
) -> dict[str, Value]:
    filing = FilingIndex(reading, history, brief.labels)
    shaped = dict(values)
    for spec in fields:
        if advice := [each for each in brief.advice if each.field == spec.name]:
            shaped[spec.name] = advise(filing, spec, values.get(spec.name, Value()), advice)
    dating = (lesson_from_json(each.rule) for each in brief.advice if each.field == PERIOD_END)
    shaped = with_period_and_currency(filing, fields, shaped, dating)
    labels = {spec.name: spec.label for spec in fields}
    for spec in fields:
        value, shape = shaped.get(spec.name), brief.shapes.get(spec.name)
        if value and value.influences and shape and (doubt := misfit(spec, shape, shaped, labels)):
            shaped[spec.name] = value.doubted(doubt)
    return shaped


def advise(filing: FilingIndex, spec: FieldSpec, baseline: Value, advice: Sequence[Advice]) -> Value:
    """`baseline` is the value as read with no memory. The narrower advice wins, and among equals the earlier."""
    if spec.table:
        result = advise_column(filing, spec, baseline, advice)
        return result.as_value(spec) if result else baseline
    ordered = sorted((each for each in advice if not each.is_guess), key=lambda each: each.reach.rank)
    value = _with_advice(filing, spec, baseline, ordered)
    trusted = [each for each in ordered if not each.influence.suggestion]
    if any(each.suggestion for each in value.influences):
        # Drop the suggestions if the facts alone give the same value, so that it is not flagged for nothing.
        trusted_value = _with_advice(filing, spec, baseline, trusted)
        if (
            spec.handler.same(trusted_value.text, value.text)
            and not trusted_value.doubts
            and set(value.doubts) <= UNTRUSTED
        ):
            value = trusted_value
    for each in ordered:
        if each.rule["kind"] == Kind.GUIDANCE:
            value = replace(value, influences=(*value.influences, each.influence))
            value = value.doubted(each.influence.sentence) if each.influence.suggestion else value
    return value


def with_lessons(filing: FilingIndex, spec: FieldSpec, baseline: Value, lessons: Sequence[Lesson]) -> Value:
    """The value that these lessons would give if they were the issuer's only facts."""
    fact = Influence("", suggestion=False)
    return advise(filing, spec, baseline, [Advice(spec.name, lesson_to_json(each), fact) for each in lessons])


def _with_advice(filing: FilingIndex, spec: FieldSpec, baseline: Value, advice: Sequence[Advice]) -> Value:
    value, reach = _located(filing, spec, baseline, [each for each in advice if each.rule["kind"] in LOCATING])
    for kind in ADJUSTING:
        for each in advice:
            applies = each.rule["kind"] == kind and each.reach.rank <= reach.rank
            if applies and (result := adjust(filing, spec, lesson_from_json(each.rule), each.reach, value)):
                value = with_influence(result, each)
                break
    if value is baseline or not value.influences:
        return value
    if is_confident(baseline) and spec.handler.same(value.text, baseline.text):
        # Built-in knowledge gives the same value, which confirms a wording's first use.
        value = value.without_doubts(FIRST_PLACE, FIRST_READING)
    rivals = [baseline, *value.runners_up, *baseline.runners_up] if reach != Reach.OTHER_TYPE else [baseline]
    confidence = min(value.confidence, SUGGESTION_CONFIDENCE) if value.doubts else FACT_CONFIDENCE
    value = replace(value, origin=Origin.MEMORY, confidence=confidence, runners_up=())
    return value.with_runners_up(each for each in rivals if each.text is not None)


def _located(filing: FilingIndex, spec: FieldSpec, baseline: Value, advice: Sequence[Advice]) -> tuple[Value, Reach]:
    """The value, and the reach of the lesson that found it: a wider lesson may not then adjust it."""
    found: list[tuple[LessonResult, Advice]] = []
    absences: list[tuple[AbsentLesson, Advice]] = []
    for each in as_one_advice(filing, spec, advice) if spec.handler.is_answer else advice:
        lesson = lesson_from_json(each.rule)
        if isinstance(lesson, AbsentLesson):
            absences += [] if found else [(lesson, each)]
        elif result := find_value(filing, spec, lesson, each.reach, baseline):
            if any(not result.sure or rules_out(filing, absent, result.value) for absent, _ in absences):
                continue
            found.append((result, each))
            if result.confirmed or (result.sure and not (result.contradicted and each.influence.fact_id is None)):
                break
    if found:
        result, source = max(found, key=lambda pair: _rank(*pair))
        if any(OTHER_PERIOD in other.value.doubts and other.value.text == result.value.text for other, _ in found):
            # An anchor knows nothing of periods, so it does not settle what a row's table leaves in doubt.
            result = replace(result, value=result.value.doubted(OTHER_PERIOD), sure=False)
        value = replace(result.value, runners_up=(*(other.value for other, _ in found), *result.value.runners_up))
        result = _flagged_if_rival_differs(filing, spec, baseline, replace(result, value=value), source, advice)
        return _flagged_if_absent_before(absences, with_influence(result, source)), source.reach
    for absent, source in absences:
        blank = baseline.text is None and not baseline.unreadable and source.reach.is_own
        if blank or (baseline.text is not None and rules_out(filing, absent, baseline)):
            return with_influence(LessonResult(Value(confidence=FACT_CONFIDENCE)), source), source.reach
    if baseline.text is not None and absences:
        return _flagged_if_absent_before(absences, baseline), Reach.OTHER_TYPE
    return _not_found(filing, spec, baseline, advice), Reach.OTHER_TYPE


def _flagged_if_rival_differs(
    filing: FilingIndex,
    spec: FieldSpec,
    baseline: Value,
    result: LessonResult,
    source: Advice,
    advice: Sequence[Advice],
) -> LessonResult:
    """Flags the value if another row or box, which has so far printed the same, now prints something else."""
    for each in advice:
        lesson = lesson_from_json(each.rule)
        is_rival = each is not source and each.reach == source.reach == Reach.ISSUER and each.influence.episode_ids
        is_row = is_rival and isinstance(lesson, RowLesson) and lesson.sightings[0].place.is_primary
        if is_row or (each is not source and each.reach == source.reach and lesson.kind in FOR_FORMS):
            rival = find_value(filing, spec, lesson, each.reach, baseline)
            if rival and rival.sure and not rival.contradicted and rival.value.text != result.value.text:
                doubt = f"Earlier filings also fitted another reading, which now differs: {each.influence.sentence}"
                value = replace(result.value.doubted(doubt), runners_up=(rival.value, *result.value.runners_up))
                return replace(result, value=value, sure=False)
    return result


def _rank(result: LessonResult, advice: Advice) -> tuple[int, float, float]:
    """Higher is better. Sure results are not compared by score, so the order of the brief decides among them."""
    own = advice.reach.is_own
    grades = (
        own and result.sure and result.confirmed,
        advice.reach == Reach.ISSUER and result.sure,
        own and result.confirmed,
        result.sure or result.confirmed,
        True,
    )
    return -grades.index(True), -advice.reach.rank, 0.0 if result.sure else result.score


def _flagged_if_absent_before(absences: Sequence[tuple[AbsentLesson, Advice]], value: Value) -> Value:
    own = any(advice.reach == Reach.ISSUER for _, advice in absences)
    return value.doubted("Earlier filings of this issuer did not report this, but this one seems to.") if own else value


def _not_found(filing: FilingIndex, spec: FieldSpec, baseline: Value, advice: Sequence[Advice]) -> Value:
    if baseline.text is None and not (baseline.confidence or baseline.unreadable) and advice:
        # A field that has no built-in reading has no doubt of its own to keep, so say why it is blank.
        last = next((each.values for each in filing.history if each.doc_type == filing.reading.doc_type), {})
        baseline = replace(baseline, doubts=(BLANK_AGAIN if last.get(spec.name, "") is None else NOT_FOUND,))
    missed = next((each for each in advice if each.reach == Reach.ISSUER and each.rule["kind"] != Kind.ABSENT), None)
    return baseline.doubted(f"Not found where Errata expected it: {missed.influence.sentence}") if missed else baseline
