"""Memory's refusals as the application's own, so that screens and the API report them like any other."""

from collections.abc import Iterator
from contextlib import contextmanager

from extraction.lessons.kinds import LessonError
from memory.errors import FactConflictError, InvalidSettingError
from reviewapp.base.errors import ConflictError, InvalidInputError


@contextmanager
def memory_refusals() -> Iterator[None]:
    try:
        yield
    except FactConflictError as error:
        raise ConflictError(str(error)) from error
    except (LessonError, InvalidSettingError) as error:
        raise InvalidInputError(str(error)) from error
