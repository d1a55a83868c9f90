"""Telling which field an influence is about. A cell also has those of the fields and columns that it follows."""

from collections.abc import Collection

from extraction.values import Influence
from memory.models import Fact, Finding


def influences_about(field: str, influences: Collection[Influence]) -> set[Influence]:
    """Those that come from lessons about this field or column."""
    facts = Fact.objects.filter(pk__in={each.fact_id for each in influences if each.fact_id}, field=field)
    episodes = {pk for each in influences for pk in each.episode_ids}
    own_facts = set(facts.values_list("pk", flat=True))
    findings = list(Finding.objects.filter(episode__in=episodes).values_list("episode", "field", "sentence"))
    # A run's episode has findings about several fields, which only their sentences tell apart.
    own_episodes = {pk for pk, name, _ in findings if name == field}
    others = {sentence for _, name, sentence in findings if name != field}
    others -= {sentence for _, name, sentence in findings if name == field}
    return {
        each
        for each in influences
        if each.fact_id in own_facts or (own_episodes.intersection(each.episode_ids) and each.sentence not in others)
    }
