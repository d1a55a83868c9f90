"""The text of a brief, which a language model reads. Only the text has a budget: executing a lesson costs no tokens."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from django.utils import timezone

from extraction.brief import Advice, Omission
from extraction.lessons.kinds import Kind
from extraction.playbook import Plan
from extraction.text.folding import spaced
from memory.brief.queries import BriefItem
from memory.models import Policy
from memory.similarity import similarities

_HALF_LIFE_DAYS = 365
_TOKEN = re.compile(r"\w+|[^\w\s]")


def write_text(items: Sequence[BriefItem], *, summary: str, plan: Plan, about: str) -> tuple[str, int, list[Omission]]:
    """The text, its tokens, and what it leaves out. If not all fits, items that are like `about` are preferred."""
    budget = Policy.current().token_budget
    overflows = sum(count_tokens(_line(item)) for item in items) > budget
    similar = similarities(about, [item.advice.influence for item in items]) if overflows else {}
    lines, spent, left_out = [], 0, []
    # No model reads a table, so the lessons about columns take only the room that is left.
    for item in sorted(items, key=lambda each: ("." in each.advice.field, -_priority(each, similar))):
        if _already_says(plan, item.advice):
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
    return "\n".join(lines), spent, left_out


@lru_cache(maxsize=4096)
def count_tokens(text: str) -> int:
    """An estimate that errs high and needs no tokenizer: a token for every mark, and for every five bytes of a word."""
    return sum(math.ceil(len(piece.encode()) / 5) for piece in _TOKEN.findall(text)) + 1


def _already_says(plan: Plan, advice: Advice) -> bool:
    """Whether the advice is a note that the procedure repeats, so that the brief's text can do without it."""
    if not plan.procedure or advice.rule["kind"] != Kind.GUIDANCE:
        return False
    return f" {spaced(advice.rule['text'])} " in f" {spaced(plan.procedure)} "


def _priority(item: BriefItem, similar: Mapping[object, float]) -> float:
    """Higher for a narrow, confident, recent and similar item, and lower for a second-best explanation."""
    advice = item.advice
    recency = 0.5 ** (max((timezone.now() - item.seen_at).days, 0) / _HALF_LIFE_DAYS)
    priority = 1 / advice.reach + advice.confidence + 0.5 * recency + 0.5 * similar.get(advice.influence, 0.0)
    return float(priority / (1 + item.rank))


def _line(item: BriefItem) -> str:
    influence = item.advice.influence
    return f"- {'Suggestion' if influence.suggestion else 'Fact'}: {influence.sentence}"
