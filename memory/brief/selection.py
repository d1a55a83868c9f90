"""Choosing the advice for one run: rank facts and findings, and drop duplicates and whatever may not be used."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from extraction.brief import Advice, Omission, Reach
from extraction.lessons.kinds import LOCATING
from memory import hooks
from memory.brief.guesses import from_other_issuers
from memory.brief.layout_findings import from_layouts
from memory.brief.queries import BriefItem, episodes_for, facts_for
from memory.brief.query_threads import start_query
from memory.scopes import Scope
from memory.trust.precedents import Precedents
from memory.trust.proven import proven_wordings

_SUGGESTIONS_A_FIELD, _GUESSES_A_FIELD = 8, 16


def select_advice(
    scope: Scope,
    fields: Sequence[str],
    *,
    collections: Collection[str] | None = None,
    only: Callable[[Advice], bool] | None = None,
    shared: bool = True,
) -> tuple[list[BriefItem], list[Omission]]:
    """The items to use, best first, and those left out. Without `shared`, it seeks no guess or layout's finding."""
    facts = start_query(lambda: facts_for(scope, fields, collections))
    episodes = episodes_for(scope, fields, collections)
    if shared:
        episodes += from_other_issuers(scope, fields, collections)
        episodes += from_layouts(scope, fields, collections, facts.result())
    checked = list(_with_reasons_to_omit(sorted(facts.result() + episodes, key=_precedence), only))
    used = [item for item, reason in checked if not reason]
    return used, [item.omitted(reason) for item, reason in checked if reason]


def with_proof(items: Sequence[BriefItem], precedents: Precedents) -> tuple[Advice, ...]:
    """Their advice, in which each trusted fact says which of its wordings are proven."""
    trusted = [item.fact for item in items if item.fact and not item.advice.influence.suggestion]
    proven = proven_wordings(trusted, precedents)
    return tuple(replace(item.advice, proven=proven.get(item.fact.pk)) if item.fact else item.advice for item in items)


def _precedence(item: BriefItem) -> tuple[object, ...]:
    """Narrower scope first, and guesses last; then trusted advice, facts, the newest, and the best explanation."""
    influence = item.advice.influence
    recency = -item.seen_at.timestamp()
    return (
        item.advice.is_guess,
        item.advice.reach.rank,
        influence.suggestion,
        influence.fact_id is None,
        recency,
        -item.support,
        item.rank,
    )


def _with_reasons_to_omit(
    items: Sequence[BriefItem], only: Callable[[Advice], bool] | None
) -> Iterator[tuple[BriefItem, str | None]]:
    trusted = {(each.advice.field, each.key) for each in items if not (each.unused or each.advice.influence.suggestion)}
    seen: set[tuple[str, str, bool]] = set()
    suggestions: Counter[str] = Counter()
    for item in items:
        advice = item.advice
        # An issuer's own row lesson is kept beside an equal wide one, because it is matched more loosely.
        is_own_locator = advice.rule["kind"] in LOCATING and advice.reach.is_own
        outranked = advice.influence.suggestion and not is_own_locator and (advice.field, item.key) in trusted
        is_episode = advice.influence.fact_id is None
        is_guess = advice.reach == Reach.OTHER_LAYOUT
        if item.unused:
            yield item, item.unused
        elif only and not only(advice):
            yield item, "The caller's filter left it out."
        elif outranked or (advice.field, item.key, is_own_locator) in seen:
            yield item, "Another item says the same."
        elif is_episode and suggestions[advice.field] >= _SUGGESTIONS_A_FIELD + is_guess * _GUESSES_A_FIELD:
            yield item, "The field has newer suggestions."
        elif hooked := _through_hooks(advice):
            seen.add((advice.field, item.key, is_own_locator))
            suggestions[advice.field] += is_episode
            yield replace(item, advice=hooked), None
        else:
            yield item, "A recall hook cancelled it."


def _through_hooks(advice: Advice | None) -> Advice | None:
    for hook in hooks.on_recall:
        advice = hook(advice) if advice else None
    return advice
