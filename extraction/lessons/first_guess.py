"""Where a field seems to be when no lesson that applies here finds it. The answer is always flagged.

It goes by what other issuers' corrections have taught, and by the field's label and description.
"""

from dataclasses import replace

from extraction.brief import Brief, Reach
from extraction.fields import FUND, FieldSpec
from extraction.lessons.answers.marking import guessed_answer
from extraction.lessons.apply_brief import advise
from extraction.lessons.apply_lesson import find_value, rules_out
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.forms.guessing import guess_by_name
from extraction.lessons.guess.fees import guess_fee
from extraction.lessons.guess.rows import guess_row
from extraction.lessons.guess.wanted import wanted_by
from extraction.lessons.influence import UNTRUSTED
from extraction.lessons.kinds import AbsentLesson, lesson_from_json
from extraction.values import Origin, Value

FROM_ANOTHER_ISSUER = "Errata guessed this from where another issuer prints it."


def first_guess(filing: FilingIndex, spec: FieldSpec, brief: Brief) -> Value | None:
    """For a blank field with no built-in reader."""
    taught, named = (
        value if value and not _is_turned_down(filing, spec, brief, value) else None
        for value in (_by_other_issuers(filing, spec, brief), _by_label(filing, spec))
    )
    if not (taught and named):
        return taught or named
    if not taught.evidence:
        # An answer that is printed outranks one that rests on absence.
        return named.with_runners_up([taught])
    # A lesson knows what the team means, and its sign. But where it only finds something similar, the label is surer.
    if filing.is_form or taught.doubts == (FROM_ANOTHER_ISSUER,) or _figure_of(taught) == _figure_of(named):
        return taught.with_runners_up([named])
    return named.with_runners_up([taught])


def _by_label(filing: FilingIndex, spec: FieldSpec) -> Value | None:
    if spec.handler.is_answer:
        return (answer := guessed_answer(filing, spec)) and replace(answer, origin=Origin.GUESS)
    guess = guess_fee if filing.reading.doc_type == FUND else guess_row
    value = guess_by_name(filing, spec) if filing.is_form else None
    if not value and spec.type.is_numeric:
        value = guess(filing, spec, wanted_by(spec.label, spec.description))
    return value and replace(value, origin=Origin.GUESS)


def _by_other_issuers(filing: FilingIndex, spec: FieldSpec, brief: Brief) -> Value | None:
    advice = [replace(each, is_guess=False) for each in brief.advice if each.field == spec.name and each.is_guess]
    value = advise(filing, spec, Value(), advice)
    if value.text is None:
        return None
    # Another layout's lesson gives its own reason.
    value = value.without_doubts(*UNTRUSTED)
    return value if filing.is_form and value.doubts else value.doubted(FROM_ANOTHER_ISSUER)


def _is_turned_down(filing: FilingIndex, spec: FieldSpec, brief: Brief, value: Value) -> bool:
    """Whether a lesson says that this row is not the field, or one that a person has stopped would give this value."""
    lessons = (lesson_from_json(each.rule) for each in brief.advice if each.field == spec.name)
    if any(isinstance(each, AbsentLesson) and rules_out(filing, each, value) for each in lessons):
        return True
    stopped = map(lesson_from_json, brief.stopped.get(spec.name, ()))
    results = (find_value(filing, spec, each, Reach.DOC_TYPE, Value()) for each in stopped)
    return any(each and spec.handler.same(each.value.text, value.text) for each in results)


def _figure_of(value: Value) -> object:
    return value.evidence and value.evidence.figure
