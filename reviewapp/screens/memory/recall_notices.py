"""What every page about a fact says of the values that rest on it."""

from memory.models import Fact
from reviewapp.memory_admin.lesson_values import count_unrecalled, listed_values, unrecalled_versions


def recall_notices(fact: Fact) -> dict[str, object]:
    return {
        "shaped_count": len(listed_values(fact)),
        "unrecalled": count_unrecalled(fact),
        "unrecalled_versions": unrecalled_versions(fact),
    }
