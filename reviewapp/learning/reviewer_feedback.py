"""What a reviewer is told about a correction, and about what was remembered."""

from collections.abc import Iterable

from django.conf import settings

from extraction.agent.state import NOT_TAUGHT
from extraction.lessons.influence import SUGGESTED
from memory.episodes.diagnosis import NO_RULE
from memory.models import Episode
from reviewapp.documents.models import Correction
from reviewapp.learning.memory_records import source_of

MEMORY_OFF = "Memory is switched off, so nothing is learned."
# Doubts that earlier releases stored with their values.
_REWORDED = {
    "Memory suggests this from earlier corrections; no active fact vouches for it yet.": SUGGESTED,
    "Nothing has been learned about this field yet. Enter it once to teach it.": NOT_TAUGHT,
}


def learned_from_all(corrections: Iterable[Correction]) -> dict[int, str]:
    """What was learned, by the correction's id. Those that are still being diagnosed are left out."""
    keys = {source_of(correction): correction.pk for correction in corrections}
    if not settings.ERRATA_MEMORY:
        return dict.fromkeys(keys.values(), MEMORY_OFF)
    diagnosed = Episode.objects.filter(source__in=keys, diagnosed_at__isnull=False)
    return {keys[source]: sentence for source, sentence in diagnosed.values_list("source", "sentence")}


def in_todays_words(doubt: str) -> str:
    return _REWORDED.get(doubt, doubt)


def is_rule(sentence: str) -> bool:
    return sentence not in (NO_RULE, MEMORY_OFF)
