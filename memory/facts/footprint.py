"""Telling from a value's influences whether a lesson made it. Values stored without a wording can be told too."""

from dataclasses import dataclass

from extraction.values import Influence
from memory.scopes import Scope


@dataclass(frozen=True, slots=True)
class Footprint:
    """Every name under which one lesson has reached a brief. A recall stores it as JSON."""

    fact_id: int
    versions: frozenset[int]
    # Whose documents its twins and suggestions are followed into. None is every issuer.
    issuers: frozenset[int | None] | None
    # Pairs of a version and a wording that the fact still has, with "" for all of a version's. They hold in `scope`.
    still_said: frozenset[tuple[int, str]]
    scope: Scope
    # Pairs of a twin and one of its versions.
    twin_versions: frozenset[tuple[int, int]] = frozenset()
    # The episodes that suggested it, and the sentences of the other lessons that they taught beside it.
    episodes: frozenset[int] = frozenset()
    other_sentences: frozenset[str] = frozenset()

    @property
    def named_issuers(self) -> set[int]:
        """Those for which a wide twin can have an exception."""
        return {pk for pk in self.issuers or () if pk}

    def reaches(self, issuer_id: int | None) -> bool:
        return self.issuers is None or issuer_id in self.issuers

    def made(self, influence: Influence, document: Scope) -> bool:
        """For an influence on the lesson's field."""
        if influence.fact_id == self.fact_id:
            said = {(influence.fact_version, influence.wording), (influence.fact_version, "")} & self.still_said
            return influence.fact_version in self.versions and not (said and self.scope.covers(document))
        if influence.fact_id:
            is_twin = (influence.fact_id, influence.fact_version) in self.twin_versions
            return is_twin and self.reaches(document.issuer_id)
        return not self.episodes.isdisjoint(influence.episode_ids) and influence.sentence not in self.other_sentences
