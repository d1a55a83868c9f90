"""What a model's answer may do to a value. Whatever it changes is flagged."""

from dataclasses import replace

from extraction.agent.state import NOT_TAUGHT, ModelAnswer, WorkingMemory
from extraction.checks.read_supporting_figures import gather_supporting
from extraction.fields import FieldSpec
from extraction.text.equality import same_text
from extraction.values import Origin, Value

BY_MODEL = "The model found this. Check it against the page."
_OTHER_PERIOD = "It is printed under another period than the one that the document reports on."
_CONFIDENCE = 0.7


def value_after(memory: WorkingMemory, spec: FieldSpec, answer: ModelAnswer) -> Value:
    current, found = memory.state.values[spec.name], answer.value
    if found is None:
        said = answer.question or answer.remark
        return current.doubted(said) if answer.question or current.doubts else current
    # A value that the model cited and judged is worth more than the same one guessed from a label.
    if same_text(found.text, current.text) and current.origin != Origin.GUESS:
        return current
    found = replace(found, origin=Origin.MODEL, confidence=_CONFIDENCE).doubted(BY_MODEL, confidence=_CONFIDENCE)
    if spec.type.is_numeric and memory.reading.period_end and found.period_end not in (None, memory.reading.period_end):
        found = found.doubted(_OTHER_PERIOD)
    if is_taught(current):
        return _as_runner_up(current, found, "The model reads this differently from what reviewers have taught.")
    if not _failures(memory, spec.name, found) <= _failures(memory, spec.name, current):
        return _as_runner_up(current, found, "The model offered another value, which fails a check.")
    displaced = (each for each in (current, *current.runners_up) if each.text is not None)
    return replace(found, influences=current.influences).with_runners_up(displaced)


def is_taught(value: Value) -> bool:
    """Whether a lesson gave the value, in which case the model may not replace it. Guidance alone does not count."""
    return value.origin == Origin.MEMORY


def _as_runner_up(current: Value, found: Value, reason: str) -> Value:
    alone = replace(current, runners_up=()).without_doubts(NOT_TAUGHT)
    return alone.with_runners_up((found, *current.runners_up)).doubted(reason)


def _failures(memory: WorkingMemory, name: str, value: Value) -> set[str]:
    values = memory.state.values | {name: value}
    return {each.name for each in memory.checks(values, gather_supporting(memory.reading, values)) if not each.passed}
