"""What a fact's earlier versions said that it no longer says, after an edit, a roll-back or a narrower scope."""

from collections.abc import Iterable, Iterator

from extraction.lessons.wordings import wordings_of
from memory.models import Fact, FactVersion, Issuer
from memory.models.facts import RETIRED
from memory.scopes import Scope


def abandoned_versions(fact: Fact) -> list[FactVersion]:
    """Oldest first."""
    return [each for each in fact.versions.defer("backtest") if _dropped(fact, each) or _has_lost_scope(fact, each)]


def same_mistake(fact: Fact, number: int) -> list[FactVersion]:
    """That version and the others that said the same, since even a reconfirmation makes a new version.

    Empty if the fact still says all that the version did.
    """
    versions = {each.number: each for each in abandoned_versions(fact)}
    if not (chosen := versions.get(number)):
        return []
    if not (dropped := _dropped(fact, chosen)):
        return [each for each in versions.values() if Scope.of(each) == Scope.of(chosen)]
    return [each for each in versions.values() if _dropped(fact, each) & dropped]


def still_said(fact: Fact, versions: Iterable[FactVersion]) -> Iterator[tuple[int, str]]:
    """Pairs of a version and a wording of it that the fact has kept, with "" if it has kept them all."""
    for version in versions:
        dropped = _dropped(fact, version)
        kept = wordings_of(version.lesson).keys() - dropped if dropped else {""}
        yield from ((version.number, key) for key in kept)


def _dropped(fact: Fact, version: FactVersion) -> set[str]:
    """Its wordings that are gone. Learning keeps updating their details, so only a person's change to those counts."""
    now, then = {} if fact.status in RETIRED else wordings_of(fact.lesson), wordings_of(version.lesson)
    by_hand = fact.authored or version.authored
    return {key for key in then if key not in now or (by_hand and now[key] != then[key])}


def _has_lost_scope(fact: Fact, version: FactVersion) -> bool:
    if fact.doc_type not in ("", version.doc_type) or fact.layout_id not in (None, version.layout_id):
        return True
    if fact.issuer_id in (None, version.issuer_pk):
        return False
    # An issuer that is gone was merged into the fact's own, which loses nothing.
    return version.issuer_pk is None or Issuer.objects.filter(pk=version.issuer_pk).exists()
