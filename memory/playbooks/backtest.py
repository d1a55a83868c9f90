"""Backtesting a playbook: reading approved documents again under both versions. It calls no model and runs no OCR."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import msgspec

from extraction import playbook as procedure
from extraction.agent.tools import FALL_BACK, THOROUGH_OCR
from extraction.brief import Advice, Brief
from extraction.playbook import Instruction, Plan
from extraction.run import Extraction, extract
from extraction.text.equality import same_text
from memory.facts.backtest import BacktestCounts, BacktestOutcome, BacktestValue, advice_in_force
from memory.models import Filing, Policy
from memory.playbooks.lookup import inherited_plan
from memory.playbooks.models import Playbook
from memory.shelf import OpenFiling, OpenFilings


@dataclass(frozen=True, slots=True)
class FieldBacktest:
    field: str
    trial: BacktestValue


@dataclass(frozen=True, slots=True)
class PlaybookBacktest(BacktestCounts):
    """Steps are totals over the documents."""

    documents: int = 0
    steps_without: int = 0
    steps_with: int = 0
    fell_back: int = 0
    changes: tuple[FieldBacktest, ...] = ()


def backtest_playbook(playbook: Playbook, content: procedure.Playbook) -> PlaybookBacktest:
    """The content in place of what the playbook says now. Both runs have the same lessons."""
    inherited = inherited_plan(playbook)
    present, proposed = inherited.under(playbook.content), inherited.under(content)
    runs: list[tuple[Extraction, Extraction]] = []
    values: list[FieldBacktest] = []
    for filing in playbook.scope.approved_filings()[: Policy.current().backtest_documents]:
        with OpenFilings() as files:
            if (fields := filing.single_fields) and (opened := files.get(filing)):
                advice = tuple(advice_in_force(filing, [each.name for each in fields]))
                before = _extract(opened, advice, present)
                after = before if present.steps == proposed.steps else _extract(opened, advice, proposed)
                runs.append((before, after))
                values += _compare(filing, before, after)
    return PlaybookBacktest.counting(
        [each.trial for each in values],
        documents=len(runs),
        steps_without=sum(len(before.trace) for before, _ in runs),
        steps_with=sum(len(after.trace) for _, after in runs),
        fell_back=sum(any(step.tool == FALL_BACK for step in after.trace) for _, after in runs),
        changes=tuple(each for each in values if each.trial.outcome != BacktestOutcome.UNCHANGED),
    )


def _extract(opened: OpenFiling, advice: tuple[Advice, ...], plan: Plan) -> Extraction:
    plan = replace(plan, steps=_without_new_ocr(plan.steps), fallback=_without_new_ocr(plan.fallback))
    brief, fields = Brief(advice, playbook=msgspec.to_builtins(plan)), opened.filing.single_fields
    return extract(opened.document, doc_type=opened.filing.doc_type, fields=fields, brief=brief, history=opened.history)


def _without_new_ocr(steps: Iterable[Instruction]) -> tuple[Instruction, ...]:
    return tuple(Instruction(step.tool) if step == THOROUGH_OCR else step for step in steps)


def _compare(filing: Filing, before: Extraction, after: Extraction) -> Iterator[FieldBacktest]:
    for spec in filing.single_fields:
        if (name := spec.name) in filing.approved:
            approved, old, new = filing.approved[name], before.values[name].text, after.values[name].text
            # The playbook answers for every value that it changes into a wrong one, even from a blank.
            at_fault = new is not None and not same_text(new, old) and not same_text(new, approved)
            value = BacktestValue(filing.key, filing.title, approved, old, new, at_fault=at_fault)
            value = replace(value, without_blank=before.values[name].blank, with_lesson_blank=after.values[name].blank)
            yield FieldBacktest(spec.label, value)
