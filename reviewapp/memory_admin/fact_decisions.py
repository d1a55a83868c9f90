"""A person's decisions about facts, one at a time or many at once."""

from collections.abc import Mapping
from dataclasses import dataclass

from memory.facts.decisions import DECISIONS
from memory.models import Fact
from reviewapp.accounts.models import User
from reviewapp.base.errors import InvalidInputError, RefusedError
from reviewapp.base.text import optional_text
from reviewapp.learning.memory_errors import memory_refusals
from reviewapp.memory_admin.lookup import get_fact

MOST_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Decided:
    fact_ids: tuple[int, ...]
    # Why each of the others was passed over.
    refused: dict[int, str]


def decide(fact_id: int, decision: str, *, user: User, reason: str | None = None, version: int | None = None) -> Fact:
    """With `version`, a fact that has changed since the person read it is refused."""
    _require_known(decision)
    with memory_refusals():
        return DECISIONS[decision](get_fact(fact_id), actor=user, reason=tidy_reason(reason), seen_version=version)


def decide_many(versions: Mapping[int, int | None], decision: str, *, user: User, reason: str | None = None) -> Decided:
    """`versions` gives the version read of each fact. One that is refused does not hold up the others."""
    _require_known(decision)
    if not 1 <= len(versions) <= MOST_AT_ONCE:
        raise InvalidInputError(f"Choose from 1 to {MOST_AT_ONCE} facts.")
    reason, decided, refused = tidy_reason(reason), [], {}
    for fact_id, version in versions.items():
        try:
            decided.append(decide(fact_id, decision, user=user, reason=reason, version=version).pk)
        except RefusedError as refusal:
            refused[fact_id] = str(refusal)
    return Decided(tuple(decided), refused)


def tidy_reason(reason: str | None) -> str:
    return optional_text(reason, what="reason")


def _require_known(decision: str) -> None:
    if decision not in DECISIONS:
        raise InvalidInputError(f"A decision is one of {', '.join(DECISIONS)}.")
