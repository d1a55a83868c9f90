"""Asking a model how far a fact's evidence bears it out."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from django.utils import timezone

from extraction.llm.messages import Model, ModelError, ModelRequest, one_line, to_json
from extraction.llm.schemas import read_arguments, tool_schema
from extraction.llm.untrusted import DATA_RULE, screened
from extraction.values import Evidence
from memory.facts.assessment import evidence_for
from memory.facts.backtest import Backtest
from memory.facts.judging.models import Verdict
from memory.facts.judging.verdicts import wants_verdict
from memory.facts.promotion import reassess
from memory.facts.transactions import short_transaction
from memory.facts.versions import changing
from memory.models import Fact, FactStatus, Finding

_INSTRUCTIONS = (
    "A program has drawn a rule for reading financial documents from reviewers' corrections. Score from 0 to 1 how "
    "likely the rule is to be right on future documents in its scope. Score low if it looks like a coincidence of "
    "figures, if it does not fit the field, or if the evidence does not show what it says. Reviewers may define a "
    f"field in their own way. {DATA_RULE}"
)
_MOST_FINDINGS = 6
_SECONDS = 300
_SCOPES = {"issuer": "one issuer", "layout": "one layout of a form, whoever sends it", "doc_type": "every issuer"}


@dataclass(frozen=True, slots=True)
class Score:
    reasoning: str
    score: Annotated[float, msgspec.Meta(ge=0, le=1)]


_TOOL = tool_schema("score_rule", "Give your reasoning in two or three sentences, then the score.", Score)


def judge_fact(fact: Fact, model: Model) -> None:
    """Call it outside any transaction. If the model fails, that is recorded and the fact stays as it is."""
    if not wants_verdict(fact):
        return
    request = ModelRequest("Judge a fact", _INSTRUCTIONS, to_json(_describe_fact(fact)), (_TOOL,), check=_score_in)
    key, support, score = fact.key, fact.support, None
    try:
        call = model.ask(request, seconds=_SECONDS)
        score, reasoning = _score_in(call.arguments).score, one_line(_score_in(call.arguments).reasoning, 1000)
    except ModelError as error:
        call, reasoning = error.call, str(error)
    said = {"score": score, "reasoning": reasoning, "model": call.model, "tokens": call.usage.tokens}
    _record_verdict(fact, key, support, said)


@short_transaction
def _record_verdict(fact: Fact, key: str, support: int, said: dict[str, Any]) -> None:
    score = said["score"]
    with changing(fact):
        # A failure must not lift the cap that an earlier score has set.
        if score is not None or not fact.verdicts.filter(key=key, score__isnull=False).update(support=support):
            defaults = said | {"support": support, "judged_at": timezone.now()}
            Verdict.objects.update_or_create(fact=fact, key=key, defaults=defaults)
        if score is not None and fact.key == key and fact.status in (FactStatus.CANDIDATE, FactStatus.PENDING):
            reassess(fact, None, f"The judge scored it {score:.2f}: {said['reasoning']}")


def _score_in(arguments: str) -> Score:
    return read_arguments(arguments, Score)


def _describe_fact(fact: Fact) -> dict[str, Any]:
    findings = list(evidence_for(fact).select_related("filing", "episode").order_by("-seen_at")[:_MOST_FINDINGS])
    spec = findings[0].filing.specs.get(fact.field) if findings else None
    backtest = Backtest.from_json(fact.backtest)
    return {
        "rule": screened(fact.sentence),
        "scope": _SCOPES.get(fact.scope, "every document"),
        "field": {"label": fact.field_label, "description": spec.description if spec else ""},
        "documents_that_bear_it_out": fact.support,
        "evidence": [_describe_finding(finding) for finding in findings],
        "backtest": {"fixed": backtest.fixed, "broken": backtest.broken, "unchanged": backtest.unchanged},
    }


def _describe_finding(finding: Finding) -> dict[str, Any]:
    evidence = msgspec.convert(finding.evidence, Evidence | None)
    spots = {part: getattr(evidence, part, None) for part in ("figure", "row", "column", "scale_note")}
    approved = finding.filing.approved.get(finding.field)
    return {
        "approved_value": approved and screened(one_line(approved)),
        **{part: screened(spot.text) for part, spot in spots.items() if spot},
        **({"reviewers_note": screened(one_line(finding.episode.note, 500))} if finding.episode.note else {}),
    }
