"""Memory's refusals as the application's own, so that screens and the API report them like any other."""

from collections.abc import Iterator
from contextlib import contextmanager

from extraction.agent.playbook_syntax import PlaybookError
from extraction.lessons.kinds import LessonError
from memory.facts.versions import FactConflictError
from memory.issuers.registry import IssuerNameError
from memory.playbooks.versions import PlaybookConflictError
from memory.upkeep.policy import InvalidSettingError
from reviewapp.base.errors import ConflictError, reraise


@contextmanager
def memory_refusals() -> Iterator[None]:
    """For a `with` block, or as a decorator."""
    with (
        reraise(FactConflictError, PlaybookConflictError, as_refusal=ConflictError),
        reraise(LessonError, PlaybookError, InvalidSettingError, IssuerNameError),
    ):
        yield
