"""One brief for one run: gather, rank, drop duplicates, and write it within the budget."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from django.utils import timezone

from extraction.brief import Advice, Brief, Omission
from extraction.lessons.kinds import LOCATING
from extraction.playbook import Plan
from memory import hooks
from memory.brief.concurrency import start_query
from memory.brief.queries import Item, Request, episodes_for, facts_for, summary_for
from memory.models import Policy
from memory.playbooks.lookup import already_says, for_brief, plan_for
from memory.similarity import similarities

__all__ = ["Request", "count_tokens", "recall"]

_SUGGESTIONS_A_FIELD = 8
_HALF_LIFE_DAYS = 365
_TOKEN = re.compile(r"\w+|[^\w\s]")


def recall(request: Request, *, only: Callable[[Advice], bool] | None = None) -> Brief:
    """`only` filters item by item. The budget bounds the text; a typed lesson costs no tokens to execute."""
    items, summary, plan = _gather(request)
    used, left_out = [], []
    for item, reason in _sifted(sorted(items, key=_precedence), only):
        if reason:
            left_out.append(item.omitted(reason))
        else:
            used.append(item)
    budget = Policy.current().token_budget
    overflows = sum(count_tokens(_line(item)) for item in used) > budget
    similar = similarities(request.about, [item.advice.influence for item in used]) if overflows else {}
    lines, spent = [], 0
    for item in sorted(used, key=lambda each: -_worth(each, similar)):
        if already_says(plan, item.advice):
            left_out.append(item.omitted("The playbook's procedure already says it."))
        elif spent + (cost := count_tokens(_line(item))) > budget:
            left_out.append(item.omitted("The text is at its budget of tokens. The lesson is still executed."))
        else:
            lines.append(_line(item))
            spent += cost
    if summary and spent + count_tokens(summary) <= budget:
        lines.append(summary)
        spent += count_tokens(summary)
    elif summary:
        left_out.append(Omission(summary, "The text is at its budget of tokens."))
    advice = tuple(item.advice for item in used)
    return Brief(advice, "\n".join(lines), spent, tuple(dict.fromkeys(left_out)), for_brief(plan))


@lru_cache(maxsize=4096)
def count_tokens(text: str) -> int:
    """An estimate that errs high and needs no tokenizer: a token for every mark, and for every five bytes of a word."""
    return sum(math.ceil(len(piece.encode()) / 5) for piece in _TOKEN.findall(text)) + 1


def _gather(request: Request) -> tuple[list[Item], str, Plan]:
    facts = start_query(lambda: facts_for(request))
    summary_and_plan = start_query(lambda: (summary_for(request), plan_for(request.doc_type, request.issuer_id)))
    episodes = episodes_for(request)
    return facts.result() + episodes, *summary_and_plan.result()


def _precedence(item: Item) -> tuple[object, ...]:
    """The narrower first; then facts before episodes, the issuer's latest word, and the best of its rivals."""
    influence = item.advice.influence
    recency = -item.seen_at.timestamp()
    return item.advice.reach, influence.suggestion, influence.fact_id is None, recency, -item.support, item.rank


def _sifted(items: Sequence[Item], only: Callable[[Advice], bool] | None) -> Iterator[tuple[Item, str | None]]:
    trusted = {(each.advice.field, each.key) for each in items if not (each.unused or each.advice.influence.suggestion)}
    seen: set[tuple[str, str, bool]] = set()
    suggestions: Counter[str] = Counter()
    for item in items:
        advice = item.advice
        # A wide row lesson is matched more strictly than an issuer's own, so it does not stand in for it.
        is_own_locator = advice.rule["kind"] in LOCATING and advice.reach.is_own
        outranked = advice.influence.suggestion and not is_own_locator and (advice.field, item.key) in trusted
        is_episode = advice.influence.fact_id is None
        if item.unused:
            yield item, item.unused
        elif only and not only(advice):
            yield item, "The caller's filter left it out."
        elif outranked or (advice.field, item.key, is_own_locator) in seen:
            yield item, "Another item says the same."
        elif is_episode and suggestions[advice.field] >= _SUGGESTIONS_A_FIELD:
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


def _worth(item: Item, similar: Mapping[object, float]) -> float:
    """A place in the text goes by scope, confidence, recency and similarity; a rival explanation comes last."""
    advice = item.advice
    recency = 0.5 ** (max((timezone.now() - item.seen_at).days, 0) / _HALF_LIFE_DAYS)
    worth = 1 / advice.reach + advice.confidence + 0.5 * recency + 0.5 * similar.get(advice.influence, 0.0)
    return float(worth / (1 + item.rank))


def _line(item: Item) -> str:
    influence = item.advice.influence
    return f"- {'Suggestion' if influence.suggestion else 'Fact'}: {influence.sentence}"
