"""Transactions that change facts. People wait for their locks, so no file is ever read inside one."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import msgspec
from django.db import connection, transaction

from memory.models import Filing
from memory.shelf import OpenFiling, OpenFilings

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(slots=True)
class _Attempts:
    """What a short transaction keeps from one attempt to the next."""

    files: OpenFilings
    known: dict[Hashable, Any] = field(default_factory=dict)
    at_end: list[Callable[[], None]] = field(default_factory=list)


class _NotReadError(Exception):
    def __init__(self, read: Callable[[], dict[Hashable, Any]]) -> None:
        self.read = read


_attempts: ContextVar[_Attempts | None] = ContextVar("attempts", default=None)
_is_locked = ContextVar("is_locked", default=False)


@contextmanager
def field_lock(name: str) -> Iterator[None]:
    """A transaction in which nobody else changes this field's facts, so two workers cannot both propose one."""
    with transaction.atomic(), _setting(_is_locked, True):
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"memory.fact:{name}"])
        yield


def short_transaction(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Runs the function in a transaction that gives up its locks while files are read.

    When it calls `read_each` for something new, it is rolled back, the files are read, and it starts again. So the
    attempt that commits has decided everything from the rows as they are then. The function must load or refresh
    whatever it changes. One that is called from another is part of that one.
    """

    @wraps(work)
    def run(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        if _attempts.get():
            return work(*arguments, **named)
        attempts = _Attempts(OpenFilings())
        with attempts.files, _setting(_attempts, attempts):
            while True:
                try:
                    with transaction.atomic():
                        result = work(*arguments, **named)
                        for call in attempts.at_end:
                            call()
                        return result
                except _NotReadError as missing:
                    read = missing.read
                _require_no_lock()
                attempts.at_end.clear()
                attempts.known |= read()

    return run


def read_each(
    read: Callable[[OpenFiling, Any], Result], asked: Sequence[tuple[Filing, object]], files: OpenFilings | None
) -> list[Result | None]:
    """`read(opened, question)` for each filing and question, or None where the file is lost."""

    def answer(filing: Filing, question: object, files: OpenFilings) -> Result | None:
        return read(opened, question) if (opened := files.get(filing)) else None

    if not (attempts := _attempts.get()):
        _require_no_lock()
        with nullcontext(files) if files else OpenFilings() as shelf:
            return [answer(*each, shelf) for each in asked]
    keys = [(read, filing.pk, msgspec.json.encode(question)) for filing, question in asked]
    if new := {key: each for key, each in zip(keys, asked, strict=True) if key not in attempts.known}:
        raise _NotReadError(lambda: {key: answer(*each, files or attempts.files) for key, each in new.items()})
    return [attempts.known[key] for key in keys]


def once(key: Hashable, choose: Callable[[], Result]) -> Result:
    """The same choice in every attempt, so that each does not find something new to read."""
    known = attempts.known if (attempts := _attempts.get()) else {}
    if key not in known:
        known[key] = choose()
    chosen: Result = known[key]
    return chosen


def before_commit(call: Callable[[], None]) -> None:
    """Makes the call in the transaction, but not in an attempt that is given up."""
    if attempts := _attempts.get():
        attempts.at_end.append(call)
    else:
        call()


def _require_no_lock() -> None:
    if _is_locked.get():
        raise RuntimeError("This reads files, so the function that takes the lock must be a `short_transaction`.")


@contextmanager
def _setting(variable: ContextVar[Result], value: Result) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
