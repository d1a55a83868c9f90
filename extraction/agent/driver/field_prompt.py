"""What a model is told about a field: its definition, and only its own lines of the brief."""

from dataclasses import dataclass

from extraction.brief import Brief
from extraction.fields import FieldSpec
from extraction.llm.untrusted import screened


@dataclass(frozen=True, slots=True)
class Goal:
    field: str
    label: str
    type: str
    description: str
    notes: tuple[str, ...]


def goal_for(spec: FieldSpec, brief: Brief) -> Goal:
    """The notes are the field's lessons, without those that the token budget kept out of the brief's text."""
    own = (advice.influence.sentence for advice in brief.advice if advice.field == spec.name)
    notes = dict.fromkeys(screened(sentence) for sentence in own if sentence in brief.text)
    answers = " | ".join(map(spec.handler.show, spec.handler.answers))
    return Goal(spec.name, spec.label, f"one of: {answers}" if answers else spec.type, spec.description, tuple(notes))


def with_procedure(instructions: str, procedure: str) -> str:
    return f"{instructions}\n\nThe team's procedure:\n{procedure}" if procedure else instructions
