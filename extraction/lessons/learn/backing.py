"""Counting the issuers that agree with each wording, without comparing every wording with every other."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from extraction.lessons.kinds import Anchor, ClassWording, RowDescription

WordingT = TypeVar("WordingT", RowDescription, Anchor, ClassWording)
# Beyond this many issuers, more agreement by resemblance changes nothing.
_PLENTY = 8
_MOST_COMPARED = 60


@dataclass(slots=True, eq=False)
class Use(Generic[WordingT]):
    """One issuer's use of one wording. Uses with the same `key` agree, and others only if they share some `words`."""

    issuer: int
    wording: WordingT
    key: object
    words: frozenset[str]
    # Where its lessons are, among those that were taught.
    positions: list[int]
    # How many issuers agree with it, its own included.
    backing: int = 1


def with_backing(
    uses: Iterable[Use[WordingT]],
    agree: Callable[[Use[WordingT], Use[WordingT]], bool],
    *,
    needed: int,
    known: Container[object],
) -> list[Use[WordingT]]:
    """Each issuer's first use of each wording, with its backing.

    A wording is compared with those that share its rarest words. One whose key is `known` to have been backed is
    compared until it is backed again, so that it is never lost among newer ones.
    """
    first: dict[tuple[int, object], Use[WordingT]] = {}
    for use in uses:
        if (earlier := first.setdefault((use.issuer, use.key), use)) is not use:
            earlier.positions += use.positions
    users: dict[object, set[int]] = defaultdict(set)
    alike: dict[object, list[Use[WordingT]]] = defaultdict(list)
    for use in first.values():
        users[use.key].add(use.issuer)
        alike[use.key, use.words].append(use)
    having: dict[str, list[list[Use[WordingT]]]] = defaultdict(list)
    for group in alike.values():
        for word in group[0].words:
            having[word].append(group)
    for group in alike.values():
        use, issuers = group[0], set(users[group[0].key])
        rarest_first = sorted(use.words, key=lambda word: (len(having[word]), word))
        for number, others in enumerate(other for word in rarest_first for other in having[word]):
            may_stop = len(issuers) >= needed or use.key not in known
            if len(issuers) >= max(needed, _PLENTY) or (number >= _MOST_COMPARED and may_stop):
                break
            if others is not group and agree(use, others[0]):
                issuers.update(each.issuer for each in others)
        for each in group:
            each.backing = len(issuers)
    return list(first.values())
