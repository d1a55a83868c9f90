"""What every page about a fact says of the values that rest on it."""

from memory.models import Fact
from reviewapp.memory_admin.fact_recall import count_unrecalled, shaped_values


def recall_notices(fact: Fact) -> dict[str, object]:
    return {"shaped_count": shaped_values(fact).count(), "unrecalled": count_unrecalled(fact)}
