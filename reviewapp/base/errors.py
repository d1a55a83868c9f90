"""Why a request is turned down. Each message is meant for the person who made it."""

from collections.abc import Iterator
from contextlib import contextmanager


class RefusedError(Exception):
    """Nothing was changed. `status` is the HTTP status that reports it."""

    status = 400


class NotAllowedError(RefusedError):
    status = 403


class NotFoundError(RefusedError):
    status = 404


class ConflictError(RefusedError):
    """The thing has changed since it was read, or is in the wrong state."""

    status = 409


class TooLargeError(RefusedError):
    status = 413


class InvalidInputError(RefusedError):
    status = 422


@contextmanager
def reraise(*errors: type[Exception], as_refusal: type[RefusedError] = InvalidInputError) -> Iterator[None]:
    """Turns these errors, whose messages must be fit for a person, into a refusal."""
    try:
        yield
    except errors as error:
        raise as_refusal(str(error)) from error
