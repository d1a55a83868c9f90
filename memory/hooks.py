"""Where a program can watch or alter memory. Register from an app's `ready()`:

    @hooks.enrich
    def add_desk(episode):
        episode.metadata["desk"] = "London"

A function's error is not caught: it fails the job or request that called it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from extraction.brief import Advice, Brief
from memory.models import Episode, FactVersion, Filing

Function = TypeVar("Function", bound=Callable[..., object])


class Hook(Generic[Function]):
    def __init__(self) -> None:
        self._functions: list[Function] = []

    def __call__(self, function: Function) -> Function:
        if function not in self._functions:
            self._functions.append(function)
        return function

    def __iter__(self) -> Iterator[Function]:
        return iter(tuple(self._functions))

    @contextmanager
    def using(self, function: Function) -> Iterator[None]:
        """Register for the length of a `with` block."""
        self(function)
        try:
            yield
        finally:
            self._functions.remove(function)


# Before an episode is first saved: add to its `metadata`, or set its `collection`.
enrich: Hook[Callable[[Episode], None]] = Hook()
# For each item about to enter a brief: return it, `prefixed(item, "...")`, or None to cancel it.
on_recall: Hook[Callable[[Advice], Advice | None]] = Hook()
# With the document's key and its brief, before extraction starts.
on_run_start: Hook[Callable[[str, Brief], None]] = Hook()
# With the document's key and the name of the tool that has just run.
after_step: Hook[Callable[[str, str], None]] = Hook()
# With memory's record of the document and "approved", "rejected" or "reopened", in the review's transaction.
on_review_end: Hook[Callable[[Filing, str], None]] = Hook()
# With a fact's new version and the one before it, in the transaction that made it.
on_fact_change: Hook[Callable[[FactVersion, FactVersion | None], None]] = Hook()
