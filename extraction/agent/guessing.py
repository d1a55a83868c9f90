"""Guessing the fields that are still blank once the playbook and memory have done."""

import time
from dataclasses import replace

from extraction.agent.confidence import BUILT_IN_FIELDS
from extraction.agent.state import NOT_TAUGHT, Step, WorkingMemory
from extraction.agent.tools import GUESS
from extraction.fields import FieldSpec
from extraction.lessons.apply_brief import BLANK_AGAIN, NOT_FOUND
from extraction.lessons.filing_index import FilingIndex
from extraction.lessons.first_guess import first_guess
from extraction.values import Origin, Value


def guess_blanks(memory: WorkingMemory) -> None:
    """It leaves a line in the trace if it fills any."""
    state, started, guessed = memory.state, time.perf_counter(), []
    filing = FilingIndex(memory.reading, memory.history, memory.brief.labels)
    for spec in memory.fields:
        blank = state.values[spec.name]
        if _may_be_guessed(spec, blank) and (guess := first_guess(filing, spec, memory.brief)):
            doubts = (*guess.doubts, *blank.without_doubts(NOT_TAUGHT, NOT_FOUND).doubts)
            state.values[spec.name] = replace(guess, doubts=doubts, influences=(*guess.influences, *blank.influences))
            guessed.append(spec.name)
    if guessed:
        seconds = round(time.perf_counter() - started, 4)
        state.trace.append(Step(GUESS, {}, GUESS, f"Guessed {', '.join(guessed)}.", seconds, guessed))


def _may_be_guessed(spec: FieldSpec, value: Value) -> bool:
    """Not if a lesson or the issuer's last filing says that the blank is right."""
    is_open = value.text is None and value.origin == Origin.BUILT_IN and BLANK_AGAIN not in value.doubts
    return is_open and spec.name not in BUILT_IN_FIELDS
