"""Where a program can watch or alter memory. Each hook is a decorator, to be used from an app's `ready()`.

A function's error is not caught: it fails the job or request that called it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, ParamSpec, TypeVar

from extraction.brief import Advice, Brief
from memory.models import Episode, FactVersion, Filing

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Hook(Generic[Arguments, Result]):
    def __init__(self) -> None:
        self._functions: list[Callable[Arguments, Result]] = []

    def __call__(self, function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        if function not in self._functions:
            self._functions.append(function)
        return function

    def __iter__(self) -> Iterator[Callable[Arguments, Result]]:
        return iter(tuple(self._functions))

    def notify(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> None:
        for function in self:
            function(*arguments, **named)

    @contextmanager
    def using(self, function: Callable[Arguments, Result]) -> Iterator[None]:
        """Register for the length of a `with` block."""
        self(function)
        try:
            yield
        finally:
            self._functions.remove(function)


# Before an episode is first saved: add to its `metadata`, or set its `collection`.
enrich: Hook[[Episode], None] = Hook()
# For each item about to enter a brief: return it, `prefixed(item, "...")`, or None to cancel it.
on_recall: Hook[[Advice], Advice | None] = Hook()
# With the document's key and its brief, before extraction starts.
on_run_start: Hook[[str, Brief], None] = Hook()
# With the document's key and the name of the tool that has just run.
after_step: Hook[[str, str], None] = Hook()
# With memory's record of the document and "approved", "rejected" or "reopened", in the review's transaction.
on_review_end: Hook[[Filing, str], None] = Hook()
# With a fact's new version and the one before it, in the transaction that made it.
on_fact_change: Hook[[FactVersion, FactVersion | None], None] = Hook()
